"""A scene as HTML. Pages, sockets and the answers to posts share this.

This runs on every move, so each part is cached by its value and only what changed is rendered.
"""

from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache
from html import escape
from time import monotonic

from django.utils import timezone, translation
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language, gettext

from casino.base.amounts import show_chips
from casino.rules.moves import HAND_MOVES, INSURANCE_MOVES
from casino.rules.options import Rules
from casino.rules.payouts import INSURANCE_COSTS, share
from tables.felt.coaching import with_values
from tables.felt.from_table import milliseconds
from tables.felt.parts import render_part, render_with_blanks
from tables.felt.places import render_dealer, render_places
from tables.felt.review import render_review
from tables.felt.scene import Controls, Felt, Purse, Scene
from tables.models.tables import LastResult
from tables.play import deadlines
from tables.play.notices import Notice
from tables.play.state import Phase

_SAME_MOMENT_SECONDS = 0.05
_ROUND_PLACE, _SLUG_PLACE = "\0", "SLUG-PLACE"
# Escaped text cannot contain these, so a player's name is never mistaken for one.
TOKEN_PLACE, _REVIEW_PLACE = "<!--csrf-->", "<!--review-->"


class Frames:
    """Renders the felt once for each language, however many watch."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._felts: dict[tuple[str, bool, bool], str] = {}
        self._rest: dict[tuple[str, int | None, Purse | None], tuple[str, ...]] = {}
        self._for_visitors: dict[tuple[str, bool], tuple[float, list[str]]] = {}

    def frame(
        self,
        language: str,
        player_id: int | None,
        purse: Purse | None,
        token: str,
        values: bool = False,
    ) -> str:
        """`token` is the viewer's CSRF input, as `token_input` makes it.

        Only a watcher gets the `values` that they ask for: a player's hints mark their moves.
        """
        if player_id or purse:
            return self._own(language, player_id, purse, token, values)
        # Visitors' frames differ only by the token, and by the time, which a crowd can share.
        made = self._for_visitors.get((language, values))
        if made is None or monotonic() - made[0] > _SAME_MOMENT_SECONDS:
            pieces = self._own(language, None, None, TOKEN_PLACE, values).split(TOKEN_PLACE)
            made = self._for_visitors[language, values] = monotonic(), pieces
        return token.join(made[1])

    def _own(
        self, language: str, player_id: int | None, purse: Purse | None, token: str, values: bool
    ) -> str:
        seated = player_id if player_id in self.scene.controls else None
        rest = self._rest.get((language, seated, purse))
        if rest is None:
            controls = self.scene.controls[seated] if seated else self.scene.watching
            rest = self._rest[language, seated, purse] = _beside_the_felt(controls, purse, language)
        felt = self._felt(language, True, values and not seated)
        return wrap(self.scene.felt.version, player_id, felt, token.join(rest))

    def felt_only(self, language: str) -> str:
        return wrap(self.scene.felt.version, None, self._felt(language, False))

    def _felt(self, language: str, hooks: bool, values: bool = False) -> str:
        if (key := (language, hooks, values)) not in self._felts:
            felt = with_values(self.scene.felt, self.scene.choices) if values else self.scene.felt
            self._felts[key] = _whole_felt(felt, hooks, language)
        return self._felts[key]


def wrap(version: int, player_id: int | None, felt: str, rest: str = "") -> str:
    hooks = f'data-at="{version}" data-viewer="{player_id or ""}" data-now="{now_ms()}"'
    return f'<div id="frame" {hooks}>{felt}{rest}</div>'


def now_ms() -> int:
    """By the clock that sets deadlines."""
    return milliseconds(timezone.now())


def token_input(token: str) -> str:
    return f'<input type="hidden" name="csrfmiddlewaretoken" value="{token}">'


def with_token(html: str, token: str) -> SafeString:
    return SafeString(html.replace(TOKEN_PLACE, token_input(token)))


def in_language(language: str) -> AbstractContextManager[None]:
    # Switching costs more than the cached rendering that it would surround.
    already = translation.get_language() == language
    return nullcontext() if already else translation.override(language)


@lru_cache(maxsize=64)
def _whole_felt(felt: Felt, hooks: bool, language: str) -> str:
    """A post's answer and the sockets both need it."""
    with in_language(language):
        return render_felt(felt, hooks)


@lru_cache(maxsize=2048)
def _beside_the_felt(controls: Controls, purse: Purse | None, language: str) -> tuple[str, ...]:
    """Split where the token goes. Most moves leave it as it was for everyone but the mover."""
    with in_language(language):
        html = f"{render_controls(controls)}{render_purse(purse, language)}{render_notices(purse)}"
    return tuple(html.split(TOKEN_PLACE))


