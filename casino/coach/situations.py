"""A decision on a hand: all that the advice depends on, and nothing that a player cannot see."""

from typing import NamedTuple

from casino.rules.cards import Card
from casino.rules.game import CHIP
from casino.rules.hands import Hand
from casino.rules.moves import HAND_MOVES, Move
from casino.rules.options import Rules


class Situation(NamedTuple):
    """The dealer has peeked, so the offer of insurance is not one of these."""

    rules: Rules
    cards: tuple[Card, ...]
    upcard: Card
    split: bool = False
    doubled: bool = False
    hands: int = 1  # How many the seat holds.

    @property
    def hand(self) -> Hand:
        """The hand, on a first stake of one chip."""
        return Hand(self.cards, 2 * CHIP if self.doubled else CHIP, self.split, self.doubled)

    @property
    def moves(self) -> tuple[Move, ...]:
        """What the rules allow: nothing, if the hand has ended by itself."""
        hand, rules, hands = self.hand, self.rules, self.hands
        if not hand.has_choice(rules, hands):
            return ()
        return tuple(move for move in HAND_MOVES if hand.refusal(move, rules, hands) is None)
