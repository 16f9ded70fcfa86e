"""The WebSocket consumers. The hub feeds them, so none needs a layer channel of its own."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any, NoReturn

from channels.consumer import AsyncConsumer, get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import DataError

from casino.base.background import OUTAGES
from casino.base.throttle import client_address
from tables.live.feeds import CrowdFeed, TableFeed
from tables.live.handshake import slug_of_event, viewer_of
from tables.live.hub import get_hub
from tables.live.viewers import WRITABLE, Feed, Viewer
from tables.models import Table
from tables.play.programs import NotLetIn

logger = logging.getLogger(__name__)

_AGAINST_POLICY = 1008
_SERVER_ERROR = 1011
_RECONNECT = 1012


class Denied(Exception):
    def __init__(self, status: int, why: str, code: str = "") -> None:
        self.status, self.why = status, why
        self.headers = {"X-Refusal": code} if code else {}
        self.headers |= {"Retry-After": "60"} if status == 429 else {}


@asynccontextmanager
async def joined(scope: Any, arriving: bool = True) -> AsyncIterator[tuple[Viewer, Feed]]:
    """A viewer of the table that the route names, or else of the lobby. Raises Denied."""
    hub, address = get_hub(), client_address((scope.get("client") or [""])[0])
    if not hub.socket_limit.acquire(address):
        raise Denied(429, "Too many sockets are open from your address.")
    try:
        viewer, feed = await _join(scope, arriving)
        try:
            yield viewer, feed
        finally:
            feed.remove(viewer)
    finally:
        hub.socket_limit.release(address)


async def _join(scope: Any, arriving: bool) -> tuple[Viewer, Feed]:
    hub, named = get_hub(), scope["url_route"]["kwargs"]
    try:
        viewer, slug = await viewer_of(scope, anonymous=not named), named.get("slug")
        if "code" in named:
            slug = await slug_of_event(scope, named["code"], viewer)
        if slug:
            return viewer, await hub.join(slug, viewer, arriving)
        await hub.lobby.add(viewer)
        return viewer, hub.lobby
    except PermissionDenied:
        raise Denied(403, "This socket is for the room's own pages.") from None
    except NotLetIn as error:
        raise Denied(error.status, error.refused.message, error.refused.code) from None
    except Table.DoesNotExist:
        raise Denied(404, "There is no such table.") from None
    except DataError:
        raise Denied(400, "That request cannot be read.") from None
    except OUTAGES:
        raise Denied(503, "Try again in a moment.") from None


class FromTheHub(AsyncConsumer):
    """Channels' own goes to one shared thread for each message, to close database connections.

    These open none on that thread, and thousands of sockets would queue for it.
    """

    channel_layer_alias = "none"

    async def dispatch(self, message: Any) -> None:
        await getattr(self, get_handler_name(message))(message)


class HubConsumer(FromTheHub, AsyncWebsocketConsumer):
    async def websocket_disconnect(self, message: Any) -> None:
        raise StopConsumer

    async def deny(self, denied: Denied) -> NoReturn:
        status, why = denied.status, denied.why
        if "websocket.http.response" in (self.scope.get("extensions") or ()):
            send: Any = self.base_send
            headers = [(name.encode(), value.encode()) for name, value in denied.headers.items()]
            start = {"type": "websocket.http.response.start", "status": status, "headers": headers}
            await send(start)
            await send({"type": "websocket.http.response.body", "body": why.encode()})
        else:
            await self.close(4000 + status, why)
        raise StopConsumer


class NotFoundConsumer(HubConsumer):
    async def connect(self) -> None:
        await self.deny(Denied(404, "There is no socket at this address."))


class FeedConsumer(HubConsumer):
    viewer: Viewer
    feed: Feed
    _minute_ends = 0.0
    _received = 0

    def on_visible(self) -> None:
        pass

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # Not in `disconnect`, which Channels skips after an error or a refusal.
        async with AsyncExitStack() as self._until_closed:
            await super().__call__(scope, receive, send)

    async def connect(self) -> None:
        try:
            joining = joined(self.scope)
            self.viewer, self.feed = await self._until_closed.enter_async_context(joining)
        except Denied as denied:
            await self.deny(denied)
        await self.accept()
        extensions: Any = self.scope.get("extensions") or {}
        if WRITABLE in extensions:
            self.viewer.writable = extensions[WRITABLE]["now"]
        self._until_closed.callback(asyncio.create_task(self._write(self.feed)).cancel)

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
    feed: TableFeed | CrowdFeed

    def on_visible(self) -> None:
        get_hub().welcome(self.feed, self.viewer)
