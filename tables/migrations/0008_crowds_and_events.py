import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

from casino.base.seals import seal
from casino.base.sqlite.sequences import keeping_ids

FINISHED_ENTRY = "OLD.path IS NOT NULL AND OLD.finished_at IS NOT NULL"


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0004_event_kind"),
        ("tables", "0007_add_rapido_and_reno"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="bet",
            name="choice",
            field=models.CharField(max_length=2, null=True),
        ),
        migrations.AddField(
            model_name="bet",
            name="marks",
            field=models.TextField(null=True),
        ),
        migrations.AddField(
            model_name="bet",
            name="path",
            field=models.TextField(null=True),
        ),
        migrations.AddField(
            model_name="bet",
            name="seed",
            field=models.CharField(max_length=32, null=True),
        ),
        migrations.AddField(
            model_name="round",
            name="crowd",
            field=models.JSONField(blank=True, editable=False, null=True),
        ),
        *keeping_ids(
            "tables_table",
            migrations.AddField(
                model_name="table",
                name="crowd",
                field=models.BooleanField(default=False, verbose_name="crowd table"),
            ),
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(max_length=6, unique=True, verbose_name="code")),
                ("rounds", models.PositiveSmallIntegerField(verbose_name="rounds")),
                ("chips", models.BigIntegerField(verbose_name="chips to start with")),
                ("hints", models.BooleanField(default=False, verbose_name="hints")),
                ("locked", models.BooleanField(default=False)),
                ("paused", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("started_at", models.DateTimeField(null=True)),
                ("ended_at", models.DateTimeField(null=True)),
                ("ending", models.CharField(blank=True, max_length=10)),
                ("played", models.PositiveSmallIntegerField(default=0)),
                ("scored", models.PositiveSmallIntegerField(default=0)),
                ("worst", models.BigIntegerField(default=0)),
                ("rematch", models.CharField(blank=True, max_length=6)),
                (
                    "table",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="event",
                        to="tables.table",
                    ),
                ),
            ],
            options={
                "verbose_name": "event",
                "verbose_name_plural": "events",
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seen_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("round_number", models.BigIntegerField(default=0)),
                ("last_stake", models.BigIntegerField(default=0)),
                ("hints", models.BooleanField(default=False)),
                ("hint_seen", models.PositiveSmallIntegerField(null=True)),
                ("awaited", models.BooleanField(default=False)),
                ("absent", models.BooleanField(default=False)),
                ("missed", models.PositiveSmallIntegerField(default=0)),
                ("leaving", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=24)),
                ("name_key", models.TextField(blank=True)),
                ("removed", models.BooleanField(default=False)),
                ("chips", models.BigIntegerField(null=True)),
                ("played", models.PositiveSmallIntegerField(default=0)),
                ("saved", models.BigIntegerField(default=0)),
                ("costliest", models.JSONField(null=True)),
                (
                    "bet",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="tables.bet",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="members",
                        to="tables.table",
                    ),
                ),
                (
                    "wallet",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.wallet",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "indexes": [
                    models.Index(fields=["table", "awaited", "missed"], name="member_awaited"),
                    models.Index(fields=["wallet"], name="member_wallet"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("table", "player"), name="member_once"),
                    models.UniqueConstraint(
                        condition=models.Q(("name_key", ""), _negated=True),
                        fields=("table", "name_key"),
                        name="member_named_once",
                    ),
                ],
            },
        ),
        seal("tables_bet", when=FINISHED_ENTRY, deleting=FINISHED_ENTRY),
    ]
