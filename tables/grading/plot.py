"""A player's result over time, split three ways, and laid out for an SVG."""

from datetime import datetime
from typing import NamedTuple

from casino.base.plotting import Axis, round_step
from casino.rules.game import CHIP
from tables.grading.models import Grade, Scorecard

MOST_POINTS = 250
LINES = ("luck", "edge", "mistakes", "result")  # In the order that they are painted.


class Split(NamedTuple):
    """The result after some rounds. Its three parts are signed, and add up to it exactly."""

    rounds: int
    at: datetime
    result: int = 0
    edge: int = 0
    mistakes: int = 0

    @property
    def luck(self) -> int:
        return self.result - self.edge - self.mistakes


class ResultPlot(NamedTuple):
    """Places are percentages of the frame, as text, so that no language puts a comma in them."""

    lines: dict[str, str]
    levels: list[tuple[str, int]]
    marks: list[tuple[str, Split]]
    figures: list[Split]  # For those who cannot see the lines.

    @property
    def last(self) -> Split:
        return self.figures[-1]


def plot_of(card: Scorecard) -> ResultPlot:
    """Reads only the points that it draws, however many rounds there are."""
    total, stride = card.rounds, int(round_step(max(card.rounds / 5, 1)))
    marked = range(stride, total + 1, stride)
    wanted = {1, *marked, *(total * n // MOST_POINTS for n in range(MOST_POINTS + 1))}
    grades = Grade.objects.filter(player_id=card.pk, ordinal__in=wanted).order_by("ordinal")
    rows = grades.values_list("ordinal", "at", "total_net", "total_edge", "total_cost")
    splits = [Split(n, at, net, -round(edge), -cost) for n, at, net, edge, cost in rows]
    splits.insert(0, Split(0, splits[0].at))

    axis = Axis.around([getattr(split, line) for split in splits for line in LINES], CHIP, 5)

    def across(split: Split) -> str:
        return f"{100 * split.rounds / total:.2f}"

    return ResultPlot(
        lines={
            line: " ".join(f"{across(split)},{axis.y(getattr(split, line))}" for split in splits)
            for line in LINES
        },
        levels=[(axis.y(tick), round(tick)) for tick in reversed(axis.ticks)],
        marks=[(across(split), split) for split in splits if split.rounds % stride == 0],
        figures=[split for split in splits if split.rounds in (*marked, total)],
    )
