"""The job that grades settled rounds, a moment after the table has moved on."""

import logging
from datetime import timedelta
from uuid import UUID

from django.db import DataError, IntegrityError, transaction
from django.db.models import Prefetch
from django.utils import timezone

from casino.coach.store import coach_for
from casino.rules.options import Rules
from tables.grading.marking import MarkedRound, mark, store
from tables.grading.models import Ungraded
from tables.models import Bet

logger = logging.getLogger(__name__)

# Small, because on SQLite every table waits while a batch is stored.
BATCH = 40
# Then other jobs get their turn.
MOST_AT_ONE_GO = 1000
RETRY_AFTER = timedelta(hours=1)


def grade_rounds() -> int:
    """Returns how many it graded. A round whose coach is still calculating stays in the queue."""
    if not Ungraded.objects.exists():
        return 0
    people = Prefetch("round__stakes", Bet.objects.filter(player__is_bot=False).order_by("seat"))
    due = Ungraded.objects.exclude(not_before__gt=timezone.now()).order_by("pk")
    due = due.select_related("round").prefetch_related(people)
    graded = after = 0
    while graded < MOST_AT_ONE_GO and (batch := list(due.filter(pk__gt=after)[:BATCH])):
        after = batch[-1].pk
        marked = {entry.pk: round_ for entry in batch if (round_ := _mark(entry))}
        graded += _store(marked) if marked else 0
    return graded


def _mark(entry: Ungraded) -> MarkedRound | None:
    round_ = entry.round
    try:
        coach = coach_for(Rules.from_dict(round_.rules))
        return mark(coach, round_, round_.stakes.all()) if coach else None
    except Exception:
        _put_back(entry.pk, round_.pk)
        return None


def _store(marked: dict[int, MarkedRound]) -> int:
    try:
        return _claim_and_store(marked)
    except (DataError, IntegrityError, OverflowError):
        if len(marked) > 1:
            return sum(_store({pk: round_}) for pk, round_ in marked.items())
        [(pk, round_)] = marked.items()
        _put_back(pk, round_.round_id)
        return 0


def _put_back(entry_id: int, round_id: UUID) -> None:
    logger.exception("Round %s cannot be graded, and is put back for later", round_id)
    Ungraded.objects.filter(pk=entry_id).update(not_before=timezone.now() + RETRY_AFTER)


@transaction.atomic
def _claim_and_store(marked: dict[int, MarkedRound]) -> int:
    """Another worker may have marked the same rounds; each is stored by whoever claims it."""
    entries = Ungraded.objects.filter(pk__in=marked).order_by("pk")
    mine = list(entries.select_for_update(skip_locked=True).values_list("pk", flat=True))
    Ungraded.objects.filter(pk__in=mine).delete()
    store([marked[pk] for pk in mine])
    return len(mine)
