"""A finished round's records, one a line."""

import json
from collections.abc import Iterator

from tables.models import Round

_LINES_AT_ONCE = 100


def lines_of(round_: Round) -> Iterator[str]:
    entries = round_.crowd["entries"] if round_.crowd else 0
    if not entries:
        yield json.dumps(round_.record()) + "\n"
    for first in range(1, entries + 1, _LINES_AT_ONCE):
        bets = round_.stakes.filter(seat__range=(first, first + _LINES_AT_ONCE - 1)).order_by(
            "seat"
        )
        yield "".join(json.dumps(round_.as_played_by(bet).record()) + "\n" for bet in bets)
