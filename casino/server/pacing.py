"""A crowd's work on the event loop, done a little at a time so that play goes on in between."""

import asyncio
import time
from collections.abc import Callable
from itertools import islice

from casino.base.urgent import urgent_work
from tables.live.backlog import backlog

HELD_FOR = "held_for"  # In a request's state: the seconds that it waited to be read.
_AT_ONCE = 4


class Pacer:
    """While moves never stop coming, jobs still run at the rate of `fewest_a_second`."""

    def __init__(self, fewest_a_second: float, pause: float) -> None:
        self._rate, self._pause = fewest_a_second, pause
        self._waiting: dict[Callable[[], None], None] = {}
        self._timer: asyncio.Handle | None = None
        self._owed, self._turn_at = 0.0, 0.0

    def run(self, job: Callable[[], None]) -> None:
        """At once, unless another has only just run."""
        self._waiting[job] = None
        if self._timer is None:
            self._owed, self._turn_at = 1, time.monotonic()
            self._take_turn()

    def withdraw(self, job: Callable[[], None]) -> None:
        self._waiting.pop(job, None)

    def _take_turn(self) -> None:
        self._timer = None
        if not self._waiting:
            return
        self._timer = asyncio.get_running_loop().call_later(self._pause, self._take_turn)
        before, self._turn_at = self._turn_at, time.monotonic()
        due, self._owed = divmod(self._owed + (self._turn_at - before) * self._rate, 1)
        for job in list(islice(self._waiting, max(int(due), 0 if backlog.here else _AT_ONCE))):
            self.withdraw(job)
            job()
        urgent_work.give_way()
