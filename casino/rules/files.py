"""Finding the records in a file: one JSON document, or JSON Lines."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple, TextIO

from casino.rules.record import BadRecord

_STRINGS_AND_BRACKETS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]')


class Limits(NamedTuple):
    size: int
    nesting: int


class Found(NamedTuple):
    where: str
    value: object  # A BadRecord where the text could not be read.


def records(file: TextIO, limits: Limits) -> Iterator[Found]:
    """Holds at most one record's limit of text at a time, however long the file is."""
    lines = _lines(file, limits.size)
    head, size = [], 0
    for line in lines:
        head.append(line)
        size += len(line.encode(errors="replace"))
        if size > limits.size:
            break
    text = "".join(head)
    filled = [line.strip() for line in head if line.strip()]
    if len(filled) > 1:
        whole = _parse(text, limits)
        # A broken document is one fault, not a fault on every line.
        if not isinstance(whole, BadRecord) or _is_one_document(filled):
            yield from _unpack("the document", whole)
            return
    for number, line in enumerate(chain(head, lines), 1):
        if line.strip():
            yield from _unpack(f"line {number}", _parse(line, limits))


def _is_one_document(lines: list[str]) -> bool:
    """Some line runs on into the next, and none is a record by itself."""
    opens = any(line.endswith(("{", "[", ",")) for line in lines)
    return opens and not any(line[0] + line[-1] == "{}" and '"bets"' in line for line in lines)


def _lines(file: TextIO, size: int) -> Iterator[str]:
    """Each line, cut just past the limit."""
    while line := file.readline(size + 1):
        yield line
        while line and not line.endswith("\n"):
            line = file.readline(size)


def _unpack(where: str, value: object) -> Iterator[Found]:
    if isinstance(value, list) and value:
        yield from (Found(f"{where}, record {n}", each) for n, each in enumerate(value, 1))
    else:
        yield Found(where, value)


def _parse(text: str, limits: Limits) -> object:
    if len(text.encode(errors="replace")) > limits.size:
        return BadRecord(f"longer than the limit of {limits.size} bytes")
    depth = 0
    for token in _STRINGS_AND_BRACKETS.finditer(text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > limits.nesting:
            return BadRecord(f"nested deeper than the limit of {limits.nesting}")
    try:
        return json.loads(text, object_pairs_hook=_without_repeats, parse_constant=_refuse)
    except ValueError as error:
        return BadRecord(f"not valid JSON: {error}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Readers disagree on which of two values counts, so a proof must not hold both."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {key!r} appears twice")
        found[key] = value
    return found


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not a number")
