import pytest
from bs4 import BeautifulSoup
from django.utils import translation

from casino.rules.cards import total_of
from casino.rules.moves import HAND_MOVES, Move
from casino.rules.options import Rules
from casino.rules.payouts import BONUS_PAYS, Outcome
from tables.felt.frames import Frames, render_controls, render_felt, render_purse, token_input
from tables.felt.scene import Controls, Felt, Place, Purse, Scene, ShownHand, Spread
from tables.play.state import Phase
from tables.templatetags.felt import DENOMINATIONS, pay_table, stack, tray

HAND = ShownHand(("AS", "6D"), total_of(("AS", "6D")), 2500)
PLACE = Place(1, taken=True, name="Ann", stake=2500, hands=(HAND,))
SPREAD = Spread("this", 1, ("9H",), True, total_of(["9H"]), (PLACE, Place(2)))
FELT = Felt("madrid", 1234, "this", 1, "c" * 64, Phase.HANDS, Rules(), 500, 50000, SPREAD)


def soup(html):
    return BeautifulSoup(html, "html.parser")


def test_only_face_up_cards_of_the_named_round_carry_the_hook():
    felt = soup(render_felt(FELT))
    assert [card["data-card"] for card in felt.select("[data-card]")] == ["9H", "AS", "6D"]
    assert felt.div["data-version"] == "1234"
    assert not felt.select("[name=intent]")
    past = soup(render_felt(FELT._replace(round_id="next")))
    assert not past.select("[data-card]")
    assert past.select("[data-face=AS]")


def test_a_felt_without_hooks_is_only_a_picture():
    felt = soup(render_felt(FELT, hooks=False))
    assert not felt.select("[data-card], [data-round], [data-commitment], [data-version], button")
    assert felt.select_one("#p1 .sum").text == "soft 17"


def test_the_lettering_follows_the_rules_and_limits():
    assert "Dealer hits soft 17 · A bonus 21 always wins" in render_felt(FELT)
    rules = Rules(decks=6, dealer_hits_soft_17=False, tie_at_21="player_wins")
    felt = soup(render_felt(FELT._replace(rules=rules, max_stake=100000)))
    assert felt.select_one("#terms").text == "Dealer stands on all 17s · Your 21 always wins"
    assert felt.select_one("#limits").text == "Stakes 5–1,000 6 decks, no 10s"


def test_names_and_notices_stay_text():
    name = '<img src=x>"<!--csrf-->'
    spread = SPREAD._replace(places=(PLACE._replace(name=name, deciding=True),))
    felt = soup(
        render_felt(FELT._replace(spread=spread, notice=name)) + render_purse(Purse(name, 0))
    )
    assert [each.text for each in felt.select("bdi, #call small")] == [name] * 4


def test_the_cache_keeps_languages_apart():
    purse = Purse("Ann", 123450)
    assert "1,234.50" in render_purse(purse)
    with translation.override("da"):
        assert "1.234,50" in render_purse(purse)
        assert 'data-balance="123450"' in render_purse(purse)


def test_every_move_keeps_its_button_and_only_open_ones_are_intents():
    controls = soup(render_controls(Controls("madrid", seat=1, moves=(Move.STAND,))))
    assert [button["id"] for button in controls.select("#moves button")] == list(HAND_MOVES)
    assert [button["value"] for button in controls.select("[name=intent]")] == ["stand", "leave"]


def test_the_pay_table_lists_every_bonus_under_its_odds():
    rows = pay_table()["bonuses"]
    assert list(rows) == ["3:2", "2:1", "3:1", "50:1"]
    assert {bonus for row in rows.values() for bonus, _ in row} == set(BONUS_PAYS)


def test_the_tray_suits_the_limits():
    def chips(low, high):
        return [int(button["value"]) for button in soup(tray(low * 100, high * 100)).children]

    assert chips(5, 500) == [5, 10, 25, 50, 100, 500]
    assert chips(60, 5000) == [50, 100, 500, 1000, 5000]
    assert chips(1, 1) == [1]


def test_a_stack_is_made_of_the_right_chips():
    chips = soup(stack(13500)).children
    assert [DENOMINATIONS[int(chip["class"][0][1])] for chip in chips] == [100, 25, 10]
    assert len(soup(stack(10**15 - 100)).contents) == 5


def test_a_blackjack_is_21_and_never_soft():
    cards = ("AS", "KD")
    hand = ShownHand(cards, total_of(cards), 500, outcome=Outcome.BLACKJACK)
    spread = Spread("this", 1, cards, False, total_of(cards), (PLACE._replace(hands=(hand,)),))
    felt = soup(render_felt(FELT._replace(spread=spread)))
    assert [each.text for each in felt.select(".sum")] == ["21Blackjack"] * 2


def test_a_closed_table_says_so_although_its_last_round_is_void():
    void = FELT._replace(phase=Phase.VOID)
    assert "The round is void" in render_felt(void)
    assert soup(render_felt(void._replace(status="closed"))).find(id="call").text == (
        "This table is closed"
    )


@pytest.mark.parametrize(
    ("state", "prompt", "buttons"),
    [
        ({"can_bet": True}, "Choose your stake", ["Sit out", "Leave"]),
        ({"can_bet": True, "away": True}, "waits only 5 seconds", ["I am back", "Leave"]),
        ({"away": True}, "marked as away", ["I am back", "Leave"]),
        ({"away": True, "stake": 500}, "the table plays for you", ["I am back", "Leave"]),
        ({"sitting_out": True, "away": True}, "15 minutes", ["I am back", "Leave"]),
        ({"sitting_out": True, "stake": 500}, "from the next round", ["I am back", "Leave"]),
        ({"leaving": True, "stake": 500}, "You will leave", ["Stay"]),
        ({"leaving": True, "freed": True, "stake": 500}, "Staff have freed", []),
    ],
)
def test_the_prompt_and_the_way_back_suit_the_seat(state, prompt, buttons):
    controls = soup(render_controls(Controls("madrid", 1, min_stake=500, affordable=900, **state)))
    assert prompt in controls.select_one("#prompt").text
    assert [each.text for each in controls.select("#back, #sit-out, #leave")] == buttons


@pytest.mark.parametrize("name", ["{bet}", "{0.__class__}", "}{"])
def test_braces_in_a_name_are_no_blanks(name):
    spread = SPREAD._replace(places=(PLACE._replace(name=name),))
    assert soup(render_felt(FELT._replace(spread=spread))).select_one("#p1 bdi").text == name


def test_visitors_share_a_frame_but_no_token_and_a_late_one_gets_the_time_afresh(monkeypatch):
    frames, seconds = Frames(Scene(FELT, Controls("madrid"), {}, {}, False)), [0]
    monkeypatch.setattr("tables.felt.frames.monotonic", lambda: seconds[0])
    monkeypatch.setattr("tables.felt.frames.now_ms", lambda: round(seconds[0] * 1000))

    def seen_at(moment, token):
        seconds[0] = moment
        frame = soup(frames.frame("en", None, None, token_input(token)))
        return frame.div["data-now"], frame.select_one("[name=csrfmiddlewaretoken]")["value"]

    seen = [seen_at(1, "ann"), seen_at(1.01, "bob"), seen_at(2, "cay")]
    assert seen == [("1000", "ann"), ("1000", "bob"), ("2000", "cay")]
