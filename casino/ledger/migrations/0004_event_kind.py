from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0003_side_bet_kind"),
    ]

    operations = [
        migrations.AlterField(
            model_name="transfer",
            name="kind",
            field=models.CharField(
                choices=[
                    ("welcome", "Welcome chips"),
                    ("event", "Chips for an event"),
                    ("refill", "Refill"),
                    ("stake", "Stake"),
                    ("double", "Stake for a double"),
                    ("split", "Stake for a split"),
                    ("insurance", "Insurance"),
                    ("side_bet", "Side bet"),
                    ("payout", "Payout"),
                    ("refund", "Stake returned"),
                    ("adjustment", "Adjustment by staff"),
                ],
                max_length=12,
                verbose_name="kind",
            ),
        ),
    ]
