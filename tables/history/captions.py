"""Each step of a replay in words."""

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy

from casino.rules.words import card_name
from tables.history.steps import Step

_CAPTIONS = {
    "bets": gettext_lazy("The bets are placed."),
    "card": gettext_lazy("%(name)s gets the %(card)s."),
    "upcard": gettext_lazy("The dealer shows the %(card)s."),
    "hole": gettext_lazy("The dealer takes a card face down."),
    "insure": gettext_lazy("%(name)s takes insurance."),
    "decline": gettext_lazy("%(name)s declines insurance."),
    "hit": gettext_lazy("%(name)s hits and gets the %(card)s."),
    "double": gettext_lazy("%(name)s doubles and gets the %(card)s."),
    "stand": gettext_lazy("%(name)s stands."),
    "split": gettext_lazy("%(name)s splits."),
    "surrender": gettext_lazy("%(name)s surrenders."),
    "reveal": gettext_lazy("The dealer turns over the %(card)s."),
    "draw": gettext_lazy("The dealer draws the %(card)s."),
    "result": gettext_lazy("The round is settled."),
    "void": gettext_lazy("The round is void. All stakes are returned."),
}


def caption(step: Step) -> SafeString:
    name = next((place.name for place in step.spread.places if place.number == step.seat), "")
    values = {
        "name": format_html("<bdi>{}</bdi>", name),
        "card": escape(card_name(step.card)) if step.card else "",
    }
    return mark_safe(escape(_CAPTIONS[step.event]) % values)
