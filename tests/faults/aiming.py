"""Landing a kill at a chosen moment of a crowd's round. Only the database can tell when that is."""

import sqlite3
import time
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple

import psutil

# A choice is stored only until its beat ends.
IN_A_BEAT = "in a beat", "bet.choice IS NOT NULL"
IN_A_PAYOUT = "in a payout", "bet.finished_at IS NOT NULL"
_LOOK = """
    SELECT COUNT(*) FROM tables_table t
    JOIN tables_round r ON r.id = t.round_id JOIN tables_bet bet ON bet.round_id = r.id
    WHERE t.slug = '{slug}' AND r.finished_at IS NULL AND {condition}
"""
_COMMIT_SECONDS = 0.02  # For one that was on its way to PostgreSQL.


class Aim(NamedTuple):
    table: str
    slug: str
    moment: str
    condition: str

    def __str__(self):
        return f"{self.moment} of the {self.table}"

    def holds(self, database):
        return database.execute(_LOOK.format(**self._asdict())).fetchone()[0] > 0


def connect(server, postgres, mode="ro"):
    """Read-only on SQLite, so that closing it does not tidy the log that a kill has left."""
    if postgres:
        return postgres.connect(server.env["DATABASE_URL"])
    address = f"{(server.folder / 'casino.sqlite3').as_uri()}?mode={mode}"
    return closing(sqlite3.connect(address, uri=True, timeout=2, isolation_level=None))


@contextmanager
def frozen_at(aim, server, postgres, patience):
    """The server and its workers stand still at that moment. Raises TimeoutError if none comes."""
    frozen, ends = [], time.monotonic() + patience
    try:
        with connect(server, postgres) as database:
            while not _freeze_if_there(aim, server, database, frozen):
                _thaw(frozen)
                if time.monotonic() > ends:
                    raise TimeoutError
                time.sleep(0.01)
        yield
    finally:
        _thaw(frozen)


def has_landed(aim, server, postgres):
    """For after the kill, and before anything runs again."""
    time.sleep(_COMMIT_SECONDS)
    with connect(server, postgres) as database:
        return aim.holds(database)


def _freeze_if_there(aim, server, database, frozen):
    # SQLite is busy if its writer was frozen while it held the log's index.
    with suppress(sqlite3.OperationalError, psutil.NoSuchProcess):
        if aim.holds(database):
            for process in [psutil.Process(server.process.pid), *server.workers()]:
                frozen.append(process)
                process.suspend()
            time.sleep(_COMMIT_SECONDS)
            return aim.holds(database)
    return False


def _thaw(frozen):
    while frozen:
        with suppress(psutil.NoSuchProcess):
            frozen.pop().resume()
