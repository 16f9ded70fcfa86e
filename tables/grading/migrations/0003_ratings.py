from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("grading", "0002_side_bets_and_redoubles"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="grade",
            name="rating",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="scorecard",
            name="rated",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="scorecard",
            name="rating",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="scorecard",
            name="skill",
            field=models.JSONField(default=dict),
        ),
        migrations.AddIndex(
            model_name="scorecard",
            index=models.Index(fields=["rating"], name="scorecard_ranking"),
        ),
        migrations.AddIndex(
            model_name="scorecard",
            index=models.Index(
                condition=models.Q(("rated__lt", models.F("rounds"))),
                fields=["rated"],
                name="scorecard_unrated",
            ),
        ),
    ]
