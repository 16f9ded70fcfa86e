"""This process's one channel on the Channels layer, by which workers tell each other of changes.

Only small notices cross it, and any of them may be lost: the hub resyncs from the database.
"""

import asyncio
import logging
import time
import uuid
from collections.abc import Callable, Iterable
from typing import Any

from channels.layers import get_channel_layer

logger = logging.getLogger(__name__)

Notice = dict[str, Any]
ROOM = "room"
_RENEW_SECONDS = 3600  # The in-memory layer forgets a group after a day.
_PATIENCE_SECONDS = 2


class Relay:
    def __init__(self, on_notice: Callable[[Notice], None]) -> None:
        self.worker = uuid.uuid4().hex
        self._on_notice = on_notice
        self._layer: Any = get_channel_layer()
        self._wanted = {ROOM}
        self._joined: set[str] = set()
        self._unsent: dict[tuple[str, object], Notice] = {}
        self._work = asyncio.Event()

    def follow(self, groups: Iterable[str]) -> None:
        self._wanted = {ROOM, *groups}
        self._work.set()

    def send(self, group: str, notice: Notice, about: object = None) -> None:
        """A later notice about the same thing replaces one that has not gone yet."""
        self._unsent[group, about] = notice | {"worker": self.worker}
        self._work.set()

    async def run(self) -> None:
        while True:
            try:
                channel = await self._layer.new_channel()
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._listen(channel))
                    tasks.create_task(self._speak(channel))
            except Exception as error:
                logger.warning("The channel layer is out of reach; trying again: %r", error)
                self._joined.clear()
                self._unsent.clear()
                await asyncio.sleep(1)
                await self._layer.flush()

    async def _listen(self, channel: str) -> None:
        while True:
            notice = await self._layer.receive(channel)
            if notice["worker"] != self.worker:
                self._on_notice(notice)

    async def _speak(self, channel: str) -> None:
        renewed = time.monotonic()
        while True:
            self._work.clear()
            async with asyncio.timeout(_PATIENCE_SECONDS):
                for group in self._joined - self._wanted:
                    await self._layer.group_discard(group, channel)
                    self._joined.discard(group)
                if time.monotonic() - renewed > _RENEW_SECONDS:
                    renewed, self._joined = time.monotonic(), set()
                for group in self._wanted - self._joined:
                    await self._layer.group_add(group, channel)
                    self._joined.add(group)
                unsent, self._unsent = self._unsent, {}
                for (group, _), notice in unsent.items():
                    await self._layer.group_send(group, notice)
            await self._work.wait()
