"""How hands and cards are numbered in the coach's tables.

A *holding* is a hand's card values, without order or suit. A *kind* is a value and a suit, so
that the jack, queen and king of a suit are one kind.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from casino.rules.cards import DECK, POINTS, RANKS, SUITS, Card

VALUES = 10
ENDINGS = range(17, 23)  # The dealer's last total, with 22 for every bust.
IN_A_DECK = Counter(POINTS.values())  # By value.
KINDS: tuple[Card, ...] = tuple(rank + suit for rank in RANKS[:VALUES] for suit in SUITS)
KIND: dict[Card, int] = {
    card: (POINTS[card] - 1) * len(SUITS) + SUITS.index(card[1]) for card in DECK
}
# Five bits count the cards of each value, so a sum of these names a holding.
_TALLY = {card: 32 ** (POINTS[card] - 1) for card in DECK}


def card_of(value: int, suit: int = 0) -> Card:
    return RANKS[value - 1] + SUITS[suit % len(SUITS)]


def _holdings(cards: tuple[Card, ...], lowest: int, room: int) -> Iterator[tuple[Card, ...]]:
    yield cards
    for value in range(lowest, min(room, VALUES) + 1):
        yield from _holdings((*cards, card_of(value, len(cards))), value, room - value)


def _tally(cards: Iterable[Card]) -> int:
    return sum(map(_TALLY.__getitem__, cards))


# An example of every holding that is not bust, in mixed suits.
HOLDINGS = tuple(_holdings((), 1, 21))
_ROWS = {_tally(cards): row for row, cards in enumerate(HOLDINGS)}
BUST = len(HOLDINGS)


def row_of(cards: Iterable[Card]) -> int:
    """The place of these cards in HOLDINGS, or BUST."""
    return _ROWS.get(_tally(cards), BUST)


def blackjack_chance(decks: int, upcard: Card, *gone: Card) -> float:
    """Before the peek."""
    hole = {1: 10, 10: 1}.get(POINTS[upcard], 0)
    left = decks * IN_A_DECK[hole] - sum(POINTS[card] == hole for card in gone)
    return left / (decks * len(DECK) - len(gone) - 1)
