"""The job that grades settled rounds, a moment after the table has moved on."""

import logging
from datetime import timedelta
from itertools import groupby
from typing import NamedTuple
from uuid import UUID

from django.db import DataError, IntegrityError, connection, transaction
from django.utils import timezone

from casino.base.rows import Select
from casino.coach.store import coach_for
from casino.rules.options import Rules
from tables.grading import batches
from tables.grading.marking import MarkedRound, is_of_an_event, mark, store, store_bets, store_days
from tables.grading.models import Grade, Ungraded
from tables.grading.scoring import score
from tables.models import Bet, Round

logger = logging.getLogger(__name__)

# Small, because on SQLite every table waits while a batch is stored.
BATCH, ENTRIES_AT_ONCE = 25, 100
# Then other jobs get their turn.
MOST_AT_ONE_GO = 1000
RETRY_AFTER = timedelta(hours=1)
_UNSTORABLE = DataError, IntegrityError, OverflowError

_DUE = Select(
    [Ungraded, Round, Bet],
    """FROM grading_ungraded
    JOIN tables_round ON tables_round.id = grading_ungraded.round_id
    LEFT JOIN tables_bet ON tables_bet.round_id = tables_round.id
    AND tables_round.crowd IS NULL AND NOT (
        SELECT player.is_bot FROM players_player player WHERE player.id = tables_bet.player_id
    )
    WHERE grading_ungraded.id IN (
        SELECT due.id FROM grading_ungraded due
        WHERE due.id > %s AND (due.not_before IS NULL OR due.not_before <= %s)
        ORDER BY due.id LIMIT %s
    )
    ORDER BY grading_ungraded.id, tables_bet.seat""",
)


class _Entry(NamedTuple):
    pk: int
    round: Round
    bets: list[Bet]  # The people's.


def grade_rounds() -> int:
    """Returns how many it graded. A round whose coach is still calculating stays in the queue."""
    graded = after = 0
    while graded < MOST_AT_ONE_GO:
        batch = _due(after)
        marked = {entry.pk: round_ for entry in batch if (round_ := _mark(entry))}
        for entry in batch:
            if entry.round.crowd and entry.pk in marked:
                graded += _store_crowd(entry, marked.pop(entry.pk))
        graded += _store(marked) if marked else 0
        if len(batch) < BATCH:
            break
        after = batch[-1].pk
    return graded


def score_event(table_id: int) -> None:
    """Without waiting for the job, for one who asks for the results."""
    for queued in Ungraded.objects.filter(round__table_id=table_id).select_related("round"):
        entry = _Entry(queued.pk, queued.round, list(queued.round.stakes.order_by("seat")))
        if marked := _mark(entry):
            _store_crowd(entry, marked)


def _store_crowd(entry: _Entry, marked: MarkedRound) -> int:
    """By itself, since it may be large. An event's play is in none of the room's totals."""
    in_an_event = is_of_an_event(entry.round)
    try:
        for start in () if in_an_event else range(0, len(marked.bets), ENTRIES_AT_ONCE):
            _store_entries(entry, marked._replace(bets=marked.bets[start:][:ENTRIES_AT_ONCE]))
        with transaction.atomic():
            if mine := batches.claim(Ungraded, [entry.pk]):
                score(entry.round.table_id, marked) if in_an_event else store_days([marked])
    except _UNSTORABLE:
        _put_back(entry.pk, marked.round_id)
        return 0
    return len(mine)


@transaction.atomic
def _store_entries(entry: _Entry, some: MarkedRound) -> None:
    """Unless another worker has, or this one before a crash."""
    queued = Ungraded.objects.select_for_update().filter(pk=entry.pk).first()
    if queued and not Grade.objects.filter(pk=some.bets[0].bet_id).exists():
        store_bets([some])


def _due(after: int) -> list[_Entry]:
    rows = _DUE(after, connection.ops.adapt_datetimefield_value(timezone.now()), BATCH)
    return [
        _Entry(
            queued.pk,
            round_,
            list(round_.stakes.order_by("seat"))
            if round_.crowd
            else [bet for _, _, bet in group if bet],
        )
        for (queued, round_), group in groupby(rows, key=lambda row: row[:2])
    ]


def _mark(entry: _Entry) -> MarkedRound | None:
    try:
        coach = coach_for(Rules.from_dict(entry.round.rules))
        return mark(coach, entry.round, entry.bets) if coach else None
    except Exception:
        _put_back(entry.pk, entry.round.pk)
        return None


def _store(marked: dict[int, MarkedRound]) -> int:
    try:
        return _claim_and_store(marked)
    except _UNSTORABLE:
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
    mine = batches.claim(Ungraded, list(marked))
    store([marked[pk] for pk in mine])
    return len(mine)
