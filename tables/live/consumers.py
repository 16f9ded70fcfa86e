"""The WebSocket consumers. The hub feeds them, so none needs a layer channel of its own."""

import asyncio
import logging
import time
from contextlib import suppress
from typing import Any, NoReturn

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import DataError

from casino.base.background import OUTAGES
from casino.base.throttle import client_address
from tables.live.feeds import LobbyFeed, TableFeed
from tables.live.handshake import viewer_of
from tables.live.hub import get_hub
from tables.live.viewers import Feed, Viewer
from tables.models import Table

logger = logging.getLogger(__name__)

_AGAINST_POLICY = 1008
_SERVER_ERROR = 1011
_RECONNECT = 1012


class HubConsumer(AsyncWebsocketConsumer):
    """Channels' own goes to one shared thread for each message, to close database connections.

    These open none on that thread, and thousands of sockets would queue for it.
    """

    channel_layer_alias = "none"

    async def dispatch(self, message: Any) -> None:
        await getattr(self, get_handler_name(message))(message)

    async def websocket_disconnect(self, message: Any) -> None:
        raise StopConsumer

    async def deny(self, status: int, why: str) -> NoReturn:
        if "websocket.http.response" in (self.scope.get("extensions") or ()):
            send: Any = self.base_send
            await send({"type": "websocket.http.response.start", "status": status, "headers": []})
            await send({"type": "websocket.http.response.body", "body": why.encode()})
        else:
            await self.close(4000 + status, why)
        raise StopConsumer


class NotFoundConsumer(HubConsumer):
    async def connect(self) -> None:
        await self.deny(404, "There is no socket at this address.")


class FeedConsumer(HubConsumer):
    viewer: Viewer
    feed: Feed | None = None
    _address: str | None = None
    _writer: asyncio.Task[None] | None = None
    _minute_ends = 0.0
    _received = 0

    async def join(self) -> Feed:
        raise NotImplementedError

    def on_visible(self) -> None:
        pass

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # Not in `disconnect`, which Channels skips after an error or a refusal.
        try:
            await super().__call__(scope, receive, send)
        finally:
            if self._writer:
                self._writer.cancel()
                # It holds this consumer, and only a full collection would free the two.
                self._writer = None
            if self.feed:
                self.feed.remove(self.viewer)
            if self._address is not None:
                get_hub().socket_limit.release(self._address)

    async def connect(self) -> None:
        address = client_address((self.scope.get("client") or [""])[0])
        if not get_hub().socket_limit.acquire(address):
            await self.deny(429, "Too many sockets are open from your address.")
        self._address = address
        try:
            self.feed = feed = await self.join()
        except PermissionDenied:
            await self.deny(403, "This socket is for the room's own pages.")
        except Table.DoesNotExist:
            await self.deny(404, "There is no such table.")
        except DataError:
            await self.deny(400, "That request cannot be read.")
        except OUTAGES:
            await self.deny(503, "Try again in a moment.")
        await self.accept()
        self._writer = asyncio.create_task(self._write(feed))

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if time.monotonic() > self._minute_ends:
            self._minute_ends, self._received = time.monotonic() + 60, 0
        self._received += 1
        if self._received > settings.SOCKET_MESSAGES_PER_MINUTE:
            with suppress(RuntimeError):  # It was closing already.
                await self.close(_AGAINST_POLICY, "Too many messages.")
            raise StopConsumer
        if text_data in ("visible", "hidden"):
            was_visible, self.viewer.visible = self.viewer.visible, text_data == "visible"
            if self.viewer.visible and not was_visible:
                self.on_visible()

    async def _write(self, feed: Feed) -> None:
        try:
            await self.viewer.write(feed, self.base_send)
            await self.close(_RECONNECT)
        except (OSError, RuntimeError):
            pass  # The socket has closed, and its disconnect message is on its way.
        except Exception:
            logger.exception("A frame could not be rendered")
            await self.close(_SERVER_ERROR)


class TableConsumer(FeedConsumer):
    feed: TableFeed

    async def join(self) -> TableFeed:
        self.viewer = await viewer_of(self.scope)
        return await get_hub().join(self.scope["url_route"]["kwargs"]["slug"], self.viewer)

    def on_visible(self) -> None:
        get_hub().welcome(self.feed, self.viewer)


class LobbyConsumer(FeedConsumer):
    async def join(self) -> LobbyFeed:
        self.viewer = await viewer_of(self.scope, anonymous=True)
        await get_hub().lobby.add(self.viewer)
        return get_hub().lobby
