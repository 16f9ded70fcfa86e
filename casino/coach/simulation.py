"""Rounds played through the real rules and the real shuffle."""

import hashlib
import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from casino.coach.advice import Coach
from casino.rules.game import CHIP, Bet, Game, Stage, deal
from casino.rules.moves import Move
from casino.rules.shuffle import ShuffledShoe

_SEAT = 1


class Estimate(NamedTuple):
    house_edge: float
    standard_error: float | None  # One round gives none.


def play_rounds(
    coach: Coach, rounds: int, seed: str, choose: Callable[[Game, int], Move] | None = None
) -> Iterator[int]:
    """The net result of each round, on a stake of one chip. By default the coach plays."""
    rules, bets, choose = coach.rules, [Bet(_SEAT, CHIP)], choose or coach.best
    key = hashlib.sha256(seed.encode(errors="replace")).digest()
    for number in range(rounds):
        game = deal(rules, bets, ShuffledShoe(key, str(number), rules.decks))
        while game.stage is not Stage.OVER:
            game = game.play(_SEAT, choose(game, _SEAT))
        yield game.settlements()[0].net


def estimate(nets: Iterable[int]) -> Estimate:
    count = total = squares = 0
    for net in nets:
        count += 1
        total += net
        squares += net * net
    edge = -total / count / CHIP
    if count == 1:
        return Estimate(edge, None)
    variance = (squares - total * total / count) / (count - 1)
    return Estimate(edge, math.sqrt(variance / count) / CHIP)
