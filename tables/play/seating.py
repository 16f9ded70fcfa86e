"""Sitting down and getting up."""

from casino.players.models import Player
from casino.players.visits import note_play
from tables.models import Seat, Table
from tables.play.betting import withdraw_bet
from tables.play.refusals import Refused
from tables.play.state import Phase, TableState

MOST_SEATS = 3
MOST_MISSED = 3
_FROM_THE_MIDDLE = (4, 3, 5, 2, 6, 1, 7)


def sit(state: TableState, player: Player, number: int | None = None) -> None:
    """Sitting twice is no fault: the first answer may never have reached the browser."""
    # Read again under the wallet's lock, which also keeps the count of seats true.
    player = Player.objects.select_related("wallet").get(pk=player.pk)
    if player.suspended or not player.is_active:
        raise Refused("suspended")
    if seat := state.seat_of(player.pk):
        return state.change(seat, away=False, leaving=False)
    if state.table.status == Table.Status.CLOSED:
        raise Refused("table_closed")
    if not state.free_seats:
        raise Refused("table_full")
    if number is None:
        number = next(n for n in _FROM_THE_MIDDLE if n in state.free_seats)
    if number not in state.free_seats:
        raise Refused("seat_taken" if number in state.seats else "no_such_seat")
    if player.seats.count() >= MOST_SEATS:
        raise Refused("too_many_seats", most=MOST_SEATS)
    state.add_seat(player, number)
    note_play(player, state.now)


def leave(state: TableState, seat: Seat) -> None:
    """A dealt hand is stood and paid, and holds the seat until the next round opens."""
    if state.stake_of(seat) and state.phase is not Phase.BETTING:
        return state.change(seat, leaving=True, planned="")
    if state.stake_of(seat):
        withdraw_bet(state, seat)
    state.remove_seat(seat)


def come_back(state: TableState, player_id: int) -> None:
    """Opening the table again shows that a player whose time ran out is back."""
    if seat := state.seat_of(player_id):
        state.change(seat, away=False)
