"""The sockets of one table in this process."""

import time

from tables.frames import Frames, now_ms
from tables.live.audience import audience
from tables.live.viewers import Viewer
from tables.scene import Scene

PULSE_SECONDS = 5.0


class TableFeed:
    def __init__(self, scene: Scene) -> None:
        self.slug = scene.felt.slug
        self.viewers: set[Viewer] = set()
        self.bots_woken_at = float("-inf")
        self._frames = Frames(scene)
        self._by_player: dict[int, set[Viewer]] = {}
        self._pulsed_at = self._spoke_at = time.monotonic()
        self._pulsed_count = -1

    @property
    def scene(self) -> Scene:
        return self._frames.scene

    @property
    def watchers(self) -> int:
        seated = sum(len(self.sockets_of(player_id)) for player_id in self.scene.controls)
        return len(self.viewers) - seated

    def sockets_of(self, player_id: int) -> set[Viewer]:
        return self._by_player.get(player_id, set())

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
        """Take a newer scene; or the same version read again, for the sake of its players."""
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
        if scene.felt.version > before.felt.version:
            self._spoke_at = time.monotonic()
            for viewer in self.viewers:
                viewer.want_frame()

    def beat(self) -> None:
        """Pulse to break a silence; and for a new count, the more seldom the larger the crowd."""
        now, count = time.monotonic(), audience.watching(self.slug)
        recount = count != self._pulsed_count and now - self._pulsed_at > min(count / 200, 30)
        if recount or now - self._spoke_at >= PULSE_SECONDS:
            self._pulsed_at, self._spoke_at, self._pulsed_count = now, now, count
            for viewer in self.viewers:
                viewer.want_pulse()

    def frame_for(self, viewer: Viewer) -> str:
        if viewer.felt_only:
            return self._frames.felt_only(viewer.language)
        return self._frames.frame(viewer.language, viewer.player_id, viewer.purse, viewer.token)

    def pulse(self) -> str:
        return (
            f'<i id="pulse" data-at="{self.scene.felt.version}" '
            f'data-watchers="{audience.watching(self.slug)}" data-now="{now_ms()}"></i>'
        )
