import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import casino.players.models


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("ledger", "0004_event_kind"),
        ("players", "0002_look_alikes_weeks_and_notices"),
    ]

    operations = [
        migrations.CreateModel(
            name="Community",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name_en",
                    models.CharField(blank=True, max_length=40, verbose_name="name in English"),
                ),
                (
                    "name_da",
                    models.CharField(blank=True, max_length=40, verbose_name="name in Danish"),
                ),
                (
                    "contact_en",
                    models.CharField(
                        blank=True, max_length=200, verbose_name="contact line in English"
                    ),
                ),
                (
                    "contact_da",
                    models.CharField(
                        blank=True, max_length=200, verbose_name="contact line in Danish"
                    ),
                ),
                (
                    "announcement_en",
                    models.CharField(
                        blank=True, max_length=300, verbose_name="announcement in English"
                    ),
                ),
                (
                    "announcement_da",
                    models.CharField(
                        blank=True, max_length=300, verbose_name="announcement in Danish"
                    ),
                ),
                (
                    "invited_only",
                    models.BooleanField(default=False, verbose_name="only the invited may play"),
                ),
                (
                    "others_watch",
                    models.BooleanField(default=True, verbose_name="others may watch"),
                ),
                ("programs", models.BooleanField(default=True, verbose_name="bots may play")),
                (
                    "barred_words",
                    models.TextField(
                        blank=True, max_length=10000, verbose_name="words barred from names"
                    ),
                ),
            ],
            options={
                "verbose_name": "community",
                "verbose_name_plural": "community",
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=40, verbose_name="name")),
                (
                    "key",
                    models.CharField(
                        default=casino.players.models._new_invitation,
                        editable=False,
                        max_length=24,
                        unique=True,
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("withdrawn_at", models.DateTimeField(editable=False, null=True)),
            ],
            options={
                "verbose_name": "invitation",
                "verbose_name_plural": "invitations",
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="player",
            name="break_until",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="player",
            name="is_program",
            field=models.BooleanField(default=False, editable=False, verbose_name="bot"),
        ),
        migrations.AddField(
            model_name="player",
            name="recovery_code",
            field=models.CharField(editable=False, max_length=64, null=True, unique=True),
        ),
        migrations.AddField(
            model_name="player",
            name="reminded_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="player",
            name="reminder_minutes",
            field=models.PositiveSmallIntegerField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="player",
            name="token",
            field=models.CharField(editable=False, max_length=64, null=True, unique=True),
        ),
        migrations.AddField(
            model_name="player",
            name="invitation",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="players",
                to="players.invitation",
            ),
        ),
        migrations.AddIndex(
            model_name="player",
            index=models.Index(
                condition=models.Q(("reminder_minutes__isnull", False)),
                fields=["visit_seen_at"],
                name="player_reminded",
            ),
        ),
    ]
