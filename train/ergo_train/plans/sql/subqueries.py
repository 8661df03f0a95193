"""Subqueries and set operations, as tests on paths where they can be."""

from dataclasses import replace

from ergo_train.plans.schema import NoPlanError, Schema, way_back
from ergo_train.plans.sql.arithmetic import restricted
from ergo_train.plans.sql.conditions import TRUE, all_of, any_of, compare, deny, passes_by_any
from ergo_train.plans.sql.grouping import measures_in
from ergo_train.plans.sql.joins import Layout
from ergo_train.plans.sql.parts import (
    Call,
    Cells,
    Const,
    Expr,
    Path,
    Rows,
    Step,
    call,
    cell_of,
    is_measure,
    moved,
    rewrite,
)
from ergo_train.plans.sql.planning import plan
from ergo_train.plans.sql.query import DERIVED, Query, aliases


def is_one_row(step: Step) -> bool:
    return step.op == "aggregate" and not step.keys


def scalar(rows: Rows, index: int = 0) -> Expr:
    """The one cell of an output, as an aggregate `over` rows."""
    step, output = rows.step, rows.outputs[index]
    if is_one_row(step) and isinstance(output, Path):
        return rewrite(
            step.columns[int(output.start)],
            lambda it: (
                replace(it, over=step.input) if isinstance(it, Call) and is_measure(it) else None
            ),
        )
    if is_extreme(rows):
        return Call("max" if step.by[0].descending else "min", (output,), over=step.input)
    return Call("list" if output.kind in ("string", "thing") else "max", (output,), over=step)


def is_extreme(rows: Rows) -> bool:
    """Whether it is the highest or lowest value, spelt with ORDER BY and LIMIT 1."""
    step = rows.step
    is_first = step.op == "limit" and step.count == 1 and not step.per
    is_quantity = rows.outputs[0].kind in ("number", "date")
    return is_first and is_quantity and [key.value for key in step.by] == list(rows.outputs)


def _by_link(subject: Expr, rows: Rows) -> Expr | None:
    output = rows.outputs[0]
    own, other = cell_of(subject), cell_of(output)
    route = own.route_to(other) if own and other else None
    if route is None or not isinstance(subject, Path) or not isinstance(output, Path):
        return None
    there = subject.row.then(route + way_back(output.row.hops))
    base, conditions = rows.step.unfiltered()
    if base.op == "scan":
        way = there.hops[len(subject.row.hops) :]
        if not conditions:
            return call("present", there) if way else TRUE
        if not way or (len(conditions) == 1 and passes_by_any(conditions[0])):
            return moved(all_of(conditions), {0: there})
    return call("in", there, Cells(rows.step, int(output.start)))


def member(subject: Expr, rows: Rows) -> Expr:
    """`subject IN (rows)`."""
    if is_one_row(rows.step) or is_extreme(rows):
        return compare("=", subject, scalar(rows))
    if linked := _by_link(subject, rows):
        return linked
    output = rows.outputs[0]
    if isinstance(output, Path) and not output.hops:
        return call("in", subject, Cells(rows.step, int(output.start), output.kind))
    return call("in", subject, Cells(Rows(rows.step, (output,)).projected().step, 0, output.kind))


def _correlation(query: Query) -> tuple[Path, Path, Query] | None:
    """The outer and inner sides of the equality that ties a subquery, and the rest of it."""
    own = {*query.tables, *[DERIVED] * bool(query.derived)}
    ties = [each for each in query.conditions if set(aliases(each)) - own]
    rest = replace(query, conditions=[each for each in query.conditions if each not in ties])
    match ties:
        case []:
            return None
        case [Call("=", (Path() as a, Path() as b))] if len(set(aliases(a, b)) & own) == 1:
            return (b, a, rest) if aliases(a)[0] in own else (a, b, rest)
    raise NoPlanError("a subquery depends on the outer row in another way")


def exists(query: Query, schema: Schema) -> Expr:
    if tie := _correlation(query):
        outer, inner, rest = tie
        return member(outer, plan(replace(rest, outputs=[inner], limit=None), schema))
    rows = plan(replace(query, limit=None) if not query.order else query, schema)
    return call(">", Call("count", over=rows.step), Const(0))


def for_each_row(query: Query, schema: Schema) -> Expr | None:
    """A scalar subquery that is tied to the outer row, as a path or an aggregate of one."""
    if not (tie := _correlation(query)):
        return None
    outer, inner, rest = tie
    layout = Layout(rest, schema)
    base, rooted = layout.rooted()
    own, other = cell_of(outer), cell_of(inner)
    if not own or not other or base.op != "scan" or query.keys or query.order:
        raise NoPlanError("a subquery depends on the outer row in another way")
    back = way_back(layout.tree.places[str(inner.start)].hops)
    there = {0: outer.row.then(own.join_to(other) + back)}
    if not any(measures_in(*rooted.outputs)) and rooted.conditions:
        raise NoPlanError("a subquery depends on the outer row in another way")

    def rule(expr: Expr) -> Expr | None:
        if not isinstance(expr, Call) or not is_measure(expr):
            return None
        return call(
            "each", restricted(replace(expr, args=expr.args or (Path(0),)), rooted.conditions)
        )

    return moved(rewrite(rooted.outputs[0], rule), there)


def _names_its_rows(rows: Rows) -> bool:
    """Whether it shows a key, a name that no two rows share, or a first and a last name."""
    own = (each for each in rows.outputs if isinstance(each, Path) and len(each.hops) == 1)
    shown = {each.column for each in own if each.column}
    return any(
        it.identifies_row or (len(it.table.label) > 1 and shown.issuperset(it.table.label))
        for it in shown
    )


def combine(op: str, left: Rows, right: Rows) -> Rows:
    """`op` is union, intersect or subtract."""
    (base, own), (other_base, other) = left.step.unfiltered(), right.step.unfiltered()
    is_alike = base == other_base and left.outputs == right.outputs
    is_named = base.op == "scan" and _names_its_rows(left)
    if is_alike and op == "union":
        either = any_of([all_of(own), all_of(other)])
        return Rows(base.filtered([either] * (either != TRUE)), left.outputs, not is_named)
    test = None
    if is_alike and is_named:
        test = all_of(each for each in other if each not in own)
    elif op != "union" and len(left.outputs) == 1 and is_named:
        test = _by_link(left.outputs[0], right)
    if test:
        added = [deny(test)] if op == "subtract" else [test] * (test != TRUE)
        if op == "intersect" and isinstance(test, Call) and test.function == "and":
            added = list(test.args)
        return Rows(left.step.filtered(added), left.outputs)
    left = replace(left, distinct=op != "union").projected()
    second = replace(right, distinct=False).projected().step
    return Rows(Step(op, left.step, other=second, count=len(left.outputs)), left.outputs)
