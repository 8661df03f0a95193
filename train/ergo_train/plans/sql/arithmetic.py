"""Arithmetic and aggregates, each in its one plain form, however SQL spells it."""

from dataclasses import replace
from functools import reduce

from ergo_train.plans.sql.conditions import TRUE, all_of, deny, truth
from ergo_train.plans.sql.dates import part
from ergo_train.plans.sql.parts import Call, Const, Expr, call

ZERO, ONE, HUNDRED, NULL = Const(0), Const(1), Const(100), Const(None, "missing")
_SECONDS = {"seconds_between": 1, "minutes_between": 60, "hours_between": 3600}
_SECONDS |= {"days_between": 86400}
_COUNTED_IN = {"julianday": "days_between", "unixepoch": "seconds_between"}


def _as_number(expr: Expr) -> Expr:
    return call("if", truth(expr), ONE, ZERO) if expr.kind == "boolean" else expr


def add(operator: str, left: Expr, right: Expr) -> Expr:
    match left, right:
        case Const(a, "number"), Const(b, "number"):
            return Const(a + b if operator == "+" else a - b)
        case _, Const(0):
            return left
        case Call(unit, (end,)), Call(same, (start,)) if unit == same and unit in _COUNTED_IN:
            return call(_COUNTED_IN[unit], start, end)
        case _, Call("<", (Call("month_and_day", (end,)), Call("month_and_day", (start,)))) if (
            operator == "-" and left == add("-", part("year", end), part("year", start))
        ):
            return call("years_between", start, end)
        case Call("/", (now, before)), Const(1) if operator == "-":
            return call("/", call("-", now, before), before)
    if operator == "-" and left.kind == right.kind == "date":
        return call("days_between", right, left)
    return call(operator, _as_number(left), _as_number(right))


def _factors(expr: Expr) -> tuple[list[Expr], list[Expr]]:
    """Those above the line, and those below."""
    match expr:
        case Call("*", (a, b)):
            (above, below), (more_above, more_below) = _factors(a), _factors(b)
            return above + more_above, below + more_below
        case Call("/", (a, b)):
            above, below = _factors(a)
            return above, below + [b] * (b != ONE)
    return [expr] * (expr != ONE), []


def _product(factors: list[Expr]) -> Expr:
    """Constants come last."""
    ordered = sorted(factors, key=lambda factor: isinstance(factor, Const)) or [ONE]
    return reduce(lambda a, b: call("*", a, b), ordered)


def _in_other_unit(above: list[Expr], below: list[Expr]) -> Expr | None:
    """A time between two moments that is only scaled, such as days times 24."""
    span = _product(above[:1])
    if not isinstance(span, Call) or span.function not in _SECONDS:
        return None
    seconds = _SECONDS[span.function]
    for power, factors in ((-1, above[1:]), (1, below)):
        for factor in factors:
            if not isinstance(factor, Const) or factor.kind != "number" or not factor.value:
                return None
            seconds *= factor.value**power
    units = (name for name, size in _SECONDS.items() if abs(size - seconds) < 1e-6)
    return next((Call(name, span.args) for name in units), None)


def multiply(operator: str, left: Expr, right: Expr) -> Expr:
    above, below = _factors(call(operator, _as_number(left), _as_number(right)))
    if span := _in_other_unit(above, below):
        return span
    if HUNDRED in above and below and len(above) > 1 and not isinstance(below[0], Const):
        above.remove(HUNDRED)
        return call("percent", _product(above), _product(below))
    return call("/", _product(above), _product(below)) if below else _product(above)


def _only_when(value: Expr, skipped: tuple[Expr, ...]) -> tuple[Expr, Expr] | None:
    """`value` as another and a condition, if it is one of `skipped` where that fails."""
    match value:
        case Call("if", (condition, then, otherwise)) if otherwise in skipped:
            return then, condition
        case Call("if", (condition, then, otherwise)) if then in skipped:
            return otherwise, deny(condition)
        case Call("*", (a, b)) if ZERO in skipped:
            for factor, other in ((a, b), (b, a)):
                if found := _only_when(factor, skipped):
                    return multiply("*", other, found[0]), found[1]
    return None


def aggregate(function: str, value: Expr | None, where: Expr | None = None) -> Expr:
    if value and function in ("sum", "average"):
        value = _as_number(value)
    skipped = (NULL, ZERO) if function == "sum" else (NULL,)
    while value and (found := _only_when(value, skipped)):
        value, where = found[0], all_of([where, found[1]])
    match function, value:
        case "average", Call("if", (condition, Const(1 | 100) as scale, Const(0))):
            passing = aggregate("count", None, all_of([where, condition]))
            return multiply("/", multiply("*", passing, scale), aggregate("count", None, where))
        case ("sum", Const(1)) | ("count", Const()):
            function, value = "count", None
        case "count", Call() as counted if counted.kind == "boolean":
            value, where = None, all_of([where, counted])
    return Call(function, (value,) if value else (), None if where == TRUE else where)


def restricted(measure: Call, conditions: list[Expr]) -> Call:
    where = all_of([*conditions, measure.where])
    return replace(measure, where=None if where == TRUE else where)
