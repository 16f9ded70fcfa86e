from typing import Any

from django.db import migrations

from casino.base.seals import seal


def add_room(apps: Any, editor: Any) -> None:
    apps.get_model("tables", "Room").objects.using(editor.connection.alias).get_or_create(pk=1)


class Migration(migrations.Migration):
    dependencies = [("tables", "0001_initial")]
    operations = [
        seal("tables_round", when="OLD.finished_at IS NOT NULL"),
        migrations.RunPython(add_room, migrations.RunPython.noop),
    ]
