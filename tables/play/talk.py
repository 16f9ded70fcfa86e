"""Saying one of the fixed phrases."""

from datetime import timedelta

from tables.models import Seat
from tables.phrases import PHRASES
from tables.play.refusals import Refused
from tables.play.state import TableState

BETWEEN_PHRASES = timedelta(seconds=3)
ON_SHOW = timedelta(seconds=6)


def say(state: TableState, seat: Seat, phrase: str) -> None:
    if phrase not in PHRASES:
        raise Refused("unknown_action")
    if seat.said_at and state.now - seat.said_at < BETWEEN_PHRASES:
        raise Refused("talking_too_fast")
    state.change(seat, said=phrase, said_at=state.now)
