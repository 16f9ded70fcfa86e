from typing import Any

from django.urls import path, re_path

from tables.live import consumers

websocket_urlpatterns: list[Any] = [
    path("ws/tables/<slug:slug>/", consumers.TableConsumer.as_asgi()),  # type: ignore[arg-type]
    path("ws/lobby/", consumers.LobbyConsumer.as_asgi()),  # type: ignore[arg-type]
    re_path("", consumers.NotFoundConsumer.as_asgi()),  # type: ignore[arg-type]
]
