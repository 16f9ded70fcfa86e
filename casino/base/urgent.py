"""Lets the event loop give way to the threads that play.

A thread gives up the GIL for each query. While the loop has a crowd to see to, the thread then
waits up to 5 ms to get it back, and a move that takes 5 ms takes a few hundred.
"""

import threading
import time

_PAUSE_SECONDS = 0.001
_STUCK_SECONDS = 0.5  # By then it is waiting for the database, not for the loop.


class UrgentWork:
    """Threads enter it for as long as they play."""

    def __init__(self) -> None:
        self._began: dict[int, float] = {}  # By thread.

    def __enter__(self) -> None:
        self._began[threading.get_ident()] = time.monotonic()

    def __exit__(self, *error: object) -> None:
        del self._began[threading.get_ident()]

    def give_way(self) -> None:
        """Blocks the loop, which is the only way to keep it from the GIL."""
        latest = max(self._began.values(), default=None)
        if latest is not None and time.monotonic() - latest < _STUCK_SECONDS:
            time.sleep(_PAUSE_SECONDS)


urgent_work = UrgentWork()
