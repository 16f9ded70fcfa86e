"""What the room is measured against. `python -m tests.benchmarks.baselines NAME` serves one.

A Redis address after the name puts the channel layer on Redis.
"""

import socket
import sys
from urllib.parse import parse_qs

import django
import uvicorn
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import get_channel_layer
from django.conf import settings
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpResponse
from django.urls import path

from casino.server.listening import allow_many_sockets

urlpatterns = [path("", lambda request: HttpResponse(headers={"Content-Length": "0"}))]


def broadcaster(socket_app, broadcast):
    """A post's `frame` goes to every socket."""

    async def app(scope, receive, send):
        if scope["type"] == "websocket":
            return await socket_app(scope, receive, send)
        await broadcast(parse_qs((await receive())["body"].decode())["frame"][0])
        headers = [(b"content-length", b"0")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body"})

    return app


def bare():
    senders = set()

    async def attend(scope, receive, send):
        await receive()
        await send({"type": "websocket.accept"})
        senders.add(send)
        await receive()
        senders.discard(send)

    async def broadcast(text):
        for send in list(senders):
            await send({"type": "websocket.send", "text": text})

    return broadcaster(attend, broadcast)


def textbook():
    class Watcher(AsyncWebsocketConsumer):
        groups = ["table"]

        async def frame(self, event):
            await self.send(event["text"])

    async def broadcast(text):
        await get_channel_layer().group_send("table", {"type": "frame", "text": text})

    return broadcaster(Watcher.as_asgi(), broadcast)


if __name__ == "__main__":
    layer = {"BACKEND": "channels.layers.InMemoryChannelLayer"}
    if hosts := sys.argv[2:]:
        # The pub/sub layer is the faster of the two that channels_redis has.
        backend = "channels_redis.pubsub.RedisPubSubChannelLayer"
        layer = {"BACKEND": backend, "CONFIG": {"hosts": hosts}}
    settings.configure(ROOT_URLCONF=__name__, CHANNEL_LAYERS={"default": layer})
    django.setup()
    allow_many_sockets()
    listener = socket.create_server(("127.0.0.1", 0), backlog=4096)
    config = uvicorn.Config(
        {"bare": bare, "textbook": textbook, "empty-view": ASGIHandler}[sys.argv[1]](),
        lifespan="off",
        ws="websockets-sansio",
        ws_per_message_deflate=False,
        log_level="error",
        server_header=False,
    )
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(config).run([listener])
