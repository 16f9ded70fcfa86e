"""The chance of each result of a round, with best play and no insurance.

Every deal is followed through the coach's moves. As for their values, the hands of a split are
taken to draw from shoes of their own, but they meet the same dealer.
"""

from collections import defaultdict
from functools import cache
from itertools import product
from typing import TypeAlias

from casino.coach.advice import Coach, best_of
from casino.coach.holdings import (
    ENDINGS,
    HOLDINGS,
    KIND,
    KINDS,
    VALUES,
    blackjack_chance,
    card_of,
    row_of,
)
from casino.coach.prospects import best_unsplit, draws, profits
from casino.coach.situations import Situation
from casino.rules.cards import DECK, POINTS, Card
from casino.rules.game import CHIP
from casino.rules.moves import Move
from casino.rules.payouts import payout

Results: TypeAlias = dict[float, float]  # By profit for each unit of first stake.
Hands: TypeAlias = dict[Situation, float]
_IN_A_DECK = [sum(KIND[card] == kind for card in DECK) for kind in range(len(KINDS))]


def round_results(coach: Coach) -> Results:
    results: Results = defaultdict(float)
    for value in range(1, VALUES + 1):
        # One suit stands for all four, which moves no chance by as much as one in a million.
        upcard, unsplit = card_of(value, 1), {}
        for situation, chance in _deals(coach, upcard).items():
            peeked = chance * blackjack_chance(coach.rules.decks, upcard, *situation.cards)
            results[payout(situation.hand, ("AS", "KS"), coach.rules).net / CHIP] += peeked
            if situation.moves and best_of(coach.advise(situation)) is Move.SPLIT:
                _add(results, _split(coach, situation), chance - peeked)
            else:
                unsplit[situation] = chance - peeked
        for ended in _played_out(coach, unsplit).values():
            _add(results, ended)
    return {profit: chance for profit, chance in sorted(results.items()) if chance}


def _deals(coach: Coach, upcard: Card) -> Hands:
    shoe = [coach.rules.decks * count for count in _IN_A_DECK]
    size = sum(shoe)
    of_upcard = 4 * shoe[KIND[upcard]] / size
    shoe[KIND[upcard]] -= 1
    dealt: Hands = defaultdict(float)
    for first, second in product(KINDS, KINDS):
        ways = shoe[KIND[first]] * (shoe[KIND[second]] - (first == second))
        situation = _plain(Situation(coach.rules, (first, second), upcard))
        dealt[situation] += of_upcard * ways / (size - 1) / (size - 2)
    return dealt


def _played_out(coach: Coach, hands: Hands) -> dict[int, Results]:
    """By the dealer's last total. None of the hands is split."""
    ended: dict[int, Results] = {total: defaultdict(float) for total in ENDINGS}
    while hands:
        longer: Hands = defaultdict(float)
        for situation, chance in hands.items():
            move, hand = best_unsplit(coach, situation), situation.hand
            finished = {hand._replace(surrendered=move is Move.SURRENDER): chance}
            if move in (Move.HIT, Move.DOUBLE):
                finished = {}
                for draw in draws(situation, move):
                    if (hand := draw.then.hand).total.points <= 21:
                        longer[_plain(draw.then)] += chance * draw.chance
                    else:  # Every bust is paid alike.
                        finished = {hand: sum(finished.values()) + chance * draw.chance}
            for hand, share in finished.items():
                for total, (dealt, profit) in profits(coach, situation, hand).items():
                    ended[total][profit] += share * dealt
        hands = longer
    return ended


def _split(coach: Coach, pair: Situation) -> Results:
    seconds = {draw.then: draw.chance for draw in draws(pair, Move.SPLIT)}
    again = {s: c for s, c in seconds.items() if POINTS[s.cards[0]] == POINTS[s.cards[1]]}
    others = _played_out(coach, {s: c for s, c in seconds.items() if s not in again})
    pairs, example = _played_out(coach, again), next(iter(again))

    @cache
    def of_hands(total: int, waiting: int, hands: int) -> Results:
        """Of those that await their second card, given the dealer's total."""
        if not waiting:
            return {0: 1}
        whole, paired = (sum(each[total].values()) for each in (others, pairs))
        whole += paired
        results: Results = defaultdict(float)
        rest = of_hands(total, waiting - 1, hands)
        _add(results, _sums(others[total], rest), 1 / whole)
        values = coach.advise(example._replace(hands=hands))
        if values and best_of(values) is Move.SPLIT:
            _add(results, of_hands(total, waiting + 1, hands + 1), paired / whole)
        else:
            _add(results, _sums(pairs[total], rest), 1 / whole)
        return results

    results: Results = defaultdict(float)
    for total in ENDINGS:
        chance = sum(others[total].values()) + sum(pairs[total].values())
        _add(results, of_hands(total, 2, 2), chance)
    return results


def _plain(situation: Situation) -> Situation:
    """One example for all hands that play and pay alike."""
    cards = situation.cards
    if len(cards) <= 3 and len({c[1] for c in cards}) == 1 and all(c[0] in "678" for c in cards):
        return situation._replace(cards=tuple(sorted(cards)))
    if situation.split and len(cards) == 2:
        return situation  # Its first card may be an ace that cannot draw.
    return situation._replace(cards=HOLDINGS[row_of(cards)], split=False, hands=1)


def _sums(one: Results, other: Results) -> Results:
    sums: Results = defaultdict(float)
    for (profit, chance), (more, also) in product(one.items(), other.items()):
        sums[profit + more] += chance * also
    return sums


def _add(results: Results, more: Results, weight: float = 1) -> None:
    for profit, chance in more.items():
        results[profit] += weight * chance
