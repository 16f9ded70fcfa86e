"""SQLite with its writers in a queue.

SQLite makes a blocked writer sleep and retry, which under load starves some of them. One lock
for the process hands the database straight from each transaction to the next.
"""

import threading
from pathlib import Path
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base

from casino.base.environment import open_folder

_writer = threading.RLock()


class DatabaseWrapper(base.DatabaseWrapper):
    _writing = False

    def get_new_connection(self, conn_params: Any) -> Any:
        open_folder(Path(self.settings_dict["NAME"]).parent)
        return super().get_new_connection(conn_params)

    def _start_transaction_under_autocommit(self) -> None:
        if not _writer.acquire(timeout=self.settings_dict["OPTIONS"]["timeout"]):
            raise OperationalError("database is locked")
        self._writing = True
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._let_go()
            raise

    def commit(self) -> None:
        super().commit()  # If this fails, Django rolls back, which lets go.
        self._let_go()

    def rollback(self) -> None:
        try:
            super().rollback()
        finally:
            self._let_go()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._let_go()

    def _let_go(self) -> None:
        if self._writing:
            self._writing = False
            _writer.release()
