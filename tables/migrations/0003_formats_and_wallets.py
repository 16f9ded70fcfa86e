"""A round stores its format, and a seat and a bet name their wallet."""

from typing import Any

from django.db import migrations, models
from tqdm import tqdm

from casino.base.sqlite.sequences import keeping_ids

BATCH = 20_000


def wallet(null: bool) -> Any:
    options: dict[str, Any] = {"db_index": False, "editable": False, "blank": True, "null": null}
    return models.ForeignKey("ledger.wallet", models.PROTECT, related_name="+", **options)


def fill_wallets(apps: Any, editor: Any) -> None:
    players = apps.get_model("players", "Player").objects.filter(pk=models.OuterRef("player_id"))
    for name in ("Seat", "Bet"):
        rows = apps.get_model("tables", name).objects
        starts = range(0, (rows.aggregate(last=models.Max("pk"))["last"] or 0) + 1, BATCH)
        for start in tqdm(starts, f"{name}s", delay=1, mininterval=1):
            batch = rows.filter(pk__gte=start, pk__lt=start + BATCH)
            batch.update(wallet_id=models.Subquery(players.values("wallet_id")))


class Migration(migrations.Migration):
    dependencies = [("tables", "0002_seal_rounds_and_add_room")]

    operations = [
        # Nullable, so that the table is not rebuilt and keeps its seal.
        migrations.AddField(
            "round",
            "format",
            models.PositiveSmallIntegerField(null=True, blank=True, editable=False),
        ),
        migrations.AddField("seat", "wallet", wallet(null=True)),
        migrations.AddField("bet", "wallet", wallet(null=True)),
        migrations.RunPython(fill_wallets),
        *keeping_ids("tables_seat", migrations.AlterField("seat", "wallet", wallet(null=False))),
        *keeping_ids("tables_bet", migrations.AlterField("bet", "wallet", wallet(null=False))),
    ]
