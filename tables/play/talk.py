"""Table talk. Players choose from fixed phrases, so there is no free text to moderate."""

from datetime import timedelta

from django.utils.translation import pgettext_lazy

from tables.models import Seat
from tables.play.refusals import Refused
from tables.play.state import TableState

PHRASES = {
    "hello": pgettext_lazy("phrase", "Hello!"),
    "luck": pgettext_lazy("phrase", "Good luck!"),
    "nice": pgettext_lazy("phrase", "Nice hand!"),
    "close": pgettext_lazy("phrase", "So close!"),
    "thanks": pgettext_lazy("phrase", "Thanks!"),
    "bye": pgettext_lazy("phrase", "See you!"),
    "ole": pgettext_lazy("phrase", "¡Olé!"),
    "clap": "👏",
    "laugh": "😄",
    "gasp": "😮",
    "cry": "😢",
}
BETWEEN_PHRASES = timedelta(seconds=3)
ON_SHOW = timedelta(seconds=6)


def say(state: TableState, seat: Seat, phrase: str) -> None:
    if phrase not in PHRASES:
        raise Refused("unknown_action")
    if seat.said_at and state.now - seat.said_at < BETWEEN_PHRASES:
        raise Refused("talking_too_fast")
    state.change(seat, said=phrase, said_at=state.now)
