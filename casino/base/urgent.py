"""Lets the event loop give way to the threads that play.

A thread gives up the GIL for each query. While the loop has a crowd to see to, the thread then
waits up to 5 ms to get it back, and a move that takes 5 ms takes a few hundred.
"""

import threading
import time

_PAUSE_SECONDS = 0.001


class UrgentWork:
    """Threads enter it for as long as they play."""

    def __init__(self) -> None:
        self._threads: set[int] = set()

    def __enter__(self) -> None:
        self._threads.add(threading.get_ident())

    def __exit__(self, *error: object) -> None:
        self._threads.discard(threading.get_ident())

    def give_way(self) -> None:
        """Blocks the loop, which is the only way to keep it from the GIL."""
        if self._threads:
            time.sleep(_PAUSE_SECONDS)


urgent_work = UrgentWork()
