"""Hands of two cards, the only ones whose suits can still matter."""

from typing import NamedTuple

import numpy as np

from casino.coach.analyser.dealer import Floats
from casino.coach.analyser.plays import AFTER, Plays
from casino.coach.holdings import BUST, KIND, KINDS, row_of
from casino.rules.cards import DECK, POINTS, Card
from casino.rules.game import CHIP
from casino.rules.hands import Hand
from casino.rules.moves import Move

VALUE_OF_KIND = np.array([POINTS[card] - 1 for card in KINDS])
_IN_A_DECK = np.bincount([KIND[card] for card in DECK])


class Openings(NamedTuple):
    """The hands that begin with one card, by the second card's kind and the upcard's. Weighted."""

    weight: Floats
    hit: Floats
    best: Floats  # Of every move but a split.


def draw_chances(decks: int, *gone: Card) -> Floats:
    """The chance of drawing each kind, by that kind and the upcard's, before the peek."""
    shoe = shoe_without(decks, *gone)
    chances: Floats = (shoe[:, None] - np.eye(len(KINDS))) / (shoe.sum() - 1)
    return chances


def shoe_without(decks: int, *gone: Card) -> Floats:
    shoe: Floats = decks * _IN_A_DECK.astype(np.float64)
    for card in gone:
        shoe[KIND[card]] -= 1
    return shoe


def openings(plays: Plays, first: Card, *, split: bool, mate: Card | None = None) -> Openings:
    """`mate` is the other card of a pair, where `plays` leaves it out of the shoe."""
    profits = plays.profits
    hands = [Hand((first, second), CHIP, split) for second in KINDS]
    cells = np.ix_(np.array([row_of(hand.cards) for hand in hands]), VALUE_OF_KIND)
    weight = plays.weight[cells]
    hit = plays.hit[cells] + np.array([_suit_gain(plays, hand, mate) for hand in hands])
    best = plays.stand[cells]
    for move, worth in (
        (Move.HIT, hit),
        (Move.DOUBLE, plays.double[cells]),
        (Move.SURRENDER, profits.surrender * weight),
    ):
        allowed = np.array([profits.allows(hand, move) for hand in hands])
        best[allowed] = np.maximum(best, worth)[allowed]
    return Openings(weight, hit, best)


def _suit_gain(plays: Plays, hand: Hand, mate: Card | None) -> Floats:
    """What a hit is worth in these very suits, above mixed ones, by the upcard's kind."""
    profits = plays.profits
    gain = np.zeros(len(KINDS))
    for value, row in enumerate(AFTER[row_of(hand.cards)].tolist()):
        if row == BUST or not profits.makes_bonus[row]:
            continue
        draws = draw_chances(profits.rules.decks, *hand.cards, *([mate] if mate else []))
        endings = plays.endings[row, VALUE_OF_KIND]
        for kind in np.flatnonzero(value == VALUE_OF_KIND):
            made = hand._replace(cards=tuple(sorted((*hand.cards, KINDS[kind]))))
            gain += draws[kind] * (endings * (profits.suited(made) - profits.stand[row])).sum(
                axis=1
            )
    return gain
