"""A new room gets this table with its others, from `open_room`."""

from importlib import import_module
from itertools import count
from typing import Any

from django.db import migrations

DEFAULT = import_module("tables.migrations.0007_add_rapido_and_reno").DEFAULT


def add_table(apps: Any, editor: Any) -> None:
    tables = apps.get_model("tables", "Table").objects
    rule_sets = apps.get_model("tables", "RuleSet").objects
    if not tables.exists() or tables.filter(slug="gran-via").exists():
        return
    titles = (f"Default rules {n}" if n > 1 else "Default rules" for n in count(1))
    free = next(each for each in titles if not rule_sets.filter(name=each).exists())
    same = rule_sets.filter(**DEFAULT).order_by("pk").first()
    rule_set = same or rule_sets.create(name=free, **DEFAULT)
    tables.create(
        slug="gran-via", name="Gran Vía", rule_set=rule_set, crowd=True, decision_seconds=12
    )


class Migration(migrations.Migration):
    dependencies = [("tables", "0008_crowds_and_events")]

    operations = [migrations.RunPython(add_table)]
