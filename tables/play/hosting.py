"""What an event's host can do. Doing any of it twice is no fault."""

from enum import StrEnum

from casino.players.names import name_key
from tables.models import Event, Member
from tables.play import crowd_dealer, entries, members
from tables.play.refusals import Refused
from tables.play.state import Phase, TableState


class Order(StrEnum):
    START = "start"
    PAUSE = "pause"
    RESUME = "resume"
    END_BEAT = "end_beat"
    LOCK = "lock"
    UNLOCK = "unlock"
    END = "end"


def event_hosted_by(state: TableState, player_id: int) -> Event:
    if state.event is None or state.table.host_id != player_id:
        raise Refused("not_host")
    return state.event


def obey(state: TableState, player_id: int, order: Order, beat: str) -> None:
    """`beat` names the wait to end, so that a second press cannot end the next one too."""
    event = event_hosted_by(state, player_id)
    if event.ended_at:
        raise Refused("event_over", done=order is Order.END)
    if order is Order.START and not event.started_at:
        if not entries.members(state).filter(leaving=False).exists():
            raise Refused("no_guests")
        state.change(event, started_at=state.now, paused=False)
    elif order is Order.END:
        crowd_dealer.close(state, "host")
    elif order is Order.END_BEAT and beat == state.moment:
        crowd_dealer.stop_waiting(state)
    elif order in (Order.LOCK, Order.UNLOCK):
        state.change(event, locked=order is Order.LOCK)
    elif order is Order.PAUSE:
        state.change(event, paused=True)
    elif order is Order.RESUME and event.paused:
        state.change(event, paused=False)
        if state.round.since and state.phase is not Phase.DEALER:
            state.change(state.round, since=state.now)


def rename(state: TableState, player_id: int, guest_id: int, typed: str) -> None:
    guest = _guest(state, player_id, guest_id)
    name = members.free_name(state.table, typed, but=guest.pk)
    state.change(guest, name=name, name_key=name_key(name))


def remove(state: TableState, player_id: int, guest_id: int) -> None:
    """They leave the standings, and their browser cannot join again. Their name is free."""
    guest = _guest(state, player_id, guest_id)
    members.leave(state, guest)
    state.change(guest, removed=True, name_key="")


def _guest(state: TableState, player_id: int, guest_id: int) -> Member:
    event_hosted_by(state, player_id)
    if guest := entries.members(state).filter(pk=guest_id, removed=False).first():
        return guest
    raise Refused("no_such_guest")
