"""Plots by day, as SVG paths in a box of one unit a day by 100. The page stretches them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from casino.base.plotting import Axis


class DailyPlot(NamedTuple):
    title: str
    days: int
    ticks: list[str]
    paths: dict[str, str]  # By CSS class, from the back to the front.


def bars(title: str, values: Sequence[int], unit: int, show: Callable[[int], str]) -> DailyPlot:
    axis = Axis.around([0, *values], unit)
    paths = {"rules": _grid(axis, len(values)), "above": "", "below": ""}
    for day, value in enumerate(values):
        if value:
            bar = f"M{day + 0.12:.2f} {axis.y(0)}V{axis.y(value)}h.76V{axis.y(0)}z"
            paths["above" if value > 0 else "below"] += bar
    return DailyPlot(title, len(values), [show(round(tick)) for tick in axis.ticks], paths)


def funnel(
    title: str,
    days: int,
    points: Sequence[tuple[float, float, float]],
    show: Callable[[float], str],
) -> DailyPlot:
    """`points` are the last days' (actual, expected, margin), each level across its day."""
    actual = [point[0] for point in points]
    expected = [point[1] for point in points]
    upper = [middle + margin for _, middle, margin in points]
    lower = [middle - margin for _, middle, margin in points]
    axis = Axis.around([*actual, *upper, *lower], 0.001)

    def corners(values: list[float]) -> list[str]:
        levels = enumerate(values, days - len(values))
        return [f"{x} {axis.y(value)}" for day, value in levels for x in (day, day + 1)]

    paths = {
        "rules": _grid(axis, days),
        "band": f"M{'L'.join(corners(upper) + corners(lower)[::-1])}z",
        "expected": f"M{'L'.join(corners(expected))}",
        "actual": f"M{'L'.join(corners(actual))}",
    }
    return DailyPlot(title, days, [show(tick) for tick in axis.ticks], paths)


def _grid(axis: Axis, days: int) -> str:
    return "".join(f"M0 {axis.y(tick)}H{days}" for tick in axis.ticks)
