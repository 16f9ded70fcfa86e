from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0002_seal_transfers"),
    ]

    operations = [
        migrations.AlterField(
            model_name="transfer",
            name="kind",
            field=models.CharField(
                choices=[
                    ("welcome", "Welcome chips"),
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
