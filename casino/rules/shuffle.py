"""The provable shuffle. docs/fairness.md fixes every byte of it."""

import hashlib
import hmac
import re
import struct
from collections.abc import Iterable
from typing import Protocol

from casino.rules.cards import DECK, Card

SERVER_SEED_BYTES = 32
PLAYER_SEED = re.compile(r"(?:[0-9a-f]{32})?")


class Shoe(Protocol):
    """Cards by their place in dealing order. A tuple of cards is one."""

    def __getitem__(self, place: int, /) -> Card: ...


def commitment_of(server_seed: bytes) -> str:
    return hashlib.sha256(server_seed).hexdigest()


def message_of(seeds: Iterable[tuple[int, str]]) -> str:
    """The bettors' part of the shuffle, from each one's seat and seed."""
    return "|".join(f"{seat}:{seed}" for seat, seed in sorted(seeds))


class ShuffledShoe:
    """A shoe fixed by its seeds. Cards are worked out when first asked for: a round uses few."""

    __slots__ = ("_blocks", "_dealt", "_key", "_message", "_moved", "_size", "_words")

    def __init__(self, server_seed: bytes, message: str, decks: int) -> None:
        self._key = server_seed
        self._message = message
        self._size = decks * len(DECK)
        self._blocks = 0
        self._words: list[int] = []
        self._moved: dict[int, int] = {}
        self._dealt: list[Card] = []

    def __getitem__(self, place: int, /) -> Card:
        if not 0 <= place < self._size:
            raise IndexError(place)
        while len(self._dealt) <= place:
            self._deal()
        return self._dealt[place]

    def _deal(self) -> None:
        here, moved = len(self._dealt), self._moved
        span = self._size - here
        # Words in the last, partial span would favour the low places.
        limit = 2**32 - 2**32 % span
        while (word := self._word()) >= limit:
            pass
        there = here + word % span
        self._dealt.append(DECK[moved.get(there, there) % len(DECK)])
        moved[there] = moved.get(here, here)

    def _word(self) -> int:
        if not self._words:
            text = f"{self._message}|{self._blocks}".encode("ascii")
            self._words = [*reversed(struct.unpack(">8I", hmac.digest(self._key, text, "sha256")))]
            self._blocks += 1
        return self._words.pop()
