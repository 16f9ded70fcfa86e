"""Carrying a change to a player over to every table where they sit."""

from tables.models import Seat
from tables.play import seating
from tables.play.state import TableState
from tables.play.step import refresh, step


def refresh_seats(player_id: int) -> None:
    for slug in _slugs(player_id):
        refresh(slug)


def leave_all(player_id: int) -> None:
    def get_up(state: TableState) -> None:
        if seat := state.seat_of(player_id):
            seating.leave(state, seat)
            state.changed = True

    for slug in _slugs(player_id):
        step(slug, get_up)


def _slugs(player_id: int) -> list[str]:
    return list(Seat.objects.filter(player_id=player_id).values_list("table__slug", flat=True))
