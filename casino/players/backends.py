"""Django's session and user lookups, in fixed SQL because every move makes both."""

from functools import lru_cache
from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from casino.base.rows import Select
from casino.players.models import Player

PATH = "casino.players.backends.PlayerBackend"
_PLAYER = Select(
    [Player], "FROM players_player WHERE players_player.id = %s AND players_player.is_active"
)
_SESSION = Select([Session], "FROM django_session WHERE django_session.session_key = %s")


class PlayerBackend(ModelBackend):
    """Stored sessions name this class, so it must keep its path."""

    def get_user(self, user_id: Any) -> Player | None:
        return next((player for (player,) in _PLAYER(user_id)), None)


class SessionStore(db.SessionStore):
    found: str | None = None  # The key that it was read by, which signing in or out replaces.

    def decode(self, session_data: bytes | str) -> dict[str, Any]:
        return dict(_decoded(session_data, str(settings.SECRET_KEY)))

    def _get_session_from_db(self) -> Session | None:
        for row in _SESSION(self.session_key):
            session: Session = row[0]
            if session.expire_date > timezone.now():
                self.found = session.session_key
                return session
        self._session_key = None
        return None


@lru_cache(maxsize=4096)
def _decoded(session_data: bytes | str, secret: str) -> dict[str, Any]:
    """Each move would check the same signature again. Shared, so keep a session's values flat."""
    return db.SessionStore().decode(session_data)
