"""A field's values on their way from and to the database, for fixed SQL.

Django's own way takes about eight calls for each value. The common kinds need one, or none.
"""

import json
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BooleanField, CharField, DateTimeField, IntegerField, JSONField
from pydantic_core import from_json

Convert = Callable[[Any], Any]


def reading(field: Any) -> tuple[str, list[Convert]]:
    """A field's column in SQL, and what turns the driver's value into the model's."""
    table, database = field.model._meta.db_table, connections[DEFAULT_DB_ALIAS]
    sql, column = f'"{table}"."{field.column}"', field.get_col(table)
    if database.vendor == "sqlite" and isinstance(field, DateTimeField):
        return f"{sql} || 'Z'", [datetime.fromisoformat]
    if isinstance(field, BooleanField):
        return sql, []  # Both drivers give a bool.
    if isinstance(field, JSONField):
        return sql, [from_json]
    converters = [*database.ops.get_db_converters(column), *column.get_db_converters(database)]
    return sql, [partial(each, expression=column, connection=database) for each in converters]


def writing(field: Any) -> Convert:
    """What turns the model's value, unless it is None, into a query's parameter."""
    if field.is_relation:
        return writing(field.target_field)
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor == "sqlite" and isinstance(field, DateTimeField):
        return _in_utc
    if database.vendor == "sqlite" and isinstance(field, JSONField):
        return json.dumps
    for kind, plain in ((BooleanField, bool), (CharField, str), (IntegerField, int)):
        if isinstance(field, kind):
            return plain
    return partial(field.get_db_prep_save, connection=database)


def _in_utc(moment: datetime) -> str:
    return str(moment.astimezone(UTC).replace(tzinfo=None))
