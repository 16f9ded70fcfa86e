"""Writing the staff log, and putting its values into words."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django.db.models import Model
from django.utils.text import capfirst
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from casino.base.amounts import show_chips
from casino.players.models import Community, Player
from tables.models import Room, Round, RuleSet, Table
from tables.office.models import Entry
from tables.office.roles import Role

Values = Mapping[str, Any]

_AMOUNTS = {"min_stake", "max_stake", "balance", "in_play"}
_LABELS = {
    "balance": _("balance"),
    "in_play": _("chips in play"),
    "role": _("role"),
    "seat": _("seat"),
    "invitation": _("invitation"),
    "password": _("password"),
}
_CHOICES = {
    "status": dict(Table.Status.choices + Round.Status.choices),
    "role": dict(Role.choices),
    "password": {"old": _("The old one"), "new": _("A new one")},
}


class Change(NamedTuple):
    label: str
    before: str
    after: str


def note(
    staff: Player, action: Entry.Action, reason: str, before: Values, after: Values, **about: Model
) -> None:
    """Call it in the transaction that makes the change, so that neither is without the other."""
    Entry.objects.create(
        staff=staff,
        staff_name=staff.username,
        action=action,
        reason=reason,
        before=before,
        after=after,
        **about,
    )


def values_of(row: Model, names: Iterable[str]) -> Values:
    values = {name: getattr(row, name) for name in names}
    return {name: v.name if isinstance(v, RuleSet) else v for name, v in values.items()}


def difference(before: Values, after: Values) -> tuple[Values, Values]:
    changed = [name for name in after if before[name] != after[name]]
    return {name: before[name] for name in changed}, {name: after[name] for name in changed}


def changes(entry: Entry) -> list[Change]:
    before, after = entry.before, entry.after
    if "username" in after and entry.player and not entry.player.is_active:
        before = after = {"username": None}  # The account is deleted, and its names go with it.
    return [
        Change(label(name), in_words(name, before.get(name)), in_words(name, value))
        for name, value in after.items()
    ]


def label(name: str) -> str:
    field = _field(name)
    return str(capfirst(_LABELS.get(name) or (field.verbose_name if field else name)))


def in_words(name: str, value: Any) -> str:
    if value is None or value == "":
        return "–"
    if isinstance(value, bool):
        return gettext("Yes") if value else gettext("No")
    if name in _AMOUNTS:
        return show_chips(value)
    choices = _CHOICES.get(name) or dict(getattr(_field(name), "choices", None) or ())
    return str(choices.get(value, value))


def _field(name: str) -> Any:
    fields = (
        field for model in (Table, RuleSet, Room, Player, Community) for field in model._meta.fields
    )
    return next((field for field in fields if field.name == name), None)
