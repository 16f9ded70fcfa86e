"""Django's pages on a few kept threads, with no thread ever waiting on a slow client.

Django's own ASGI handler starts a thread, and so a database connection, for every request.
Here the body is read on the event loop, and a request crosses to a thread and back once.
"""

import asyncio
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO
from typing import Any

from a2wsgi.wsgi import build_environ
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections
from django.utils.http import parse_header_parameters

from casino.server.downloads import Downloads
from casino.server.guard import ARRIVED_AT, FAULT, Fault
from casino.server.lifespan import Message, Receive, Scope, Send
from tables.live.clock import LONGEST_GAP

_Answer = tuple[Message, Any]  # The message that starts it, and Django's response.
_CHECK_CLOCK_SECONDS = 3
_CHARSETS = {"utf-8", "utf8", "us-ascii", "iso-8859-1"}
_NUL = re.compile(rb"\x00|%00")


class _BadRequest(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class Bridge:
    def __init__(self, pages: WSGIHandler) -> None:
        self._pages = pages
        self._threads = ThreadPoolExecutor(settings.REQUEST_THREADS, "request")
        self._downloads = Downloads()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        environ: dict[str, Any] = dict(build_environ(scope, BytesIO()))  # type: ignore[arg-type]
        try:
            body = await _body(environ, receive)
            _inspect(environ, body)
        except ConnectionError:
            return
        except _BadRequest as bad:
            # Django still words the answer, in the visitor's language.
            body = b""
            environ |= {FAULT: bad.fault, "CONTENT_TYPE": ""}
        environ["wsgi.input"], environ["CONTENT_LENGTH"] = BytesIO(body), str(len(body))
        environ[ARRIVED_AT] = time.monotonic()
        start, response = await self._await_answer(scope, environ)
        if response.streaming:
            if await self._downloads.pass_on(start, response, receive, send):
                return
            start, response = await self._refuse(environ, Fault.BUSY)
        await send(start)
        await send({"type": "http.response.body", "body": response.content})

    async def _await_answer(self, scope: Scope, environ: dict[str, Any]) -> _Answer:
        """A frozen database raises no error. It shows by holding up the clock as well."""
        loop = asyncio.get_running_loop()
        # A copy, because Django writes to it, and a refusal starts from the request as it came.
        answer = loop.run_in_executor(self._threads, self._answer, environ.copy())
        while not (await asyncio.wait([answer], timeout=_CHECK_CLOCK_SECONDS))[0]:
            silent = time.monotonic() - scope["state"]["clock"].ticked_at
            if silent > LONGEST_GAP.total_seconds():
                answer.cancel()
                return await self._refuse(environ, Fault.TRY_AGAIN)
        return answer.result()

    async def _refuse(self, environ: dict[str, Any], fault: Fault) -> _Answer:
        return await asyncio.to_thread(self._answer, environ | {FAULT: fault})

    def _answer(self, environ: dict[str, Any]) -> _Answer:
        start: Message = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            start["status"] = int(status[:3])
            start["headers"] = [(k.encode(), v.strip().encode("latin-1")) for k, v in headers]

        response: Any = self._pages(environ, start_response)  # type: ignore[arg-type]
        if response.streaming:
            close_old_connections()  # Its own thread closes it, but this one's connection is free.
        else:
            response.close()
        return start, response


async def _body(environ: dict[str, Any], receive: Receive) -> bytes:
    if int(environ.get("CONTENT_LENGTH", 0)) > settings.REQUEST_BYTES:
        raise _BadRequest(Fault.TOO_LARGE)
    body, more = bytearray(), "CONTENT_LENGTH" in environ or "HTTP_TRANSFER_ENCODING" in environ
    with suppress(TimeoutError):
        async with asyncio.timeout(settings.REQUEST_SECONDS):
            while more:
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise ConnectionError
                body += message["body"]
                if len(body) > settings.REQUEST_BYTES:
                    raise _BadRequest(Fault.TOO_LARGE)
                more = message["more_body"]
            return bytes(body)
    raise _BadRequest(Fault.TOO_SLOW)


def _inspect(environ: dict[str, Any], body: bytes) -> None:
    """PostgreSQL takes no NUL, and Django would decode with any codec that the client names."""
    try:
        kind, details = parse_header_parameters(environ.get("CONTENT_TYPE", ""))
    except (LookupError, ValueError):
        raise _BadRequest(Fault.UNREADABLE) from None
    if (
        details.get("charset", "utf-8").lower() not in _CHARSETS
        or "\0" in environ["PATH_INFO"]
        or "%00" in environ["QUERY_STRING"]
        or (kind == "application/x-www-form-urlencoded" and _NUL.search(body))
    ):
        raise _BadRequest(Fault.UNREADABLE)
