"""The WebSocket endpoints.

They are plain ASGI, not Channels consumers: a consumer has a layer channel of its own and hops
to a shared thread for every message, and thousands of watchers can afford neither.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import DataError, InterfaceError, OperationalError

from casino.base.throttle import household
from tables.live import handshake
from tables.live.hub import Hub
from tables.live.lobby_feed import LobbyFeed
from tables.live.viewers import Feed, Send, Viewer
from tables.models import Table

logger = logging.getLogger(__name__)

Scope = dict[str, Any]
Receive = Callable[[], Awaitable[dict[str, Any]]]
_Watch = Callable[[Scope, Receive, Send], Awaitable[None]]
_AGAINST_POLICY = 1008
_SERVER_ERROR = 1011


async def table_socket(scope: Scope, receive: Receive, send: Send) -> None:
    await _admit(_watch_table, scope, receive, send)


async def lobby_socket(scope: Scope, receive: Receive, send: Send) -> None:
    await _admit(_watch_lobby, scope, receive, send)


async def no_socket(scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    await turn_away(send, 404, "There is no socket at this address.")


async def turn_away(send: Send, status: int, why: str) -> None:
    await send({"type": "websocket.http.response.start", "status": status, "headers": []})
    await send({"type": "websocket.http.response.body", "body": why.encode()})


async def _admit(watch: _Watch, scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    door, address = scope["state"]["hub"].door, household((scope["client"] or [""])[0])
    if not door.admit(address):
        return await turn_away(send, 429, "Too many sockets are open from your address.")
    try:
        await watch(scope, receive, send)
    except handshake.Unwelcome:
        await turn_away(send, 403, "This socket is for the room's own pages.")
    except Table.DoesNotExist:
        await turn_away(send, 404, "There is no such table.")
    except DataError:
        await turn_away(send, 400, "That request cannot be read.")
    except (InterfaceError, OperationalError):
        await turn_away(send, 503, "Try again in a moment.")
    finally:
        door.release(address)


async def _watch_table(scope: Scope, receive: Receive, send: Send) -> None:
    hub: Hub = scope["state"]["hub"]
    # The request is not kept: it would be much of what a watcher costs.
    viewer = await handshake.viewer_of(handshake.request_of(scope))
    feed = await hub.join(scope["url_route"]["kwargs"]["slug"], viewer)
    try:
        await _attend(feed, viewer, receive, send, lambda: hub.welcome(feed, viewer))
    finally:
        hub.leave(feed, viewer)


async def _watch_lobby(scope: Scope, receive: Receive, send: Send) -> None:
    lobby: LobbyFeed = scope["state"]["lobby"]
    viewer = handshake.stranger(handshake.request_of(scope))
    try:
        await lobby.join(viewer)
        await _attend(lobby, viewer, receive, send, lambda: None)
    finally:
        lobby.viewers.discard(viewer)


async def _attend(
    feed: Feed, viewer: Viewer, receive: Receive, send: Send, on_return: Callable[[], None]
) -> None:
    await send({"type": "websocket.accept"})
    writer = asyncio.create_task(_write(feed, viewer, send))
    minute_ends, heard = 0.0, 0
    try:
        while (message := await receive())["type"] == "websocket.receive":
            if time.monotonic() > minute_ends:
                minute_ends, heard = time.monotonic() + 60, 0
            if (heard := heard + 1) > settings.SOCKET_MESSAGES_PER_MINUTE:
                close = {"code": _AGAINST_POLICY, "reason": "Too many messages."}
                with suppress(RuntimeError):  # It was closing already.
                    await send({"type": "websocket.close", **close})
                return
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
