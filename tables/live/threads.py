"""Database work for the event loop. Each kind has its own threads, so none waits on another."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from channels.db import DatabaseSyncToAsync

P = ParamSpec("P")
T = TypeVar("T")


class Threads:
    def __init__(self, name: str, count: int = 1) -> None:
        self._executor = ThreadPoolExecutor(count, name)

    async def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        call = DatabaseSyncToAsync(job, thread_sensitive=False, executor=self._executor)
        return await call(*args, **kwargs)


lookups = Threads("lookup", 2)
