"""One round, from the deal to the result. A move returns the next state."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from casino.rules.cards import POINTS, Card, total_of
from casino.rules.hands import Hand
from casino.rules.moves import INSURANCE_MOVES, IllegalMove, Move, Refusal
from casino.rules.options import Rules
from casino.rules.payouts import (
    INSURANCE_COSTS,
    INSURANCE_PAYS,
    Payout,
    is_blackjack,
    needs_dealer,
    payout,
    share,
)
from casino.rules.shuffle import Shoe

SEATS = 7
CHIP = 100  # Amounts are hundredths of a chip.
MAX_STAKE = 10**13 * CHIP  # Keeps the largest payout within 64 bits.


class Stage(StrEnum):
    INSURANCE = "insurance"
    HANDS = "hands"
    OVER = "over"


class Bet(NamedTuple):
    seat: int
    stake: int
    seed: str = ""


class Box(NamedTuple):
    """Everything that one seat has on the felt."""

    seat: int
    stake: int  # The first stake.
    hands: tuple[Hand, ...]
    insurance: int | None = 0  # None while the answer is awaited.

    @property
    def staked(self) -> int:
        return sum(hand.stake for hand in self.hands) + (self.insurance or 0)


class Settlement(NamedTuple):
    box: Box
    payouts: tuple[Payout, ...]
    net: int


class Game(NamedTuple):
    """Holds the hole card and the shoe, so it must never reach a template."""

    rules: Rules
    shoe: Shoe
    drawn: int
    dealer: tuple[Card, ...]
    boxes: tuple[Box, ...]
    stage: Stage
    turn: tuple[int, int] = (0, 0)  # The box and hand in play, while the stage is HANDS.

    def __repr__(self) -> str:
        return f"<Game at {self.stage}, upcard {self.upcard}>"

    @property
    def upcard(self) -> Card:
        return self.dealer[0]

    @property
    def waiting(self) -> tuple[int, ...]:
        """The seats that have a decision to make now."""
        if self.stage is Stage.HANDS:
            return (self.boxes[self.turn[0]].seat,)
        return tuple(box.seat for box in self.boxes if box.insurance is None)

    @property
    def hand(self) -> Hand:
        """The hand in play, while the stage is HANDS."""
        return self.boxes[self.turn[0]].hands[self.turn[1]]

    def box(self, seat: int) -> Box | None:
        for box in self.boxes:
            if box.seat == seat:
                return box
        return None

    def cost(self, seat: int, move: Move) -> int:
        """The further stake that a move takes."""
        box = self.box(seat)
        if box is None:
            return 0
        if move is Move.INSURE:
            return share(box.stake, INSURANCE_COSTS)
        return box.stake if move is Move.DOUBLE or move is Move.SPLIT else 0

    def refusal(self, seat: int, move: Move, funds: int | None = None) -> Refusal | None:
        """The one legality check. Without `funds`, the player can afford anything."""
        box = self.box(seat)
        if self.stage is Stage.OVER:
            return Refusal.ROUND_OVER
        if box is None:
            return Refusal.NO_BET
        if self.stage is Stage.INSURANCE:
            if box.insurance is not None:
                return (
                    Refusal.ALREADY_ANSWERED if move in INSURANCE_MOVES else Refusal.NOT_YOUR_TURN
                )
            if move not in INSURANCE_MOVES:
                return Refusal.INSURANCE_FIRST
        elif box is not self.boxes[self.turn[0]]:
            return Refusal.NOT_YOUR_TURN
        elif refusal := box.hands[self.turn[1]].refusal(move, self.rules, len(box.hands)):
            return refusal
        if funds is not None and self.cost(seat, move) > funds:
            return Refusal.NOT_ENOUGH_CHIPS
        return None

    def legal_moves(self, seat: int, funds: int | None = None) -> tuple[Move, ...]:
        return tuple(move for move in Move if self.refusal(seat, move, funds) is None)

    def play(self, seat: int, move: Move, funds: int | None = None) -> "Game":
        move = Move(move)
        if refusal := self.refusal(seat, move, funds):
            raise IllegalMove(refusal)
        if self.stage is Stage.INSURANCE:
            return _answer(self, seat, self.cost(seat, move))
        return _move_hand(self, move)

    def settlements(self) -> tuple[Settlement, ...]:
        if self.stage is not Stage.OVER:
            raise ValueError("the round is not over")
        return tuple(_settle(box, self.dealer, self.rules) for box in self.boxes)


def check_bets(bets: Iterable[Bet]) -> list[Bet]:
    """The bets in seat order, or a ValueError if no table could take them."""
    ordered = sorted(bets)
    for index, (seat, stake, _) in enumerate(ordered):
        if not 1 <= seat <= SEATS:
            raise ValueError(f"there is no seat {seat}: seats are 1 to {SEATS}")
        if index and ordered[index - 1].seat == seat:
            raise ValueError(f"seat {seat} has two bets")
        if not 0 < stake <= MAX_STAKE or stake % CHIP:
            raise ValueError(
                f"seat {seat} stakes {stake}: a stake is whole chips, "
                f"written in hundredths from {CHIP} to {MAX_STAKE}"
            )
    return ordered


def deal(rules: Rules, bets: Iterable[Bet], shoe: Shoe) -> Game:
    """Start a round. Here and in `play`, a shoe that runs out raises IndexError."""
    ordered = check_bets(bets)
    count = len(ordered)
    if not count:
        raise ValueError("a round needs at least one bet")
    dealer = (shoe[count], shoe[2 * count + 1])
    offer = POINTS[dealer[0]] == 1
    boxes = tuple(
        Box(seat, stake, (Hand((shoe[i], shoe[count + 1 + i]), stake),), None if offer else 0)
        for i, (seat, stake, _) in enumerate(ordered)
    )
    game = Game(rules, shoe, 2 * count + 2, dealer, boxes, Stage.INSURANCE)
    return game if offer else _peek(game)


def dealer_draws(points: int, soft: bool, rules: Rules) -> bool:
    return points < 17 or (points == 17 and soft and rules.dealer_hits_soft_17)


def _answer(game: Game, seat: int, insurance: int) -> Game:
    boxes = tuple(b._replace(insurance=insurance) if b.seat == seat else b for b in game.boxes)
    game = game._replace(boxes=boxes)
    return game if game.waiting else _peek(game)


def _peek(game: Game) -> Game:
    if is_blackjack(game.dealer):
        return game._replace(stage=Stage.OVER)
    return _pass_turn(game, game.boxes, game.drawn, 0, 0)


def _move_hand(game: Game, move: Move) -> Game:
    at, index = game.turn
    boxes, drawn = game.boxes, game.drawn
    if move is Move.STAND:
        return _pass_turn(game, boxes, drawn, at, index + 1)
    hand = game.hand
    if move is Move.SURRENDER:
        boxes = _swap(boxes, at, index, hand._replace(surrendered=True))
        return _pass_turn(game, boxes, drawn, at, index + 1)
    if move is Move.SPLIT:
        halves = (Hand((card,), hand.stake, split=True) for card in hand.cards)
        return _pass_turn(game, _swap(boxes, at, index, *halves), drawn, at, index)
    doubled = move is Move.DOUBLE
    cards = (*hand.cards, game.shoe[drawn])
    hand = Hand(cards, hand.stake * 2 if doubled else hand.stake, hand.split, doubled)
    return _pass_turn(game, _swap(boxes, at, index, hand), drawn + 1, at, index)


def _swap(boxes: tuple[Box, ...], at: int, index: int, *new: Hand) -> tuple[Box, ...]:
    seat, stake, hands, insurance = boxes[at]
    box = Box(seat, stake, (*hands[:index], *new, *hands[index + 1 :]), insurance)
    return (*boxes[:at], box, *boxes[at + 1 :])


def _pass_turn(game: Game, boxes: tuple[Box, ...], drawn: int, at: int, index: int) -> Game:
    """Find the next decision from this hand on; the dealer plays if there is none."""
    rules, shoe, dealer = game.rules, game.shoe, game.dealer
    while at < len(boxes):
        hands = boxes[at].hands
        if index == len(hands):
            at, index = at + 1, 0
        elif len((hand := hands[index]).cards) == 1:
            boxes = _swap(boxes, at, index, hand._replace(cards=(*hand.cards, shoe[drawn])))
            drawn += 1
        elif hand.has_choice(rules, len(hands)):
            return Game(rules, shoe, drawn, dealer, boxes, Stage.HANDS, (at, index))
        else:
            index += 1
    if any(needs_dealer(hand, dealer[0], rules) for box in boxes for hand in box.hands):
        while dealer_draws(*total_of(dealer), rules):
            dealer, drawn = (*dealer, shoe[drawn]), drawn + 1
    return Game(rules, shoe, drawn, dealer, boxes, Stage.OVER)


def _settle(box: Box, dealer: tuple[Card, ...], rules: Rules) -> Settlement:
    payouts = tuple(payout(hand, dealer, rules) for hand in box.hands)
    net = sum(paid.net for paid in payouts)
    if box.insurance:
        net += share(box.insurance, INSURANCE_PAYS) if is_blackjack(dealer) else -box.insurance
    return Settlement(box, payouts, net)
