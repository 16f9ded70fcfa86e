from datetime import datetime, timedelta, timezone

import pytest
from django.db import IntegrityError, ProgrammingError, connection, connections, transaction
from django.db.models import Model

from casino.base import rows
from tables.models import Round, Seat, Table
from tables.play.state import TableState


def stored(row):
    return {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}


def test_fixed_sql_reads_what_the_orm_reads(visitor, stack):
    stack("2S 9H 3D 9C 4H")
    visitor().sit().bet().do("hit")
    state = TableState.load("madrid")
    table, seat = Table.objects.get(slug="madrid"), Seat.objects.get(table__slug="madrid")
    fixed = state.seats[seat.number]
    ours = (state.table, state.table.room, state.round, fixed, fixed.player, fixed.player.wallet)
    orms = (table, table.room, table.round, seat, seat.player, seat.player.wallet)
    assert list(map(stored, ours)) == list(map(stored, orms))


def test_play_needs_no_field_that_a_step_leaves_unread(visitor, stack, monkeypatch):
    def one_more_query(row, using=None, fields=None):
        assert not fields, f"{type(row).__name__}.{fields} costs a query of its own"
        refresh(row)

    refresh = Model.refresh_from_db
    monkeypatch.setattr(Model, "refresh_from_db", one_more_query)
    players = [visitor().sit(seat) for seat in (1, 2)]
    stack("KS KH 9H QD QH 9C")
    for each in players:
        each.bet()
    for each in players:
        each.do("stand")
    assert [each.do("leave").balance for each in players] == [101_000] * 2


@pytest.mark.parametrize("microsecond", [0, 250])
def test_the_orm_finds_what_fixed_sql_writes(visitor, microsecond):
    visitor().sit()
    round_ = Table.objects.get(slug="madrid").round
    moment = datetime(2026, 3, 29, 0, 30, 0, microsecond, timezone(timedelta(hours=2)))
    changes = {"since": moment, "dealt_at": None, "crowd": {"æ%s": [1, 2**70, 0.1, None, "'"]}}
    vars(round_).update(changes)
    rows.update(round_, changes)

    assert stored(Round.objects.get(since=moment, dealt_at=None)) == stored(round_)
    assert stored(TableState.load("madrid").round) == stored(round_)


@pytest.mark.parametrize("logged", [False, True])
def test_a_statement_acts_alike_whether_or_not_queries_are_logged(room, monkeypatch, logged):
    monkeypatch.setattr(connections["default"], "force_debug_cursor", logged)
    connection.queries_log.clear()
    like = "SELECT slug FROM tables_table WHERE slug LIKE 'mad%%' AND name <> %s"

    assert rows.run(like, ["?%s"]) == [("madrid",)]
    assert len(connection.queries_log) == logged
    with pytest.raises(IntegrityError), transaction.atomic():
        rows.run("UPDATE tables_table SET slug = %s", ["same"])
    with pytest.raises(ProgrammingError), transaction.atomic():
        rows.run("SELECT nothing FROM tables_table", [])
