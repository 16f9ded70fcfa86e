"""The value of splitting.

This is the one approximation. Each hand is valued with the upcard, its own cards and the other card
of its pair out of the shoe, but not the cards that the seat's other hands draw.
"""

from functools import cache
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from casino.coach.analyser.dealer import ONE_OF_EACH, Floats
from casino.coach.analyser.openings import VALUE_OF_KIND, draw_chances, openings
from casino.coach.analyser.plays import Plays
from casino.coach.analyser.profits import Profits
from casino.coach.holdings import KIND, KINDS, row_of
from casino.rules.cards import POINTS, SUITS, Card
from casino.rules.game import CHIP
from casino.rules.hands import Hand
from casino.rules.moves import Move

Pair: TypeAlias = tuple[Card, Card]  # The card that starts a hand, and the one it was split from.


class _Half(NamedTuple):
    """One hand of a split, played without splitting again. Given the peek, by upcard kind."""

    chance: Floats  # Of each second card.
    value: Floats  # With each second card.
    mean: Floats


def split_values(profits: Profits) -> Floats:
    """Given the peek, by hands held less one, first kind, second suit and upcard kind."""
    return np.concatenate([_split_one_value(profits, card) for card in ONE_OF_EACH], axis=1)


def _split_one_value(profits: Profits, example: Card) -> Floats:
    plays = Plays(profits, mate=example)
    cards = [card for card in KINDS if POINTS[card] == POINTS[example]]
    halves = {(card, mate): _half(plays, card, mate) for card, mate in product(cards, cards)}

    @cache
    def worth(waiting: tuple[Pair, ...], hands: int) -> Floats:
        """Of the hands that still await their second card, while the seat holds `hands`."""
        if not waiting:
            return np.zeros(len(KINDS))
        card, half, rest = waiting[0][0], halves[waiting[0]], waiting[1:]
        later = worth(rest, hands)
        total = half.mean + later
        for drawn in cards:
            if profits.allows(Hand((card, drawn), CHIP, split=True), Move.SPLIT, hands):
                again = worth(((card, drawn), (drawn, card), *rest), hands + 1)
                gain = again - half.value[KIND[drawn]] - later
                total += half.chance[KIND[drawn]] * np.maximum(gain, 0)
        return total

    values = [
        worth(((card, mate), (mate, card)), hands)
        for hands in range(2, profits.rules.max_hands + 1)
        for card, mate in product(cards, cards)
    ]
    return np.reshape(values, (-1, len(SUITS), len(SUITS), len(KINDS)))


def _half(plays: Plays, card: Card, mate: Card) -> _Half:
    hands = openings(plays, card, split=True, mate=mate)
    before = plays.weight[row_of([card]), VALUE_OF_KIND]
    chance = draw_chances(plays.profits.rules.decks, card, mate) * hands.weight / before
    value = hands.best / hands.weight
    return _Half(chance, value, (chance * value).sum(axis=0))
