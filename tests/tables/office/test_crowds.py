"""Staff at a crowd table and at events."""

import pytest

from tables.office.models import Entry
from tests.stacking import in_lanes
from tests.tables.crowd.playing import SLUG, Party
from tests.tables.office.staff import at, table
from tests.tables.office.test_rounds import faces

pytestmark = pytest.mark.usefixtures("clock")
EVENTS = "/admin/tables/event/"


@pytest.fixture
def pair(visitor, stack):
    stack(in_lanes("9H 9C", "5S 4D KD 2H"))
    return visitor(SLUG).sit(), visitor(SLUG).sit()


def test_staff_find_one_entry_by_number_or_name(floor, pair):
    ann, bob = pair[0].bet(10), pair[1].bet(25)
    address = at(table(SLUG).round)
    ann.do("stand"), bob.do("double", "stand")
    for typed in ("2", f" {bob.player.username.upper()} "):
        page = floor.page(address, entry=typed)
        assert faces(page.select_one(".hands")) == ["9H", "9C", "5S", "4D", "KD"]
        amounts = page.select("[aria-labelledby=transfers] tbody td:nth-child(4)")
        assert [cell.text for cell in amounts] == ["−25", "−25", "+100"]
    assert not floor.page(address, entry="nobody at all").select("[aria-labelledby=moves] tbody td")


def test_staff_see_no_choice_and_no_card_early(floor, pair):
    pair[0].bet(), pair[1].bet()
    pair[0].do("double")
    page = floor.page(at(table(SLUG).round), entry=1)
    assert set(faces(page)) - {"back"} == {"9H", "5S", "4D"}
    assert not page.select("[aria-labelledby=moves] tbody time")


def test_a_pause_returns_undealt_stakes_and_a_void_the_dealt_ones(manager, pair, audit):
    ann, bob = pair
    ann.bet()
    manager.does(at(table(SLUG), "pause"))
    assert (ann.balance, ann.notices) == (100_000, ["paused"])
    assert bob.post(intent="bet", stake=10) == "table_paused"
    manager.does(at(table(SLUG), "reopen"))
    ann.bet(), bob.bet()
    manager.does(at(table(SLUG).round, "void"))
    assert (ann.balance, bob.balance, bob.notices) == (100_000, 100_000, ["void"])
    assert audit() == []


def test_closing_the_table_tells_the_crowd(manager, pair):
    manager.does(at(table(SLUG), "close"))
    assert (pair[0].notices, pair[0].post(intent="sit")) == (["closed"], "table_closed")


def test_staff_see_events_and_close_one(manager, stack):
    party = Party(stack, ["Ann", "Bob"], {})
    code = party.event.code
    [row] = manager.rows(EVENTS, q=code.lower())
    assert (row[:3], row[4:6]) == (["Friday", code, "Not started"], ["2", "0 / 3"])
    manager.does(at(party.event, "close"))
    assert manager.rows(EVENTS)[0][2] == "Over"
    assert "Staff closed the event." in party.guests[0].page().text
    assert Entry.objects.count() == 1
    assert manager.tries(at(party.event.table, "reopen"), {})
