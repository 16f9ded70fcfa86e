"""A player's real mistakes, for the trainer to deal again."""

from django.http import HttpRequest

from casino.coach.situations import Situation
from casino.rules.moves import INSURANCE_MOVES
from casino.rules.options import Rules
from tables.grading.models import Mistake

RECENT = 50


def recent_mistakes(request: HttpRequest) -> list[Situation]:
    """Newest first, each situation once. Insurance is no situation, so it is left out."""
    if request.user.pk is None:
        return []
    mine = Mistake.objects.filter(player_id=request.user.pk).exclude(played__in=INSURANCE_MOVES)
    rows = mine.order_by("-pk").values_list(
        "round__rules", "cards", "upcard", "split", "doubled", "hands"
    )
    situations = (
        Situation(Rules.from_dict(rules), tuple(cards.split()), upcard, split, doubled, hands)
        for rules, cards, upcard, split, doubled, hands in rows[:RECENT]
    )
    return list(dict.fromkeys(situations))
