"""The room's rule sets, as the trainer takes them."""

from casino.rules.options import Rules
from tables.models import RuleSet


def rule_sets() -> list[tuple[int, str, Rules]]:
    return [(each.pk, each.title, each.rules) for each in RuleSet.objects.all()]
