from django.db import migrations, models

from casino.base.sqlite.sequences import keeping_ids


class Migration(migrations.Migration):
    dependencies = [("tables", "0005_fill_names_weeks_and_hosts")]

    operations = [
        migrations.AddField("bet", "side_stake", models.BigIntegerField("side bet", null=True)),
        migrations.AddField("bet", "side_net", models.BigIntegerField(null=True)),
        *keeping_ids(
            "tables_ruleset",
            migrations.AddField(
                "ruleset",
                "max_doubles",
                models.PositiveSmallIntegerField(
                    "most doubles on a hand", choices=[(1, "1"), (2, "2"), (3, "3")], default=1
                ),
            ),
        ),
        *keeping_ids(
            "tables_seat",
            migrations.AddField("seat", "last_side_stake", models.BigIntegerField(default=0)),
            migrations.AddField("seat", "moved_at", models.DateTimeField(null=True)),
        ),
        *keeping_ids(
            "tables_table",
            migrations.AddField(
                "table", "at_once", models.BooleanField("everyone decides at once", default=False)
            ),
            migrations.AddField(
                "table", "side_bet", models.BooleanField("offers Match the Dealer", default=False)
            ),
            migrations.AddField(
                "table", "last_results", models.JSONField(default=list, editable=False)
            ),
        ),
    ]
