from typing import Any

from django.apps import apps as installed
from django.contrib.auth.management import create_permissions
from django.db import migrations

from casino.base.seals import seal

FLOOR = [
    "tables.view_table",
    "tables.add_table",
    "tables.change_table",
    "tables.view_room",
    "tables.change_room",
    "tables.view_ruleset",
    "tables.view_round",
    "ledger.view_transfer",
    "office.free_seat",
]
MANAGER = [
    *FLOOR,
    "tables.add_ruleset",
    "tables.change_ruleset",
    "players.view_player",
    "players.change_player",
    "office.void_round",
    "office.adjust_chips",
    "office.view_entry",
]


def add_groups(apps: Any, editor: Any) -> None:
    # Django itself makes permissions only after the last migration.
    for label in ("ledger", "players", "tables", "office"):
        create_permissions(installed.get_app_config(label), verbosity=0, apps=apps)
    permissions = apps.get_model("auth", "Permission").objects.select_related("content_type")
    named = {f"{each.content_type.app_label}.{each.codename}": each for each in permissions}
    for name, granted in {"Floor": FLOOR, "Manager": MANAGER}.items():
        group, _ = apps.get_model("auth", "Group").objects.get_or_create(name=name)
        group.permissions.add(*(named[permission] for permission in granted))


class Migration(migrations.Migration):
    dependencies = [
        ("office", "0001_initial"),
        ("ledger", "0001_initial"),
        ("auth", "0012_alter_user_first_name_max_length"),
        ("contenttypes", "0002_remove_content_type_name"),
    ]
    operations = [seal("office_entry"), migrations.RunPython(add_groups, migrations.RunPython.noop)]
