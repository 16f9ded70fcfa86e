"""/healthz and /metrics. They answer before Django, so a probe needs no host name and no HTTPS."""

import hmac
import time
from collections.abc import Awaitable, Callable

from django.conf import settings

from casino.base import metrics
from casino.base.background import Threads
from casino.server.health import Health
from casino.server.lifespan import Receive, Scope, Send

CLOCK_SECONDS = 10
_PROMETHEUS = b"text/plain; version=0.0.4; charset=utf-8"


class Probes:
    def __init__(self, rest: Callable[[Scope, Receive, Send], Awaitable[None]]) -> None:
        self._rest = rest
        self._health = Health()
        self._scraper = Threads("metrics")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] in ("/healthz", "/healthz/"):
            trouble = await self._health.trouble()
            if not trouble and time.monotonic() - scope["state"]["clock"].ticked_at > CLOCK_SECONDS:
                trouble = "the clock has stopped"
            await _answer(send, 503 if trouble else 200, f"{trouble or 'ok'}\n".encode())
        elif scope["path"] == "/metrics" and _has_token(scope):
            metrics.meters().stuck_tables.set(await self._health.stuck_tables())
            await _answer(send, 200, await self._scraper.run(metrics.exposition), _PROMETHEUS)
        else:
            await self._rest(scope, receive, send)


def _has_token(scope: Scope) -> bool:
    """Never by address: behind a proxy, the public comes from this machine too."""
    given = dict(scope["headers"]).get(b"authorization", b"")
    token = settings.METRICS_TOKEN
    return bool(token) and hmac.compare_digest(given, f"Bearer {token}".encode())


async def _answer(
    send: Send, status: int, body: bytes, kind: bytes = b"text/plain; charset=utf-8"
) -> None:
    headers = [
        (b"content-type", kind),
        (b"content-length", b"%d" % len(body)),
        (b"cache-control", b"no-store"),
    ]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
