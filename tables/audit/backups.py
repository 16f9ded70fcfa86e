"""A copy of the embedded database that can be served as it is."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django.core.management import CommandError
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction

from tables.audit.database import check_database
from tables.models import Table
from tables.play import deadlines, rounds
from tables.play.state import TableState

_BESIDE = ("-wal", "-shm", "-journal")  # SQLite's own files, beside a database.
_SQLITE = b"SQLite format 3\0"


def back_up(target: Path) -> int:
    """Replace `target` in one step, or leave it as it was. Returns how many rounds were voided."""
    if connection.vendor != "sqlite":
        raise CommandError(
            "This copies the embedded database only. Back up PostgreSQL with pg_dump."
        )
    check_database()
    live, target = Path(connection.settings_dict["NAME"]), Path(os.path.realpath(target))
    _check_target(target, live)
    # Beside the target, so that the rename is atomic; and private, as it holds live seeds.
    with tempfile.TemporaryDirectory(prefix=".casino-backup-", dir=target.parent) as folder:
        copy = Path(folder) / "copy"
        copy.touch(mode=0o600)
        with closing(sqlite3.connect(live)) as source, closing(sqlite3.connect(copy)) as sink:
            source.backup(sink)  # All pages in one read transaction, which stops no writer.
        with _working_on(copy):
            voided = _void_unfinished()
        with closing(sqlite3.connect(copy)) as finished:
            finished.execute("PRAGMA journal_mode=DELETE")  # One file, with nothing beside it.
            if (found := finished.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise CommandError(f"The database is damaged, so no backup was written: {found}")
        _sync(copy, os.O_RDWR)
        copy.replace(target)
    with suppress(OSError):  # Not every system can open a folder.
        _sync(target.parent, os.O_RDONLY)
    return voided


def _check_target(target: Path, live: Path) -> None:
    own = [Path(f"{os.path.realpath(live)}{ending}") for ending in ("", *_BESIDE)]
    if target in own or (target.exists() and target.samefile(live)):
        raise CommandError(f"{target} is the room's own database. Name another file.")
    if not target.parent.is_dir():
        raise CommandError(f"There is no folder {target.parent}.")
    if target.is_dir():
        raise CommandError(
            f"{target} is a folder. Name a file, such as {target / 'backup.sqlite3'}."
        )
    if target.exists() and not _replaceable(target):
        raise CommandError(f"{target} exists and is not a database, so it is left alone.")
    for beside in (Path(f"{target}{ending}") for ending in _BESIDE):
        if beside.exists():
            raise CommandError(f"{target} seems to be in use, since {beside.name} lies beside it.")


def _replaceable(target: Path) -> bool:
    if not target.is_file():
        return False
    with target.open("rb") as file:
        return file.read(len(_SQLITE)) in (_SQLITE, b"")


@contextmanager
def _working_on(copy: Path) -> Iterator[None]:
    """Point this thread's models at the copy, so that the real rules do the voiding."""
    live = connections[DEFAULT_DB_ALIAS]
    connections[DEFAULT_DB_ALIAS] = type(live)(live.settings_dict | {"NAME": copy})
    try:
        yield
    finally:
        connections[DEFAULT_DB_ALIAS].close()
        connections[DEFAULT_DB_ALIAS] = live


@transaction.atomic
def _void_unfinished() -> int:
    """Not by `step`, which could open the next round.

    Its seed would be known to whoever holds the copy, and dealt again after a second restore.
    Each table is left due instead, so the server that starts on the copy makes its own.
    """
    tables = Table.objects.filter(round__isnull=False, round__finished_at=None)
    slugs = list(tables.values_list("slug", flat=True))
    for slug in slugs:
        state = TableState.load(slug)
        try:
            rounds.void(state, even_if_decided=True, notice="restored")
        except (LookupError, TypeError, ValueError):
            raise CommandError(
                f"Round {state.round.pk} cannot be voided, so no backup was written. "
                "`casino audit` says what is wrong with it."
            ) from None
        table = state.table
        state.change(table, version=table.version + 1, deadline=deadlines.next_deadline(state))
        state.save()
    return len(slugs)


def _sync(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
