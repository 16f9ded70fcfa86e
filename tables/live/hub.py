"""One layer subscription for each watched table, fanned out to this process's sockets."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial

from django.conf import settings

from casino.base import rows
from casino.base.background import logging_failure, repeat
from casino.players import community
from casino.players.models import Player
from tables.felt.crowd_scene import CrowdScene
from tables.felt.from_crowd import own_scene
from tables.felt.from_table import purse_of, read_scene, scene_of
from tables.felt.reading import read_own, read_whole
from tables.felt.scene import Scene
from tables.live.backlog import backlog
from tables.live.counts import Counts, SocketLimit, watchers
from tables.live.feeds import CrowdFeed, LobbyFeed, TableFeed, lookups
from tables.live.layer import ROOM, LayerClient, Message
from tables.live.purses import refresh_purses
from tables.live.viewers import Viewer
from tables.models import Table
from tables.play import bots, seating
from tables.play.deadlines import WATCH_LASTS
from tables.play.state import TableState
from tables.play.step import Change, read_table, step

_WAKE_BOTS_SECONDS = WATCH_LASTS.total_seconds() / 2
_SMALL_CROWD = 20
# None outside a server, as in a command. The servers' hubs then catch up at their next resync.
_hub: "Hub | None" = None


def get_hub() -> "Hub":
    """The running event loop's hub, started on first use."""
    global _hub
    if _hub is None or _hub.loop is not asyncio.get_running_loop():
        _hub = Hub()
    return _hub


def publish(state: TableState, player_id: int | None = None) -> Scene | CrowdScene:
    """Build the scene of a step that has committed, and send word of it. For any thread.

    A crowd's scene is only that player's. The hubs read the whole one for themselves.
    """
    if state.table.crowd:
        at_once = state.urgent or not _large_crowd(state.table.slug)
        if at_once and _hub and not _hub.loop.is_closed():
            _hub.loop.call_soon_threadsafe(_hub.announce_version, state.table)
        return own_scene(state, player_id)
    scene = scene_of(state)
    if _hub and not _hub.loop.is_closed():
        _hub.loop.call_soon_threadsafe(_hub.announce, scene, state.table.deadline)
    return scene


def scene_for_a_page(slug: str, player_id: int | None) -> Scene | CrowdScene:
    """A large crowd's counts and standings are those that the hub last read. For any thread."""
    if feed := _large_crowd(slug):
        return own_scene(read_table(slug), player_id)._replace(everyone=feed.frames.scene.everyone)
    return read_whole(slug)


def _large_crowd(slug: str) -> CrowdFeed | None:
    """A small one is told of every bet and choice. For a large one, the resync brings them."""
    feed = _hub.feeds.get(slug) if _hub else None
    return feed if isinstance(feed, CrowdFeed) and feed.size > _SMALL_CROWD else None


def reconnect(player_id: int) -> None:
    """Make the player's sockets prove again who they are, as after signing out. For any thread."""
    if _hub and not _hub.loop.is_closed():
        _hub.loop.call_soon_threadsafe(_hub.announce_player, player_id)


