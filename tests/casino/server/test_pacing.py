import asyncio
from functools import partial
from types import SimpleNamespace
from unittest import mock

import pytest
import uvicorn
from uvicorn.server import ServerState

from casino.base.urgent import urgent_work
from casino.server import pacing
from casino.server.pacing import HELD_FOR, Pacer
from casino.server.protocol import Protocol
from tables.live.backlog import backlog
from tests.people import PATIENCE


def batches(jobs, rate):
    """How many jobs ran in each turn of the event loop that ran any."""

    async def main():
        pacer, done, sizes = Pacer(rate, pause=0.002), [], []
        for number in range(jobs):
            pacer.run(partial(done.append, number))
        while sum(sizes) < jobs:
            if more := len(done) - sum(sizes):
                sizes.append(more)
            await asyncio.sleep(0)
        assert done == list(range(jobs))
        return sizes

    return asyncio.run(asyncio.wait_for(main(), PATIENCE))


@pytest.mark.parametrize(
    ("playing", "rate", "sizes"),
    [({}, 1, [1, 4, 2]), ({"madrid": 1}, 1, [1] * 7), ({"madrid": 1}, 3, [1, 3, 3])],
)
def test_a_crowd_is_let_in_a_few_at_a_time_and_at_its_least_rate_during_play(
    monkeypatch, playing, rate, sizes
):
    monkeypatch.setattr(backlog, "here", playing)
    seconds = iter([0, 0, *range(1, 100)])  # Each turn after the first is a second later.
    monkeypatch.setattr(pacing, "time", SimpleNamespace(monotonic=partial(next, seconds)))

    assert batches(7, rate) == sizes


def test_a_job_that_fails_does_not_hold_up_the_rest():
    async def main():
        pacer, done = Pacer(40, pause=0), asyncio.Event()
        asyncio.get_running_loop().set_exception_handler(lambda loop, context: None)
        for job in (lambda: None, lambda: 1 / 0, done.set):
            pacer.run(job)
        return await done.wait()

    assert asyncio.run(asyncio.wait_for(main(), PATIENCE))


def test_a_crowd_waits_for_a_move_and_those_who_give_up_take_no_turn(monkeypatch):
    monkeypatch.setattr(backlog, "here", {"madrid": 1})

    async def main():
        pacer, done, last = Pacer(0, pause=0.002), [], asyncio.Event()
        first, gone, patient = (partial(done.append, name) for name in ("first", "gone", "patient"))
        for job in (first, gone, patient, last.set):
            pacer.run(job)
        await asyncio.sleep(0.05)
        assert done == ["first"]
        pacer.withdraw(gone)
        backlog.here.clear()
        await last.wait()
        return done

    assert asyncio.run(asyncio.wait_for(main(), PATIENCE)) == ["first", "patient"]


def test_the_loop_rests_between_turns_only_while_a_thread_plays_and_is_not_stuck(monkeypatch):
    monkeypatch.setattr("casino.base.urgent.time", clock := mock.Mock())
    clock.monotonic.return_value = 100
    batches(6, rate=0)
    assert not clock.sleep.called
    with urgent_work:
        turns = len(batches(6, rate=0))
        clock.monotonic.return_value = 101
        batches(6, rate=0)
    clock.monotonic.return_value = 100
    batches(6, rate=0)
    assert clock.sleep.call_count == turns


def post(body, path="/tables/madrid/act/"):
    return f"POST {path} HTTP/1.1\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()


def test_a_move_is_read_ahead_of_a_crowd_which_then_arrives_whole(monkeypatch):
    monkeypatch.setattr("casino.server.protocol._requests", Pacer(0, pause=0.002))
    monkeypatch.setattr(backlog, "here", {"madrid": 1})
    held = {}

    async def application(scope, receive, send):
        held[(await receive())["body"].decode()] = scope["state"][HELD_FOR]
        await asyncio.Event().wait()

    def arrive(*packets):
        protocol = Protocol(uvicorn.Config(application, log_config=None), ServerState(), {})
        line = {"get_extra_info.return_value": None, "is_closing.return_value": False}
        protocol.connection_made(mock.Mock(**line))
        for packet in packets:
            protocol.data_received(packet)
        return protocol

    async def main():
        arrive(post("first", "/play/"))
        arrive(post("intent=sit"))
        arrive(post('{"intent": "sit"}', "/api/v1/tables/madrid/act/"))
        arrive(post("gone", "/play/")).connection_lost(None)
        arrive(post("split", "/play/")[:9], post("split", "/play/")[9:])
        arrive(post("intent=hit"))
        await asyncio.sleep(0.05)
        assert list(held) == ["first", "split", "intent=hit"]
        backlog.here.clear()
        while len(held) < 5:
            await asyncio.sleep(0.01)

    asyncio.run(asyncio.wait_for(main(), PATIENCE))
    assert list(held)[3:] == ["intent=sit", '{"intent": "sit"}']
    assert held["intent=hit"] == 0 < 0.04 < held["intent=sit"]
