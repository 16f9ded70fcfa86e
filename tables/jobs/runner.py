"""Jobs that repeat by themselves, so that the room needs no cron."""

from collections.abc import Callable
from typing import NamedTuple

from casino.base.background import Threads, repeat

_thread = Threads("jobs")


class Job(NamedTuple):
    """Every worker runs it, so it must be safe to run twice at once."""

    work: Callable[[], object]
    every_seconds: float

    async def run(self) -> None:
        name = f"The job {self.work.__name__}"
        await repeat(name, lambda: _thread.run(self.work), self.every_seconds)
