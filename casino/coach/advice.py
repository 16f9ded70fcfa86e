"""The coach: looks up the analyser's results for one rule set.

This needs no NumPy, so a server carries neither its memory nor its threads.
"""

from array import array
from typing import NamedTuple, TypeAlias

from casino.coach.holdings import ENDINGS, KIND, KINDS, VALUES, blackjack_chance, row_of
from casino.coach.situations import Situation
from casino.rules.cards import POINTS, SUITS, Card
from casino.rules.game import CHIP, Game, Stage
from casino.rules.hands import Hand
from casino.rules.moves import Move
from casino.rules.options import Rules
from casino.rules.payouts import INSURANCE_COSTS, INSURANCE_PAYS, payout

Values: TypeAlias = dict[Move, float]
Table: TypeAlias = "array[float]"


class Tables(NamedTuple):
    """Flat arrays. All but `opening` are given that the dealer has no blackjack."""

    # By holding and upcard value; `double` first by the doubles that the hand has had.
    stand: Table
    hit: Table
    double: Table
    stand_doubled: Table
    bust_chance: Table
    bonus_chance: Table
    endings: Table  # First by the dealer's ending.
    drawing_wins: Table  # First for a hit, and then for each double.
    drawing_losses: Table
    # By whether the hand was split, and the kinds of its two cards and of the upcard.
    first_hit: Table
    # By hands held less one, the first card's kind, the second's suit and the upcard's kind.
    split: Table
    # By the kinds of the two cards dealt and of the upcard: the round's worth before the peek.
    opening: Table


class Chances(NamedTuple):
    bust: float  # On the next card.
    bonus: float  # Of making a bonus hand, by a hit and best play after it.
    win: float  # By standing.
    push: float
    dealer_bust: float


class Coach(NamedTuple):
    """Values are expected profits per unit of first stake, under best later play."""

    rules: Rules
    house_edge: float
    tables: Tables

    def __repr__(self) -> str:
        return f"<Coach for {self.rules}>"

    def values(self, game: Game, seat: int) -> Values:
        """Each move that the rules allow the seat now; none if it has nothing to decide.

        A split hand is valued alone. An answer to insurance is valued with the hand it belongs to.
        """
        if seat not in game.waiting:
            return {}
        situation = Situation.of(game, seat)._replace(rules=self.rules)
        return (
            self.insurance(situation) if game.stage is Stage.INSURANCE else self.advise(situation)
        )

    def best(self, game: Game, seat: int, funds: int | None = None) -> Move:
        """The best move that `funds` cover."""
        values = self.values(game, seat)
        if funds is not None:
            values = {m: v for m, v in values.items() if game.refusal(seat, m, funds) is None}
        if not values:
            raise ValueError(f"seat {seat} has nothing to decide")
        return best_of(values)

    def advise(self, situation: Situation) -> Values:
        place = _place(situation)
        return {move: self._value(move, situation, place) for move in situation.moves}

    def insurance(self, situation: Situation) -> Values:
        """Each answer to the offer, together with the hand that it is made to."""
        cards, upcard = situation.cards, situation.upcard
        chance = blackjack_chance(self.rules.decks, upcard, *cards)
        side_bet = INSURANCE_COSTS * (chance * INSURANCE_PAYS - (1 - chance))
        hand = self.tables.opening[_by_kinds(0, *cards, upcard)]
        return {Move.INSURE: hand + side_bet, Move.DECLINE: hand}

    def chances(self, situation: Situation) -> Chances:
        place, tables = _place(situation), self.tables
        points, endings = situation.hand.total.points, self.endings(situation)
        win = sum(chance for total, chance in endings.items() if not points <= total <= 21)
        bust, bonus = tables.bust_chance[place], tables.bonus_chance[place]
        return Chances(bust, bonus, win, endings.get(points, 0), endings[ENDINGS[-1]])

    def endings(self, situation: Situation) -> dict[int, float]:
        """The chance of each of the dealer's last totals, if the hand draws no more."""
        chances = self.tables.endings[_place(situation) :: len(self.tables.stand)]
        return dict(zip(ENDINGS, chances, strict=True))

    def after_drawing(self, situation: Situation, move: Move) -> tuple[float, float]:
        """The chances to win and to lose by a hit or a double, with best play after it."""
        tables, kind = self.tables, situation.doubled + 1 if move is Move.DOUBLE else 0
        place = kind * len(tables.stand) + _place(situation)
        return tables.drawing_wins[place], tables.drawing_losses[place]

    def _value(self, move: Move, situation: Situation, place: int) -> float:
        tables, cards, upcard = self.tables, situation.cards, situation.upcard
        if move is Move.STAND and situation.doubled:
            return tables.stand_doubled[place] * situation.hand.stake / (2 * CHIP)
        if move is Move.STAND:
            return tables.stand[place]
        if move is Move.HIT:
            if len(cards) > 2:
                return tables.hit[place]
            return tables.first_hit[_by_kinds(situation.split, *cards, upcard)]
        if move is Move.DOUBLE:
            return tables.double[situation.doubled * len(tables.stand) + place]
        if move is Move.SPLIT:
            first = (situation.hands - 1) * len(KINDS) + KIND[cards[0]]
            pair = first * len(SUITS) + SUITS.index(cards[1][1])
            return tables.split[pair * len(KINDS) + KIND[upcard]]
        given_up = Hand(cards, situation.hand.stake, surrendered=True)
        return payout(given_up, (upcard,), self.rules).net / CHIP


def best_of(values: Values) -> Move:
    return max(values, key=values.__getitem__)


def _place(situation: Situation) -> int:
    return row_of(situation.cards) * VALUES + POINTS[situation.upcard] - 1


def _by_kinds(place: int, *cards: Card) -> int:
    for card in cards:
        place = place * len(KINDS) + KIND[card]
    return place
