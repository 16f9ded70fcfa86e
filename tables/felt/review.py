"""The coach's remarks on a finished round, as HTML."""

from functools import lru_cache

from casino.base.amounts import show_chips
from casino.coach.verdicts import Remark
from casino.rules.moves import Move
from casino.rules.templatetags.cards import fan
from tables.felt.parts import render_with_blanks
from tables.felt.scene import ShownRemark


@lru_cache(maxsize=512)
def render_review(remarks: tuple[ShownRemark, ...], language: str) -> str:
    lines = (
        _remark(each.kind, each.played, each.best, each.rescue, each.cost > 0, language).format(
            hand=fan(each.cards, False, language),
            upcard=fan([each.upcard], False, language),
            cost=show_chips(each.cost, False, language),
        )
        for each in sorted(remarks, key=lambda each: -each.cost)
    )
    costs = [each.cost for each in remarks if each.cost]
    outline = _outline(len(costs), language)
    return outline.format(remarks="".join(lines), cost=show_chips(sum(costs), False, language))


@lru_cache(maxsize=64)
def _outline(mistakes: int, language: str) -> str:
    return render_with_blanks("review", "remarks", "cost", mistakes=mistakes)


@lru_cache(maxsize=256)
def _remark(
    kind: Remark, played: Move, best: Move, rescue: int, costly: bool, language: str
) -> str:
    blanks = "hand", "upcard", "cost"
    return render_with_blanks(
        "remark", *blanks, kind=kind, played=played, best=best, rescue=rescue, costly=costly
    )
