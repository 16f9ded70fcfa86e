import asyncio
from functools import partial

import pytest

from casino.server.pacing import Pacer
from tables.live.backlog import backlog
from tests.people import PATIENCE


def batches(jobs):
    """How many jobs ran in each turn of the event loop that ran any."""

    async def main():
        pacer, done, sizes = Pacer(), [], []
        for number in range(jobs):
            pacer.run(partial(done.append, number))
        while sum(sizes) < jobs:
            if more := len(done) - sum(sizes):
                sizes.append(more)
            await asyncio.sleep(0)
        assert done == list(range(jobs))
        return sizes

    return asyncio.run(asyncio.wait_for(main(), PATIENCE))


@pytest.mark.parametrize(("playing", "sizes"), [({}, [1, 4, 1]), ({"madrid": 1}, [1] * 6)])
def test_a_crowd_is_let_in_a_few_at_a_time_and_singly_during_play(monkeypatch, playing, sizes):
    monkeypatch.setattr(backlog, "here", playing)

    assert batches(6) == sizes


def test_a_job_that_fails_does_not_hold_up_the_rest():
    async def main():
        pacer, done = Pacer(), asyncio.Event()
        asyncio.get_running_loop().set_exception_handler(lambda loop, context: None)
        for job in (lambda: None, lambda: 1 / 0, done.set):
            pacer.run(job)
        return await done.wait()

    assert asyncio.run(asyncio.wait_for(main(), PATIENCE))


def test_a_crowd_waits_for_a_move_and_those_who_give_up_take_no_turn(monkeypatch):
    monkeypatch.setattr("casino.server.pacing._LONGEST_WAIT_SECONDS", 3600)
    monkeypatch.setattr(backlog, "here", {"madrid": 1})

    async def main():
        pacer, done, last = Pacer(), [], asyncio.Event()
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
