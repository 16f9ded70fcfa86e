"""Guests, signing in, and deleting an account. A visitor becomes a guest by sitting down."""

import hashlib
import time
from datetime import timedelta
from typing import Any

from axes.utils import reset
from django.contrib.auth import login
from django.db import IntegrityError
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.utils import timezone

from casino.players import backends
from casino.players.models import Player
from casino.players.names import friendly_name, name_key

# Requests that left a browser before its session cookie came back.
_SAME_MOMENT = timedelta(seconds=30)
_RENEW_SECONDS = 3600


def guest_for(request: HttpRequest) -> Player:
    """The new guest of this browser, which until now is known only by its CSRF cookie."""
    get_token(request)  # Makes the cookie, where a test client has skipped the CSRF check.
    browser = hashlib.sha256(request.META["CSRF_COOKIE"].encode()).hexdigest()
    twins = Player.objects.filter(browser=browser)
    for digits in (2, 2, 3, 4, 5, 6, 7, 8):
        if twin := twins.first():
            if twin.is_guest and twin.is_active and timezone.now() - twin.joined_at < _SAME_MOMENT:
                return twin
            twins.update(browser=None)
        try:
            return Player.objects.create_user(friendly_name(digits), browser=browser)
        except IntegrityError:
            continue  # The name is taken, or the browser's other tab came first.
    raise RuntimeError("found no free name for a guest")


def sign_in(request: HttpRequest, player: Player) -> None:
    login(request, player, backend=backends.PATH)
    renew_cookie(request)


def renew_cookie(request: HttpRequest) -> None:
    """A guest's cookie is all that holds their chips, so it lasts a year from their last play."""
    now = int(time.time())
    if now - request.session.get("renewed", 0) > _RENEW_SECONDS:
        request.session["renewed"] = now


def erase(player: Player) -> None:
    """The name and the way in go. The row stays, so that the ledger and rounds stay whole."""
    reset(username=name_key(player.username))
    player.username, player.is_active, player.browser = f"#{player.pk}", False, None
    player.set_unusable_password()
    player.save(update_fields=["username", "is_active", "browser", "password"])


def tried_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Every spelling of a name opens the same account, so all of them share its attempts."""
    return name_key((credentials or request.POST).get("username") or "")[:100]
