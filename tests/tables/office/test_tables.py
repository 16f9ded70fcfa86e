from types import SimpleNamespace

import pytest

from casino.coach import store
from tables.models import Room, RuleSet, Seat, Table
from tables.office.models import Entry
from tables.play.opening import open_table
from tests.casino.coach.ready import ready_coach
from tests.tables.office.staff import at, freeing, table

ADD = "/admin/tables/table/add/"


def test_a_new_table_can_be_played_at(floor, visitor):
    floor.does(ADD, name=" Søndag Aften ", min_stake=" 25,00 ", max_stake="1.000")
    controls = visitor("soendag-aften").sit().controls
    assert (controls.min_stake, controls.max_stake, controls.can_bet) == (2500, 100_000, True)
    assert floor.form(at(table("soendag-aften")))["max_stake"] == "1,000"


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ({"min_stake": "600"}, "cannot be above the highest"),
        ({"min_stake": "0"}, "at least one chip"),
        ({"min_stake": "7.5"}, "whole number of chips"),
        ({"max_stake": "lots"}, "as a number"),
        ({"max_stake": "9" * 40}, "too large"),
        ({"max_stake": "2,000,000"}, "a million"),
        ({"betting_seconds": "0"}, "greater than or equal to 1"),
        ({"decision_seconds": "1.000"}, "no point or comma"),
        ({"lone_seconds": "9" * 40}, "less than or equal to 3600"),
        ({"seat_count": "8"}, "less than or equal to 7"),
        ({"seat_count": "3", "bots": "3"}, "one seat for a person"),
        ({"bots": "9" * 40}, "one seat for a person"),
        ({"name": " "}, "required"),
        ({"name": "a\0b"}, "Null characters"),
        ({"name": "東京"}, "letters from a to z"),
        ({"name": "æ" * 40}, "at most 50"),
        ({"slug": " Madrid "}, "already exists"),
        ({"rule_set": "9" * 40}, "valid choice"),
    ],
)
def test_nonsense_is_refused_on_the_form(typed, told, floor):
    assert told in floor.tries(ADD, **{"name": "Cádiz"} | typed)
    assert (Table.objects.count(), Entry.objects.count()) == (4, 0)


def test_an_edit_waits_for_the_next_round_and_leaves_play_alone(floor, ann, stack):
    stale = floor.form(at(table()))
    stack("KS 9H 9D JC")
    playing = ann.bet().felt
    assert floor.tries(at(table()), stale, min_stake="20", slug="other", status="closed") == ""
    assert (ann.felt.round_id, ann.felt.min_stake) == (playing.round_id, 500)
    assert ann.felt.version > playing.version
    assert ann.do("stand").felt.min_stake == 2000
    entry = Entry.objects.get()
    assert (entry.before, entry.after) == ({"min_stake": 500}, {"min_stake": 2000})
    assert "Lowest stake: 5 → 20" in log_of(floor)


def log_of(staff):
    staff.player.is_superuser = True
    staff.player.save()
    return staff.reads("/admin/office/entry/")


def test_saving_an_untouched_form_logs_nothing(manager):
    for row in (table(), table().rule_set, Room.objects.get()):
        manager.does(at(row))
    assert not Entry.objects.exists()


def test_pausing_returns_undealt_stakes_and_stops_bets(floor, ann, visitor):
    visitor().sit()
    assert ann.bet(10).balance == 99_000
    floor.does(at(table(), "pause"))
    assert (ann.balance, ann.post(intent="bet", stake=10)) == (100_000, "table_paused")
    assert "Only an open table" in floor.tries(at(table(), "pause"))
    floor.does(at(table(), "reopen"))
    assert ann.post(intent="bet", stake=10) == ""


def test_closing_lets_the_round_in_play_finish(floor, dealt):
    round_ = table().round
    floor.does(at(table(), "close"))
    dealt.do("stand")
    round_.refresh_from_db()
    assert (round_.status, dealt.balance) == ("settled", 100_000)
    assert dealt.post(intent="sit") == "table_closed"
    floor.does(at(table(), "reopen"))
    assert dealt.sit().felt.number == round_.number + 1


