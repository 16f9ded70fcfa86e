"""This process's one channel on the Channels layer, by which workers tell each other of changes.

Only small notices cross it, and any of them may be lost: the hub resyncs from the database.
"""

import asyncio
import logging
import time
import uuid
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import Any

from channels.layers import get_channel_layer

logger = logging.getLogger(__name__)

Notice = dict[str, Any]
ROOM = "room"
_RENEW_SECONDS = 3600  # The in-memory layer forgets a group after a day.
_PATIENCE_SECONDS = 3
_SILENCE_SECONDS = 6
_RETRY_SECONDS = 0.5


class Relay:
    def __init__(self, on_notice: Callable[[Notice], None]) -> None:
        self.worker = uuid.uuid4().hex
        self._on_notice = on_notice
        self._layer: Any = get_channel_layer()
        self._wanted = {ROOM}
        self._joined: set[str] = set()
        self._unsent: dict[tuple[str, object], Notice] = {}
        self._work = asyncio.Event()
        self._heard_at = 0.0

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
                channel = await _promptly(self._layer.new_channel())
                self._heard_at = time.monotonic()
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._listen(channel))
                    tasks.create_task(self._speak(channel))
            except Exception as error:
                cause = error.exceptions[0] if isinstance(error, ExceptionGroup) else error
                logger.warning("The channel layer is out of reach; trying again: %r", cause)
            self._joined.clear()
            with suppress(Exception):
                await _promptly(self._layer.flush())
            await asyncio.sleep(_RETRY_SECONDS)

    async def _listen(self, channel: str) -> None:
        while True:
            notice = await self._layer.receive(channel)
            self._heard_at = time.monotonic()
            if notice["worker"] != self.worker:
                self._on_notice(notice)

    async def _speak(self, channel: str) -> None:
        renewed = time.monotonic()
        # The hub reports every second, and the layer echoes it unless the subscription has died.
        while time.monotonic() - self._heard_at < _SILENCE_SECONDS:
            self._work.clear()
            for group in self._joined - self._wanted:
                await _promptly(self._layer.group_discard(group, channel))
                self._joined.discard(group)
            if time.monotonic() - renewed > _RENEW_SECONDS:
                renewed, self._joined = time.monotonic(), set()
            for group in self._wanted - self._joined:
                await _promptly(self._layer.group_add(group, channel))
                self._joined.add(group)
            for key in list(self._unsent):
                await _promptly(self._layer.group_send(key[0], self._unsent.pop(key)))
            await self._work.wait()
        raise TimeoutError("nothing comes back from it")


async def _promptly(work: Awaitable[Any]) -> Any:
    async with asyncio.timeout(_PATIENCE_SECONDS):
        return await work
