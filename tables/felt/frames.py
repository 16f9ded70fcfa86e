"""A scene as HTML. Pages, sockets and the answers to posts share this.

This runs on every move, so each part is cached by its value and only what changed is rendered.
"""

import re
import time
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache
from typing import Any

from django.template.loader import get_template
from django.utils import translation
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from casino.rules.cards import Card, Total
from casino.rules.moves import HAND_MOVES, INSURANCE_MOVES
from casino.rules.options import Rules
from casino.rules.payouts import INSURANCE_COSTS, share
from tables.felt.scene import Controls, Felt, Place, Purse, Scene, ShownMistake
from tables.play import deadlines
from tables.play.notices import Notice
from tables.play.state import Phase
from tables.play.talk import PHRASES

_INDENT = re.compile(r"\n\s*")
_ROUND_PLACE, _SLUG_PLACE = "\0", "SLUG-PLACE"
# Escaped text cannot contain these, so a player's name is never mistaken for one.
_TOKEN_PLACE, _REVIEW_PLACE = "<!--csrf-->", "<!--review-->"


class Frames:
    """Renders the felt once for each language, however many watch."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._felts: dict[tuple[str, bool], str] = {}
        self._rest: dict[tuple[str, int | None, Purse | None], tuple[str, ...]] = {}
        self._start = f'<div id="frame" data-at="{scene.felt.version}" data-viewer="'

    def frame(self, language: str, player_id: int | None, purse: Purse | None, token: str) -> str:
        """`token` is the viewer's CSRF input, as `token_input` makes it."""
        seated = player_id if player_id in self.scene.controls else None
        rest = self._rest.get((language, seated, purse))
        if rest is None:
            controls = self.scene.controls[seated] if seated else self.scene.watching
            rest = self._rest[language, seated, purse] = _beside_the_felt(controls, purse, language)
        return self._wrap(player_id, self._felt(language, True), token.join(rest))

    def felt_only(self, language: str) -> str:
        return self._wrap(None, self._felt(language, False), "")

    def _felt(self, language: str, hooks: bool) -> str:
        if (language, hooks) not in self._felts:
            self._felts[language, hooks] = _whole_felt(self.scene.felt, hooks, language)
        return self._felts[language, hooks]

    def _wrap(self, player_id: int | None, felt: str, rest: str) -> str:
        return f'{self._start}{player_id or ""}" data-now="{now_ms()}">{felt}{rest}</div>'


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def token_input(token: str) -> str:
    return f'<input type="hidden" name="csrfmiddlewaretoken" value="{token}">'


def with_token(html: str, token: str) -> SafeString:
    return mark_safe(html.replace(_TOKEN_PLACE, token_input(token)))


def _in_language(language: str) -> AbstractContextManager[None]:
    # Switching costs more than the cached rendering that it would surround.
    already = translation.get_language() == language
    return nullcontext() if already else translation.override(language)


@lru_cache(maxsize=64)
def _whole_felt(felt: Felt, hooks: bool, language: str) -> str:
    """A post's answer and the sockets both need it."""
    with _in_language(language):
        return render_felt(felt, hooks)


@lru_cache(maxsize=1024)
def _beside_the_felt(controls: Controls, purse: Purse | None, language: str) -> tuple[str, ...]:
    """Split where the token goes. Most moves leave it as it was for everyone but the mover."""
    with _in_language(language):
        html = f"{render_controls(controls)}{render_purse(purse)}{render_notices(purse)}"
    return tuple(html.split(_TOKEN_PLACE))


def render_felt(felt: Felt, hooks: bool = True) -> SafeString:
    """Without `hooks` the felt is only a picture, for the lobby and for replays."""
    language, spread, past = get_language(), felt.spread, felt.past
    live = hooks and not past
    deciding = [place.name for place in spread.places if place.deciding]
    turn = deciding[0] if deciding and felt.phase is Phase.HANDS else ""
    seated = any(place.taken for place in spread.places)
    places = "".join(
        _place(place, _has_room(place, spread.places), past, hooks, language)
        for place in spread.places
    )
    return format_html(
        '<div id="felt" data-phase="{}" data-spread="{}"{}{}>{}{}{}<ol id="places">{}</ol></div>',
        felt.phase,
        spread.number,
        mark_safe(' class="past"' if past else ""),
        _hooks(felt) if hooks else "",
        _lettering(felt.rules, felt.min_stake, felt.max_stake, language),
        _call(felt.phase, felt.status, felt.notice, turn, seated, language),
        _dealer(spread.dealer, spread.hole, spread.dealer_total, live, language),
        mark_safe(places),
    )