def render_felt(felt: Felt, hooks: bool = True) -> SafeString:
    """Without `hooks` the felt is only a picture, for the lobby and for replays."""
    language, spread, past = get_language(), felt.spread, felt.past
    live = hooks and not past
    deciding = [place.name for place in spread.places if place.deciding]
    thinking = tuple(deciding) if felt.phase is Phase.HANDS else ()
    seated = any(place.taken for place in spread.places)
    call = _call(
        felt.phase,
        felt.status,
        felt.notice,
        thinking,
        seated,
        live and felt.skippable,
        felt.crowd,
        language,
    )
    marks = (' class="past"' if past else "") + (_hooks(felt) if hooks else "")
    return SafeString(
        f'<div id="felt" data-phase="{felt.phase}" data-spread="{spread.number}"{marks}>'
        f"{_lettering(felt.rules, felt.min_stake, felt.max_stake, language)}{call}"
        f"{render_dealer(spread, live, language)}"
        f'<ol id="places">{render_places(spread, past, hooks, language)}</ol>'
        f"{_results(felt.results, language) if hooks and felt.results else ''}</div>"
    )


def render_controls(controls: Controls) -> SafeString:
    """The caller puts the viewer's token in place of `<!--csrf-->`."""
    # Apart from where they are, controls repeat from seat to seat and from round to round.
    seat, language = min(controls.seat, 1), get_language()
    anywhere = controls._replace(slug=_SLUG_PLACE, seat=seat, round_id=_ROUND_PLACE, remarks=())
    html = _controls(anywhere, language).replace(_SLUG_PLACE, controls.slug)
    here = html.replace(f'data-seat="{seat}"', f'data-seat="{controls.seat}"', 1)
    review = render_review(controls.remarks, language) if controls.remarks else ""
    return SafeString(here.replace(_ROUND_PLACE, controls.round_id).replace(_REVIEW_PLACE, review))


def render_purse(purse: Purse | None, language: str = "") -> SafeString:
    """Filled in, not rendered: a crowd's payout changes every purse at once."""
    language = language or get_language()
    if purse is None:
        return SafeString(_purse(False, False, language))
    began = purse.visit_started_at.isoformat() if purse.visit_started_at else ""
    return SafeString(
        _purse(True, purse.visit_started_at is not None, language).format(
            name=escape(purse.name),
            balance=purse.balance,
            chips=show_chips(purse.balance, False, language),
            began=f"{began[:19]}Z",
            time=f"{began[11:16]} UTC",
            net=show_chips(purse.visit_net, True, language),
        )
    )


def render_notices(purse: Purse | None) -> SafeString:
    """As for the controls, the caller puts the token in."""
    return _notices(purse.notices if purse else (), get_language())


def _hooks(felt: Felt) -> str:
    """Numbers and digests, so there is nothing to escape."""
    return (
        f' data-round="{felt.round_id}" data-commitment="{felt.commitment}"'
        f' data-version="{felt.version}" data-number="{felt.number}"'
        f' data-decks="{felt.rules.decks}" data-deadline="{felt.deadline}"'
        f' data-seconds="{felt.seconds}"'
    )


@lru_cache(maxsize=256)
def _lettering(rules: Rules, min_stake: int, max_stake: int, language: str) -> SafeString:
    return render_part("lettering", rules=rules, min_stake=min_stake, max_stake=max_stake)


@lru_cache(maxsize=1024)
def _call(
    phase: Phase,
    status: str,
    notice: str,
    thinking: tuple[str, ...],
    seated: bool,
    skippable: bool,
    crowd: bool,
    language: str,
) -> SafeString:
    return render_part(
        "call",
        phase=phase,
        status=status,
        notice=" ".join(notice.split()),
        thinking=thinking,
        seated=seated,
        skippable=skippable,
        crowd=crowd,
    )


@lru_cache(maxsize=1024)
def _results(results: tuple[LastResult, ...], language: str) -> SafeString:
    links = SafeString("".join(_result(each, language) for each in results))
    return format_html('<nav id="results" aria-label="{}">{}</nav>', gettext("Last results"), links)


@lru_cache(maxsize=4096)
def _result(result: LastResult, language: str) -> SafeString:
    return render_part("result", result=result)


@lru_cache(maxsize=2048)
def _controls(controls: Controls, language: str) -> SafeString:
    return render_part(
        "controls",
        controls=controls,
        moves=INSURANCE_MOVES if controls.insuring and controls.moves else HAND_MOVES,
        premium=share(controls.stake, INSURANCE_COSTS),
        opening_stake=max(min(controls.last_stake, controls.affordable), controls.min_stake),
        minutes_kept=deadlines.SITTING_OUT.seconds // 60,
        seconds_waited=deadlines.SHORTEST_WAIT.seconds,
        loss=-(controls.net or 0),
    )


@lru_cache(maxsize=1024)
def _purse(known: bool, visiting: bool, language: str) -> str:
    blanks = "name", "balance", "chips", "began", "time", "net"
    with in_language(language):
        return render_with_blanks("purse", *blanks, known=known, visiting=visiting)


@lru_cache(maxsize=256)
def _notices(notices: tuple[Notice, ...], language: str) -> SafeString:
    return render_part("notices", notices=notices)
