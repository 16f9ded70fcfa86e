"""One layer subscription for each watched table, fanned out to this process's sockets."""

import asyncio
import logging
import time
from collections.abc import Coroutine
from typing import Any

from django.db import InterfaceError, OperationalError

from casino.players.models import Player
from tables import actions
from tables.live.audience import audience
from tables.live.door import Door
from tables.live.relay import ROOM, Notice, Relay
from tables.live.table_feed import TableFeed
from tables.live.threads import lookups
from tables.live.viewers import Viewer
from tables.models import Table
from tables.play import bots
from tables.play.step import look, step
from tables.scene import Purse, Scene
from tables.staging import purse_of

logger = logging.getLogger(__name__)

BEAT_SECONDS = 1.0
_WAKE_BOTS_SECONDS = bots.WATCH_LASTS.total_seconds() / 2


class Hub:
    def __init__(self) -> None:
        self.feeds: dict[str, TableFeed] = {}
        self.relay = Relay(self._hear)
        self.door = Door(self.relay)
        self._resyncing = False
        self._opening: dict[str, asyncio.Task[Scene]] = {}
        self._stale: set[str] = set()
        self._reloading: set[str] = set()
        self._errands: set[asyncio.Task[None]] = set()

    async def join(self, slug: str, viewer: Viewer) -> TableFeed:
        """Raises Table.DoesNotExist."""
        if slug not in self.feeds:
            await self._open(slug)
        feed = self.feeds[slug]
        feed.add(viewer)
        self.welcome(feed, viewer)
        return feed

    def welcome(self, feed: TableFeed, viewer: Viewer) -> None:
        """For a viewer who has just arrived, or turned back to this tab."""
        if viewer.visible:
            self._wake_bots(feed)
        if viewer.player_id and (controls := feed.scene.controls.get(viewer.player_id)):
            if controls.away and viewer.visible:
                self._errand(lookups.run(actions.come_back, feed.slug, viewer.player_id))
            else:
                self._reload(feed.slug)  # Their balance may have changed at another table.

    def leave(self, feed: TableFeed, viewer: Viewer) -> None:
        feed.remove(viewer)

    def publish(self, scene: Scene) -> None:
        """A change made in this process reaches its own sockets even if the layer is down."""
        slug = scene.felt.slug
        if feed := self.feeds.get(slug):
            feed.show(scene)
        elif slug in self._opening:
            self._stale.add(slug)
        notice = {"type": "table.changed", "slug": slug, "version": scene.felt.version}
        self.relay.send(_group(slug), notice)

    def publish_identity(self, player_id: int) -> None:
        self._reconnect(player_id)
        self.relay.send(ROOM, {"type": "player.changed", "player": player_id}, about=player_id)

    async def run(self) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            self._beat()
            if self.feeds and not self._resyncing:
                self._resyncing = True
                self._errand(self._resync())

    def _beat(self) -> None:
        for slug in [slug for slug, feed in self.feeds.items() if not feed.viewers]:
            del self.feeds[slug]
        self.relay.follow(map(_group, self.feeds))
        counts = {slug: count for slug, feed in self.feeds.items() if (count := feed.watchers)}
        # Even when empty: the relay takes the echo as proof that it is still connected.
        self.relay.send(ROOM, {"type": "audience", "counts": counts})
        self.door.beat()
        audience.here = counts
        for feed in self.feeds.values():
            feed.beat()
            if feed.scene.has_bots and any(viewer.visible for viewer in feed.viewers):
                self._wake_bots(feed)

    async def _open(self, slug: str) -> None:
        """A crowd that arrives together shares one look at the table."""
        if slug not in self._opening:
            self._opening[slug] = asyncio.create_task(lookups.run(look, slug))
        opening = self._opening[slug]
        try:
            scene = await asyncio.shield(opening)
        finally:
            if self._opening.get(slug) is opening:
                del self._opening[slug]
        if slug not in self.feeds:
            self.feeds[slug] = TableFeed(scene)
            self.relay.follow(map(_group, self.feeds))
            if slug in self._stale:
                self._reload(slug)

    def _hear(self, notice: Notice) -> None:
        if notice["type"] == "audience":
            audience.hear(notice["worker"], notice["counts"])
        elif notice["type"] == "door":
            self.door.sockets.hear(notice["worker"], notice["counts"])
        elif notice["type"] == "player.changed":
            self._reconnect(notice["player"])
        elif (feed := self.feeds.get(notice["slug"])) and (
            notice["version"] > feed.scene.felt.version
        ):
            self._reload(feed.slug)

    async def _resync(self) -> None:
        try:
            versions = await lookups.run(_versions, list(self.feeds))
        finally:
            self._resyncing = False
        for slug, version in versions:
            if feed := self.feeds.get(slug):
                # These two states can end without any change to this table.
                waiting = any(c.short or c.calculating for c in feed.scene.controls.values())
                if waiting or version > feed.scene.felt.version:
                    self._reload(slug)

    def _reload(self, slug: str) -> None:
        self._stale.add(slug)
        if slug not in self._reloading:
            self._reloading.add(slug)
            self._errand(self._catch_up(slug))

    async def _catch_up(self, slug: str) -> None:
        try:
            while slug in self._stale and (feed := self.feeds.get(slug)):
                self._stale.discard(slug)
                feed.show(await lookups.run(_look_again, feed.scene))
        finally:
            self._stale.discard(slug)
            self._reloading.discard(slug)

    def _wake_bots(self, feed: TableFeed) -> None:
        if feed.scene.has_bots and time.monotonic() - feed.bots_woken_at > _WAKE_BOTS_SECONDS:
            feed.bots_woken_at = time.monotonic()
            self._errand(lookups.run(step, feed.slug, bots.note_watcher))

    def _reconnect(self, player_id: int) -> None:
        for feed in self.feeds.values():
            for viewer in feed.sockets_of(player_id):
                viewer.want_reconnection()

    def _errand(self, work: Coroutine[Any, Any, Any]) -> None:
        task = asyncio.create_task(_logged(work))
        self._errands.add(task)
        task.add_done_callback(self._errands.discard)


async def _logged(work: Coroutine[Any, Any, Any]) -> None:
    try:
        await work
    except (InterfaceError, OperationalError) as error:
        logger.warning("The hub cannot reach the database: %s", error)
    except Exception:
        logger.exception("The hub could not read a table; its next resync will try again")


def _group(slug: str) -> str:
    return f"table.{slug}"


def _versions(slugs: list[str]) -> list[tuple[str, int]]:
    return list(Table.objects.filter(slug__in=slugs).values_list("slug", "version"))


def _look_again(before: Scene) -> Scene:
    """With the purses of those who have got up since, who may have been paid on leaving."""
    scene = look(before.felt.slug)
    if gone := before.controls.keys() - scene.controls.keys():
        players = Player.objects.filter(pk__in=gone).select_related("wallet")
        purses: dict[int, Purse] = {player.pk: purse_of(player) for player in players}
        return scene._replace(purses=scene.purses | purses)
    return scene
