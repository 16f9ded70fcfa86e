"""A new room gets these tables with its others, from `open_room`."""

from itertools import count
from typing import Any

from django.db import migrations

DEFAULT = {
    "decks": 8,
    "dealer_hits_soft_17": True,
    "tie_at_21": "bonus_wins",
    "double_any_cards": False,
    "max_hands": 4,
    "draw_to_split_aces": True,
    "surrender": True,
    "rescue": True,
    "max_doubles": 1,
}
REDOUBLING = DEFAULT | {"tie_at_21": "player_wins", "double_any_cards": True, "max_doubles": 3}
TABLES = (
    ("rapido", "Rápido", "Default rules", DEFAULT),
    ("reno", "Reno", "Casino rules, redoubling", REDOUBLING),
)


def add_tables(apps: Any, editor: Any) -> None:
    tables = apps.get_model("tables", "Table").objects
    rule_sets = apps.get_model("tables", "RuleSet").objects
    if not tables.exists():
        return
    for slug, name, title, options in TABLES:
        if tables.filter(slug=slug).exists():
            continue
        # Staff may have changed the room's own rule sets, or taken their names.
        titles = (f"{title} {n}" if n > 1 else title for n in count(1))
        free = next(each for each in titles if not rule_sets.filter(name=each).exists())
        same = rule_sets.filter(**options).order_by("pk").first()
        rule_set = same or rule_sets.create(name=free, **options)
        tables.create(slug=slug, name=name, rule_set=rule_set, at_once=True, side_bet=True)


class Migration(migrations.Migration):
    dependencies = [("tables", "0006_lanes_redoubling_and_side_bets")]

    operations = [migrations.RunPython(add_tables)]
