from typing import Any

from django.db import migrations, models


def add_row(apps: Any, schema_editor: Any) -> None:
    """Now, so that two workers never race to add it."""
    apps.get_model("server", "TrialWrite").objects.create(pk=1)


class Migration(migrations.Migration):
    dependencies = [("server", "0001_initial")]
    operations = [
        migrations.CreateModel(
            name="TrialWrite",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("filler", models.BinaryField(default=b"")),
            ],
            options={"default_permissions": ()},
        ),
        migrations.RunPython(add_row, migrations.RunPython.noop),
    ]
