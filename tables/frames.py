"""A scene as HTML for one viewer. Sockets and the answers to posts share this."""

import time
from contextlib import AbstractContextManager, nullcontext

from django.utils import translation
from django.utils.safestring import SafeString, mark_safe

from tables.drawing import draw_controls, draw_felt, draw_purse
from tables.scene import Purse, Scene

# Escaped text cannot contain this, so a player's name is never mistaken for it.
_TOKEN_PLACE = "<!--csrf-->"


def now_ms() -> int:
    return int(time.time() * 1000)


def token_input(token: str) -> str:
    return f'<input type="hidden" name="csrfmiddlewaretoken" value="{token}">'


def with_token(html: str, token: str) -> SafeString:
    return mark_safe(html.replace(_TOKEN_PLACE, token_input(token)))


def _speaking(language: str) -> AbstractContextManager[None]:
    # Switching costs more than the cached drawing that it would surround.
    already = translation.get_language() == language
    return nullcontext() if already else translation.override(language)


class Frames:
    """Draws the felt once for each language, however many watch."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._felts: dict[tuple[str, bool], str] = {}
        self._rest: dict[tuple[str, int | None, Purse | None], list[str]] = {}

    def frame(self, language: str, player_id: int | None, purse: Purse | None, token: str) -> str:
        """`token` is the viewer's CSRF input, as `token_input` makes it."""
        seated = player_id if player_id in self.scene.controls else None
        rest = self._rest.get((language, seated, purse))
        if rest is None:
            controls = self.scene.controls[seated] if seated else self.scene.watching
            with _speaking(language):
                html = f"{draw_controls(controls)}{draw_purse(purse)}"
            rest = self._rest[language, seated, purse] = html.split(_TOKEN_PLACE)
        return self._wrap(player_id, self._felt(language, True), token.join(rest))

    def felt_only(self, language: str) -> str:
        return self._wrap(None, self._felt(language, False), "")

    def _felt(self, language: str, hooks: bool) -> str:
        if (language, hooks) not in self._felts:
            with _speaking(language):
                self._felts[language, hooks] = draw_felt(self.scene.felt, hooks)
        return self._felts[language, hooks]

    def _wrap(self, player_id: int | None, felt: str, rest: str) -> str:
        return (
            f'<div id="frame" data-at="{self.scene.felt.version}" data-viewer="{player_id or ""}" '
            f'data-now="{now_ms()}">{felt}{rest}</div>'
        )