def render_controls(controls: Controls) -> SafeString:
    """The caller puts the viewer's token in place of `<!--csrf-->`."""
    # Apart from where they are, controls repeat from seat to seat and from round to round.
    seat, language = min(controls.seat, 1), get_language()
    anywhere = controls._replace(slug=_SLUG_PLACE, seat=seat, round_id=_ROUND_PLACE, mistakes=())
    html = _controls(anywhere, language).replace(_SLUG_PLACE, controls.slug)
    here = html.replace(f'data-seat="{seat}"', f'data-seat="{controls.seat}"', 1)
    review = _review(controls.mistakes, language) if controls.mistakes else ""
    return mark_safe(here.replace(_ROUND_PLACE, controls.round_id).replace(_REVIEW_PLACE, review))


def render_purse(purse: Purse | None) -> SafeString:
    return _purse(purse, get_language())


def render_notices(purse: Purse | None) -> SafeString:
    """As for the controls, the caller puts the token in."""
    return _notices(purse.notices if purse else (), get_language())


def _render(part: str, **context: Any) -> SafeString:
    return mark_safe(_INDENT.sub("", get_template(f"tables/frame/{part}.html").render(context)))


def _hooks(felt: Felt) -> SafeString:
    return format_html(
        ' data-round="{}" data-commitment="{}" data-version="{}" data-number="{}"'
        ' data-decks="{}" data-deadline="{}" data-seconds="{}"',
        felt.round_id,
        felt.commitment,
        felt.version,
        felt.number,
        felt.rules.decks,
        felt.deadline,
        felt.seconds,
    )


def _has_room(place: Place, places: tuple[Place, ...]) -> bool:
    """Whether split hands can lie side by side, over neighbouring places with no cards."""
    if len(place.hands) < 2 or (len(places) > 1 and place in (places[0], places[-1])):
        return False
    return all(
        len(other.hands) < abs(other.number - place.number)
        for other in places
        if abs(other.number - place.number) in (1, 2)
    )


@lru_cache(maxsize=256)
def _lettering(rules: Rules, min_stake: int, max_stake: int, language: str) -> SafeString:
    return _render("lettering", rules=rules, min_stake=min_stake, max_stake=max_stake)


@lru_cache(maxsize=1024)
def _call(
    phase: Phase, status: str, notice: str, name: str, seated: bool, language: str
) -> SafeString:
    notice = " ".join(notice.split())
    return _render("call", phase=phase, status=status, notice=notice, name=name, seated=seated)


@lru_cache(maxsize=1024)
def _dealer(
    cards: tuple[Card, ...], hole: bool, total: Total | None, live: bool, language: str
) -> SafeString:
    return _render("dealer", cards=cards, hole=hole, total=total, live=live)


@lru_cache(maxsize=2048)
def _place(place: Place, wide: bool, past: bool, hooks: bool, language: str) -> SafeString:
    in_play = place.hands and not past
    return _render(
        "place",
        place=place,
        wide=wide,
        split=len(place.hands) > 1,
        staked=sum(hand.stake for hand in place.hands) if in_play else place.stake,
        said=PHRASES.get(place.said),
        hooks=hooks,
        live=hooks and not past,
    )


@lru_cache(maxsize=2048)
def _controls(controls: Controls, language: str) -> SafeString:
    return _render(
        "controls",
        controls=controls,
        moves=INSURANCE_MOVES if controls.insuring and controls.moves else HAND_MOVES,
        premium=share(controls.stake, INSURANCE_COSTS),
        opening_stake=max(min(controls.last_stake, controls.affordable), controls.min_stake),
        minutes_kept=deadlines.SITTING_OUT.seconds // 60,
        seconds_waited=deadlines.SHORTEST_WAIT.seconds,
        loss=-(controls.net or 0),
    )


@lru_cache(maxsize=512)
def _review(mistakes: tuple[ShownMistake, ...], language: str) -> SafeString:
    return _render("review", mistakes=mistakes, mistakes_cost=sum(each.cost for each in mistakes))


@lru_cache(maxsize=1024)
def _purse(purse: Purse | None, language: str) -> SafeString:
    return _render("purse", purse=purse)


@lru_cache(maxsize=256)
def _notices(notices: tuple[Notice, ...], language: str) -> SafeString:
    return _render("notices", notices=notices)
