"""The strategy chart in the reader's language."""

from collections.abc import Callable
from typing import Any

from django.utils.translation import gettext, gettext_lazy, ngettext, pgettext_lazy

from casino.coach.trainer.answers import DRILLS
from casino.coach.trainer.charts import UPCARDS, Cell, Chart, Redouble, Row, Special, Suits
from casino.coach.trainer.drills import Drill
from casino.rules import words
from casino.rules.cards import POINTS
from casino.rules.moves import Move

LETTERS = {
    Move.HIT: pgettext_lazy("one letter in the chart, for hit", "H"),
    Move.STAND: pgettext_lazy("one letter in the chart, for stand", "S"),
    Move.DOUBLE: pgettext_lazy("one letter in the chart, for double", "D"),
    Move.SPLIT: pgettext_lazy("one letter in the chart, for split", "P"),
    Move.SURRENDER: pgettext_lazy("one letter in the chart, for surrender", "U"),
}
_RESCUE_LETTER = pgettext_lazy("one letter in the chart, for rescue", "R")
_SUITS = {
    Suits.ANY: gettext_lazy("any suits"),
    Suits.MIXED: gettext_lazy("two suits"),
    Suits.SUITED: gettext_lazy("one suit"),
    Suits.PLAIN_SUITED: gettext_lazy("one suit, not spades"),
    Suits.NOT_SPADES: gettext_lazy("unless both are spades"),
    Suits.SPADES: gettext_lazy("both spades"),
}


def worded(chart: Chart) -> dict[str, Any]:
    # Translated once, not for each of some 400 cells.
    letters = {move: str(letter) for move, letter in LETTERS.items()}
    names = {move: str(words.MOVES[move]) for move in LETTERS}
    rescue = str(_RESCUE_LETTER), words.move_name(Move.SURRENDER, doubled=True)
    change = gettext("With %(count)d cards or more: %(move)s.")
    special = gettext("See the exceptions.")

    def cell(cell: Cell, doubled: bool) -> dict[str, Any]:
        rescued = doubled and cell.move is Move.SURRENDER
        letter, name = rescue if rescued else (letters[cell.move], names[cell.move])
        spoken = [f"{name}."]
        spoken += [change % {"count": n, "move": names[move]} for n, move in cell.changes]
        return {
            "move": cell.move,
            "letter": letter,
            "changes": [f"{letters[move]}{count}" for count, move in cell.changes],
            "special": cell.special,
            "spoken": " ".join([*spoken, special] if cell.special else spoken),
        }

    def grid(drill: Drill, rows: list[Row], label: Callable[[Row], str]) -> dict[str, Any]:
        doubled = drill in (Drill.RESCUE, Drill.REDOUBLE)
        lines = [(label(row), [cell(each, doubled) for each in row.cells]) for row in rows]
        return {"name": drill, "title": DRILLS[drill], "rows": lines}

    def redouble_grid(each: Redouble) -> dict[str, Any]:
        hard = grid(Drill.REDOUBLE, each.hard, _totals)
        soft = grid(Drill.REDOUBLE, each.soft, lambda row: gettext("soft %s") % _totals(row))
        title = ngettext("After %d double", "After %d doubles", each.doubled) % each.doubled
        rows = hard["rows"] + soft["rows"]
        return {"name": f"{Drill.REDOUBLE}-{each.doubled}", "title": title, "rows": rows}

    grids = [
        grid(Drill.HARD, chart.hard, _totals),
        grid(Drill.SOFT, chart.soft, _totals),
        grid(Drill.PAIRS, chart.pairs, lambda row: _hand(row.first, row.first)),
        *map(redouble_grid, chart.redoubles),
        grid(Drill.RESCUE, chart.rescue, _totals),
    ]
    legend = [(move, letters[move], names[move]) for move in LETTERS]
    return {
        "upcards": [_value(POINTS[card]) for card in UPCARDS],
        "grids": [each for each in grids if each["rows"]],
        "specials": [_special(each) for each in chart.specials],
        "legend": [*legend, (Move.SURRENDER, *rescue)] if chart.rescue else legend,
        "redoubling": bool(chart.redoubles),
        "example": f"{letters[Move.HIT]}4",
    }


def _special(special: Special) -> dict[str, Any]:
    return {
        "hand": _hand(*special.values),
        "suits": _SUITS[special.suits],
        "upcards": ", ".join(_value(POINTS[card]) for card in special.upcards),
        "move": words.MOVES[special.move],
    }


def _totals(row: Row) -> str:
    return str(row.first) if row.first == row.last else f"{row.first}–{row.last}"


def _hand(*values: int) -> str:
    return "-".join(map(_value, values))


def _value(value: int) -> str:
    """As printed on the cards. The shoe has no 10s, so the king stands for the three pictures."""
    return {1: "A", 10: "K"}.get(value, str(value))
