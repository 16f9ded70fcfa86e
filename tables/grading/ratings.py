"""The job that rates the rounds which an earlier release graded."""

from django.db import transaction
from django.db.models import F

from casino.base import rows
from casino.coach.store import coach_for
from casino.rules.options import Rules
from casino.rules.record import BadRecord
from tables.grading import batches
from tables.grading.marking import MarkedBet, mark, rate
from tables.grading.models import Grade, Scorecard

BATCH, BATCHES_AT_ONE_GO = 50, 10


def rate_earlier_rounds() -> int:
    """Returns how many it rated. Each player's are taken in order."""
    rated = 0
    for _ in range(BATCHES_AT_ONE_GO):
        card = Scorecard.objects.filter(rated__lt=F("rounds")).order_by("-rated").first()
        if card is None or not (count := _rate_some(card.pk, card.rated)):
            break
        rated += count
    return rated


def _rate_some(player_id: int, after: int) -> int:
    grades = Grade.objects.filter(player_id=player_id, ordinal__gt=after).order_by("ordinal")
    marked = {}
    for grade in grades.select_related("bet__round")[:BATCH]:
        round_ = grade.bet.round
        if (coach := coach_for(Rules.from_dict(round_.rules))) is None:
            break
        try:
            [marked[grade]] = mark(coach, round_, [grade.bet]).bets
        except BadRecord:  # The audit names it. It must not hold up everyone's ratings.
            marked[grade] = MarkedBet(grade.pk, player_id, 0, 0, 0, [], [])
    with transaction.atomic():
        card = batches.locked(Scorecard, [player_id])[player_id]
        if card.rated != after:
            return 0  # Another worker came first.
        for grade, bet in marked.items():
            grade.rating = rate(card, bet)
            rows.update(grade, ["rating"])
        batches.save(Scorecard, [card])
    return len(marked)
