"""Who is at one socket, and what is due to be sent to them."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Protocol

from tables.felt.crowd_scene import CrowdScene
from tables.felt.scene import Purse

# Our server's ASGI extension. Its "now" is a function: whether a send would return without waiting.
WRITABLE = "casino.writable"
Send = Callable[[Any], Awaitable[None]]


class Feed(Protocol):
    def frame_for(self, viewer: "Viewer") -> str: ...
    def pulse(self) -> str: ...
    def remove(self, viewer: "Viewer") -> None: ...


class Viewer:
    """Holds no frame, only that one is due: a slow reader skips ahead, with no backlog."""

    def __init__(self, language: str, felt_only: bool, visible: bool, values: bool = False) -> None:
        self.language = language
        self.token = ""
        self.felt_only = felt_only
        self.visible = visible
        self.values = values
        self.let_in_by = 0  # The room's `who_may_watch`, as it was then.
        self.in_json = False  # For a program, which is sent no pulses.
        self.player_id: int | None = None
        self.purse: Purse | None = None
        # A crowd's scene may be older than the page that has just been loaded. This one is sent
        # instead, until that has caught up.
        self.first_scene: CrowdScene | None = None
        self.writable: Callable[[], bool] = lambda: False
        self.frame_due = True
        self._pulse_due = self._closing = False
        self._send: Send | None = None
        self._waiter: asyncio.Future[None] | None = None

    def want_frame(self) -> None:
        self.frame_due = True
        self._wake()

    def want_pulse(self) -> None:
        self._pulse_due = not self.in_json
        self._wake()

    def want_reconnection(self) -> None:
        self._closing = True
        self._wake()

    async def send_due_frame(self, feed: Feed) -> None:
        """Never waits: a socket that is busy or full is left to `write`."""
        if not self.frame_due:
            return
        if self._send and self._waiter and self.writable():
            with suppress(Exception):  # `write` tries again, and deals with the failure.
                await self._send({"type": "websocket.send", "text": feed.frame_for(self)})
                self.frame_due = False
                return
        self._wake()

    async def write(self, feed: Feed, send: Send) -> None:
        """Until the socket is to reconnect. `send` is the ASGI one."""
        loop, self._send = asyncio.get_running_loop(), send
        while not self._closing:
            if self.frame_due:
                self.frame_due = False
                await send({"type": "websocket.send", "text": feed.frame_for(self)})
            elif self._pulse_due:
                self._pulse_due = False
                await send({"type": "websocket.send", "text": feed.pulse()})
            else:
                self._waiter = loop.create_future()
                await self._waiter

    async def frame_is_due(self) -> bool:
        """Waits until one is. False if a pulse is due first, or a reconnection."""
        if not (self.frame_due or self._pulse_due or self._closing):
            self._waiter = asyncio.get_running_loop().create_future()
            await self._waiter
        due, self.frame_due = self.frame_due, False
        return due

    def _wake(self) -> None:
        waiter, self._waiter = self._waiter, None
        if waiter is not None and not waiter.done():
            waiter.set_result(None)
