"""Requests wait here for a thread, the most urgent first.

Python runs one thread at a time, so starting more at once only makes each slower, and the one
that holds the write lock with them.
"""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from enum import IntEnum
from typing import Any

# One that has run this long is slow, or waits for a lock, and no longer keeps others waiting.
SLOW_SECONDS = 0.2


class Priority(IntEnum):
    HAND = 0  # What a timer is running for.
    SEATED = 1
    NEWCOMER = 2


class RequestQueue:
    def __init__(self, name: str, threads: int, at_once: int) -> None:
        # The last to finish is used next: its connection has the most in its cache.
        self._idle: list[Executor] = [ThreadPoolExecutor(1, name) for _ in range(threads)]
        self._at_once = at_once
        self._waiting: list[dict[asyncio.Future[Any], Callable[[], Any]]] = [{} for _ in Priority]
        self._running: dict[asyncio.Future[Any], float] = {}  # When each started.
        self._timer: asyncio.TimerHandle | None = None

    def ahead_of(self, priority: Priority) -> int:
        return sum(map(len, self._waiting[: priority + 1]))

    def submit(self, priority: Priority, job: Callable[[], Any]) -> asyncio.Future[Any]:
        answer = asyncio.get_running_loop().create_future()
        self._waiting[priority][answer] = job
        self._start_what_can_start()
        return answer

    def is_waiting(self, answer: asyncio.Future[Any]) -> bool:
        return any(answer in waiting for waiting in self._waiting)

    def withdraw(self, answer: asyncio.Future[Any]) -> bool:
        """False if it has started."""
        return any(waiting.pop(answer, None) for waiting in self._waiting)

    def _start_what_can_start(self) -> None:
        loop = asyncio.get_running_loop()
        for priority, waiting in zip(Priority, self._waiting, strict=True):
            while waiting and self._has_room(priority):
                answer = next(iter(waiting))
                self._running[answer] = time.monotonic()
                thread = self._idle.pop()
                thread.submit(self._run, thread, waiting.pop(answer), answer)
        if any(self._waiting) and not self._timer:
            self._timer = loop.call_later(SLOW_SECONDS / 4, self._look_again)

    def _has_room(self, priority: Priority) -> bool:
        """Newcomers always leave a place for play."""
        recently = time.monotonic() - SLOW_SECONDS
        quick = sum(started > recently for started in self._running.values())
        if priority is not Priority.NEWCOMER:
            return bool(self._idle) and quick < self._at_once
        return len(self._idle) > 1 and quick < self._at_once - 1

    def _look_again(self) -> None:
        self._timer = None
        self._start_what_can_start()

    def _run(self, thread: Executor, job: Callable[[], Any], answer: asyncio.Future[Any]) -> None:
        try:
            outcome = answer.set_result, job()
        except BaseException as error:
            outcome = answer.set_exception, error
        answer.get_loop().call_soon_threadsafe(self._finish, thread, answer, *outcome)

    def _finish(
        self, thread: Executor, answer: asyncio.Future[Any], give: Callable[[Any], None], what: Any
    ) -> None:
        del self._running[answer]
        self._idle.append(thread)
        if not answer.cancelled():
            give(what)
        self._start_what_can_start()