def test_freeing_a_seat_stands_and_pays_its_hand(floor, ann, stack):
    stack("KS 9H QD 9C")
    floor.does(freeing(ann.bet(10).player))
    assert (ann.balance, ann.controls.seat) == (101_000, 0)


def test_a_resent_form_does_not_free_whoever_sat_down_next(floor, ann, visitor):
    address, number = freeing(ann.player), ann.controls.seat
    floor.does(address)
    newcomer = visitor().sit(number)
    floor.post(address, {})
    assert (newcomer.controls.seat, Entry.objects.count()) == (number, 1)


def test_a_bot_is_not_freed(floor):
    bot = Seat.objects.filter(player__is_bot=True).first().player
    assert "number of bots" in floor.tries(freeing(bot))


def test_pausing_the_room_reaches_every_table(floor, dealt, visitor):
    visitor("sevilla").sit()
    waiting = visitor("sevilla").sit().bet(50)
    room = at(Room.objects.get())
    assert "Tell the players why" in floor.tries(room, paused="on")
    floor.does(room, paused="on", notice=" Back at <b>noon</b> ")
    assert (waiting.balance, waiting.felt.status) == (100_000, "paused")
    assert "Back at <b>noon</b>" in dealt.page().text
    assert "Back at <b>noon</b>" in floor.reads("/admin/")
    assert dealt.do("stand").post(intent="bet", stake=10) == "table_paused"
    floor.does(room, paused=False)
    assert dealt.post(intent="bet", stake=10) == ""


def test_staff_find_and_reopen_a_private_table(floor, clock):
    private = open_table(slug="s3cret-Key", private=True, rule_set=RuleSet.objects.first())
    for typed in ("https://example.org/tables/s3cret-Key/", "s3cret-Key", f"#{private.pk}"):
        [row] = floor.rows("/admin/tables/table/", q=typed)
        assert row[0] == f"Private table #{private.pk}"
    floor.does(at(private), max_stake="50")
    clock.wait(2 * 24 * 3600)
    assert table(private.slug).status == "closed"
    floor.does(at(private, "reopen"))
    assert table(private.slug).status == "open"


def test_a_rule_change_shows_at_idle_tables_and_waits_at_busy_ones(manager, dealt, visitor):
    manager.does(at(table().rule_set), decks="6", surrender=False)
    assert (visitor("sevilla").felt.rules.decks, dealt.felt.rules.decks) == (6, 8)
    assert dealt.do("surrender").felt.rules.surrender is False
    assert Entry.objects.get().before == {"decks": 8, "surrender": True}


def test_two_rule_sets_cannot_share_a_name(manager):
    assert "has that name" in manager.tries("/admin/tables/ruleset/add/", name=" house  RULES")


def test_the_house_edge_is_calculating_and_then_shown(floor, monkeypatch):
    monkeypatch.setattr(store, "_coaches", {})
    address = at(table().rule_set)
    assert "calculating" in floor.page(address).select_one("#edge[hx-get]").text
    ready_coach()
    page = floor.reads(address)
    assert "1.68%" in page
    assert "assumes best play" in page
    assert "favours the player" not in page


def test_staff_are_warned_when_a_rule_set_favours_the_player(manager, monkeypatch):
    generous = table("las-vegas")
    coaches = {generous.rule_set.rules: SimpleNamespace(house_edge=-0.0025)}
    monkeypatch.setattr(store, "_coaches", coaches)
    for address in (at(generous.rule_set), at(generous), "/admin/"):
        assert "Casino rules favours the player: its house edge is −0.25%" in manager.reads(address)
    for address in ("/admin/tables/table/", "/admin/tables/ruleset/", ADD):
        assert manager.reads(address).lower().count("favours the player") == 1
    assert not manager.page(at(table())).select(".notice")
