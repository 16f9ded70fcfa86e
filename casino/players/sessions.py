"""Django's database sessions, read with fixed SQL because every move reads one."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from casino.base.rows import Select

_SESSION = Select([Session], "FROM django_session WHERE django_session.session_key = %s")


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        for row in _SESSION(self.session_key):
            session: Session = row[0]
            if session.expire_date > timezone.now():
                return session
        self._session_key = None
        return None
