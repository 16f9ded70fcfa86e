"""The weighted value of standing, hitting and doubling on every holding."""

from collections.abc import Callable

import numpy as np

from casino.coach.analyser.dealer import ONE_OF_EACH, Counts, Floats, count_values
from casino.coach.analyser.profits import Profits
from casino.coach.holdings import BUST, ENDINGS, HOLDINGS, VALUES, row_of
from casino.rules.cards import DECK, POINTS, Card

_HELD = np.array([count_values(cards) for cards in HOLDINGS])
_HARD_TOTAL = _HELD @ np.arange(1, VALUES + 1)
# The row that each holding becomes with a card of each value.
AFTER = np.array([[row_of((*cards, card)) for card in ONE_OF_EACH] for cards in HOLDINGS])


class Plays:
    """Arrays by holding and upcard value, with a last row of zeros for BUST.

    With a `mate`, these are the hands split from that card: they hold one of its value, and it is
    out of the shoe too. Other rows stay zero.
    """

    def __init__(self, profits: Profits, mate: Card | None = None) -> None:
        self.profits = profits
        gone = np.array(count_values([mate] if mate else []))
        self._shoes = shoes = profits.rules.decks * np.array(count_values(DECK)) - gone - _HELD
        wanted = _HELD[:, POINTS[mate] - 1] > 0 if mate else _HARD_TOTAL > 0

        self.endings = np.zeros((BUST + 1, VALUES, len(ENDINGS)))
        self.endings[:BUST][wanted] = profits.dealer.endings(shoes[wanted])
        self.weight: Floats = self.endings.sum(axis=2)
        self.stand = self.expect(profits.stand)
        self.stand_doubled = self.expect(profits.stand_doubled)
        self.hit, self.bust, self.bonus = np.zeros((3, BUST + 1, VALUES))
        # By the doubles that the hand has had.
        self.doubles = np.zeros((profits.rules.max_doubles, BUST + 1, VALUES))
        self.double = self.doubles[0]

        # What each holding is worth to a hand that arrives at it by each double, or by a hit.
        ended, rescued = self.stand_doubled.copy(), np.flatnonzero(profits.may_rescue)
        ended[rescued] = np.maximum(ended[rescued], profits.rescue * self.weight[rescued])
        self.doubled_to = [ended * 2**had for had in range(len(self.doubles))]
        self.hit_to = self.stand.copy()
        self._bonus_from = self.weight * np.append(profits.makes_bonus, False)[:, None]

        # A card always raises the hard total, so the highest are solved first.
        self.order = [
            np.flatnonzero(wanted & profits.may_hit & (total == _HARD_TOTAL))
            for total in range(20, 1, -1)
        ]
        for rows in self.order:
            self._solve(rows)

    def expect(self, by_ending: Floats) -> Floats:
        """Weigh a figure for each holding and ending by the dealer's chances."""
        expected = np.zeros((BUST + 1, VALUES))
        expected[:BUST] = np.einsum("hue,he->hu", self.endings[:BUST], by_ending)
        return expected

    def over_next_card(self, rows: Counts) -> Callable[[Floats], Floats]:
        """Averages a figure over the holdings that one more card makes of these."""
        shoes, after = self._shoes[rows], AFTER[rows]
        draws = (shoes[:, :, None] - np.eye(VALUES)) / (shoes.sum(axis=1) - 1)[:, None, None]

        def next_card(worth: Floats) -> Floats:
            mean: Floats = np.einsum("hcu,hcu->hu", draws, worth[after])
            return mean

        return next_card

    def _solve(self, rows: Counts) -> None:
        profits, next_card = self.profits, self.over_next_card(rows)
        may_bust = (AFTER[rows] == BUST).any(axis=1, keepdims=True)
        bust = self.bust[rows] = may_bust * (self.weight[rows] - next_card(self.weight))
        hit = self.hit[rows] = next_card(self.hit_to) + profits.bust * bust
        bonus = self.bonus[rows] = next_card(self._bonus_from)
        for had, worth in enumerate(self.doubled_to):
            self.doubles[had, rows] = next_card(worth) + profits.bust_doubled * 2**had * bust
        for had, allowed in enumerate(profits.may_redouble, 1):
            again, worth = rows[allowed[rows]], self.doubled_to[had - 1]
            worth[again] = np.maximum(worth[again], self.doubles[had, again])

        double = np.where(profits.may_double[rows, None], self.double[rows], -np.inf)
        best = self.hit_to[rows] = np.maximum(self.stand[rows], np.maximum(hit, double))
        self._bonus_from[rows] = np.where(hit == best, bonus, 0)
