"""Whether a plan's result is the rows that a data set gives for its question."""

import itertools
import math
from typing import Any

from ergo_train.plans.running import Json
from ergo_train.plans.sql import conditions, dates

Cell = str | float | None
Row = tuple[Cell, ...]


def _cell(value: Any) -> Cell:
    """One spelling for each number, date and truth value."""
    if value is None or value == "":
        return None
    text = " ".join(str(value).split())
    if text.lower() in ("true", "false"):
        return float(text.lower() == "true")
    found = conditions.number(text) or dates.literal(text)
    return text if not found else found.value if found.kind == "date" else float(found.value)


def _is_same(a: Cell, b: Cell) -> bool:
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=1e-4, abs_tol=1e-9)
    return a == b


def _find(row: Row, among: dict[Row, Any]) -> Row | None:
    if row in among:
        return row
    return next((other for other in among if all(map(_is_same, row, other))), None)


def _has_rows(wanted: list[Row], got: list[Row], ranks: list[int] | None) -> bool:
    places: dict[Row, int] = {}
    for index, row in enumerate(got):
        places.setdefault(row, ranks[index] if ranks else 0)
    different, order = dict.fromkeys(wanted), []
    for row in different:
        if (found := _find(row, places)) is None:
            return False
        order.append(places[found])
    return order == sorted(order) and all(_find(row, different) is not None for row in places)


def is_right(result: Json, rows: list[list[Any]], ordered: bool = False) -> bool:
    """`result` is from running.run(). Repeats and further columns do no harm, numbers may differ by
    one part in 10,000, and rows that tie may come in any order."""
    wanted, got = ([tuple(map(_cell, row)) for row in each] for each in (rows, result["rows"]))
    if not wanted or not got:
        return wanted == got
    ranks = (result["ranks"] or list(range(len(got)))) if ordered else None
    fitting = [
        [c for c in range(len(got[0])) if any(_is_same(cell, row[c]) for row in got)]
        for cell in wanted[0]
    ]
    return any(
        _has_rows(wanted, [tuple(row[c] for c in columns) for row in got], ranks)
        for columns in itertools.islice(itertools.product(*fitting), 256)
    )
