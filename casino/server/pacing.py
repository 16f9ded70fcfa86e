"""Work on the event loop that gives way to play.

While the loop is busy, a move's thread waits for the GIL after each of its queries. So a thousand
handshakes in a row would hold up every table.
"""

import asyncio
import math
import time
from collections.abc import Callable
from itertools import islice

from tables.live.backlog import backlog

_AT_ONCE = 4
_PAUSE_SECONDS = 0.002
_LONGEST_WAIT_SECONDS = 0.025  # While moves never stop coming, one job still runs this often.


class Pacer:
    def __init__(self) -> None:
        self._waiting: dict[Callable[[], None], None] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._ran_at = -math.inf

    def run(self, job: Callable[[], None]) -> None:
        """At once, unless another has only just run."""
        self._waiting[job] = None
        if self._timer is None:
            self._run_some()

    def withdraw(self, job: Callable[[], None]) -> None:
        self._waiting.pop(job, None)

    def _run_some(self) -> None:
        self._timer = None
        if self._waiting:
            self._timer = asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self._run_some)
            overdue = time.monotonic() - self._ran_at > _LONGEST_WAIT_SECONDS
            for job in list(islice(self._waiting, int(overdue) if backlog.here else _AT_ONCE)):
                self._ran_at = time.monotonic()
                self.withdraw(job)
                job()
