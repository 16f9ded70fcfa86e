"""A whole rule set, from the deal."""

from array import array

import numpy as np

from casino.coach.advice import Coach, Table, Tables
from casino.coach.analyser.chances import drawing_chances
from casino.coach.analyser.dealer import Floats
from casino.coach.analyser.openings import Openings, draw_chances, openings, shoe_without
from casino.coach.analyser.plays import Plays
from casino.coach.analyser.profits import Profits
from casino.coach.analyser.splits import split_values
from casino.coach.holdings import KINDS
from casino.rules.cards import SUITS, Card
from casino.rules.game import CHIP
from casino.rules.hands import Hand
from casino.rules.moves import Move
from casino.rules.options import Rules

_BLACKJACK = ("AS", "KS")


def analyse(rules: Rules) -> Coach:
    profits = Profits(rules)
    plays = Plays(profits)
    splits = split_values(profits)
    dealt = [openings(plays, card, split=False) for card in KINDS]
    after_split = [openings(plays, card, split=True) for card in KINDS]
    opening = np.array(
        [_before_peek(profits, *each) for each in zip(KINDS, dealt, splits[0], strict=True)]
    )

    def given_peek(weighted: Floats) -> Table:
        return _flat(weighted / np.where(plays.weight > 0, plays.weight, 1))

    tables = Tables(
        stand=given_peek(plays.stand),
        hit=given_peek(plays.hit),
        double=given_peek(plays.doubles),
        stand_doubled=given_peek(plays.stand_doubled),
        bust_chance=given_peek(plays.bust),
        bonus_chance=given_peek(plays.bonus),
        endings=given_peek(plays.endings.transpose(2, 0, 1)),
        drawing_wins=given_peek(drawing_chances(plays, 1)),
        drawing_losses=given_peek(drawing_chances(plays, -1)),
        first_hit=_flat(np.array([hands.hit / hands.weight for hands in dealt + after_split])),
        split=_flat(splits),
        opening=_flat(opening),
    )
    return Coach(rules, -float((_deal_chances(rules.decks) * opening).sum()), tables)


def _before_peek(profits: Profits, first: Card, hands: Openings, splits: Floats) -> Floats:
    """The round's worth without insurance, by the second card's kind and the upcard's."""
    worth = hands.best.copy()
    for kind, second in enumerate(KINDS):
        hand, weight = Hand((first, second), CHIP), hands.weight[kind]
        if hand.blackjack:
            worth[kind] = weight * profits.profit(hand, profits.dealer.example(first, 0))
        elif profits.allows(hand, Move.SPLIT):
            worth[kind] = np.maximum(worth[kind], weight * splits[SUITS.index(second[1])])
        worth[kind] += (1 - weight) * profits.profit(hand, _BLACKJACK)
    return worth


def _deal_chances(decks: int) -> Floats:
    """By the kinds of the player's two cards and of the upcard."""
    shoe = shoe_without(decks)
    upcard, first = shoe / shoe.sum(), draw_chances(decks)
    second = np.array([draw_chances(decks, card) for card in KINDS])
    chances: Floats = upcard * first[:, None, :] * second
    return chances


def _flat(values: Floats) -> Table:
    return array("d", values.tobytes())
