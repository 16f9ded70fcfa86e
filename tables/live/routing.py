from typing import Any

from django.urls import path, re_path

from tables.live import consumers
from tables.live.polling import PollConsumer

websocket_urlpatterns: list[Any] = [
    path("ws/tables/<slug:slug>/", consumers.TableConsumer.as_asgi()),  # type: ignore[arg-type]
    path("ws/events/<str:code>/", consumers.TableConsumer.as_asgi()),  # type: ignore[arg-type]
    path("ws/lobby/", consumers.FeedConsumer.as_asgi()),  # type: ignore[arg-type]
    re_path("", consumers.NotFoundConsumer.as_asgi()),  # type: ignore[arg-type]
]
poll_urlpatterns: list[Any] = [
    path("poll/tables/<slug:slug>/", PollConsumer.as_asgi()),  # type: ignore[arg-type]
    path("poll/lobby/", PollConsumer.as_asgi()),  # type: ignore[arg-type]
]
