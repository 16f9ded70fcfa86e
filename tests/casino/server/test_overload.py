"""Who gives way. The pages here are held until the test lets them go."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from unittest import mock

import pytest
from django.http import HttpResponse

from casino.base.metrics import meters
from casino.server import priorities, queue
from casino.server.bridge import Bridge
from casino.server.guard import FAULT, RETRY_AFTER
from casino.server.pacing import HELD_FOR
from tables.live.backlog import backlog
from tables.live.hub import Hub
from tests.people import PATIENCE

ACT = "/tables/madrid/act/"


class Room:
    def __init__(self):
        self.served, self.let_go, self.bridge = [], threading.Event(), Bridge(self.pages)
        self.clock = SimpleNamespace(is_held_up=False)

    def pages(self, environ, start_response):
        if fault := environ.get(FAULT):
            start_response("503 Refused", [(fault.name, str(environ.get(RETRY_AFTER)))])
            return HttpResponse()
        self.served.append(environ["QUERY_STRING"])
        if environ["QUERY_STRING"] == "held":
            assert self.let_go.wait(PATIENCE)
        start_response("200 OK", [])
        return HttpResponse()

    async def ask(self, name, path="/", body=None, gone=False, browser="", htmx="", held=0):
        """Returns, once it is queued, a task for the start of its answer."""
        messages = [{"type": "http.request", "body": body, "more_body": False}] * bool(body)
        headers = [(b"content-length", b"1")] * bool(body)
        scope = {"method": "POST" if body else "GET", "path": path, "query_string": name.encode()}
        scope |= {"http_version": "1.1", "state": {"clock": self.clock, HELD_FOR: held}}
        scope["headers"] = [*headers, (b"cookie", f"csrftoken={browser}".encode())]
        if htmx:  # In that language.
            scope["headers"] += [(b"hx-request", b"true"), (b"accept-language", htmx.encode())]
        sent = self.sent = []

        async def receive():
            if not messages and not gone:
                await asyncio.Event().wait()
            return messages.pop() if messages else {"type": "http.disconnect"}

        async def answer():
            await self.bridge(scope, receive, mock.AsyncMock(side_effect=sent.append))
            return sent[0] if sent else None

        task = asyncio.create_task(answer())
        await asyncio.sleep(0.01)
        return task

    async def fill(self):
        return [await self.ask("held", ACT, b"intent=hit") for _ in range(2)]


@pytest.fixture
def run(settings, monkeypatch):
    settings.QUEUE_SECONDS = settings.REQUEST_SECONDS = PATIENCE
    monkeypatch.setattr(queue, "SLOW_SECONDS", PATIENCE)
    monkeypatch.setattr("casino.server.bridge._AT_ONCE", 2)
    monkeypatch.setattr(Hub, "start", lambda self, work: work.close())
    monkeypatch.setattr(backlog, "here", {})
    monkeypatch.setattr(backlog, "_arrivals", {})
    monkeypatch.setattr(backlog, "_expected", {})
    room = Room()
    yield lambda test: asyncio.run(asyncio.wait_for(test(room), PATIENCE))
    room.let_go.set()


def test_a_hand_in_play_goes_first_and_a_newcomer_last(run, monkeypatch):
    monkeypatch.setattr(priorities, "_is_counting_down", lambda slug: slug == "plaza")

    async def test(room):
        await (await room.ask("earlier", ACT, b"intent=bet", browser="ann"))
        # One thread, so that the order of starting is the order served.
        room.bridge._requests._idle = [ThreadPoolExecutor(1)] * 4
        asked = await room.fill()
        for request in [
            ("lobby",),
            ("sit", ACT, b"intent=sit"),
            ("watcher's page", "/tables/madrid/", None, False, "bob"),
            ("first bet", ACT, b"intent=bet&stake=5"),
            ("staff", "/admin/"),
            ("move", ACT, b"round=1&intent=stand"),
            ("later bet", "/tables/plaza/act/", b"intent=bet"),
            ("player's page", "/tables/madrid/", None, False, "ann"),
        ]:
            asked.append(await room.ask(*request))
        room.let_go.set()
        await asyncio.gather(*asked)
        return room.served[3:]

    assert run(test) == [
        *("move", "later bet", "player's page"),
        *("first bet", "staff"),
        *("lobby", "sit", "watcher's page"),
    ]


def test_pages_leave_a_place_for_play(run):
    async def test(room):
        await room.ask("held"), await room.ask("held")
        assert (await (await room.ask("move", ACT, b"intent=hit")))["status"] == 200
        assert room.served == ["held", "move"]

    run(test)


def test_slow_requests_do_not_keep_the_rest_waiting(run, monkeypatch):
    monkeypatch.setattr(queue, "SLOW_SECONDS", 0.05)

    async def test(room):
        await room.fill()
        assert (await (await room.ask("page")))["status"] == 200

    run(test)


def test_a_newcomer_is_refused_while_a_move_keeps_its_place(run, settings):
    settings.QUEUE_SECONDS = 0.01

    async def test(room):
        await room.fill()
        move = await room.ask("move", ACT, b"intent=hit")
        assert (await (await room.ask("page")))["headers"] == [(b"BUSY", b"2")]
        room.clock.is_held_up = True
        assert (await (await room.ask("page")))["headers"] == [(b"TRY_AGAIN", b"2")]
        room.let_go.set()
        assert (await move)["status"] == 200
        assert "page" not in room.served

    run(test)


def test_the_more_are_refused_the_later_they_are_asked_back():
    bridge = Bridge(None)
    waits = [bridge._next_retry(queue.Priority.NEWCOMER) for _ in range(2000)]
    assert (waits[0], waits[-1], sorted(waits)) == (2, 12, waits)
    assert bridge._next_retry(queue.Priority.SEATED) == 2


def test_nothing_is_done_for_a_client_that_has_gone(run):
    async def test(room):
        held = await room.fill()
        assert await (await room.ask("gone", gone=True)) is None
        room.let_go.set()
        await asyncio.gather(*held, await room.ask("next"))
        assert room.served == ["held", "held", "next"]

    run(test)


def test_passwords_and_play_do_not_wait_for_each_other(run):
    async def test(room):
        for _ in range(40):
            await room.ask("held", "/account/sign-in/", b"username=a&password=b")
        assert (await (await room.ask("move", ACT, b"intent=hit")))["status"] == 200
        assert room.served == ["held", "move"]

    run(test)


def test_a_tables_timers_are_held_until_its_action_is_answered_or_can_be_sent_again(run, settings):
    settings.QUEUE_SECONDS = 0.01

    async def test(room):
        held = await room.fill()
        assert (await (await room.ask("bet", "/tables/plaza/act/", b"intent=bet")))["status"] == 503
        assert backlog.oldest("madrid")
        room.let_go.set()
        await asyncio.gather(*held)
        assert (backlog.oldest("madrid"), bool(backlog.oldest("plaza"))) == (None, True)

    run(test)


def test_an_action_that_is_sent_again_counts_from_its_first_arrival_however_long_it_waits(
    run, settings, monkeypatch
):
    settings.QUEUE_SECONDS = 0.01
    monkeypatch.setattr("casino.server.bridge._MOST_JITTER", 0)
    monkeypatch.setattr("casino.server.bridge._ON_ITS_WAY_SECONDS", 0.5)
    bet = "bet", "/tables/plaza/act/", b"intent=bet"

    async def test(room):
        held = await room.fill()
        for browser in ("ann", "gone"):
            assert (await (await room.ask(*bet, browser=browser)))["status"] == 503
        first = backlog.oldest("plaza")
        settings.QUEUE_SECONDS = PATIENCE
        again = await room.ask(*bet, browser="ann")
        await asyncio.sleep(0.6)
        assert backlog.oldest("plaza") == first
        room.let_go.set()
        await asyncio.gather(*held, again)
        assert backlog.oldest("plaza") is None

    run(test)


def test_behind_a_long_queue_a_newcomer_is_refused_without_waiting_for_a_turn(run, monkeypatch):
    monkeypatch.setattr("casino.server.bridge._MOST_WAITING", 1)

    async def test(room):
        asked = [*await room.fill(), await room.ask("first")]
        assert (await (await room.ask("second")))["status"] == 503
        room.let_go.set()
        await asyncio.gather(*asked)
        assert room.served == ["held", "held", "first"]

    run(test)


def test_each_action_from_a_page_is_refused_in_its_language_and_counted(run, settings):
    settings.QUEUE_SECONDS = 0.01
    counted = meters().refusals.labels("busy")._value.get
    before = counted()

    async def test(room):
        await room.fill()
        for language, word in [("da", b"travlt"), ("en", b"room is busy")] * 2:
            start = await (await room.ask("sit", ACT, b"intent=sit", htmx=language))
            headers, body = dict(start["headers"]), room.sent[1]["body"]
            assert (start["status"], headers[b"X-Refusal"]) == (503, b"busy")
            assert (headers[b"Retry-After"], int(headers[b"Content-Length"])) == (b"2", len(body))
            assert word in body

    run(test)
    assert counted() == before + 4


def test_the_time_that_a_request_waited_to_be_read_counts_towards_its_refusal(run):
    async def test(room):
        await room.fill()
        return (await room.ask("page", held=PATIENCE)).result()["status"]

    assert run(test) == 503


def test_a_page_does_not_start_beside_a_move(run):
    async def test(room):
        move = await room.ask("held", ACT, b"intent=hit")
        page = await room.ask("page")
        await (await room.ask("next move", ACT, b"intent=hit"))
        room.let_go.set()
        await asyncio.gather(move, page)
        return room.served

    assert run(test) == ["held", "next move", "page"]
