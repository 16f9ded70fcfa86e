"""When things fall due at a table. All of it is derived from stored times."""

from datetime import datetime, timedelta

from django.conf import settings

from tables.models import Seat, Table
from tables.play.state import Phase, TableState

IDLE_SEAT = timedelta(minutes=5)
UNUSED_PRIVATE_TABLE = timedelta(days=1)
RESULT_PAUSES = 4
BOT_PAUSES = 1.5
# With no pause at all, bots would play as fast as the server can.
QUICKEST_BOT = timedelta(seconds=0.25)


def next_deadline(state: TableState) -> datetime | None:
    times = [countdown(state), house_due(state), closing_time(state)]
    times += [seat_due(state, seat) for seat in state.people]
    return min(filter(None, times), default=None)


def countdown(state: TableState) -> datetime | None:
    """When the people who are being waited for run out of time."""
    since, terms, phase = state.round.since, state.terms, state.phase
    if since is None:
        return None
    if phase is Phase.BETTING:
        someone_bet = any(state.stake_of(seat) for seat in state.people)
        return since + timedelta(seconds=terms.betting_seconds) if someone_bet else None
    if phase not in (Phase.INSURANCE, Phase.HANDS) or _bot_to_move(state):
        return None
    alone = since + timedelta(seconds=max(terms.lone_seconds, terms.decision_seconds))
    arrivals = sorted(seat.sat_at for seat in state.people)
    if len(arrivals) < 2:
        return alone
    # A lone player whom someone joins gets a whole ordinary turn from then.
    return min(alone, max(since, arrivals[1]) + timedelta(seconds=terms.decision_seconds))


def house_due(state: TableState) -> datetime | None:
    """When the dealer, or a bot, does the next thing."""
    round_, phase = state.round, state.phase
    pause = timedelta(seconds=settings.DEALER_PAUSE)
    if round_.finished_at:
        cleared = state.table.status == Table.Status.CLOSED and not state.seats
        return None if cleared else round_.finished_at + RESULT_PAUSES * pause
    if round_.since is None:
        return None
    if phase is Phase.DEALER:
        return round_.since + pause
    bots_next = not state.people if phase is Phase.BETTING else _bot_to_move(state)
    return round_.since + max(BOT_PAUSES * pause, QUICKEST_BOT) if bots_next else None


def seat_due(state: TableState, seat: Seat) -> datetime | None:
    return None if state.stake_of(seat) else seat.idle_since + IDLE_SEAT


def closing_time(state: TableState) -> datetime | None:
    table = state.table
    if table.private and table.status != Table.Status.CLOSED:
        return table.used_at + UNUSED_PRIVATE_TABLE
    return None


def _bot_to_move(state: TableState) -> bool:
    if state.phase is not Phase.HANDS:
        return False
    seat = state.seats.get(state.game.waiting[0])
    return seat is not None and seat.player.is_bot
