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
