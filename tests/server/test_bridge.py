import asyncio
from types import SimpleNamespace

from casino.server.bridge import Bridge

SCOPE = {"method": "GET", "path": "/", "query_string": b"", "http_version": "1.1", "headers": []}
SCOPE["state"] = {"clock": SimpleNamespace(ticked_at=float("inf"))}


class Download:
    streaming, closed = True, False

    def __call__(self, environ, start_response):
        start_response("200 OK", [])
        return self

    def __iter__(self):
        return iter([b"one", b"two"])

    def close(self):
        self.closed = True


def download(send):
    pages = Download()
    asyncio.run(asyncio.wait_for(Bridge(pages)(SCOPE, None, send), 60))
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
