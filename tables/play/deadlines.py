"""When things fall due at a table. All of it is derived from stored times."""

from datetime import datetime, timedelta

from django.conf import settings

from tables.models import Seat, Table
from tables.play.state import Phase, TableState

IDLE_SEAT = timedelta(minutes=5)
SITTING_OUT = timedelta(minutes=15)
# After the first bet, for those who let the last round go by and have not been seen since.
SHORTEST_WAIT = timedelta(seconds=5)
# How long a sign of a watcher, or of a player, holds. The hub renews it twice as often.
WATCH_LASTS = timedelta(seconds=8)
UNUSED_PRIVATE_TABLE = timedelta(days=1)
RESULT_PAUSES = 4
BOT_PAUSES = 1.5
# With no pause at all, bots would play as fast as the server can.
QUICKEST_BOT = timedelta(seconds=0.25)


def next_deadline(state: TableState) -> datetime | None:
    times = [time_up(state), house_due(state), closing_time(state)]
    times += [seat_due(state, seat) for seat in state.people]
    return min(filter(None, times), default=None)


def countdown(state: TableState) -> datetime | None:
    """When the people who are being waited for run out of time."""
    since, terms, phase = state.round.since, state.terms, state.phase
    if since is None:
        return None
    if phase is Phase.BETTING:
        wait = timedelta(seconds=terms.betting_seconds)
        if all(seat.away for seat in state.yet_to_bet):
            wait = min(wait, SHORTEST_WAIT)
        return since + wait if state.a_person_has_bet else None
    if phase not in (Phase.INSURANCE, Phase.HANDS) or _bot_to_move(state):
        return None
    alone = since + timedelta(seconds=max(terms.lone_seconds, terms.decision_seconds))
    arrivals = sorted(seat.sat_at for seat in state.people)
    if len(arrivals) < 2:
        return alone
    # A lone player whom someone joins gets a whole ordinary turn from then.
    return min(alone, max(since, arrivals[1]) + timedelta(seconds=terms.decision_seconds))


def time_up(state: TableState) -> datetime | None:
    """As `countdown`, but a lone player who has gone gets an ordinary turn while others watch."""
    due, since, watched_until = countdown(state), state.round.since, state.table.watched_until
    if due and since and watched_until and state.phase is not Phase.BETTING:
        seen = max((seat.seen_at + WATCH_LASTS for seat in state.people), default=since)
        gone = max(since, seen) + timedelta(seconds=state.terms.decision_seconds)
        return min(due, gone) if gone <= watched_until else due
    return due


def house_due(state: TableState) -> datetime | None:
    """When the dealer, or a bot, does the next thing."""
    round_, phase = state.round, state.phase
    pause = timedelta(seconds=settings.DEALER_PAUSE)
    if round_.finished_at:
        cleared = state.table.status == Table.Status.CLOSED and not state.seats
        if cleared:
            return None
        # In the future if the machine's time was set back, and a finished round cannot change.
        future = round_.finished_at > state.now
        return state.now if future else round_.finished_at + RESULT_PAUSES * pause
    if round_.since is None:
        return None
    if phase is Phase.DEALER:
        return round_.since + pause
    bots_ready = round_.since + max(BOT_PAUSES * pause, QUICKEST_BOT)
    if phase is not Phase.BETTING:
        return bots_ready if _bot_to_move(state) else None
    if state.a_person_has_bet:
        return None
    # Bots hurry no one who is there, and wait one countdown for someone who has gone.
    patience = max(timedelta(seconds=state.terms.betting_seconds), WATCH_LASTS)
    return max([bots_ready, *(seat.seen_at + patience for seat in state.yet_to_bet)])


def seat_due(state: TableState, seat: Seat) -> datetime | None:
    if state.stake_of(seat) or state.status == Table.Status.PAUSED:
        return None
    return seat.idle_since + (SITTING_OUT if seat.sitting_out else IDLE_SEAT)


def closing_time(state: TableState) -> datetime | None:
    table = state.table
    if table.private and state.status == Table.Status.OPEN:
        return table.used_at + UNUSED_PRIVATE_TABLE
    return None


def _bot_to_move(state: TableState) -> bool:
    if state.phase is not Phase.HANDS:
        return False
    seat = state.seats.get(state.game.waiting[0])
    return seat is not None and seat.player.is_bot
