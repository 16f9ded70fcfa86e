from typing import Any

from django.db import migrations, models

from casino.base.sqlite.sequences import keeping_ids


def add(name: str, kind: Any, **options: Any) -> migrations.AddField:
    return migrations.AddField("player", name, kind(editable=False, **options))


class Migration(migrations.Migration):
    dependencies = [("players", "0001_initial")]

    operations = [
        *keeping_ids(
            "players_player",
            add("name_skeleton", models.TextField, default="", db_index=True),
            add(
                "name_locked", models.BooleanField, default=False, verbose_name="name set by staff"
            ),
            add("week", models.DateField, null=True),
            add("week_rounds", models.PositiveIntegerField, default=0),
            add("week_net", models.BigIntegerField, default=0),
            add("notices", models.JSONField, default=list),
        ),
        migrations.AddIndex(
            "player", models.Index(fields=["week", "week_net"], name="player_ranking")
        ),
    ]
