import asyncio
import threading
from types import SimpleNamespace

from django.http import HttpResponse

from casino.server.bridge import Bridge
from casino.server.guard import FAULT

SCOPE = {"method": "GET", "path": "/", "query_string": b"", "http_version": "1.1", "headers": []}
SCOPE["state"] = {"clock": SimpleNamespace(is_held_up=False)}


class Download:
    streaming, closed = True, False

    def __call__(self, environ, start_response):
        start_response("200 OK", [])
        return self

    def __iter__(self):
        return iter([b"one", b"two"])

    def close(self):
        self.closed = True


async def stay():
    await asyncio.Event().wait()


def download(send, receive=stay, kind=Download):
    pages = kind()
    asyncio.run(asyncio.wait_for(Bridge(pages)(SCOPE, receive, send), 60))
    return pages


def test_a_download_is_passed_on_as_it_comes():
    sent = []

    async def send(message):
        sent.append((message.get("body"), message.get("more_body", False)))

    assert download(send).closed
    assert sent == [(None, False), (b"one", True), (b"two", True), (b"", False)]


def test_a_reader_who_stalls_does_not_keep_the_thread(settings):
    settings.REQUEST_SECONDS = 0.05

    assert download(lambda message: asyncio.Event().wait()).closed


def test_a_download_stops_when_its_reader_leaves():
    sent, left = [], asyncio.Event()

    class Long(Download):
        def __iter__(self):
            return iter([b"row"] * 1000)

    async def send(message):
        sent.append(message)
        if len(sent) == 3:
            left.set()

    async def receive():
        await left.wait()
        return {"type": "http.disconnect"}

    assert download(send, receive, Long).closed
    assert len(sent) < 6


def test_a_download_that_gets_no_thread_is_refused_and_never_starts(settings):
    settings.DOWNLOAD_THREADS, settings.REQUEST_SECONDS = 1, 0.5
    refused, statuses = threading.Event(), []

    class Slow(Download):
        def __iter__(self):
            assert refused.wait(60)
            return super().__iter__()

    def pages(environ, start_response):
        if FAULT not in environ:
            return Slow()(environ, start_response)
        start_response(f"{environ[FAULT].value[0]} Refused", [])
        return HttpResponse()

    async def send(message):
        if status := message.get("status"):
            statuses.append(status)
        if status == 503:
            refused.set()

    async def two_at_once():
        bridge = Bridge(pages)
        await asyncio.gather(bridge(SCOPE, stay, send), bridge(SCOPE, stay, send))

    asyncio.run(two_at_once())

    assert sorted(statuses) == [200, 503]
