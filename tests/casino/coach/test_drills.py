from collections import Counter
from random import Random

import pytest

from casino.coach.advice import best_of
from casino.coach.situations import Situation
from casino.coach.trainer.drills import Drill, next_hand, next_mistake
from casino.coach.trainer.reasons import reason
from casino.rules.cards import POINTS, total_of
from casino.rules.moves import Move
from casino.rules.options import Rules
from tests.casino.coach.ready import analysed
from tests.casino.coach.test_analyser import STRICT

RULES = Rules()


def hand(cards, upcard, **state):
    return Situation(RULES, tuple(cards.split()), upcard, **state)


def dealt(drill, missed=None, last=None, rules=RULES):
    rng = Random(1)
    return [next_hand(analysed(rules), drill, missed or {}, last, rng) for _ in range(400)]


def values_of(situation):
    return sorted(POINTS[card] for card in situation.cards)


@pytest.mark.parametrize(
    ("drill", "fits"),
    [
        (Drill.HARD, lambda s: not s.hand.total.soft and Move.SPLIT not in s.moves),
        (Drill.SOFT, lambda s: s.hand.total.soft and Move.SPLIT not in s.moves),
        (Drill.PAIRS, lambda s: Move.SPLIT in s.moves),
        (Drill.BONUS, lambda s: len(s.cards) >= 4 or 13 <= sum(values_of(s)) <= 15),
        (Drill.RESCUE, lambda s: s.doubled and s.moves == (Move.STAND, Move.SURRENDER)),
    ],
)
def test_a_drill_deals_varied_hands_of_its_kind(drill, fits):
    hands = dealt(drill)
    assert all(map(fits, hands))
    assert len({(*values_of(each), POINTS[each.upcard]) for each in hands}) > 50
    for each in hands:
        assert all(total_of(each.cards[:n]).points < 21 for n in range(2, len(each.cards) + 1))


def test_mixed_hands_call_for_every_move_and_each_has_a_reason():
    coach, hands = analysed(RULES), dealt(Drill.MIXED)
    assert len({best_of(coach.advise(each)) for each in hands}) == 5
    assert all(any(map(str.isdigit, reason(coach, each))) for each in hands)


def test_no_doubled_hand_is_dealt_without_rescue():
    missed = {Situation(STRICT, ("6S", "5H", "4D"), "AC", doubled=True): 2}
    assert not any(each.doubled for each in dealt(Drill.MIXED, missed, rules=STRICT))


def test_missed_hands_come_back_in_their_drill_the_worst_most_often():
    worst, other, pair = hand("KS 6H", "AD"), hand("9S 3H", "4D"), hand("8S 8H", "9D")
    counts = Counter(dealt(Drill.HARD, {worst: 6, other: 2, pair: 6}))
    assert counts[worst] > 2 * counts[other] > 40
    assert counts[pair] == 0


def test_a_hand_is_not_asked_twice_running():
    one, two = hand("KS 6H", "AD"), hand("9S 3H", "4D")
    assert one not in dealt(Drill.HARD, {one: 6}, last=one)
    assert {next_mistake([one, two], {}, one, Random(n)) for n in range(20)} == {two}
    assert next_mistake([one], {}, one, Random(1)) == one
    assert next_mistake([hand("AS KS", "AD")], {}, None, Random(1)) is None


@pytest.mark.parametrize(
    ("situation", "says"),
    [
        (hand("7S 7S", "7H"), "The 7 of spades would pay 50:1."),
        (hand("2S 3H 4D 2C", "9H"), "The next card cannot bust you"),
        (hand("2S 3H 4D 6C", "2H"), "makes a bonus hand"),
        (hand("KS QH", "6D"), "A hit busts 92% of the time"),
        (hand("6S 5H", "6D"), "The dealer busts"),
        (hand("8S 8H", "6D"), "As two hands"),
        (hand("KS 7H", "AD"), "more than half the stake"),
        (hand("6S 5H 4D", "AC", doubled=True), "save one of your two stakes"),
    ],
)
def test_the_reason_fits_the_hand(situation, says):
    assert says in reason(analysed(RULES), situation)
