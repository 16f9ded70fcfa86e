"""Django's pages on a few kept threads, with no thread ever waiting on a slow client.

Django's own ASGI handler starts a thread, and so a database connection, for every request.
Here the body is read on the event loop, and a request crosses to a thread and back once.
"""

import asyncio
import re
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO
from typing import Any

from a2wsgi.wsgi import build_environ
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.utils.http import parse_header_parameters

from casino.server.guard import ARRIVED_AT, FAULT, Fault
from tables.live.clock import LONGEST_GAP
from tables.live.sockets import Receive, Scope
from tables.live.viewers import Send

Message = dict[str, Any]
_STREAMING = "casino.streaming"
_LOOK_SECONDS = 3
_CHARSETS = {"utf-8", "utf8", "us-ascii", "iso-8859-1"}
_NUL = re.compile(rb"\x00|%00")


class _Unfit(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class Bridge:
    def __init__(self, pages: WSGIHandler) -> None:
        self._pages = pages
        self._threads = ThreadPoolExecutor(settings.REQUEST_THREADS, "request")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        environ: dict[str, Any] = dict(build_environ(scope, BytesIO()))  # type: ignore[arg-type]
        try:
            body = await _body(environ, receive)
            _inspect(environ, body)
        except ConnectionError:
            return
        except _Unfit as unfit:
            # Django still words the answer, in the visitor's language.
            body = b""
            environ |= {FAULT: unfit.fault, "CONTENT_TYPE": ""}
        environ["wsgi.input"], environ["CONTENT_LENGTH"] = BytesIO(body), str(len(body))
        environ[ARRIVED_AT] = time.monotonic()
        for message in await self._await_answer(scope, environ, send):
            await send(message)

    async def _await_answer(
        self, scope: Scope, environ: dict[str, Any], send: Send
    ) -> list[Message]:
        """A frozen database raises no error. It shows by holding up the clock as well."""
        loop, as_it_came = asyncio.get_running_loop(), environ.copy()
        answer = loop.run_in_executor(self._threads, self._answer, environ, send, loop)
        while not (await asyncio.wait([answer], timeout=_LOOK_SECONDS))[0]:
            silent = time.monotonic() - scope["state"]["clock"].ticked_at
            if silent > LONGEST_GAP.total_seconds() and _STREAMING not in environ:
                answer.cancel()
                as_it_came[FAULT] = Fault.TRY_AGAIN
                return await asyncio.to_thread(self._answer, as_it_came, send, loop)
        return answer.result()

    def _answer(
        self, environ: dict[str, Any], send: Send, loop: asyncio.AbstractEventLoop
    ) -> list[Message]:
        """Returns the messages that are left to send."""
        start: Message = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            start["status"] = int(status[:3])
            start["headers"] = [(k.encode(), v.strip().encode("latin-1")) for k, v in headers]

        response: Any = self._pages(environ, start_response)  # type: ignore[arg-type]
        try:
            if not response.streaming:
                return [start, {"type": "http.response.body", "body": response.content}]
            environ[_STREAMING] = True
            with suppress(TimeoutError):
                _stream(start, response, send, loop)
            return []
        finally:
            response.close()


async def _body(environ: dict[str, Any], receive: Receive) -> bytes:
    if int(environ.get("CONTENT_LENGTH", 0)) > settings.REQUEST_BYTES:
        raise _Unfit(Fault.TOO_LARGE)
    body, more = bytearray(), "CONTENT_LENGTH" in environ or "HTTP_TRANSFER_ENCODING" in environ
    with suppress(TimeoutError):
        async with asyncio.timeout(settings.REQUEST_SECONDS):
            while more:
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise ConnectionError
                body += message["body"]
                if len(body) > settings.REQUEST_BYTES:
                    raise _Unfit(Fault.TOO_LARGE)
                more = message["more_body"]
            return bytes(body)
    raise _Unfit(Fault.TOO_SLOW)


def _inspect(environ: dict[str, Any], body: bytes) -> None:
    """PostgreSQL takes no NUL, and Django would decode with any codec that the client names."""
    try:
        kind, details = parse_header_parameters(environ.get("CONTENT_TYPE", ""))
    except (LookupError, ValueError):
        raise _Unfit(Fault.UNREADABLE) from None
    if (
        details.get("charset", "utf-8").lower() not in _CHARSETS
        or "\0" in environ["PATH_INFO"]
        or "%00" in environ["QUERY_STRING"]
        or (kind == "application/x-www-form-urlencoded" and _NUL.search(body))
    ):
        raise _Unfit(Fault.UNREADABLE)


def _stream(
    start: Message, chunks: Iterable[bytes], send: Send, loop: asyncio.AbstractEventLoop
) -> None:
    """A download reads the database as it goes, so it keeps its thread while its reader reads."""

    def pass_on(message: Message) -> None:
        sending = asyncio.wait_for(send(message), settings.REQUEST_SECONDS)
        asyncio.run_coroutine_threadsafe(sending, loop).result(2 * settings.REQUEST_SECONDS)

    pass_on(start)
    for chunk in chunks:
        pass_on({"type": "http.response.body", "body": chunk, "more_body": True})
    pass_on({"type": "http.response.body", "body": b""})
