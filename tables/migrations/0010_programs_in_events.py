from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tables", "0009_add_gran_via"),
    ]

    operations = [
        migrations.AddField(
            model_name="event",
            name="programs",
            field=models.BooleanField(default=False),
        ),
    ]
