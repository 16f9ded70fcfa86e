"""Reading and writing model rows with fixed SQL, for the few queries that every move makes.

The ORM compiles a query afresh each time, which was over half of what a move cost.
"""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC
from functools import cached_property
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import DateTimeField, Field, Model
from django.db.models.base import ModelState


class Select:
    """Every column of each of the `models`, from `source`: SQL from FROM onwards.

    Name each column with its table there, or a new column of the same name would be ambiguous.
    """

    def __init__(self, models: Sequence[type[Model]], source: str) -> None:
        self._models = models
        self._source = source

    def __call__(self, *parameters: object) -> list[list[Any]]:
        """For each row, an instance of each model, or None where an outer join found none."""
        database = connections[DEFAULT_DB_ALIAS]
        with database.cursor() as cursor:
            cursor.execute(self._sql, parameters)  # type: ignore[arg-type]
            rows = cursor.fetchall()
        return [[part.instance(row, database) for part in self._parts] for row in rows]

    @cached_property
    def _parts(self) -> list["_Part"]:
        parts: list[_Part] = []
        for model in self._models:
            parts.append(_Part(model, parts[-1].columns.stop if parts else 0))
        return parts

    @cached_property
    def _sql(self) -> str:
        columns = (
            f'"{model._meta.db_table}"."{field.column}"'
            for model in self._models
            for field in model._meta.concrete_fields
        )
        return f"SELECT {', '.join(columns)} {self._source}"


class _Part:
    """One model's columns in a row."""

    def __init__(self, model: type[Model], start: int) -> None:
        fields, database = model._meta.concrete_fields, connections[DEFAULT_DB_ALIAS]
        self.model = model
        self.columns = slice(start, start + len(fields))
        self.names = [field.attname for field in fields]
        self.key = start + fields.index(model._meta.pk)
        self.converters: list[tuple[str, Callable[..., Any], Any]] = [
            (field.attname, convert, column)
            for field in fields
            for column in [field.get_col(model._meta.db_table)]
            for convert in _converters(column, database)
        ]

    def instance(self, row: Sequence[Any], database: BaseDatabaseWrapper) -> Model | None:
        if row[self.key] is None:
            return None
        # Built as unpickling builds it: Model.__init__ would set each field through a descriptor.
        instance = self.model.__new__(self.model)
        values = instance.__dict__
        values.update(zip(self.names, row[self.columns], strict=True))
        for name, convert, column in self.converters:
            if values[name] is not None:
                values[name] = convert(values[name], column, database)
        instance._state = state = ModelState()
        state.db, state.adding, state.fields_cache = DEFAULT_DB_ALIAS, False, {}
        return instance


def _converters(column: Any, database: BaseDatabaseWrapper) -> list[Callable[..., Any]]:
    # A full table has fifty timestamps to convert, and the back end's converter is slow.
    if database.vendor == "sqlite" and isinstance(column.target, DateTimeField):
        return [lambda moment, *_: moment.replace(tzinfo=UTC)]
    return [*database.ops.get_db_converters(column), *column.get_db_converters(database)]


def attach(row: Model, **related: Model | None) -> None:
    """Give a row the ones that its keys name, as `select_related` would."""
    row._state.fields_cache.update(related)


def update(row: Model, names: Iterable[str]) -> None:
    """Save the named fields of a stored row."""
    meta, database = row._meta, connections[DEFAULT_DB_ALIAS]
    fields: list[Field[Any, Any]] = [meta.get_field(name) for name in names]  # type: ignore[misc]
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    values = [f.get_db_prep_save(getattr(row, f.attname), database) for f in (*fields, meta.pk)]
    with database.cursor() as cursor:
        cursor.execute(
            f'UPDATE "{meta.db_table}" SET {changes} WHERE "{meta.pk.column}" = %s', values
        )