class Hub:
    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self.feeds: dict[str, TableFeed | CrowdFeed] = {}
        self.lobby = LobbyFeed()
        self.layer = LayerClient(self._receive)
        self.socket_limit = SocketLimit(partial(self._report, "sockets"))
        self.on_deadline: Callable[[datetime | None], None] = lambda deadline: None
        self._opening: dict[str, asyncio.Task[Scene | CrowdScene]] = {}
        self._stale: set[str] = set()
        self._reloading: set[str] = set()
        self.tasks: set[asyncio.Task[None]] = set()
        self.start(repeat("The channel layer", self.layer.run, 0.5))
        self.start(repeat("The hub", self._tend_feeds, 1))
        self.start(repeat("The hub's resync", self.resync, 1))
        self.start(repeat("The check of who may watch", self._check_watchers, 1))
        self.start(repeat("The lobby's feed", self.lobby.update, 1))

    def start(self, work: Awaitable[object]) -> None:
        """Run a task in the background, until it ends or the server stops."""
        task = asyncio.create_task(_logged(work))
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)

    async def join(self, slug: str, viewer: Viewer, arriving: bool = True) -> TableFeed | CrowdFeed:
        """Raises Table.DoesNotExist."""
        if arriving and viewer.player_id and isinstance(self.feeds.get(slug), CrowdFeed):
            own = await lookups.run(read_own, slug, viewer.player_id)
            viewer.first_scene = own if isinstance(own, CrowdScene) else None
        if slug not in self.feeds:
            await self._open(slug)
        feed = self.feeds[slug]
        feed.add(viewer)
        if arriving:
            self.welcome(feed, viewer)
        return feed

    def welcome(self, feed: TableFeed | CrowdFeed, viewer: Viewer) -> None:
        """For a viewer who has just arrived, or turned back to this tab."""
        if isinstance(feed, CrowdFeed):
            return
        if viewer.visible:
            self._wake_bots(feed)
        if viewer.player_id and (controls := feed.scene.controls.get(viewer.player_id)):
            if controls.away and viewer.visible:
                self._step(feed.slug, partial(seating.come_back, player_id=viewer.player_id))
            else:
                self._reload(feed.slug)  # Their balance may have changed at another table.

    def announce(self, scene: Scene, deadline: datetime | None) -> None:
        if isinstance(feed := self.feeds.get(scene.felt.slug), TableFeed):
            feed.held.append(scene)
        self._announce(scene.felt.slug, scene.felt.version, deadline)

    def announce_version(self, table: Table) -> None:
        self._announce(table.slug, table.version, table.deadline)

    def _announce(self, slug: str, version: int, deadline: datetime | None) -> None:
        self.on_deadline(deadline)
        self.layer.send(_group(slug), {"type": "table.changed", "slug": slug, "version": version})
        if self.layer.down:
            self._catch_up(slug, version)
        if slug in self._opening:
            self._stale.add(slug)

    def announce_player(self, player_id: int) -> None:
        # This worker's sockets do not wait for the layer: no resync would make up for its loss.
        self._reconnect(player_id)
        self.layer.send(ROOM, {"type": "player.changed", "player": player_id}, about=player_id)

    def hold_timers(self, slug: str, sender: str, queued: bool) -> Callable[[float], None]:
        """For an action that has arrived. Call the result with how much longer to hold them."""
        release = backlog.hold(slug, sender)
        if queued:
            self._report_backlog()
        return release

    async def resync(self) -> None:
        """Make up for lost messages, by comparing versions with the database."""
        for slug, version in await lookups.run(_versions, list(self.feeds)) if self.feeds else ():
            feed = self.feeds.get(slug)
            if feed is None or (isinstance(feed, CrowdFeed) and feed.is_resting):
                continue
            self._catch_up(slug, version)
            if feed.may_be_outdated:
                self._reload(slug)
        for slug in await refresh_purses(list(self.feeds.values())):
            self._reload(slug)

    async def _check_watchers(self) -> None:
        """By reading, so that no lost message can leave a stranger watching."""
        if not (self.feeds or self.lobby.viewers):
            return
        now = (await lookups.run(community.current)).who_may_watch
        for feed in (*self.feeds.values(), self.lobby):
            for viewer in feed.viewers:
                if viewer.let_in_by != now:
                    viewer.want_reconnection()

    def _receive(self, message: Message) -> None:
        kind, worker = message["type"], message["worker"]
        if kind == "table.changed":
            self._catch_up(message["slug"], message["version"])
        elif worker == self.layer.worker:
            pass
        elif kind == "player.changed":
            self._reconnect(message["player"])
        else:
            counts = {"watchers": watchers, "sockets": self.socket_limit, "backlog": backlog}
            counts[kind].take_report(worker, message["counts"])

    def _catch_up(self, slug: str, version: int) -> None:
        if feed := self.feeds.get(slug):
            while isinstance(feed, TableFeed) and feed.held:
                feed.show(feed.held.pop(0))
            if version > feed.felt.version:
                self._reload(slug)

    async def _tend_feeds(self) -> None:
        self.feeds = {slug: feed for slug, feed in self.feeds.items() if feed.viewers}
        self.layer.subscribe(map(_group, self.feeds))
        watchers.here = {slug: n for slug, feed in self.feeds.items() if (n := feed.watcher_count)}
        # Even when empty: its echo shows that the layer is still there.
        self._report("watchers", watchers.here)
        self.socket_limit.renew_report()
        self._report_backlog()
        for feed in self.feeds.values():
            feed.pulse_if_due()
            if (
                isinstance(feed, TableFeed)
                and feed.scene.has_bots
                and any(viewer.visible for viewer in feed.viewers)
            ):
                self._wake_bots(feed)

    def _report(self, kind: str, counts: Counts) -> None:
        self.layer.send(ROOM, {"type": kind, "counts": counts}, about=kind)

    def _report_backlog(self) -> None:
        # Another worker's clock may be the one to find a timer due.
        if settings.REDIS_URL:
            self._report("backlog", backlog.here)

    async def _open(self, slug: str) -> None:
        """A crowd that arrives together shares one read of the table."""
        if slug not in self._opening:
            self._opening[slug] = asyncio.create_task(lookups.run(read_whole, slug))
        opening = self._opening[slug]
        try:
            scene = await asyncio.shield(opening)
        finally:
            if self._opening.get(slug) is opening:
                del self._opening[slug]
        if slug not in self.feeds:
            self.feeds[slug] = TableFeed(scene) if isinstance(scene, Scene) else CrowdFeed(scene)
            self.layer.subscribe(map(_group, self.feeds))
            if slug in self._stale:
                self._reload(slug)

    def _reload(self, slug: str) -> None:
        self._stale.add(slug)
        if slug not in self._reloading:
            self._reloading.add(slug)
            self.start(self._read_while_stale(slug))

    async def _read_while_stale(self, slug: str) -> None:
        try:
            while slug in self._stale and (feed := self.feeds.get(slug)):
                self._stale.discard(slug)
                if isinstance(feed, TableFeed):
                    feed.show(await lookups.run(_read_again, feed.scene))
                elif isinstance(scene := await lookups.run(read_whole, slug), CrowdScene):
                    feed.show(scene)
        finally:
            self._stale.discard(slug)
            self._reloading.discard(slug)

    def _wake_bots(self, feed: TableFeed) -> None:
        if feed.scene.has_bots and time.monotonic() - feed.bots_woken_at > _WAKE_BOTS_SECONDS:
            feed.bots_woken_at = time.monotonic()
            there = {viewer.player_id for viewer in feed.viewers if viewer.visible}
            self._step(feed.slug, partial(bots.note_watcher, player_ids=there))

    def _step(self, slug: str, change: Change) -> None:
        self.start(lookups.run(lambda: publish(step(slug, change))))

    def _reconnect(self, player_id: int) -> None:
        for feed in self.feeds.values():
            for viewer in feed.sockets_of(player_id):
                viewer.want_reconnection()


async def _logged(work: Awaitable[object]) -> None:
    with logging_failure("A background task"):
        await work


def _group(slug: str) -> str:
    return f"table.{slug}"


def _versions(slugs: list[str]) -> list[tuple[str, int]]:
    return rows.among("SELECT t.slug, t.version FROM tables_table t WHERE t.slug IN", slugs)


def _read_again(before: Scene) -> Scene:
    """With the purses of those who have got up since, who may have been paid on leaving."""
    scene = read_scene(before.felt.slug)
    if gone := before.controls.keys() - scene.controls.keys():
        players = Player.objects.filter(pk__in=gone).select_related("wallet")
        return scene._replace(purses=scene.purses | {each.pk: purse_of(each) for each in players})
    return scene
