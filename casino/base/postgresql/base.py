"""Pooled PostgreSQL that fails at once while the database is away, and recovers at once after.

Left to itself the pool keeps every caller waiting through an outage, and after a restart it
sleeps for seconds between the dead connections that it finds.
"""

import select
import threading
import time
from typing import Any

import psycopg
from django.db.backends.postgresql import base
from psycopg_pool import PoolTimeout

_ATTEMPTS = 20  # Each waits for the pool's own short timeout.
_BETWEEN_PROBES = 0.2


class _Outage:
    def __init__(self) -> None:
        self.cause = ""
        self._probed_at = 0.0
        self._probing = threading.Lock()

    def probe(self, conn_params: dict[str, Any]) -> None:
        """One caller knocks at the door; the others take the last answer."""
        due = time.monotonic() - self._probed_at > _BETWEEN_PROBES
        if due and self._probing.acquire(blocking=False):
            try:
                psycopg.connect(**conn_params).close()
                self.cause = ""
            except psycopg.OperationalError as error:
                self.cause = str(error)
            finally:
                self._probed_at = time.monotonic()
                self._probing.release()
        if cause := self.cause:
            raise psycopg.OperationalError(cause)


_outage = _Outage()


class DatabaseWrapper(base.DatabaseWrapper):
    pool: Any

    def get_new_connection(self, conn_params: Any) -> Any:
        if not self.pool:
            return super().get_new_connection(conn_params)
        if _outage.cause:
            _outage.probe(conn_params)
        for _ in range(_ATTEMPTS + self.pool.max_size):
            try:
                connection = super().get_new_connection(conn_params)
            except PoolTimeout:
                _outage.probe(conn_params)
                continue
            if not _hung_up(connection):
                return connection
            connection.close()
            self.pool.putconn(connection)
        raise psycopg.OperationalError("no connection came free")


def _hung_up(connection: psycopg.Connection[Any]) -> bool:
    """An idle connection has nothing to read but a goodbye, so this check needs no round trip."""
    if not hasattr(select, "poll"):  # Windows. Elsewhere select() fails past 1,023 open files.
        return bool(select.select([connection.fileno()], [], [], 0)[0])
    poll = select.poll()
    poll.register(connection.fileno(), select.POLLIN)
    return bool(poll.poll(0))
