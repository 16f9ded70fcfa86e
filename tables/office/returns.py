"""What players got back for their first stakes, beside what the coach expected of their play."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from tables.grading.days import Day

DEVIATIONS = 1.96  # Chance alone stays within this many 95 times in 100.
# With fewer bets, one bonus outweighs the rest and the result is far from a bell curve.
ENOUGH_BETS = 1000


class Return(NamedTuple):
    """Shares of the first stakes: 0.98 is 98 chips back for each 100."""

    actual: float
    expected: float
    margin: float

    @classmethod
    def of(cls, total: Day) -> "Return":
        return cls(
            1 - total.house_net / total.stakes,
            1 - total.expected_house_net / total.stakes,
            DEVIATIONS * math.sqrt(total.variance) / total.stakes,
        )

    @property
    def within_band(self) -> bool:
        return abs(self.actual - self.expected) <= self.margin


def running_totals(days: Sequence[Day]) -> list[Day]:
    totals: list[Day] = []
    for day in days:
        before = totals[-1] if totals else Day(day.date)
        totals.append(Day(day.date, *(a + b for a, b in zip(before[1:], day[1:], strict=True))))
    return totals
