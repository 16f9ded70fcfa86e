"""The dealer's clock. Time is a column, so a restart or another worker just carries on."""

import asyncio
import contextlib
import logging
import time
from datetime import datetime, timedelta

from django.db import InterfaceError, OperationalError
from django.db.models.functions import Coalesce
from django.utils import timezone

from tables.live.threads import Threads
from tables.models import Table
from tables.play.step import run_due

logger = logging.getLogger(__name__)

# Other workers set deadlines too, and may die before they fall due.
LONGEST_SLEEP = timedelta(seconds=1)
RETRY_AFTER = timedelta(seconds=5)
_BATCH = 100


def tick(awake_since: datetime) -> datetime | None:
    """Send the due tables through the write path, and say when to tick again."""
    timed = Table.objects.exclude(deadline=None).order_by("deadline")
    for table_id, slug, deadline in timed.values_list("pk", "slug", "deadline")[:_BATCH]:
        if deadline and deadline > timezone.now():
            return deadline
        try:
            run_due(slug, awake_since)
        except (InterfaceError, OperationalError):
            raise  # The database's fault, not this table's.
        except Exception:
            logger.exception("Table %s failed, and is put back for later", table_id)
            now = timezone.now()
            Table.objects.filter(pk=table_id).update(
                deadline=now + RETRY_AFTER, failing_since=Coalesce("failing_since", now)
            )
    return timed.values_list("deadline", flat=True).first()


class Clock:
    def __init__(self) -> None:
        self.ticked_at = time.monotonic()
        self._thread = Threads("clock")
        self._alarm = asyncio.Event()
        self._due: datetime | None = None

    def expect(self, deadline: datetime | None) -> None:
        if deadline and (self._due is None or deadline < self._due):
            self._due = deadline
            self._alarm.set()

    async def run(self) -> None:
        awake_since = None
        while True:
            self._due = timezone.now() + LONGEST_SLEEP
            try:
                awake_since = awake_since or timezone.now()
                self.expect(await self._thread.run(tick, awake_since))
                self.ticked_at = time.monotonic()
            except Exception as error:
                logger.warning("The clock cannot reach the database: %r", error)
                awake_since = None  # Nor can players, so their timers start afresh.
            while (wait := (self._due - timezone.now()).total_seconds()) > 0:
                self._alarm.clear()
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(wait):
                        await self._alarm.wait()
