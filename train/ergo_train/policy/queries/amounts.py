"""Which number or period of a question, under which comparison, says what a condition says."""

import calendar
import math
import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from ergo_train.policy.graph import Json

Bound = tuple[float, int]  # A value, and 1 for just above it.
Span = tuple[Bound, Bound]  # The second is outside it.
LOWEST, HIGHEST = (-math.inf, 0), (math.inf, 0)
SIGNS = {"=": "equal", "<": "below", "<=": "at_most", ">": "above", ">=": "at_least"}
_PLACES = {
    name: i
    for each in (calendar.month_name, ["", *calendar.day_name])
    for i, name in enumerate(each)
}


def _days(text: str) -> tuple[date, date] | None:
    found = re.fullmatch(r"(\d{4})(?:-Q(\d)|-W(\d\d)|-(\d\d)(?:-(\d\d)(?:.00:00.*)?)?)?", text)
    if not found or not 1 <= int(found[1]) < 9999:
        return None
    year, quarter, week, month, day = (int(part or 0) for part in found.groups())
    if day or week:
        start = date(year, month, day) if day else date.fromisocalendar(year, week, 1)
        return start, start + timedelta(1 if day else 7)
    first, count = (3 * quarter - 2, 3) if quarter else (month, 1) if month else (1, 12)
    years, after = divmod(first - 1 + count, 12)
    return date(year, first, 1), date(year + years, after + 1, 1)


def extent(value: Any, is_date: bool, is_whole: bool = False) -> Span | None:
    """Among whole numbers, just above 4 is 5."""
    if is_date and (days := _days(f"{value:.0f}" if isinstance(value, float) else str(value))):
        return (days[0].toordinal(), 0), (days[1].toordinal(), 0)
    if clock := re.fullmatch(r"(\d\d):(\d\d)(:00)?", str(value)):
        value = int(clock[1]) + int(clock[2]) / 60
    try:
        number = round(float(value), 9)
    except (TypeError, ValueError):
        return None
    return (number, 0), (number + 1, 0) if is_whole else (number, 1)


def span_of(sign: str, low: Span, high: Span) -> Span:
    return {
        "=": (low[0], high[1]),
        "<": (LOWEST, low[0]),
        "<=": (LOWEST, high[1]),
        ">": (high[1], HIGHEST),
        ">=": (low[0], HIGHEST),
    }[sign]


def saying(
    tests: list[tuple[str, Any]], numbers: list[Json], is_date: bool
) -> Iterator[tuple[str, int]]:
    """Each variant and number that come to all of the signs and values together."""
    for is_whole in False, True:
        extents = [(sign, extent(value, is_date, is_whole)) for sign, value in tests]
        spans = [span_of(sign, own, own) for sign, own in extents if own]
        if len(spans) < len(tests):
            return
        wanted = max(span[0] for span in spans), min(span[1] for span in spans)
        for i, number in enumerate(numbers):
            low, high = (extent(number[end], is_date, is_whole) for end in ("from", "to"))
            if not low or not high or (number["part"] and is_date):
                continue
            yield from (
                (name, i) for sign, name in SIGNS.items() if span_of(sign, low, high) == wanted
            )
            ends = {"first_end": low, "last_end": high} if low != high else {}
            yield from ((name, i) for name, end in ends.items() if end == wanted)


def calendar_parts(part: str, values: tuple[Any, ...], numbers: list[Json]) -> list[int]:
    """The months, weekdays or quarters of the question that make up the values."""
    wanted = {_PLACES.get(value, value) for value in values}
    own = {
        i: set(range(int(number["from"]), int(number["to"]) + 1))
        for i, number in enumerate(numbers)
        if number["part"] == part
    }
    inside = [i for i, places in own.items() if places <= wanted]
    return inside if {place for i in inside for place in own[i]} == wanted else []
