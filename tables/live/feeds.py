"""The viewers of one table, or of the lobby, in this process, and what they are to be sent."""

import asyncio
import time

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation

from casino.base.background import Threads
from tables.felt.frames import Frames, now_ms
from tables.felt.scene import Scene
from tables.live.counts import watchers
from tables.live.viewers import Viewer
from tables.lobby.listing import Listing, listing

PULSE_SECONDS = 5.0
lookups = Threads("lookup", 2)


class TableFeed:
    def __init__(self, scene: Scene) -> None:
        self.slug = scene.felt.slug
        self.viewers: set[Viewer] = set()
        # Built in this process, and kept until the layer tells of them, to save reading them.
        self.held: list[Scene] = []
        self.bots_woken_at = float("-inf")
        self._frames = Frames(scene)
        self._by_player: dict[int, set[Viewer]] = {}
        self._pulsed_at = self._sent_at = time.monotonic()
        self._pulsed_count = -1

    @property
    def scene(self) -> Scene:
        return self._frames.scene

    @property
    def watcher_count(self) -> int:
        seated = sum(len(self.sockets_of(player_id)) for player_id in self.scene.controls)
        return len(self.viewers) - seated

    @property
    def may_be_outdated(self) -> bool:
        """A lack of chips, and the coach's calculation, can end with no change to this table."""
        scene = self.scene
        if scene.calculating and any(viewer.values for viewer in self.viewers):
            return True
        return any(each.short or each.calculating for each in scene.controls.values())

    def sockets_of(self, player_id: int) -> set[Viewer]:
        return self._by_player.get(player_id, set())

    def signed_in(self) -> list[Viewer]:
        return [viewer for viewers in self._by_player.values() for viewer in viewers]

    def add(self, viewer: Viewer) -> None:
        self.viewers.add(viewer)
        if viewer.player_id:
            self._by_player.setdefault(viewer.player_id, set()).add(viewer)

    def remove(self, viewer: Viewer) -> None:
        self.viewers.discard(viewer)
        if viewer.player_id:
            self._by_player[viewer.player_id].discard(viewer)
            if not self._by_player[viewer.player_id]:
                del self._by_player[viewer.player_id]

    def show(self, scene: Scene) -> None:
        """A newer scene goes to everyone. The same version goes to players whose part changed."""
        before = self.scene
        if scene.felt.version < before.felt.version:
            return
        self._frames = Frames(scene) if scene != before else self._frames
        for player_id, purse in scene.purses.items():
            theirs = scene.controls.get(player_id) != before.controls.get(player_id)
            for viewer in self.sockets_of(player_id):
                if theirs or viewer.purse != purse:
                    viewer.purse = purse
                    viewer.want_frame()
        if scene.felt.version > before.felt.version or before.calculating > scene.calculating:
            self._sent_at = time.monotonic()
            for viewer in self.viewers:
                viewer.want_frame()

    def pulse_if_due(self) -> None:
        """After a silence, or for a new count of watchers: less often the more there are."""
        now, count = time.monotonic(), watchers.total(self.slug)
        recount = count != self._pulsed_count and now - self._pulsed_at > min(count / 200, 30)
        if recount or now - self._sent_at >= PULSE_SECONDS:
            self._pulsed_at, self._sent_at, self._pulsed_count = now, now, count
            for viewer in self.viewers:
                viewer.want_pulse()

    def frame_for(self, viewer: Viewer) -> str:
        if viewer.felt_only:
            return self._frames.felt_only(viewer.language)
        return self._frames.frame(
            viewer.language, viewer.player_id, viewer.purse, viewer.token, viewer.values
        )

    def pulse(self) -> str:
        return (
            f'<i id="pulse" data-at="{self.scene.felt.version}" '
            f'data-watchers="{watchers.total(self.slug)}" data-now="{now_ms()}"></i>'
        )


class LobbyFeed:
    """Tables change too often to push each change, so the listing is read once a second."""

    def __init__(self) -> None:
        self.viewers: set[Viewer] = set()
        self._listing: Listing | None = None
        self._frames: dict[str, str] = {}
        self._reading = asyncio.Lock()
        self._pulsed_at = time.monotonic()

    async def add(self, viewer: Viewer) -> None:
        async with self._reading:
            if not self.viewers:
                await self._read()
            self.viewers.add(viewer)

    def remove(self, viewer: Viewer) -> None:
        self.viewers.discard(viewer)

    async def update(self) -> None:
        if time.monotonic() - self._pulsed_at >= PULSE_SECONDS:
            self._pulsed_at = time.monotonic()
            for viewer in self.viewers:
                viewer.want_pulse()
        if self.viewers:
            async with self._reading:
                await self._read()

    def frame_for(self, viewer: Viewer) -> str:
        return self._frames[viewer.language]

    def pulse(self) -> str:
        return f'<i id="pulse" data-now="{now_ms()}"></i>'

    async def _read(self) -> None:
        latest = await lookups.run(listing, watchers.total)
        if latest != self._listing:
            self._listing, self._frames = latest, await lookups.run(_render, latest)
            for viewer in self.viewers:
                viewer.want_frame()


def _render(latest: Listing) -> dict[str, str]:
    frames: dict[str, str] = {}
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            frames[language] = render_to_string("lobby/listing.html", {"listing": latest})
    return frames
