"""Streamed answers, on threads of their own, so that no move waits behind a slow download."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from django.conf import settings
from django.http import StreamingHttpResponse

from casino.server.lifespan import Message, Receive, Send


class Downloads:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(settings.DOWNLOAD_THREADS, "download")

    async def pass_on(
        self, start: Message, response: StreamingHttpResponse, receive: Receive, send: Send
    ) -> bool:
        """False, with nothing read or sent, if no thread came free in time."""
        gone = asyncio.create_task(wait_for_disconnect(receive))
        job = self._threads.submit(_stream, start, response, send, gone)
        done = asyncio.wrap_future(job)
        try:
            await asyncio.wait([done], timeout=settings.REQUEST_SECONDS)
            if job.cancel():
                return False
            await done
            return True
        finally:
            gone.cancel()


async def wait_for_disconnect(receive: Receive) -> None:
    """Sending to a reader who has left raises nothing, so only this tells of it."""
    while (await receive())["type"] != "http.disconnect":
        pass


def _stream(
    start: Message, response: StreamingHttpResponse, send: Send, gone: asyncio.Task[None]
) -> None:
    """A download reads the database as it goes, so it keeps its thread while its reader reads."""
    loop = gone.get_loop()

    def pass_on(message: Message) -> None:
        sending = asyncio.wait_for(send(message), settings.REQUEST_SECONDS)
        asyncio.run_coroutine_threadsafe(sending, loop).result(2 * settings.REQUEST_SECONDS)

    with closing(response), suppress(TimeoutError):
        pass_on(start)
        for chunk in response:
            if gone.done():
                return
            pass_on({"type": "http.response.body", "body": chunk, "more_body": True})
        pass_on({"type": "http.response.body", "body": b""})
