"""The dealer's clock. Time is a column, so a restart or another worker just carries on."""

import asyncio
import contextlib
import logging
import time
from datetime import datetime, timedelta

from django.conf import settings
from django.db import connection, transaction
from django.db.models.functions import Coalesce
from django.utils import timezone

from casino.base.background import OUTAGES, Threads, logging_failure
from casino.base.metrics import meters
from tables.live.hub import publish
from tables.models import Table
from tables.play import timers
from tables.play.step import step

logger = logging.getLogger(__name__)

# Other workers set deadlines too, and may die before they fall due.
LONGEST_SLEEP = timedelta(seconds=1)
RETRY_AFTER = timedelta(seconds=5)
# How soon to look again at a table that another worker holds.
HELD_FOR = timedelta(seconds=0.1)
# A longer gap between ticks means that the database, or this machine, was not there to play on.
LONGEST_GAP = timedelta(seconds=5)
_BATCH = 100
_TICK_SECONDS = 1
_LOCK_NOT_AVAILABLE = "55P03"


def tick(awake_since: datetime) -> datetime | None:
    """Send the due tables through the write path, and say when to tick again."""
    timed = Table.objects.exclude(deadline=None).order_by("deadline")
    started, held = time.time(), []
    rows = list(timed.values_list("pk", "slug", "deadline")[:_BATCH])
    if not rows or (rows[0][2] and rows[0][2] > timezone.now()):
        return rows[0][2] if rows else None
    for table_id, slug, deadline in rows:
        assert deadline is not None
        lag = (timezone.now() - deadline).total_seconds()
        if lag < 0 or time.time() - started > _TICK_SECONDS:
            break
        if _take_step(table_id, slug, awake_since):
            meters().clock_lag.observe(lag)
        else:
            held.append(table_id)
    due = timed.exclude(pk__in=held).values_list("deadline", flat=True).first()
    return min(filter(None, [due, timezone.now() + HELD_FOR])) if held else due


def _take_step(table_id: int, slug: str, awake_since: datetime) -> bool:
    """The only step that lets a player's timer run out. False if the table is locked."""
    try:
        with transaction.atomic() if settings.DATABASE_URL else contextlib.nullcontext():
            if settings.DATABASE_URL and not _claim(table_id):
                return False
            state = step(slug, lambda state: timers.run_out(state, awake_since))
    except OUTAGES as error:
        if getattr(error.__cause__, "sqlstate", None) == _LOCK_NOT_AVAILABLE:
            return False
        raise  # The database's fault, not this table's.
    except Exception:
        logger.exception("Table %s failed, and is put back for later", table_id)
        now = timezone.now()
        Table.objects.filter(pk=table_id).update(
            deadline=now + RETRY_AFTER, failing_since=Coalesce("failing_since", now)
        )
    else:
        with logging_failure(f"The scene of table {table_id}"):
            publish(state)
    return True


def _claim(table_id: int) -> bool:
    """Every worker wakes for a due table. One takes it, and none queues behind a hung worker."""
    with connection.cursor() as cursor:
        # The timeout is for the wallets, which the step locks next.
        cursor.execute(
            "SELECT set_config('lock_timeout', '250ms', true) FROM tables_table t "
            "WHERE t.id = %s AND t.deadline <= %s FOR NO KEY UPDATE SKIP LOCKED",
            [table_id, timezone.now()],
        )
        return cursor.fetchone() is not None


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
        awake_since, began = None, timezone.now()
        while True:
            before, began = began, timezone.now()
            self._due = began + LONGEST_SLEEP
            if awake_since is None or began - before > LONGEST_GAP:
                awake_since = began
            # If the tick fails then players cannot play either, so their timers start afresh.
            since, awake_since = awake_since, None
            with logging_failure("The clock"):
                self.expect(await self._thread.run(tick, since))
                awake_since, self.ticked_at = since, time.monotonic()
            # Bounded, in case the machine's time is set back.
            while timedelta() < (wait := self._due - timezone.now()) <= LONGEST_SLEEP:
                self._alarm.clear()
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(wait.total_seconds()):
                        await self._alarm.wait()
