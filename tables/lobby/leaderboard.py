"""The week's ranking by net winnings at public tables. Refills are not bets, so never count."""

from datetime import date
from typing import NamedTuple

from django.db.models import QuerySet

from casino.players.models import GUEST, Player

ROUNDS_TO_QUALIFY = 50
SHOWN = 50


class Standing(NamedTuple):
    rank: int
    player_id: int
    name: str
    rounds: int
    net: int


def standings(week: date) -> tuple[Standing, ...]:
    best = _ranked(week).order_by("-week_net", "pk")[:SHOWN]
    found: list[Standing] = []
    for pk, name, rounds, net in best.values_list("pk", "username", "week_rounds", "week_net"):
        rank = found[-1].rank if found and found[-1].net == net else len(found) + 1
        found.append(Standing(rank, pk, name, rounds, net))
    return tuple(found)


def standing_of(player: Player, week: date) -> Standing | None:
    if rounds_in(player, week) < ROUNDS_TO_QUALIFY or player.is_guest or player.suspended:
        return None
    rank = 1 + _ranked(week).filter(week_net__gt=player.week_net).count()
    return Standing(rank, player.pk, player.username, player.week_rounds, player.week_net)


def rounds_in(player: Player, week: date) -> int:
    return player.week_rounds if player.week == week else 0


def _ranked(week: date) -> QuerySet[Player]:
    return Player.objects.filter(
        ~GUEST, week=week, week_rounds__gte=ROUNDS_TO_QUALIFY, is_active=True, suspended=False
    )
