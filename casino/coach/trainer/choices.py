"""The rule set and drill that an address asks for. Only the room's own rule sets can be chosen."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from django.http import HttpRequest
from django.utils.translation import gettext

from casino.coach.situations import Situation
from casino.coach.trainer.drills import Drill, drills_for
from casino.rules.options import Rules

RuleSets: TypeAlias = Callable[[], Sequence[tuple[int, str, Rules]]]
MyMistakes: TypeAlias = Callable[[HttpRequest], Mapping[Situation, int]]  # With their ids.


class NamedRules(NamedTuple):
    pk: int
    title: str
    rules: Rules


class Choice(NamedTuple):
    offered: list[NamedRules]
    rule_set: NamedRules
    drill: Drill
    complaints: list[str]  # About what was asked for and could not be given.

    @property
    def query(self) -> str:
        return f"rules={self.rule_set.pk}&drill={self.drill}"

    def title_of(self, rules: Rules) -> str:
        """A hand keeps the rules that it was dealt under, which staff may have changed since."""
        titles = (each.title for each in (self.rule_set, *self.offered) if each.rules == rules)
        return next(titles, gettext("The rules as they were when this hand was dealt"))


def read_choice(request: HttpRequest, rule_sets: RuleSets) -> Choice:
    offered = [NamedRules(*each) for each in rule_sets()]
    offered = offered or [NamedRules(0, gettext("House rules"), Rules())]
    complaints = []

    pk = request.GET.get("rules", "").strip()
    rule_set = next((each for each in offered if str(each.pk) == pk), offered[0])
    if pk and pk != str(rule_set.pk):
        complaints.append(gettext("This room has no such rule set, so here is its first one."))

    name = request.GET.get("drill", "").strip().lower()
    drill = next((each for each in drills_for(rule_set.rules) if each == name), Drill.MIXED)
    if name and name != drill:
        complaints.append(gettext("These rules have no such drill, so here are mixed hands."))
    return Choice(offered, rule_set, drill, complaints)
