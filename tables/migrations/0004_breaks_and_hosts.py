from django.conf import settings
from django.db import migrations, models
from django.utils import timezone

from casino.base.sqlite.sequences import keeping_ids


class Migration(migrations.Migration):
    dependencies = [("tables", "0003_formats_and_wallets")]

    operations = [
        *keeping_ids(
            "tables_seat",
            migrations.AddField("seat", "seen_at", models.DateTimeField(default=timezone.now)),
            migrations.AddField("seat", "sitting_out", models.BooleanField(default=False)),
            migrations.AddField("seat", "freed", models.BooleanField(default=False)),
        ),
        migrations.AddField(
            "table", "paused_since", models.DateTimeField(editable=False, null=True)
        ),
        migrations.AddField(
            "table",
            "host",
            models.ForeignKey(
                settings.AUTH_USER_MODEL,
                models.SET_NULL,
                editable=False,
                null=True,
                related_name="+",
            ),
        ),
    ]
