from typing import Any

from django.contrib.auth.backends import ModelBackend

from casino.base.rows import Select
from casino.players.models import Player

PATH = "casino.players.backends.PlayerBackend"
_PLAYER = Select(
    [Player], "FROM players_player WHERE players_player.id = %s AND players_player.is_active"
)


class PlayerBackend(ModelBackend):
    """Stored sessions name this class, so it must keep its path."""

    def get_user(self, user_id: Any) -> Player | None:
        return next((player for (player,) in _PLAYER(user_id)), None)
