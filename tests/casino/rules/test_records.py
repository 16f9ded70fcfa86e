import json
from copy import deepcopy
from pathlib import Path

import pytest

from casino.rules.record import BadRecord, replay

RECORDS = [json.loads(line) for line in (Path(__file__).parent / "rounds.jsonl").open()]
PLAIN = RECORDS[0]
SHUFFLED = next(record for record in RECORDS if "shuffle" in record)
VOID = next(record for record in RECORDS if record.get("void"))
STAND, HIT = {"seat": 1, "move": "stand"}, {"seat": 1, "move": "hit"}


def without(record, *keys):
    return {key: value for key, value in record.items() if key not in keys}


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record["name"])
def test_the_rules_give_each_known_result(record):
    assert replay(without(record, "result")) == record
    assert replay(record) == record


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"moves": []}, "a move is missing: seat 1"),
        ({"moves": [STAND, STAND]}, "move 2 .* is left over"),
        ({"moves": [{"seat": 1, "move": "split"}] * 9}, "cards run out"),
        ({"moves": [{"seat": 1, "move": "insure"}]}, "move 1 .* illegal: no insurance"),
        ({"moves": [{"seat": 2, "move": "stand"}]}, "illegal: no bet"),
        ({"moves": [{"seat": 1, "move": "fold"}]}, "'fold'; the moves are"),
        ({"moves": [{"seat": True, "move": "stand"}]}, "must be a whole number"),
        ({"moves": ["stand"]}, "must be a JSON object"),
        ({"cards": ["KS", "9H", "QD"]}, "cards run out"),
        ({"cards": ["KS", "9H", "10D", "9C"]}, "no 10s"),
        ({"cards": ["2S"] * 9, "moves": [HIT] * 5}, "2S is dealt too often: the shoe holds 8"),
        ({"cards": ["2S"] * 7, "moves": [HIT] * 3, "rules": {"decks": 6}}, "the shoe holds 6"),
        ({"cards": "KS 9H"}, "cards must be a list"),
        ({"shuffle": SHUFFLED["shuffle"]}, "not both"),
        ({"rules": {"redouble": True}}, "unknown rule 'redouble'"),
        ({"rules": {"decks": 7}}, "must be 6 or 8"),
        ({"rules": {"rescue": 1}}, "must be true or false"),
        ({"rules": {"decks": [8]}}, "must be 6 or 8"),
        ({"bets": []}, "at least one bet"),
        ({"bets": [{"seat": 8, "stake": 100}]}, "no seat 8"),
        ({"bets": [{"seat": 1, "stake": 150}]}, "whole chips"),
        ({"bets": [{"seat": 1, "stake": -100}]}, "whole chips"),
        ({"bets": [{"seat": 1, "stake": 10**40}]}, "whole chips"),
        ({"bets": [{"seat": 1, "stake": 100}] * 2}, "two bets"),
        ({"bets": [{"seat": 1, "stake": 100, "seed": "a|2:"}]}, "32 hex digits"),
        ({"format": 3}, "format 3 is unknown"),
        ({"rules": {"max_doubles": 2}}, "needs format 2"),
        ({"void": True}, "voided round has no result"),
        ({"void": "no"}, "void must be true or false"),
    ],
)
def test_a_bad_record_is_refused_with_its_cause(change, cause):
    with pytest.raises(BadRecord, match=cause):
        replay(PLAIN | change)


def test_a_wrong_stated_result_is_named():
    record = deepcopy(PLAIN)
    record["result"]["seats"][0]["hands"][0]["net"] = 1500
    with pytest.raises(BadRecord, match=r"seats\[0\].hands\[0\].net is 1500, .* give 1000"):
        replay(record)


@pytest.mark.parametrize("record", [SHUFFLED, VOID])
def test_a_wrong_commitment_is_caught(record):
    with pytest.raises(BadRecord, match="commitment"):
        replay(record | {"shuffle": record["shuffle"] | {"server_seed": "0" * 64}})


def test_a_voided_round_may_have_no_bets_but_no_illegal_move():
    assert replay(VOID | {"bets": [], "moves": []})["void"]
    with pytest.raises(BadRecord, match="not your turn"):
        replay(VOID | {"moves": [{"seat": 7, "move": "stand"}]})


def test_case_spaces_and_further_keys_change_nothing():
    typed = without(PLAIN, "result", "rules") | {
        "cards": [" ks", "9h ", "qD", "9c", *["2s"] * 20],
        "moves": [{"seat": 1, "move": " Stand ", "note": "æøå"}],
    }
    assert replay(typed) == typed | {"result": PLAIN["result"]}


def test_a_stated_result_is_printed_as_the_rules_spell_it():
    typed = json.loads(json.dumps(PLAIN).replace('"win"', '" Win"').replace("1000", "1000.0"))
    assert json.dumps(replay(typed)["result"]) == json.dumps(PLAIN["result"])
