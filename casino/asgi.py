"""The whole server as one ASGI application."""

import os
from typing import Any

from channels.routing import ProtocolTypeRouter, URLRouter
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import path, re_path
from servestatic import ServeStaticASGI

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")
pages = get_wsgi_application()

from casino.server.bridge import Bridge  # noqa: E402
from casino.server.garbage import Sweeper  # noqa: E402
from casino.server.probes import Probes  # noqa: E402
from tables.grading.queue import grade_rounds  # noqa: E402
from tables.housekeeping import tidy_up  # noqa: E402
from tables.live import sockets  # noqa: E402
from tables.live.chores import Chore  # noqa: E402
from tables.live.lifespan import Lifespan  # noqa: E402

CHORES: list[Chore] = [
    Chore(tidy_up, every_seconds=3600),
    Chore(grade_rounds, every_seconds=2),
    Chore(Sweeper().sweep, every_seconds=10),
]

SOCKETS: list[Any] = [
    path("ws/tables/<slug:slug>/", sockets.table_socket),  # type: ignore[arg-type]
    path("ws/lobby/", sockets.lobby_socket),  # type: ignore[arg-type]
    re_path("", sockets.no_socket),  # type: ignore[arg-type]
]

application = ProtocolTypeRouter(
    {
        "http": ServeStaticASGI(
            Probes(Bridge(pages)),
            root=settings.STATIC_ROOT,
            prefix=settings.STATIC_URL,
            immutable_file_test=r"\.[0-9a-f]{12}\.\w+$",
            allow_all_origins=False,
        ),
        "websocket": URLRouter(SOCKETS),
        "lifespan": Lifespan(CHORES),
    }
)
