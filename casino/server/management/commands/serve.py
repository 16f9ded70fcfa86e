import ipaddress
import os
import socket
import sys
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connections
from filelock import FileLock, Timeout

from casino.base.environment import open_folder
from casino.players.models import Player
from casino.server import assets
from tables.opening import open_room


class Command(BaseCommand):
    help = "Migrate, open the default tables on first start, and serve the room."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free port")
        parser.add_argument("--workers", type=int, default=1)

    def handle(self, *args: Any, host: str, port: int, workers: int, **options: Any) -> None:
        if workers != 1:
            raise CommandError("Several workers need DATABASE_URL and REDIS_URL.")
        try:
            with FileLock(open_folder(settings.DATA_DIR) / "server.lock", timeout=0):
                self._serve(host.strip(), port)
        except Timeout:
            raise CommandError(f"Another server is already using {settings.DATA_DIR}.") from None

    def _serve(self, host: str, port: int) -> None:
        listener = _listen(host, port)
        if not ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
            os.environ.setdefault("CASINO_HOSTS", "*")
            settings.ALLOWED_HOSTS = os.environ["CASINO_HOSTS"].replace(",", " ").split()
        call_command("migrate", interactive=False, verbosity=0)
        open_room()
        assets.collect()
        if not Player.objects.filter(is_superuser=True).exists():
            self.stdout.write(
                f"There is no staff user yet. To create one: {_command()} createsuperuser"
            )
        connections.close_all()
        config = uvicorn.Config(
            "casino.asgi:application",
            lifespan="on",
            ws="websockets-sansio",
            ws_per_message_deflate=False,
            ws_max_size=settings.SOCKET_MESSAGE_BYTES,
            log_level="warning",
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=5,
        )
        config.load()
        shown = f"[{host}]" if ":" in host else host
        self.stdout.write(f"Spanish Blackjack is at http://{shown}:{listener.getsockname()[1]}/")
        self.stdout.flush()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}, port {port}: {error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _command() -> str:
    return f"{sys.executable} {sys.argv[0]}" if sys.argv[0].endswith(".py") else sys.argv[0]
