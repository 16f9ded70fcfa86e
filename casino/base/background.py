"""Work that the event loop does beside requests, and how its failures are logged."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import ParamSpec, TypeVar

from channels.db import DatabaseSyncToAsync
from django.db import InterfaceError, OperationalError

logger = logging.getLogger(__name__)

# The database is away or full. Any other error is a bug.
OUTAGES = (InterfaceError, OperationalError)
P = ParamSpec("P")
T = TypeVar("T")


class Threads:
    """For database work. Each kind has its own threads, so that none waits on another."""

    def __init__(self, name: str, count: int = 1) -> None:
        self._executor = ThreadPoolExecutor(count, name)

    async def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        call = DatabaseSyncToAsync(job, thread_sensitive=False, executor=self._executor)
        return await call(*args, **kwargs)


@contextmanager
def logging_failure(what: str) -> Iterator[None]:
    """Carry on after a failure. An outage is a warning, and a bug gets its traceback."""
    try:
        yield
    except OUTAGES as error:
        logger.warning("%s cannot reach the database: %s", what, error)
    except Exception:
        logger.exception("%s failed", what)


async def repeat(what: str, work: Callable[[], Awaitable[object]], pause: float) -> None:
    while True:
        with logging_failure(what):
            await work()
        await asyncio.sleep(pause)
