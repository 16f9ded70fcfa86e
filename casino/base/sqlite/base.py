"""SQLite with its writers in a queue, and its errors sorted as PostgreSQL sorts them.

SQLite makes a blocked writer sleep and retry, which under load starves some of them. One lock
for the process hands the database straight from each transaction to the next.
"""

import sqlite3
import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from django.db import OperationalError, ProgrammingError
from django.db.backends.sqlite3 import base
from django.db.utils import DatabaseErrorWrapper

from casino.base.environment import open_folder

_writer = threading.RLock()


class _Errors(DatabaseErrorWrapper):
    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        if error is None:
            return
        # Python files bad SQL under OperationalError, where it would pass for an outage.
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR:
            raise ProgrammingError(*error.args).with_traceback(traceback) from error
        super().__exit__(kind, error, traceback)


class _Cursor(base.SQLiteCursorWrapper):
    def convert_query(self, query: str, *, param_names: Any = None) -> str:
        # Django's takes a regular expression, which costs more than running a short query.
        if param_names is None and "%%" not in query:
            return query.replace("%s", "?")
        return str(super().convert_query(query, param_names=param_names))  # type: ignore[misc]


class DatabaseWrapper(base.DatabaseWrapper):
    _writing = False

    @cached_property
    def wrap_database_errors(self) -> DatabaseErrorWrapper:
        return _Errors(self)

    def get_new_connection(self, conn_params: Any) -> Any:
        open_folder(Path(self.settings_dict["NAME"]).parent)
        return super().get_new_connection(conn_params)

    def create_cursor(self, name: Any = None) -> Any:
        return self.connection.cursor(factory=_Cursor)

    @property
    def needs_no_cursor(self) -> bool:
        """Django's cursor would connect, or else log or wrap the query."""
        return bool(self.connection) and not (self.queries_logged or self.execute_wrappers)

    def run(self, sql: str, parameters: Sequence[Any]) -> list[Any]:
        """Django's cursor costs about as much as a short query."""
        self.validate_no_broken_transaction()
        with self.wrap_database_errors:
            return self.connection.execute(sql % (("?",) * len(parameters)), parameters).fetchall()  # type: ignore[no-any-return]

    def _start_transaction_under_autocommit(self) -> None:
        if not _writer.acquire(timeout=self.settings_dict["OPTIONS"]["timeout"]):
            raise OperationalError("database is locked")
        self._writing = True
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._release()
            raise

    def commit(self) -> None:
        super().commit()  # If this fails, Django rolls back, which releases the lock.
        self._release()

    def rollback(self) -> None:
        try:
            super().rollback()
        finally:
            self._release()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._release()

    def _release(self) -> None:
        if self._writing:
            self._writing = False
            _writer.release()
