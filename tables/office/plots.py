"""Plots by day, as SVG paths in a box of one unit a day by 100. The page stretches them."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple


class Scale(NamedTuple):
    low: float
    step: float
    steps: int

    @classmethod
    def around(cls, values: Sequence[float], finest: float) -> "Scale":
        """Round numbers, no closer together than `finest`, that take in every value."""
        least, most = min(values), max(values)
        rough = max((most - least) / 4, finest)
        power = 10 ** math.floor(math.log10(rough))
        step = next(n * power for n in (1, 2, 5, 10) if n * power >= rough)
        first = math.floor(least / step)
        return cls(first * step, step, max(1, math.ceil(most / step) - first))

    def y(self, value: float) -> float:
        return 100 - 100 * (value - self.low) / (self.step * self.steps)

    @property
    def ticks(self) -> list[float]:
        """From the top down."""
        return [self.low + n * self.step for n in range(self.steps, -1, -1)]


class Plot(NamedTuple):
    title: str
    days: int
    ticks: list[str]
    paths: dict[str, str]  # By CSS class, from the back to the front.


def bars(title: str, values: Sequence[int], unit: int, show: Callable[[int], str]) -> Plot:
    scale = Scale.around([0, *values], unit)
    paths = {"rules": _rules(scale, len(values)), "above": "", "below": ""}
    for day, value in enumerate(values):
        if value:
            bar = f"M{day + 0.12:.2f} {scale.y(0):.2f}V{scale.y(value):.2f}h.76V{scale.y(0):.2f}z"
            paths["above" if value > 0 else "below"] += bar
    return Plot(title, len(values), [show(round(tick)) for tick in scale.ticks], paths)


def funnel(
    title: str,
    days: int,
    points: Sequence[tuple[float, float, float]],
    show: Callable[[float], str],
) -> Plot:
    """`points` are the last days' (actual, expected, margin), each level across its day."""
    actual = [point[0] for point in points]
    expected = [point[1] for point in points]
    upper = [middle + margin for _, middle, margin in points]
    lower = [middle - margin for _, middle, margin in points]
    scale = Scale.around([*actual, *upper, *lower], 0.001)

    def corners(values: list[float]) -> list[str]:
        levels = enumerate(values, days - len(values))
        return [f"{x} {scale.y(value):.2f}" for day, value in levels for x in (day, day + 1)]

    paths = {
        "rules": _rules(scale, days),
        "band": f"M{'L'.join(corners(upper) + corners(lower)[::-1])}z",
        "expected": f"M{'L'.join(corners(expected))}",
        "actual": f"M{'L'.join(corners(actual))}",
    }
    return Plot(title, days, [show(tick) for tick in scale.ticks], paths)


def _rules(scale: Scale, days: int) -> str:
    return "".join(f"M0 {scale.y(tick):.2f}H{days}" for tick in scale.ticks)
