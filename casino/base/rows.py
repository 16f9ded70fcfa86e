"""Reading and writing model rows with fixed SQL, for the few queries that every move makes.

The ORM compiles a query afresh each time, which was over half of what a move cost.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import datetime
from functools import cache, cached_property, partial
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import BooleanField, CharField, DateTimeField, Field, IntegerField, Model
from django.db.models.base import ModelState

_Statement = tuple[str, list["Field[Any, Any]"]]  # And the fields that are its parameters.
_PLAIN = (BooleanField, CharField, IntegerField)
_AS_THEY_ARE = {int, float, str, bool}  # To the drivers.
_ROWS_IN_A_STATEMENT = 1000  # Both databases limit its parameters.


class Select:
    """Every column of each of the `models`, from `source`: SQL from FROM onwards.

    Name each column with its table there, or a new column of the same name would be ambiguous.
    Where `only` names a model's fields, its others are deferred, as by the ORM's `only`.
    """

    def __init__(
        self,
        models: Sequence[type[Model]],
        source: str,
        only: Mapping[type[Model], Collection[str]] | None = None,
    ) -> None:
        self._models = models
        self._source = source
        self._only = only or {}

    def __call__(self, *parameters: object) -> list[list[Any]]:
        """For each row, an instance of each model, or None where an outer join found none."""
        with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
            cursor.execute(self._sql, parameters)  # type: ignore[arg-type]
            rows = cursor.fetchall()
        return [[part.instance(row) for part in self._parts] for row in rows]

    @cached_property
    def _parts(self) -> list["_Part"]:
        parts: list[_Part] = []
        for model in self._models:
            parts.append(
                _Part(model, parts[-1].columns.stop if parts else 0, self._only.get(model))
            )
        return parts

    @cached_property
    def _sql(self) -> str:
        columns = (column for part in self._parts for column in part.sql)
        return f"SELECT {', '.join(columns)} {self._source}"


class _Part:
    """One model's columns in a row."""

    def __init__(self, model: type[Model], start: int, only: Collection[str] | None) -> None:
        fields, database = list(model._meta.concrete_fields), connections[DEFAULT_DB_ALIAS]
        if only:
            fields = [field for field in fields if field.primary_key or field.name in only]
        self.model = model
        self.columns = slice(start, start + len(fields))
        self.names = [field.attname for field in fields]
        self.key = start + fields.index(model._meta.pk)
        self.sql: list[str] = []
        self.converters: list[tuple[str, Callable[[Any], Any]]] = []
        for field in fields:
            sql, converters = _reading(field, database)
            self.sql.append(sql)
            self.converters += [(field.attname, convert) for convert in converters]

    def instance(self, row: Sequence[Any]) -> Model | None:
        if row[self.key] is None:
            return None
        # Built as unpickling builds it: Model.__init__ would set each field through a descriptor.
        instance = self.model.__new__(self.model)
        values = instance.__dict__
        values.update(zip(self.names, row[self.columns], strict=True))
        for name, convert in self.converters:
            if values[name] is not None:
                values[name] = convert(values[name])
        instance._state = state = ModelState()
        state.db, state.adding, state.fields_cache = DEFAULT_DB_ALIAS, False, {}
        return instance


def _reading(field: Any, database: BaseDatabaseWrapper) -> tuple[str, list[Callable[[Any], Any]]]:
    """A field's column in SQL, and what turns the driver's value into the model's."""
    table = field.model._meta.db_table
    sql, column = f'"{table}"."{field.column}"', field.get_col(table)
    # A full table has fifty timestamps to convert, and the back end's converters are slow.
    if database.vendor == "sqlite" and isinstance(field, DateTimeField):
        return f"{sql} || 'Z'", [datetime.fromisoformat]
    if isinstance(field, BooleanField):
        return sql, []  # Both drivers give a bool.
    converters = [*database.ops.get_db_converters(column), *column.get_db_converters(database)]
    return sql, [partial(each, expression=column, connection=database) for each in converters]


def among(sql: str, values: Collection[object]) -> list[Any]:
    """Plain rows, from SQL that ends in IN. The ORM is slow to compile a long list."""
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(f"{sql} ({', '.join(['%s'] * len(values))})", list(values))  # type: ignore[arg-type]
        return list(cursor.fetchall())


def key_of(row: Model) -> Any:
    """Its primary key, as a query's parameter."""
    return row._meta.pk.get_db_prep_value(row.pk, connections[DEFAULT_DB_ALIAS])


def attach(row: Model, **related: Model | None) -> None:
    """Give a row the ones that its keys name, as `select_related` would."""
    row._state.fields_cache.update(related)


def update(row: Model, names: Iterable[str]) -> None:
    """Save the named fields of a stored row."""
    _write(row, *_update_of(type(row), tuple(names)))


def insert(row: Model) -> None:
    """Store a new row whose fields are all set, and give it its id."""
    [(key,)] = _write(row, *_insert_of(type(row)))
    row.pk = row.pk or key
    row._state.db, row._state.adding = DEFAULT_DB_ALIAS, False


def insert_all(rows: Sequence[Model], on_conflict: str = "") -> None:
    """Store rows of one model. Those with an automatic id are not told it."""
    if not rows:
        return
    meta, database = rows[0]._meta, connections[DEFAULT_DB_ALIAS]
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    for start in range(0, len(rows), _ROWS_IN_A_STATEMENT):
        some = rows[start : start + _ROWS_IN_A_STATEMENT]
        cells = ((field, getattr(row, field.attname)) for row in some for field in fields)
        values = [v if type(v) in _AS_THEY_ARE else _stored(v, f, database) for f, v in cells]
        places = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * len(some))
        with database.cursor() as cursor:
            cursor.execute(
                f'INSERT INTO "{meta.db_table}" ({columns}) VALUES {places} {on_conflict}', values
            )


@cache
def _update_of(model: type[Model], names: tuple[str, ...]) -> _Statement:
    meta = model._meta
    fields: list[Any] = [meta.get_field(name) for name in names]
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    sql = f'UPDATE "{meta.db_table}" SET {changes} WHERE "{meta.pk.column}" = %s'
    return sql, [*fields, meta.pk]


@cache
def _insert_of(model: type[Model]) -> _Statement:
    meta = model._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    columns, places = ", ".join(f'"{f.column}"' for f in fields), ", ".join(["%s"] * len(fields))
    sql = f'INSERT INTO "{meta.db_table}" ({columns}) VALUES ({places})'
    return f'{sql} RETURNING "{meta.pk.column}"', fields


def _write(row: Model, sql: str, fields: list["Field[Any, Any]"]) -> list[Any]:
    database = connections[DEFAULT_DB_ALIAS]
    values = [_stored(getattr(row, field.attname), field, database) for field in fields]
    with database.cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.fetchall() if cursor.description else []


def _stored(value: Any, field: "Field[Any, Any]", database: BaseDatabaseWrapper) -> Any:
    """Django's own way takes eight calls for each value, and most need none."""
    if type(value) in (int, bool, str) and isinstance(field, _PLAIN):
        return value
    if isinstance(value, datetime):
        return database.ops.adapt_datetimefield_value(value)
    return field.get_db_prep_save(value, database)


def delete(row: Model) -> None:
    """Delete a row that no other refers to."""
    meta = row._meta
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(
            f'DELETE FROM "{meta.db_table}" WHERE "{meta.pk.column}" = %s', [key_of(row)]
        )
