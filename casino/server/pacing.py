"""Work on the event loop that gives way to play.

While the loop is busy, a move's thread waits for the GIL after each of its queries. So a thousand
handshakes in a row would hold up every table.
"""

import asyncio
from collections import deque
from collections.abc import Callable

from tables.live.backlog import backlog

_AT_ONCE = 4
_PAUSE_SECONDS, _PAUSE_DURING_PLAY_SECONDS = 0.001, 0.01


class Pacer:
    def __init__(self) -> None:
        self._waiting: deque[Callable[[], None]] = deque()
        self._timer: asyncio.TimerHandle | None = None

    def run(self, job: Callable[[], None]) -> None:
        """At once, unless another has only just run."""
        self._waiting.append(job)
        if self._timer is None:
            self._run_some()

    def _run_some(self) -> None:
        self._timer = None
        if self._waiting:
            playing = bool(backlog.here)
            pause = _PAUSE_DURING_PLAY_SECONDS if playing else _PAUSE_SECONDS
            self._timer = asyncio.get_running_loop().call_later(pause, self._run_some)
            for _ in range(min(1 if playing else _AT_ONCE, len(self._waiting))):
                self._waiting.popleft()()
