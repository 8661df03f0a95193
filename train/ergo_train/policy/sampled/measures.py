"""Measures and the keys that they are grouped by, each with its words."""

from typing import NamedTuple

from ergo_train.policy.graph import Json
from ergo_train.policy.sampled.arithmetic import numeric
from ergo_train.policy.sampled.draft import Draft
from ergo_train.policy.sampled.expressions import call
from ergo_train.policy.sampled.periods import is_the_date
from ergo_train.policy.sampled.tables import GROUPS, Column, Sense
from ergo_train.policy.sampled.wording import many, number

FUNCTIONS = {"count": 26, "sum": 26, "average": 24, "median": 5, "min": 6, "max": 7}
FUNCTIONS |= {"count_distinct": 6}
RANKED = ("count", "sum", "average", "median", "count_distinct")
ADDED = ("count", "sum")
PERIODS = {"year": "yearly", "quarter": "quarterly", "month": "monthly", "week": "weekly"}


class Measure(NamedTuple):
    function: str
    name: str
    column: Column | None = None

    @property
    def expr(self) -> Json:
        return call(self.function, self.column.expr) if self.column else call("count")


class Key(NamedTuple):
    name: str
    expr: Json
    column: Column
    unit: str = ""  # Of a date.

    @property
    def plural(self) -> str:
        return many(self.name)


def measure_of(draft: Draft, function: str, column: Column) -> Measure:
    name = draft.say(function, **draft.slots(column), cs=many(column.name))
    return Measure(function, name.replace("total total", "sum of total"), column)


def any_measure(draft: Draft, functions: tuple[str, ...] = tuple(FUNCTIONS)) -> Measure:
    function = draft.rng.choices(functions, [FUNCTIONS[each] for each in functions])[0]
    if function == "count":
        noun = draft.table.noun
        return Measure(function, draft.say("count", noun=noun, nouns=many(noun)))
    if function == "count_distinct":
        return measure_of(draft, function, draft.own(*GROUPS))
    column = numeric(draft, Sense.AMOUNT) if function == "sum" else numeric(draft)
    return measure_of(draft, function, column)


def some_measures(draft: Draft) -> list[Measure]:
    """Each is of another column, or all are of one."""
    count = draft.rng.choices([1, 2, 3], [14, 5, 2])[0]
    if count > 1 and draft.chance(0.35):
        column = numeric(draft)
        functions = ["average", "min", "max", "median"] + ["sum"] * (column.sense == Sense.AMOUNT)
        own = [measure_of(draft, each, column) for each in draft.rng.sample(functions, count)]
        if all(each.name.split(" ", 1)[1] == column.name for each in own):
            own[:-1] = [each._replace(name=each.name.split()[0]) for each in own[:-1]]
        return own
    first = any_measure(draft)
    rest = tuple(function for function in FUNCTIONS if function != "count")
    own = [first] + [any_measure(draft, rest) for _ in range(count - 1)]
    return draft.rng.sample(own, count)


def measured(draft: Draft, measure: Measure) -> dict[str, str | None]:
    """The slots for a lone measure. A count takes the conditions into its own words."""
    if measure.column:
        return {"m": measure.name}
    rows = draft.described(draft.conditions)
    name = f"number of {rows}" if draft.conditions else measure.name
    return {"m": name, "counted": rows, "scope": ""}


def period(draft: Draft, units: tuple[str, ...]) -> Key:
    column = draft.take([c for c in draft.free(Sense.DATE) if c.is_own and c.is_full])
    unit = "year" if column.has("birth") else draft.rng.choice(units)
    name = draft.rng.choice(["weekday", "day of the week"]) if unit == "weekday" else unit
    if not is_the_date(draft, column):
        is_short = column.words[1:] == ["date"] and not column.words[0].endswith("ed")
        name = f"{column.words[0]} {unit}" if is_short else f"{name} of {column.name}"
    return Key(name, call(unit, column.expr), column, unit)


def any_key(draft: Draft) -> Key:
    has_dates = any(c.is_own and c.is_full for c in draft.free(Sense.DATE))
    has_period = any(c.sense == Sense.DATE for c in draft.used)
    if has_dates and not has_period and draft.chance(0.25):
        return period(draft, (*PERIODS, "year", "month", "month", "weekday", "day"))
    free = draft.free(*GROUPS, Sense.YEAR)
    column = draft.take([c for c in free if c.is_full and c.name != draft.table.noun])
    return Key(column.name, column.expr, column)


def how_many(draft: Draft, counts: tuple[int, ...] = (2, 3, 3, 4, 5, 5, 10)) -> tuple[int, str]:
    count = draft.rng.choice(counts) if draft.chance(0.4) else 1
    return count, number(count, draft.rng)
