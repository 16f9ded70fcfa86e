import json
from pathlib import Path

import pytest

from casino.coach.verdicts import remark_on, verdicts
from casino.rules.game import CHIP, Bet, deal
from casino.rules.moves import Move
from casino.rules.options import CASINO_RULES, Rules
from casino.rules.record import states
from tests.casino.coach.ready import analysed

RULES = Rules()
STAKE = 100 * CHIP


@pytest.fixture
def coach():
    return analysed(RULES)


def game_of(cards, seats=(1,)):
    return deal(RULES, [Bet(seat, STAKE) for seat in seats], tuple(cards.split()))


def judged(coach, cards, *moves, stake=STAKE, **marks):
    record = {
        "format": 1,
        "cards": cards.split(),
        "bets": [{"seat": 1, "stake": stake}],
        "moves": [{"seat": 1, "move": move, **marks} for move in moves],
    }
    return verdicts(coach, record)


def test_advice_ignores_the_hole_card_the_shoe_and_other_seats(coach):
    alone = coach.values(game_of("9S KH 5D 2C"), 1)
    assert set(alone) == {Move.HIT, Move.STAND, Move.DOUBLE, Move.SURRENDER}
    assert coach.values(game_of("9S KH 5D KC 7S"), 1) == alone
    assert coach.values(game_of("9S 7H KH 5D 7D 9C", seats=(1, 2)), 1) == alone


def test_a_seat_with_nothing_to_decide_gets_no_advice(coach):
    game = game_of("9S 7H KH 5D 7D 9C", seats=(1, 2))
    assert coach.values(game, 2) == coach.values(game, 5) == {}
    with pytest.raises(ValueError, match="nothing to decide"):
        coach.best(game, 2)


def test_the_best_move_is_one_that_the_funds_cover(coach):
    game = game_of("6S 5H 5D 9C")
    assert coach.best(game, 1) is coach.best(game, 1, STAKE) is Move.DOUBLE
    assert coach.best(game, 1, STAKE - 1) is Move.HIT


def test_insurance_is_valued_with_its_hand(coach):
    game = game_of("KS AH 9D 5C")
    values, blackjack = coach.values(game, 1), 95 / 381
    played_on = max(coach.values(game.play(1, Move.DECLINE), 1).values())
    assert values[Move.DECLINE] == pytest.approx(-blackjack + (1 - blackjack) * played_on)
    side_bet = values[Move.INSURE] - values[Move.DECLINE]
    assert side_bet == pytest.approx(blackjack - (1 - blackjack) / 2)
    assert coach.values(game_of("KS AH AD 5C"), 1)[Move.DECLINE] == pytest.approx(1.5)


def test_the_best_move_costs_nothing(coach):
    [verdict] = judged(coach, "KS 9H QD 9C", "stand")
    assert (verdict.best, verdict.cost, verdict.forgone) == (Move.STAND, 0, 0)
    assert verdict.graded
    assert not verdict.mistake


def test_a_mistake_costs_the_difference_on_the_first_stake(coach):
    _, rescue = judged(coach, "6S 5H 5D 9C 9D", "double", "surrender", hinted=True)
    assert (rescue.index, rescue.cards, rescue.doubled) == (1, ("6S", "5D", "9D"), True)
    assert rescue.cost == rescue.forgone == round((rescue.values[Move.STAND] + 1) * STAKE)
    assert rescue.mistake
    assert rescue.hinted


def test_the_tables_move_is_no_mistake_but_its_loss_is_known(coach):
    [verdict] = judged(coach, "6S 9H 5D 9C", "stand", auto=True)
    assert not verdict.graded
    assert not verdict.mistake
    assert verdict.forgone > 0


def test_a_double_beyond_my_means_is_not_the_yardstick(coach):
    [verdict] = judged(coach, "6S 5H 5D KC KD 5C", "hit", short=True)
    assert (verdict.best, verdict.cost) == (Move.HIT, 0)
    assert verdict.forgone == round(
        (verdict.values[Move.DOUBLE] - verdict.values[Move.HIT]) * STAKE
    )


def test_a_close_call_is_a_mistake_at_any_stake(coach):
    values = coach.values(game_of("5S 3H 9D KC"), 1)
    assert 0 < abs(values[Move.HIT] - values[Move.STAND]) < 0.005
    worse = min((Move.HIT, Move.STAND), key=values.get)
    assert judged(coach, "5S 3H 9D KC KD KH", worse, stake=CHIP)[0].cost == 1


def test_split_hands_are_judged_as_such(coach):
    _, first, second = judged(coach, "8S 9H 8D 9C KD 9S", "split", "stand", "stand")
    assert (first.cards, first.split, first.hands) == (("8S", "KD"), True, 2)
    assert second.cards == ("8D", "9S")
    assert Move.SURRENDER not in first.values


def test_every_recorded_decision_has_a_value_for_each_legal_move():
    checked = 0
    for line in (Path(__file__).parent.parent / "rules/rounds.jsonl").read_text().splitlines():
        record = json.loads(line)
        rules = Rules.from_dict(record.get("rules", {}))
        if rules in (RULES, CASINO_RULES):
            found = verdicts(analysed(rules), record)
            assert len(found) == len(record["moves"])
            for verdict, game in zip(found, states(record), strict=False):
                assert set(verdict.values) == set(game.legal_moves(verdict.seat))
                checked += 1
    assert checked > 50


@pytest.mark.parametrize(
    ("cards", "move", "marks", "remark"),
    [
        ("KS 6H 3D 9C 2S", "hit", {}, "close_call"),
        ("KS 6H 3D 9C 2S", "stand", {}, "well_played"),
        ("KS 6H 3D 9C 2S", "stand", {"hinted": True}, None),
        ("KS 2H 2D 9C 2S", "stand", {}, "mistake"),
        ("KS 6H QD 9C 2S", "hit", {}, "blunder"),
        ("KS 6H QD 9C 2S", "stand", {}, None),
        ("5S 6H 6D 9C 2S", "stand", {"auto": True}, None),
    ],
)
def test_a_close_call_is_told_from_a_blunder(coach, cards, move, marks, remark):
    [verdict] = judged(coach, f"{cards} 9D", move, **marks)
    assert remark_on(verdict) == remark
