"""The week's ranking by net winnings at public tables. Refills are not bets, so never count."""

from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple

from django.db.models import Count, F, Sum

from casino.players.models import GUEST, Player
from tables.models import Bet

ROUNDS_TO_QUALIFY = 50


class Standing(NamedTuple):
    rank: int
    player_id: int
    name: str
    rounds: int
    net: int


def week_of(moment: datetime) -> datetime:
    """Monday at midnight, UTC."""
    day = moment.astimezone(UTC).date()
    return datetime.combine(day - timedelta(days=day.weekday()), time(), UTC)


def standings(week: datetime) -> list[Standing]:
    bets = Bet.objects.filter(ranked=True, finished_at__gte=week)
    # Grouped by an expression, or SQLite would walk every bet ever made in player order.
    totals = bets.values_list(F("player_id") + 0).annotate(rounds=Count("*"), won=Sum("net"))
    qualified = list(totals.filter(rounds__gte=ROUNDS_TO_QUALIFY))
    accounts = Player.objects.filter(
        pk__in=[row[0] for row in qualified], is_active=True, suspended=False
    ).exclude(GUEST)
    names = dict(accounts.values_list("pk", "username"))
    found: list[Standing] = []
    for player_id, rounds, net in sorted(qualified, key=lambda row: (-row[2], row[0])):
        if player_id in names:
            rank = found[-1].rank if found and found[-1].net == net else len(found) + 1
            found.append(Standing(rank, player_id, names[player_id], rounds, int(net)))
    return found


def rounds_towards(player: Player, week: datetime) -> int:
    """Counts no further than it takes to qualify."""
    return player.bets.filter(ranked=True, finished_at__gte=week)[:ROUNDS_TO_QUALIFY].count()
