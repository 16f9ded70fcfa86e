"""What a posted form asks of a table."""

from collections.abc import Callable, Mapping

from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from casino.base.amounts import ChipsField
from casino.players.models import Player
from casino.players.visits import note_play
from casino.rules.moves import Move
from tables.models import Seat
from tables.play import betting, decisions, refills, seating, talk
from tables.play.refusals import Refused
from tables.play.state import TableState
from tables.play.step import step
from tables.scene import Scene

Form = Mapping[str, str]
_Action = Callable[[TableState, Seat, Form], None]
_BUTTONS = ("intent", "seat", "plan", "say", "hints", "refill", "back")


def tidy(posted: Mapping[str, object]) -> Form:
    return {name: str(value).strip().lower() for name, value in posted.items()}


def action_of(form: Form) -> str:
    """The pressed button: an intent's value, or another button's name."""
    button = next((name for name in _BUTTONS if name in form), "")
    action = form["intent"] if button == "intent" else "sit" if button == "seat" else button
    if action != "sit" and action not in _ACTIONS:
        raise Refused("unknown_action")
    return action


def perform(slug: str, player: Player, form: Form) -> Scene:
    action = action_of(form)

    def change(state: TableState) -> None:
        seat = state.seat_of(player.pk)
        if action == "sit":
            seating.sit(state, player, _seat_number(form))
        elif (seat.player if seat else player).suspended:
            raise Refused("suspended")
        elif seat is None:
            raise Refused("not_seated")
        else:
            _ACTIONS[action](state, seat, form)
        state.change(state.table, quietly=True, used_at=state.now)

    return step(slug, change, actor=player)


def come_back(slug: str, player_id: int) -> Scene:
    """Opening the table again shows that a player whose time ran out is back."""

    def change(state: TableState) -> None:
        if seat := state.seat_of(player_id):
            seating.come_back(state, seat)

    return step(slug, change)


def _seat_number(form: Form) -> int | None:
    typed = form.get("seat", "")
    if typed and not (typed.isdecimal() and len(typed) < 3):
        raise Refused("no_such_seat")
    return int(typed) if typed else None


def _bet(state: TableState, seat: Seat, form: Form) -> None:
    field = ChipsField(error_messages={"required": gettext("Choose a stake first.")})
    try:
        stake = field.clean(form.get("stake"))
    except ValidationError as error:
        raise Refused("bad_stake", cause=error.messages[0]) from None
    betting.place_bet(state, seat, form.get("round", ""), stake, form.get("seed", ""))
    note_play(seat.player, state.now)


def _move(state: TableState, seat: Seat, form: Form) -> None:
    move = Move(form["intent"])
    decisions.decide(state, seat, form.get("round", ""), form.get("decision", ""), move)


def _plan(state: TableState, seat: Seat, form: Form) -> None:
    choice = form.get("plan")
    if choice != "none" and choice not in tuple(Move):
        raise Refused("cannot_plan")
    move = None if choice == "none" else Move(form["plan"])
    decisions.plan(state, seat, form.get("round", ""), move)


_ACTIONS: dict[str, _Action] = {
    "bet": _bet,
    **{move.value: _move for move in Move},
    "plan": _plan,
    "leave": lambda state, seat, _: seating.leave(state, seat),
    "back": lambda state, seat, _: seating.come_back(state, seat, staying=True),
    "refill": lambda state, seat, _: refills.refill(state, seat.player),
    "say": lambda state, seat, form: talk.say(state, seat, form.get("say", "")),
    "hints": lambda state, seat, f: decisions.switch_hints(state, seat, f.get("hints") == "on"),
}
