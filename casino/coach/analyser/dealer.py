"""The chance of each way that the dealer can finish, for many shoes at once."""

from collections import Counter
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from casino.coach.holdings import ENDINGS, VALUES, card_of
from casino.rules.cards import POINTS, Card, total_of
from casino.rules.game import dealer_draws
from casino.rules.options import Rules
from casino.rules.payouts import is_blackjack

Floats: TypeAlias = NDArray[np.float64]
Counts: TypeAlias = NDArray[np.intp]

ONE_OF_EACH = tuple(card_of(value) for value in range(1, VALUES + 1))
_NEVER = -500.0  # The logarithm of no chance; minus infinity would turn a product into NaN.
_BLOCK = 256  # Shoes at a time, so that the work stays in the processor's cache.


def count_values(cards: Iterable[Card]) -> list[int]:
    counts = [0] * VALUES
    for card in cards:
        counts[POINTS[card] - 1] += 1
    return counts


class Dealer:
    """Lists once each set of cards that the dealer can finish on, blackjack apart.

    Every order of a set is equally likely, so one chance serves all its orders and upcards.
    """

    def __init__(self, rules: Rules) -> None:
        self._draws: dict[tuple[int, int], tuple[Card, ...]] = {}
        orders: dict[tuple[Card, ...], Floats] = {}
        for up, upcard in enumerate(ONE_OF_EACH):
            for draws, ways in _finishes(upcard, rules).items():
                cards = tuple(sorted((upcard, *draws)))
                ending = ENDINGS.index(min(total_of(cards).points, ENDINGS[-1]))
                orders.setdefault(cards, np.zeros((VALUES, len(ENDINGS))))[up, ending] = ways
                self._draws[up, ending] = draws
        self._orders = np.array(list(orders.values())).reshape(len(orders), -1)

        # A set's chance is a product of falling factorials: one for each value, over one for the
        # whole shoe. In logarithms that is a sum, which a matrix of 0, 1 and -1 picks out.
        taken = np.array([[*count_values(cards), len(cards)] for cards in orders])
        terms = [(pile, n) for pile in range(VALUES + 1) for n in np.unique(taken[:, pile]) if n]
        self._piles, self._taken = np.array(terms).T
        signs = np.where(self._piles == VALUES, -1.0, 1.0)
        self._picks = ((taken[:, self._piles] == self._taken) * signs).T

    def example(self, upcard: Card, ending: int) -> tuple[Card, ...]:
        """Cards with which the dealer reaches ENDINGS[ending]."""
        return (upcard, *self._draws[POINTS[upcard] - 1, ending])

    def endings(self, shoes: Counts) -> Floats:
        """Weighted chances by shoe, upcard and ending. The upcard is still in each shoe."""
        sizes = shoes.sum(axis=1, keepdims=True)
        logs = _log_falling(int(sizes.max()), int(self._taken.max()))
        terms = logs[np.hstack([shoes, sizes])[:, self._piles], self._taken]
        blocks = (terms[start : start + _BLOCK] for start in range(0, len(terms), _BLOCK))
        chances = np.vstack([np.exp(block @ self._picks) @ self._orders for block in blocks])
        given_upcard: Floats = chances.reshape(len(shoes), VALUES, -1) / (shoes / sizes)[..., None]
        return given_upcard


def _finishes(upcard: Card, rules: Rules) -> Counter[tuple[Card, ...]]:
    """Each set of further cards that ends the dealer's hand, and in how many orders it does."""
    finished: Counter[tuple[Card, ...]] = Counter()
    drawing: Counter[tuple[Card, ...]] = Counter({(): 1})
    while drawing:
        longer: Counter[tuple[Card, ...]] = Counter()
        for draws, ways in drawing.items():
            cards = (upcard, *draws)
            if dealer_draws(*total_of(cards), rules):
                for card in ONE_OF_EACH:
                    longer[tuple(sorted((*draws, card)))] += ways
            elif not is_blackjack(cards):
                finished[draws] = ways
        drawing = longer
    return finished


def _log_falling(most: int, longest: int) -> Floats:
    """At [n, k], the logarithm of n (n - 1) ... (n - k + 1)."""
    factors = np.arange(most + 1)[:, None] - np.arange(longest)
    logs = np.where(factors > 0, np.log(np.maximum(factors, 1)), _NEVER)
    return np.hstack([np.zeros((most + 1, 1)), logs.cumsum(axis=1)])
