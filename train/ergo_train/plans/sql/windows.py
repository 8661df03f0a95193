"""Window functions, and tests for the highest or lowest, as steps."""

from dataclasses import replace

from ergo_train.plans.schema import NoPlanError
from ergo_train.plans.sql.arithmetic import HUNDRED
from ergo_train.plans.sql.conditions import conjuncts
from ergo_train.plans.sql.parts import (
    AGGREGATES,
    Call,
    Const,
    Expr,
    Key,
    Path,
    Step,
    Window,
    call,
    flags,
    moved,
    rewrite,
)
from ergo_train.plans.sql.query import Query

RANKS = ("rank", "dense_rank", "row_number")


def _is_total_of(step: Step, value: Expr, total: Expr) -> bool:
    """Whether `value` is a group's count or sum, and `total` is that of all the rows."""
    groups = step.unfiltered()[0]
    if groups.op != "aggregate" or groups != step or not isinstance(value, Path) or value.hops:
        return False
    measure = (*groups.keys, *groups.columns)[int(value.start)]
    adds_up = isinstance(measure, Call) and measure.function in ("count", "sum")
    return adds_up and isinstance(measure, Call) and total == replace(measure, over=groups.input)


def add_columns(step: Step, query: Query) -> tuple[Step, Query]:
    """A step for each share, change and running total. Ranks wait for the test that uses them."""
    source, made = step, {}

    def column(op: str, value: Expr, window: Window | None, percent: bool = False) -> Path:
        nonlocal step
        by, per = (window.by, window.per) if window else ((), ())
        wanted = Step(op, value=value, by=by, per=per, flags=flags(percent=percent))
        if wanted not in made:
            made[wanted] = Path(step.width, kind="number")
            step = replace(wanted, input=step)
        return made[wanted]

    def rule(expr: Expr) -> Expr | None:
        match expr:
            case Call("percent" | "/", (value, Window("sum", (same,), by=()) as it)) if (
                value == same
            ):
                share = column("share", value, it)
                return share if expr.function == "percent" else call("/", share, HUNDRED)
            case Call("percent", (value, total)) if _is_total_of(source, value, total):
                return column("share", value, None)
            case Call("percent", (Call("-", (value, Window("lag", (same,)) as it)), before)) if (
                value == same and before == it
            ):
                return column("change", value, it, percent=True)
            case Call("-", (value, Window("lag", (same,)) as it)) if value == same:
                return column("change", value, it)
            case Window("lag", (value,)):
                return call("-", value, column("change", value, expr))
            case Window("sum", (value,), by=(_, *_)):
                return column("running_total", value, expr)
            case Window(function, args, (), ()) if function in AGGREGATES:
                return Call(function, args, over=source)
        return None

    query = query.with_results(lambda expr: rewrite(expr, rule))
    return step, query


def _by_rank(step: Step, condition: Expr) -> Step | None:
    match condition:
        case Call("=" | "<=" | "<" as test, (Window() as it, Const(int(place)))) if (
            it.function in RANKS
        ):
            count = place - (test == "<")
            options = flags(exact_place=test == "=" and count > 1)
            return Step("limit", step, by=it.by, per=it.per, count=count, flags=options)
    return None


def _by_extreme(base: Step, condition: Expr, others: list[Expr]) -> tuple[Step, list[Expr]] | None:
    """`x = (SELECT max(x) ...)` as a limit, with the conditions that it has taken in."""
    match condition:
        case Call("=", (value, Call("min" | "max" as end, (same,), None, Step() as rows))):
            source, taken = rows.unfiltered()
            if value == same and source == base and all(each in others for each in taken):
                return Step("limit", rows, by=(Key(value, end == "max"),)), taken
        case Call(
            "=", (value, Call("each", (Call("min" | "max" as end, (Path() as far,)) as it,)))
        ):
            if len(far.hops) < 3 or far.hops[0].relation != far.hops[1].relation:
                return None
            peers = {0: Path(0, far.hops[:2])}
            wanted = conjuncts([it.where])
            taken = [each for each in others if moved(each, peers) in wanted]
            if moved(value, peers) == far and len(taken) == len(wanted):
                per = (Path(0, (far.hops[0],)),)
                by = (Key(value, end == "max"),)
                return Step("limit", base.filtered(taken), by=by, per=per), taken
    return None


def keep_passing(step: Step, conditions: list[Expr]) -> Step:
    """A filter for each condition, or a limit for one that asks for the first rows."""
    for condition in conditions:
        others = [each for each in conditions if each != condition]
        if ranked := _by_rank(step, condition):
            return ranked.filtered(others)
        base, earlier = step.unfiltered()
        if found := _by_extreme(base, condition, earlier + others):
            return found[0].filtered(each for each in earlier + others if each not in found[1])
    return step.filtered(conditions)


def first_rows(step: Step, query: Query) -> Step:
    """ORDER BY, LIMIT and OFFSET."""
    by = tuple(query.order)
    if not by and query.limit is not None:
        raise NoPlanError("a LIMIT has no order")
    if query.limit is None:
        return Step("sort", step, by=by) if by else step
    if query.offset and query.limit > 1:
        raise NoPlanError("an OFFSET before several rows")
    base, conditions = step.unfiltered()
    step = base.filtered(each for each in conditions if each != call("present", by[0].value))
    options = flags(exact_place=query.offset > 0)
    return Step("limit", step, by=by, count=query.limit + query.offset, flags=options)
