"""SQL's ways of spelling dates, their parts and their ranges."""

import calendar
import re
from contextlib import suppress
from datetime import date, datetime, timedelta

from ergo_train.plans.schema import NoPlanError
from ergo_train.plans.sql.parts import Call, Const, Expr, call

FORMATS = {
    "%Y": "year",
    "%Y-%m": "month",
    "%Y%m": "month",
    "%Y-%m-%d": "day",
    "%Y-%W": "week",
    "%m": "month_name",
    "%m-%d": "month_and_day",
    "%w": "weekday",
    "%d": "day_of_month",
    "%H": "hour",
    "%J": "julianday",
    "%s": "unixepoch",
}
# By substr()'s start and length.
SLICES = {
    (1, 4): "year",
    (0, 5): "year",
    (1, 7): "month",
    (1, 10): "day",
    (6, 2): "month_name",
    (9, 2): "day_of_month",
    (12, 2): "hour",
}
PARTS = {*FORMATS.values(), "quarter", "quarter_of_year"}
# By the number that strftime() gives.
NAMES = {
    "month_name": ["", *calendar.month_name[1:]],
    "weekday": [calendar.day_name[-1], *calendar.day_name[:-1]],
}
_ISO = re.compile(r"(\d{4})[-/](\d\d?)(?:[-/](\d\d?)(?:[ T](\d\d?):(\d\d)(:\d\d)?[.\d]*Z?)?)?")
_WORDED = {"%d %B %Y": 10, "%B %d, %Y": 10, "%B %Y": 7}  # With their lengths in ISO.
_AMERICAN = re.compile(r"(\d\d?)/(\d\d?)/(\d{4})(.*)")


def _in_words(text: str) -> Const | None:
    for spelling, length in _WORDED.items() if re.search(r"[a-z],? .*\d{4}$", text) else ():
        with suppress(ValueError):
            return Const(datetime.strptime(text, spelling).isoformat()[:length], "date")
    return None


def literal(text: str) -> Const | None:
    """A year alone is a number."""
    if re.fullmatch(r"\d{4}", text):
        return Const(int(text))
    if re.fullmatch(r"\d{4}-(Q[1-4]|W\d\d)", text):
        return Const(text, "date")
    if american := _AMERICAN.fullmatch(text):
        text = american.expand(r"\3-\1-\2\4")
    if not (found := _ISO.fullmatch(text)):
        return _in_words(text)
    year, month, day, hour, minute, second = found.groups()
    spelt = "-".join(part.zfill(2) for part in (year, month, day) if part)
    clock = f"T{hour:0>2}:{minute}{second or ':00'}" if hour else ""
    return Const(spelt + ("" if clock == "T00:00:00" else clock), "date")


def as_day(expr: Expr) -> date | None:
    if not isinstance(expr, Const) or expr.kind not in ("date", "string"):
        return None
    try:
        return date.fromisoformat(expr.value) if re.fullmatch(r"[\d-]{10}", expr.value) else None
    except ValueError:
        return None


def of_day(day: date) -> Const:
    return Const(day.isoformat(), "date")


def _period(function: str, day: date) -> Const | None:
    spellings = {
        "quarter": f"{day.year}-Q{(day.month + 2) // 3}",
        "month": f"{day:%Y-%m}",
        "week": f"{day:%G-W%V}",
        "day": day.isoformat(),
    }
    if function == "year":
        return Const(day.year)
    return Const(spellings[function], "date") if function in spellings else None


def part(function: str, whole: Expr) -> Expr:
    if isinstance(whole, Const) and whole.kind == "string":
        whole = literal(whole.value) or whole
    if (day := as_day(whole)) and (known := _period(function, day)):
        return known
    if isinstance(whole, Call) and whole.function == "day":
        whole = whole.args[0]
    return whole if function == "year" and whole.kind == "number" else call(function, whole)


def shifted(start: Expr, modifier: str) -> Const:
    """As SQLite's date(start, modifier)."""
    day = as_day(start)
    found = re.fullmatch(r"([-+]?\d+) (day|month|year)s?", modifier)
    if day and modifier in ("start of month", "start of year"):
        return of_day(day.replace(month=1 if "year" in modifier else day.month, day=1))
    if not day or not found:
        raise NoPlanError("a date is shifted")
    if found[2] == "day":
        return of_day(day + timedelta(int(found[1])))
    months = 12 * day.year + day.month - 1 + int(found[1]) * (12 if found[2] == "year" else 1)
    return of_day(date(months // 12, months % 12 + 1, 1) + timedelta(day.day - 1))


def whole_periods(low: Expr, high: Expr) -> tuple[Expr, Expr]:
    """A range's ends as years, a quarter or months, if it covers those exactly."""
    if isinstance(high, Const) and high.kind == "date":
        high = Const(high.value.removesuffix("T23:59:59"), "date")
    first, last = as_day(low), as_day(high)
    for function in ("year", "quarter", "month") if first and last else ():
        assert first and last
        start, end = _period(function, first), _period(function, last)
        before, after = (_period(function, d) for d in (first - timedelta(1), last + timedelta(1)))
        is_exact = start != before and end != after
        if start and end and is_exact and (function != "quarter" or start == end):
            return start, end
    return low, high
