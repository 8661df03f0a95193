"""Conditions on dates and years."""

import calendar
from datetime import date, timedelta
from typing import Any

from ergo_train.plans.written import TODAY
from ergo_train.policy.graph import Json
from ergo_train.policy.sampled.arithmetic import day_of
from ergo_train.policy.sampled.draft import Condition, Draft
from ergo_train.policy.sampled.expressions import call
from ergo_train.policy.sampled.tables import Column, Sense

QUARTERS = ("first", "second", "third", "fourth")
WEEK = list(calendar.day_name)


def is_the_date(draft: Draft, column: Column) -> bool:
    """Whether "in 2024" or "by month" can only mean this column."""
    dates = [c for c in draft.table.columns if c.sense in (Sense.DATE, Sense.YEAR) and c.is_own]
    is_plain = column.sense == Sense.DATE or column.name == "year"
    return dates == [column] and is_plain and not column.has("birth") and "due" not in column.words


def _period(unit: str, day: date) -> Any:
    spelt = {"quarter": f"{day.year}-Q{(day.month + 2) // 3}", "month": f"{day:%Y-%m}"}
    return day.year if unit == "year" else {"date": spelt.get(unit, str(day))}


def _said(draft: Draft, unit: str, day: date) -> str:
    quarter, year = (day.month + 2) // 3, day.year
    ways = {
        "year": [str(year)],
        "quarter": [f"Q{quarter} {year}", f"the {QUARTERS[quarter - 1]} quarter of {year}"],
        "month": [f"{day:%B %Y}", f"{day:%B %Y}", f"{day:%b %Y}"],
        "day": [str(day), f"{day.day} {day:%B %Y}", f"{day:%B} {day.day}, {year}"],
    }
    return draft.rng.choice(ways[unit])


def _day(draft: Draft, column: Column, is_anchor: bool) -> date:
    term = draft.cell(column) if is_anchor else draft.rng.choice(column.values)
    return day_of(term) if column.sense == Sense.DATE else date(int(term.value), 1, 1)


def _absolute(draft: Draft, column: Column) -> tuple[Json, str]:
    units = ["year"] * 3 + ["quarter", "month", "month", "day"] * (column.sense == Sense.DATE)
    unit = "year" if column.has("birth") else draft.rng.choice(units)
    day, other = _day(draft, column, True), _day(draft, column, False)
    slots = {"on": "on" if unit == "day" else "in"}
    if _period(unit, day) == _period(unit, other) or draft.chance(0.45):
        test = call("=", column.expr, _period(unit, day))
        return test, draft.say("= time", t=_said(draft, unit, day), **slots)
    if unit != "quarter" and draft.chance(0.25):
        first, last = sorted([day, other])
        test = call("between", column.expr, _period(unit, first), _period(unit, last))
        return test, draft.say(
            "between time", t=_said(draft, unit, first), u=_said(draft, unit, last)
        )
    sign = (">" if day > other else "<") + "=" * draft.chance(0.4)
    test = call(sign, column.expr, _period(unit, other))
    return test, draft.say(f"{sign} time", t=_said(draft, unit, other), **slots)


def _relative(draft: Draft, column: Column) -> tuple[Json, str]:
    if draft.chance(0.25):
        days = draft.rng.choice([7, 14, 30, 60, 90])
        ends = ({"date": str(day)} for day in (TODAY - timedelta(days), TODAY))
        words = f"in the {draft.rng.choice(['last', 'past'])} {days} days"
        return call("between", column.expr, *ends), words
    unit, days = draft.rng.choice([("year", 365), ("quarter", 91), ("month", 30)])
    is_last = draft.chance(0.6)
    period = _period(unit, TODAY - timedelta(days * is_last))
    return call("=", column.expr, period), f"{'last' if is_last else 'this'} {unit}"


def _recurring(draft: Draft, column: Column) -> tuple[Json, str]:
    day = _day(draft, column, True)
    if draft.chance(0.35):
        return call("in", call("month_name", column.expr), [f"{day:%B}"]), f"in {day:%B}"
    days, words = draft.rng.choice(
        [
            (WEEK[5:], draft.rng.choice(["on weekends", "on a weekend", "at the weekend"])),
            (WEEK[:5], "on weekdays"),
            ([f"{day:%A}"], draft.rng.choice([f"on a {day:%A}", f"on {day:%A}s"])),
        ]
    )
    return call("in", call("weekday", column.expr), days), words


def in_time(draft: Draft) -> Condition:
    column = draft.take(draft.free(Sense.DATE, Sense.YEAR))
    ways = [_absolute] * 4
    if column.sense == Sense.DATE and not column.has("birth"):
        ways += [_recurring] + [_relative] * 2 * (day_of(column.values[-1]).year >= TODAY.year)
    test, when = draft.rng.choice(ways)(draft, column)
    slots = draft.slots(column) | {"when": when}
    slots["only_when"] = when if is_the_date(draft, column) else None
    if test["function"] == "=" and column.sense == Sense.YEAR and not slots["only_when"]:
        return draft.condition("=", test, slots | {"n": str(test["args"][1])})
    if test["function"] == "=" and column.is_full and draft.chance(0.1):
        denial = draft.condition("not_when", call("not", test), slots)
        denial.opposite = draft.condition("when", test, slots)
        return denial
    return draft.condition("when", test, slots)
