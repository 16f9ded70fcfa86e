"""Apart from the columns' own migrations: PostgreSQL will not index rows changed alongside."""

from datetime import UTC, datetime, time
from typing import Any

from django.db import migrations, models
from django.utils import timezone
from tqdm import tqdm

from casino.players.names import skeleton
from casino.players.visits import week_of


def fill(apps: Any, editor: Any) -> None:
    names = apps.get_model("players", "Player").objects.values_list("username", "pk")
    week = week_of(timezone.now())
    bets = apps.get_model("tables", "Bet").objects.filter(
        ranked=True, finished_at__gte=datetime.combine(week, time(), UTC)
    )
    totals = bets.values_list("player_id").annotate(models.Count("pk"), models.Sum("net"))
    with editor.connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE players_player SET name_skeleton = %s WHERE id = %s",
            [(skeleton(name), pk) for name, pk in tqdm(names, "Names", delay=1, mininterval=1)],
        )
        cursor.executemany(
            "UPDATE players_player SET week = %s, week_rounds = %s, week_net = %s WHERE id = %s",
            [(week, rounds, int(net), pk) for pk, rounds, net in totals],
        )
    seats = apps.get_model("tables", "Seat").objects.filter(table=models.OuterRef("pk"))
    first = models.Subquery(seats.order_by("sat_at").values("player_id")[:1])
    apps.get_model("tables", "Table").objects.filter(private=True).update(host=first)


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0002_look_alikes_weeks_and_notices"),
        ("tables", "0004_breaks_and_hosts"),
    ]

    operations = [migrations.RunPython(fill)]
