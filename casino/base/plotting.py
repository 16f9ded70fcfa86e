"""The axes of the room's SVG plots."""

import math
from collections.abc import Sequence
from typing import NamedTuple


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is no smaller."""
    power = 10 ** math.floor(math.log10(least))
    return float(next(n * power for n in (1, 2, 5, 10) if n * power >= least))


class Axis(NamedTuple):
    low: float
    step: float
    steps: int

    @classmethod
    def around(cls, values: Sequence[float], finest: float, steps: int = 4) -> "Axis":
        """About so many round steps, none below `finest`, that take in every value."""
        step = round_step(max((max(values) - min(values)) / steps, finest))
        first = math.floor(min(values) / step)
        return cls(first * step, step, max(1, math.ceil(max(values) / step) - first))

    def y(self, value: float) -> str:
        """Per cent from the top. As text, so that no language puts a comma in it."""
        return f"{100 - 100 * (value - self.low) / (self.step * self.steps):.2f}"

    @property
    def ticks(self) -> list[float]:
        """From the top down."""
        return [self.low + n * self.step for n in range(self.steps, -1, -1)]
