"""Jobs that come round by themselves, so that the room needs no cron."""

import asyncio
import logging
from collections.abc import Callable
from typing import NamedTuple

from django.db import InterfaceError, OperationalError

from tables.live.threads import Threads

logger = logging.getLogger(__name__)
_thread = Threads("chores")


class Chore(NamedTuple):
    """Every worker runs it, so it must be safe to run twice at once."""

    job: Callable[[], object]
    every_seconds: float

    async def run(self) -> None:
        while True:
            try:
                await _thread.run(self.job)
            except (InterfaceError, OperationalError) as error:
                logger.warning("The chore %s could not finish: %s", self.job.__name__, error)
            except Exception:
                logger.exception("The chore %s failed", self.job.__name__)
            await asyncio.sleep(self.every_seconds)
