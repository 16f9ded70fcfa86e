"""Copying a room, row for row, from its SQLite file into PostgreSQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.apps import apps
from django.core.management import CommandError
from django.db import connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from casino.ledger.models import Wallet
from tables.models import Table

_SOURCE = "embedded"


def copy_room(file: Path) -> dict[str, int]:
    """All or nothing. Returns how many rows each model had."""
    models = [
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    ]
    with _opened(file), transaction.atomic(_SOURCE), transaction.atomic():
        if Table.objects.exists() or Wallet.objects.exists():
            raise CommandError(
                "The database that DATABASE_URL names already holds a room. Use an empty one, "
                "on which no server has been started."
            )
        with connection.cursor() as cursor:
            # Migrating made permissions and content types, perhaps under other ids.
            cursor.execute(f"TRUNCATE {', '.join(_quoted(m._meta.db_table) for m in models)}")
        counts = {model._meta.label: _copy(model) for model in models}
        _carry_sequences(models)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    return counts


@contextmanager
def _opened(file: Path) -> Iterator[None]:
    source = {"ENGINE": "django.db.backends.sqlite3", "NAME": file}
    connections.settings[_SOURCE] = connections.configure_settings({"default": source})["default"]
    try:
        migrations = MigrationExecutor(connections[_SOURCE])
        if migrations.migration_plan(migrations.loader.graph.leaf_nodes()):
            raise CommandError(
                f"{file} is from an earlier version. Run `casino migrate` without DATABASE_URL."
            )
        yield
    finally:
        connections[_SOURCE].close()
        del connections[_SOURCE], connections.settings[_SOURCE]


def _copy(model: type[Model]) -> int:
    """Not dumpdata, which cuts times to milliseconds, nor bulk_create, which renews some."""
    fields = model._meta.local_concrete_fields
    rows = model._base_manager.using(_SOURCE).order_by().values_list(*(f.attname for f in fields))
    columns = ", ".join(_quoted(field.column) for field in fields)
    target, count = connections["default"], 0
    with (
        target.cursor() as cursor,
        target.wrap_database_errors,
        cursor.copy(f"COPY {_quoted(model._meta.db_table)} ({columns}) FROM STDIN") as copy,
    ):
        for row in rows.iterator():
            values = (bytes(v) if isinstance(v, memoryview) else v for v in row)
            copy.write_row(
                [
                    value if isinstance(value, bytes) else field.get_db_prep_save(value, target)
                    for field, value in zip(fields, values, strict=True)
                ]
            )
            count += 1
    return count


def _carry_sequences(models: list[type[Model]]) -> None:
    """From the last id ever given, not the highest left: a withdrawn bet's id is in ledger keys."""
    with connections[_SOURCE].cursor() as cursor:
        cursor.execute("SELECT name, seq FROM sqlite_sequence WHERE seq > 0")
        last_ids = dict(cursor.fetchall())
    with connection.cursor() as cursor:
        for meta in (model._meta for model in models):
            if meta.auto_field and meta.db_table in last_ids:
                cursor.execute(
                    "SELECT setval(pg_get_serial_sequence(%s, %s), %s)",
                    [_quoted(meta.db_table), meta.auto_field.column, last_ids[meta.db_table]],
                )


def _quoted(name: str) -> str:
    return connection.ops.quote_name(name)
