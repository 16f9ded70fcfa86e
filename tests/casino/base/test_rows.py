from django.db.models import Model

from tables.models import Seat, Table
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
