"""The lobby's sockets. Tables change too often to push each change, so it is read on a beat."""

import asyncio
import logging
from itertools import count

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation

from tables.frames import now_ms
from tables.live.threads import lookups
from tables.live.viewers import Viewer
from tables.lobby import Listing, listing

logger = logging.getLogger(__name__)

BEAT_SECONDS = 1.0
_BEATS_TO_A_PULSE = 5


class LobbyFeed:
    def __init__(self) -> None:
        self.viewers: set[Viewer] = set()
        self._listing: Listing | None = None
        self._frames: dict[str, str] = {}
        self._reading = asyncio.Lock()

    async def join(self, viewer: Viewer) -> None:
        async with self._reading:
            if not self.viewers:
                await self._read()
            self.viewers.add(viewer)

    async def run(self) -> None:
        for beat in count(1):
            await asyncio.sleep(BEAT_SECONDS)
            if not self.viewers:
                continue
            try:
                async with self._reading:
                    await self._read()
            except Exception as error:
                logger.warning("The lobby cannot be read: %r", error)
            if beat % _BEATS_TO_A_PULSE == 0:
                for viewer in self.viewers:
                    viewer.want_pulse()

    def frame_for(self, viewer: Viewer) -> str:
        return self._frames[viewer.language]

    def pulse(self) -> str:
        return f'<i id="pulse" data-now="{now_ms()}"></i>'

    async def _read(self) -> None:
        latest = await lookups.run(listing)
        if latest != self._listing:
            self._listing, self._frames = latest, await lookups.run(_draw, latest)
            for viewer in self.viewers:
                viewer.want_frame()


def _draw(latest: Listing) -> dict[str, str]:
    frames: dict[str, str] = {}
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            frames[language] = render_to_string("lobby/listing.html", {"listing": latest})
    return frames
