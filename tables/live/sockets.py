"""The WebSocket endpoints.

They are plain ASGI, not Channels consumers: a consumer has a layer channel of its own and hops
to a shared thread for every message, and thousands of watchers can afford neither.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from django.db import InterfaceError, OperationalError

from tables.live import handshake
from tables.live.hub import Hub
from tables.live.lobby_feed import LobbyFeed
from tables.live.viewers import Feed, Send, Viewer
from tables.models import Table

logger = logging.getLogger(__name__)

Scope = dict[str, Any]
Receive = Callable[[], Awaitable[dict[str, Any]]]
_SERVER_ERROR = 1011


async def table_socket(scope: Scope, receive: Receive, send: Send) -> None:
    hub: Hub = scope["state"]["hub"]
    await receive()
    request = handshake.request_of(scope)
    if not handshake.from_our_page(request):
        return await turn_away(send, 403, "This socket is for the room's own pages.")
    try:
        viewer = await handshake.viewer_of(request)
        feed = await hub.join(scope["url_route"]["kwargs"]["slug"], viewer)
    except Table.DoesNotExist:
        return await turn_away(send, 404, "There is no such table.")
    except (InterfaceError, OperationalError):
        return await turn_away(send, 503, "Try again in a moment.")
    del request  # Kept for as long as the socket, it would be much of what a watcher costs.
    try:
        await _attend(feed, viewer, receive, send, lambda: hub.welcome(feed, viewer))
    finally:
        hub.leave(feed, viewer)


async def lobby_socket(scope: Scope, receive: Receive, send: Send) -> None:
    lobby: LobbyFeed = scope["state"]["lobby"]
    await receive()
    request = handshake.request_of(scope)
    if not handshake.from_our_page(request):
        return await turn_away(send, 403, "This socket is for the room's own pages.")
    viewer = handshake.stranger(request)
    try:
        await lobby.join(viewer)
        await _attend(lobby, viewer, receive, send, lambda: None)
    except (InterfaceError, OperationalError):
        await turn_away(send, 503, "Try again in a moment.")
    finally:
        lobby.viewers.discard(viewer)


async def no_socket(scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    await turn_away(send, 404, "There is no socket at this address.")


async def turn_away(send: Send, status: int, why: str) -> None:
    await send({"type": "websocket.http.response.start", "status": status, "headers": []})
    await send({"type": "websocket.http.response.body", "body": why.encode()})


async def _attend(
    feed: Feed, viewer: Viewer, receive: Receive, send: Send, on_return: Callable[[], None]
) -> None:
    await send({"type": "websocket.accept"})
    writer = asyncio.create_task(_write(feed, viewer, send))
    try:
        while (message := await receive())["type"] == "websocket.receive":
            if (text := message.get("text")) in ("visible", "hidden"):
                was_visible, viewer.visible = viewer.visible, text == "visible"
                if viewer.visible and not was_visible:
                    on_return()
    finally:
        writer.cancel()


async def _write(feed: Feed, viewer: Viewer, send: Send) -> None:
    try:
        await viewer.write(feed, send)
    except (OSError, RuntimeError):
        pass  # The socket has closed, and its reading side is about to hear so.
    except Exception:
        logger.exception("A frame could not be drawn")
        await send({"type": "websocket.close", "code": _SERVER_ERROR})
