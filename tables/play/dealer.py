"""What the table does by itself, after every change and whenever the clock calls."""

from datetime import datetime

from casino.rules.moves import Move
from tables.models import Seat, Table
from tables.play import betting, bots, deadlines, decisions, rounds, seating
from tables.play.state import Phase, TableState


def carry_on(state: TableState) -> None:
    """Do everything that is due, until the table has to wait."""
    if _due(state, deadlines.closing_time(state)):
        state.change(state.table, status=Table.Status.CLOSED)
    for seat in state.people:
        if _due(state, deadlines.seat_due(state, seat)):
            state.remove_seat(seat)
    while _PHASES[state.phase](state):
        pass


def expire_countdown(state: TableState, awake_since: datetime) -> None:
    """End a countdown that has run out, unless it did so while nobody could have played."""
    due = deadlines.countdown(state)
    if due is None or due > state.now:
        return
    if due < awake_since:
        state.change(state.round, since=state.now)
    elif state.phase is not Phase.BETTING:
        for number in state.game.waiting:
            state.change(state.seats[number], away=True)
    elif state.status == Table.Status.OPEN:
        _deal(state)


def _take_bets(state: TableState) -> bool:
    if state.table.status == Table.Status.CLOSED:
        rounds.void(state)
        return True
    if state.status == Table.Status.PAUSED:
        for seat in state.seats.values():
            if state.stake_of(seat):
                betting.withdraw_bet(state, seat)
    if not state.round.bets:
        rounds.apply_settings(state)
    bots.take_seats(state)
    if state.status == Table.Status.OPEN:
        bots.place_bets(state)
    if _everyone_has_bet(state) or _due(state, deadlines.house_due(state)):
        _deal(state)
        return True
    return False


def _everyone_has_bet(state: TableState) -> bool:
    waited_for = [seat for seat in state.people if not seat.missed]
    return bool(waited_for) and all(state.stake_of(seat) for seat in waited_for)


def _deal(state: TableState) -> None:
    rounds.deal(state)
    for seat in state.people:
        if seat.missed >= seating.MOST_MISSED:
            state.remove_seat(seat)


def _take_insurance(state: TableState) -> bool:
    for number in state.game.waiting:
        seat = state.seats[number]
        if seat.player.is_bot:
            bots.move(state, seat)
            return True
        if _absent(seat) or state.game.refusal(number, Move.INSURE, seat.wallet.balance):
            decisions.play_for(state, seat)
            return True
    return False


def _play_hands(state: TableState) -> bool:
    seat = state.seats[state.game.waiting[0]]
    if seat.planned:
        decisions.play_plan(state, seat)
    elif _absent(seat):
        decisions.play_for(state, seat)
    elif _due(state, deadlines.house_due(state)):
        bots.move(state, seat)
    else:
        return False
    return True


def _show_card(state: TableState) -> bool:
    if not _due(state, deadlines.house_due(state)):
        return False
    state.change(state.round, shown=state.round.shown + 1, since=state.now)
    if state.round.shown == len(state.game.dealer):
        rounds.settle(state)
    return True


def _clear_table(state: TableState) -> bool:
    if not _due(state, deadlines.house_due(state)):
        return False
    closed = state.table.status == Table.Status.CLOSED
    for seat in list(state.seats.values()):
        if closed or seat.leaving or seat.number > state.table.seat_count:
            state.remove_seat(seat)
    if not closed:
        rounds.open_next(state)
    return not closed


def _absent(seat: Seat) -> bool:
    return seat.away or seat.leaving


def _due(state: TableState, when: datetime | None) -> bool:
    return when is not None and when <= state.now


_PHASES = {
    Phase.BETTING: _take_bets,
    Phase.INSURANCE: _take_insurance,
    Phase.HANDS: _play_hands,
    Phase.DEALER: _show_card,
    Phase.RESULT: _clear_table,
    Phase.VOID: _clear_table,
}
