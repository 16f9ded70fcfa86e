import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("players", "0002_look_alikes_weeks_and_notices"),
    ]

    operations = [
        migrations.CreateModel(
            name="Challenge",
            fields=[
                ("day", models.DateField(primary_key=True, serialize=False)),
                ("hands", models.JSONField()),
                ("chosen", models.JSONField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Learner",
            fields=[
                (
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("trainer", models.JSONField(default=dict)),
                ("daily", models.JSONField(default=dict)),
                ("carried", models.JSONField(default=list)),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
