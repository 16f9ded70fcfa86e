"""Whole tables side by side in constant memory: each is read in order, and merged as it comes."""

from collections.abc import Iterator
from heapq import merge
from itertools import groupby, repeat
from typing import Any, TypeAlias

from django.db.models import QuerySet

Row: TypeAlias = Any  # A named tuple of the fields asked for.
_ROWS_AT_ONCE = 500


def stream(rows: QuerySet[Any], *fields: str) -> Iterator[Row]:
    return iter(rows.values_list(*fields, named=True).iterator(_ROWS_AT_ONCE))


def side_by_side(*streams: Iterator[Row]) -> Iterator[tuple[Any, Iterator[tuple[int, Row]]]]:
    """Group streams that are each sorted by their first field.

    Yields each such key with its rows, stream after stream, and the number of each row's stream.
    """
    numbered = (zip(repeat(number), rows) for number, rows in enumerate(streams))
    return groupby(merge(*numbered, key=_key), _key)


def gathered(*streams: Iterator[Row]) -> Iterator[tuple[Any, list[list[Row]]]]:
    """As `side_by_side`, with a list for each stream: for keys that have only a few rows."""
    for key, rows in side_by_side(*streams):
        lists: list[list[Row]] = [[] for _ in streams]
        for number, row in rows:
            lists[number].append(row)
        yield key, lists


def _key(numbered: tuple[int, Row]) -> Any:
    return numbered[1][0]
