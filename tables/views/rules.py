"""How to play: by the default rules, or by one table's own."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from casino.rules.options import Rules
from casino.rules.payouts import INSURANCE_PAYS, PAYS, Outcome
from casino.rules.words import odds
from tables.lobby.listing import edge_of
from tables.models import RuleSet, Table
from tables.models.tables import Terms
from tables.views import examples


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    return _rules_page(request, Rules(), Table().terms, None)


@require_safe
def table_rules(request: HttpRequest, slug: str) -> HttpResponse:
    table = get_object_or_404(Table.objects.select_related("round", "rule_set"), slug=slug)
    if table.round is None:
        return _rules_page(request, table.rule_set.rules, table.terms, table)
    # The round's copy, so that the page agrees with the felt while a change waits its turn.
    return _rules_page(
        request, Rules.from_dict(table.round.rules), Terms(**table.round.terms), table
    )


def _rules_page(
    request: HttpRequest, rules: Rules, terms: Terms, table: Table | None
) -> HttpResponse:
    public = Table.objects.public()
    context = {
        "rules": rules,
        "terms": terms,
        "lone_seconds": max(terms.lone_seconds, terms.decision_seconds),
        "lone_minutes": terms.lone_seconds // 60,
        "table": table,
        "tables": () if table else public.order_by("pk").values("slug", "name")[:24],
        "edge": edge_of(rules),
        "examples": examples.examples(rules),
        "stake": examples.STAKE,
        "bonuses": examples.bonus_rows(),
        "blackjack_odds": odds(PAYS[Outcome.BLACKJACK]),
        "win_odds": odds(PAYS[Outcome.WIN]),
        "insurance_odds": odds(INSURANCE_PAYS),
    }
    return render(request, "rules/rules.html", context)


def rule_sets() -> list[tuple[int, str, Rules]]:
    """The room's rule sets, as the trainer takes them."""
    return [(each.pk, each.title, each.rules) for each in RuleSet.objects.all()]
