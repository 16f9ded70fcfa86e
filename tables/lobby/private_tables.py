"""Private tables: for friends with the link, or for playing alone."""

import secrets
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from casino.base.amounts import ChipsField
from casino.rules.game import CHIP
from tables.models import RuleSet, Table
from tables.models.tables import HIGHEST_STAKE
from tables.play.opening import open_table

# Seconds to bet, and for a decision.
PACES = {"quick": (10, 10), "normal": (15, 20), "relaxed": (30, 60)}
ABANDONED_SECONDS = 30 * 60


class PrivateTableForm(forms.Form):
    min_stake = ChipsField(label=_("Lowest stake"), initial=5 * CHIP)
    max_stake = ChipsField(label=_("Highest stake"), initial=500 * CHIP)
    pace = forms.ChoiceField(
        label=_("Time for a decision"),
        initial="normal",
        widget=forms.RadioSelect,
        choices=[
            ("quick", _("Quick, 10 s")),
            ("normal", _("Normal, 20 s")),
            ("relaxed", _("Relaxed, 60 s")),
        ],
    )
    rule_set = forms.ModelChoiceField(RuleSet.objects.all(), label=_("Rules"), empty_label=None)

    def __init__(self, data: Any = None) -> None:
        super().__init__(data, label_suffix="")

    def clean(self) -> None:
        lowest, highest = self.cleaned_data.get("min_stake"), self.cleaned_data.get("max_stake")
        if lowest is not None and lowest < CHIP:
            self.add_error("min_stake", _("The lowest stake must be at least one chip."))
        elif highest is not None and highest > HIGHEST_STAKE:
            self.add_error("max_stake", _("The highest stake cannot be above a million chips."))
        elif lowest is not None and highest is not None and lowest > highest:
            self.add_error("min_stake", _("The lowest stake cannot be above the highest."))

    def open(self, alone: bool) -> Table:
        chosen = dict(self.cleaned_data)
        chosen["betting_seconds"], chosen["decision_seconds"] = PACES[chosen.pop("pace")]
        if alone:
            chosen |= {"seat_count": 1, "lone_seconds": ABANDONED_SECONDS}
        return open_table(slug=secrets.token_hex(12), private=True, **chosen)


def with_defaults(posted: dict[str, Any]) -> PrivateTableForm:
    """The lobby's "Play alone" is one button, so whatever it leaves out has its default."""
    defaults = {name: field.initial for name, field in PrivateTableForm.base_fields.items()}
    defaults |= {name: str(defaults[name] // CHIP) for name in ("min_stake", "max_stake")}
    defaults["rule_set"] = RuleSet.objects.values_list("pk", flat=True).first()
    return PrivateTableForm(defaults | posted)
