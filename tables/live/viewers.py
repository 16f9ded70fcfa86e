"""One socket's outgoing side."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, Protocol

from tables.scene import Purse

Send = Callable[[dict[str, Any]], Awaitable[None]]
RECONNECT = 1012


class Feed(Protocol):
    def frame_for(self, viewer: "Viewer") -> str: ...
    def pulse(self) -> str: ...


class Viewer:
    """Holds no frame, only that one is due: a slow reader skips ahead and hoards nothing."""

    __slots__ = (
        "_closing",
        "_frame_due",
        "_pulse_due",
        "_waiter",
        "felt_only",
        "language",
        "player_id",
        "purse",
        "token",
        "visible",
    )

    def __init__(
        self, language: str, token: str = "", felt_only: bool = False, visible: bool = True
    ) -> None:
        self.language = language
        self.token = token
        self.felt_only = felt_only
        self.visible = visible
        self.player_id: int | None = None
        self.purse: Purse | None = None
        self._frame_due = True
        self._pulse_due = self._closing = False
        self._waiter: asyncio.Future[None] | None = None

    def want_frame(self) -> None:
        self._frame_due = True
        self._wake()

    def want_pulse(self) -> None:
        self._pulse_due = True
        self._wake()

    def want_reconnection(self) -> None:
        self._closing = True
        self._wake()

    async def write(self, feed: Feed, send: Send) -> None:
        loop = asyncio.get_running_loop()
        while not self._closing:
            if self._frame_due:
                self._frame_due = False
                await send({"type": "websocket.send", "text": feed.frame_for(self)})
            elif self._pulse_due:
                self._pulse_due = False
                await send({"type": "websocket.send", "text": feed.pulse()})
            else:
                self._waiter = loop.create_future()
                await self._waiter
        await send({"type": "websocket.close", "code": RECONNECT})

    def _wake(self) -> None:
        waiter, self._waiter = self._waiter, None
        if waiter is not None and not waiter.done():
            waiter.set_result(None)
