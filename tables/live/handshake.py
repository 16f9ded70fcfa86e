"""Who is opening a socket, and whether they may."""

from importlib import import_module
from io import BytesIO
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user
from django.core.exceptions import DisallowedHost, PermissionDenied, SuspiciousOperation
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest
from django.middleware.csrf import CsrfViewMiddleware, get_token
from django.utils.translation import get_language_from_request

from casino.base import cookies, origins
from casino.players.models import Player
from tables.felt.frames import token_input
from tables.felt.from_table import purse_of
from tables.live.feeds import lookups
from tables.live.viewers import Viewer


async def viewer_of(scope: Any, anonymous: bool = False) -> Viewer:
    """The request and its session are not kept: they would be much of what a watcher costs."""
    request = _request_of(scope)
    language = request.GET.get("lang", "")
    if language not in dict(settings.LANGUAGES):
        language = get_language_from_request(request)
    asked = request.GET
    viewer = Viewer(language, "felt" in asked, "hidden" not in asked, asked.get("values") == "on")
    if anonymous or viewer.felt_only:
        return viewer
    if settings.CSRF_COOKIE_NAME in request.COOKIES:
        CsrfViewMiddleware(lambda _: None).process_request(request)  # type: ignore[arg-type]
        viewer.token = token_input(get_token(request))
    if settings.SESSION_COOKIE_NAME in request.COOKIES:
        await lookups.run(_identify, request, viewer)
    return viewer


def _request_of(scope: Any) -> HttpRequest:
    """Raises PermissionDenied unless it comes from one of the room's own pages, or from no page.

    Browsers always name the origin; a script that names none holds no one else's cookies.
    """
    try:
        request = ASGIRequest(scope | {"method": "GET"}, BytesIO())
        request.get_host()
        request.GET  # noqa: B018  # Parsed now, so that a malformed query is refused.
        origin = request.META.get("HTTP_ORIGIN")
        if origin is None or origins.is_own(request, origin):
            cookies.read_own(request)
            return request
    except DisallowedHost:
        origins.warn_of_host(request)
    except (LookupError, SuspiciousOperation, ValueError):
        pass
    raise PermissionDenied


def _identify(request: HttpRequest, viewer: Viewer) -> None:
    store = import_module(settings.SESSION_ENGINE).SessionStore
    request.session = store(request.COOKIES[settings.SESSION_COOKIE_NAME])
    if isinstance(player := get_user(request), Player):
        viewer.player_id, viewer.purse = player.pk, purse_of(player)
