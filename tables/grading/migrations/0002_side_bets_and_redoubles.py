from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("grading", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="daytotal",
            name="side_stakes",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="grade",
            name="decisions",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="mistake",
            name="redoubles",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="scorecard",
            name="side_net",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="scorecard",
            name="side_stakes",
            field=models.BigIntegerField(default=0),
        ),
    ]
