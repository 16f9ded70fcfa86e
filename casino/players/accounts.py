"""Deleting an account, and telling the sign-in throttle whose account is being tried."""

from typing import Any

from axes.utils import reset
from django.http import HttpRequest

from casino.players.models import Player
from casino.players.names import name_key


def erase(player: Player) -> None:
    """The name and the way in go. The row stays, so that the ledger and rounds stay whole."""
    reset(username=name_key(player.username))
    player.username, player.is_active, player.browser = f"#{player.pk}", False, None
    player.set_unusable_password()
    player.save(update_fields=["username", "is_active", "browser", "password"])


def tried_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Every spelling of a name opens the same account, so all of them share its attempts."""
    return name_key((credentials or request.POST).get("username") or "")[:100]
