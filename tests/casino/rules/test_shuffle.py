from collections import Counter
from random import Random

import pytest

from casino.rules.cards import DECK
from casino.rules.shuffle import ShuffledShoe, message_of


def test_the_published_example():
    message = message_of([(4, ""), (1, "a" * 32)])
    shoe = ShuffledShoe(bytes(32), message, 8)
    assert " ".join(shoe[place] for place in range(10)) == "6D KD 4S KC 8S 7H 4H JD 9D AH"


@pytest.mark.parametrize("decks", [6, 8])
def test_the_whole_shoe_holds_each_card_once_a_deck(decks):
    assert Counter(list(ShuffledShoe(bytes(32), "1:", decks))) == dict.fromkeys(DECK, decks)


def test_a_word_that_would_favour_low_places_is_skipped(monkeypatch):
    limit = 2**32 - 2**32 % 384
    block = b"".join(word.to_bytes(4) for word in (limit, 2**32 - 1, limit - 1, 0, 0, 0, 0, 0))
    monkeypatch.setattr("hmac.digest", lambda *_: block)
    assert ShuffledShoe(bytes(32), "1:", 8)[0] == "KC"


def test_every_card_is_as_likely_at_every_place():
    random, shoes, places = Random(21), 2400, 6 * len(DECK)
    counts = [Counter() for _ in range(places)]
    for _ in range(shoes):
        for place, card in enumerate(ShuffledShoe(random.randbytes(32), "1:", 6)):
            counts[place][card] += 1
    expected = shoes / len(DECK)
    by_place = [sum((seen[card] - expected) ** 2 / expected for card in DECK) for seen in counts]
    # Chi-squared: 47 degrees of freedom at a place pass 110 about once in two million.
    assert max(by_place) < 110
    freedom = 47 * places
    assert abs(sum(by_place) - freedom) < 4 * (2 * freedom) ** 0.5
