"""Locking and writing a batch of rows with plain SQL.

With the ORM, compiling the queries was most of what grading cost, and much of it was under the
write lock. Each call is one statement, since a thread waits for the GIL again after every one.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model

from casino.base.rows import Select, insert_all, key_of

M = TypeVar("M", bound=Model)


def claim(model: type[Model], keys: Sequence[int]) -> list[int]:
    """Delete these rows, and return the keys of those that no other worker had taken."""
    table, key = _names(model)
    free = f"SELECT {key} FROM {table} WHERE {key} IN {_places(len(keys))}"
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(
            f"DELETE FROM {table} WHERE {key} IN ({free} {_lock('SKIP LOCKED')}) RETURNING {key}",
            keys,
        )
        return sorted(taken for (taken,) in cursor.fetchall())


def locked(model: type[M], keys: Iterable[Any]) -> dict[Any, M]:
    """Made if need be, and locked in order, so that two workers neither collide nor deadlock."""
    blanks = [model(pk=key) for key in sorted(set(keys))]
    insert_all(blanks, "ON CONFLICT DO NOTHING")
    return {row.pk: row for (row,) in _locking(model, len(blanks))(*map(key_of, blanks))}


def save(model: type[M], rows: Iterable[M]) -> None:
    """Write stored rows back, whole."""
    columns = (field.column for field in model._meta.concrete_fields if not field.primary_key)
    changes = ", ".join(f'"{column}" = excluded."{column}"' for column in columns)
    insert_all(list(rows), f"ON CONFLICT ({_names(model)[1]}) DO UPDATE SET {changes}")


@lru_cache(maxsize=256)
def _locking(model: type[Model], count: int) -> Select:
    table, key = _names(model)
    return Select([model], f"FROM {table} WHERE {key} IN {_places(count)} ORDER BY {key} {_lock()}")


def _lock(option: str = "") -> str:
    """On SQLite the transaction already holds the only lock."""
    locks_rows = connections[DEFAULT_DB_ALIAS].features.has_select_for_update
    return f"FOR UPDATE {option}" if locks_rows else ""


def _names(model: type[Model]) -> tuple[str, str]:
    return f'"{model._meta.db_table}"', f'"{model._meta.pk.column}"'


def _places(count: int) -> str:
    return f"({', '.join(['%s'] * count)})"
