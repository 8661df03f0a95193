"""Columns that are worked out from a row's own."""

import operator
from collections.abc import Callable
from datetime import date

from ergo_train.plans.written import TODAY
from ergo_train.policy.graph import NUMBER, Term
from ergo_train.policy.sampled.draft import Draft
from ergo_train.policy.sampled.expressions import call
from ergo_train.policy.sampled.tables import NUMBERS, SENSES, Column, Sense
from ergo_train.policy.sampled.wording import NoFitError

OPERATORS: dict[str, tuple[str, Callable[[float, float], float]]] = {
    "times": ("*", operator.mul),
    "minus": ("-", operator.sub),
    "plus": ("+", operator.add),
    "ratio": ("/", operator.truediv),
    "days": ("days_between", lambda first, last: last - first),
}
TAKINGS = {"revenue", "amount", "total", "sales", "value", "discount", "disc"}


def day_of(term: Term) -> date:
    return date.fromisoformat(term.label[:10])


def _size(term: Term) -> float:
    return term.value if term.kind == NUMBER else day_of(term).toordinal()


def _cells(numbers: dict[int, float]) -> dict[int, Term]:
    if len({*numbers.values()}) < 2:
        raise NoFitError
    return {row: Term(NUMBER, None, "", round(value, 4)) for row, value in numbers.items()}


def are_alike(a: Column, b: Column) -> bool:
    """Whether they measure the same kind of thing, so that they can be compared or subtracted."""
    if a is b or (a.sense == Sense.DATE) != (b.sense == Sense.DATE):
        return False
    if a.sense == Sense.DATE:
        return not a.has("birth") and not b.has("birth")
    shared = a.words[-1] == b.words[-1] or (a.has("quantity") and b.has("quantity"))
    return shared or (a.has("money") and b.has("money") and a.has("level") == b.has("level"))


def pair(draft: Draft, fits: Callable[[Column, Column], bool], *senses: Sense) -> list[Column]:
    """The first is the table's own."""
    free = [column for column in draft.free(*senses) if column is not draft.stranger]
    pairs = [[a, b] for a in free if a.is_own for b in free if a is not b and fits(a, b)]
    if not pairs:
        raise NoFitError
    draft.used += (chosen := draft.rng.choice(pairs))
    return chosen


def alike_pair(draft: Draft, *senses: Sense) -> list[Column]:
    return pair(draft, lambda a, b: b.is_own and are_alike(a, b), *senses)


def _is_quantity_and_price(a: Column, b: Column) -> bool:
    return a.has("quantity") and (b.words[-1] == "price" or b.name == "unit cost")


def _age(draft: Draft) -> Column:
    born = draft.take([c for c in draft.free(Sense.DATE) if c.has("birth") and c.is_own])
    if "age" in draft.profile.words:
        raise NoFitError
    cells = _cells({row: TODAY.year - day_of(t).year for row, t in born.cells.items()})
    expr = call("years_between", born.expr, {"date": str(TODAY)})
    return Column("age", Sense.LEVEL, expr, cells, traits=tuple(SENSES["traits"]["age"]))


def _worked_out(draft: Draft, how: str) -> Column:
    if how == "times":
        a, b = pair(draft, _is_quantity_and_price, *NUMBERS)
    elif how == "ratio":
        a, b = pair(draft, lambda a, b: b.is_own and b.values[0].value > 0, Sense.AMOUNT)
    else:
        a, b = alike_pair(draft, *([Sense.DATE] if how == "days" else NUMBERS))
    rows = [row for row in a.cells if row in b.cells]
    if how == "days" and sum(a.cells[r].label > b.cells[r].label for r in rows) > len(rows) / 2:
        a, b = b, a
    function, work = OPERATORS[how]
    cells = _cells({row: work(_size(a.cells[row]), _size(b.cells[row])) for row in rows})
    name = draft.say(how, a=a.name, b=b.name)
    is_sold = how == "times" and b.words[-1] == "price" and not TAKINGS & draft.profile.words
    name = draft.rng.choice([name, "revenue"]) if is_sold else name
    adds_up = how == "times" or (how in ("plus", "minus") and a.sense == Sense.AMOUNT)
    return Column(
        name, Sense.AMOUNT if adds_up else Sense.LEVEL, call(function, a.expr, b.expr), cells
    )


def numeric(draft: Draft, *senses: Sense, ages: bool = True) -> Column:
    """A column of the table's own, or now and then one that is worked out."""
    senses = senses or NUMBERS
    ways = [*OPERATORS, "times", "days", *["age"] * ages]
    for how in draft.rng.sample(ways, 3) if draft.chance(0.2) else ():
        used = list(draft.used)
        try:
            column = _age(draft) if how == "age" else _worked_out(draft, how)
            if column.sense in senses:
                return column
        except NoFitError:
            pass
        draft.used = used
    return draft.own(*senses)
