"""Marking one settled round. Nothing here touches the database."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from casino.coach.advice import Coach
from casino.coach.verdicts import Verdict, verdicts
from casino.rules.payouts import Bonus
from tables.models import Bet, Round


class MarkedBet(NamedTuple):
    bet_id: int
    player_id: int
    stake: int
    net: int
    edge: float
    bonuses: list[Bonus]
    verdicts: list[Verdict]


class MarkedRound(NamedTuple):
    round_id: UUID
    at: datetime
    bets: list[MarkedBet]


def mark(coach: Coach, round_: Round, bets: Iterable[Bet]) -> MarkedRound:
    """`bets` are the people's; a bot's moves are in the record, but count for nothing."""
    assert round_.finished_at, "only a settled round is marked"
    record = round_.record()
    judged = verdicts(coach, record)
    seats = {seat["seat"]: seat for seat in record["result"]["seats"]}
    marked = [
        MarkedBet(
            bet_id=bet.pk,
            player_id=bet.player_id,
            stake=bet.stake,
            net=int(seats[bet.seat]["net"]),
            edge=coach.house_edge * bet.stake,
            bonuses=[Bonus(hand["bonus"]) for hand in seats[bet.seat]["hands"] if hand["bonus"]],
            verdicts=[each for each in judged if each.seat == bet.seat],
        )
        for bet in bets
    ]
    return MarkedRound(round_.pk, round_.finished_at, marked)
