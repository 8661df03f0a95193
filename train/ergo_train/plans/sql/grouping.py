"""GROUP BY and aggregates as one `aggregate` step."""

from collections.abc import Iterator
from dataclasses import replace

from ergo_train.plans.schema import NoPlanError
from ergo_train.plans.sql.arithmetic import restricted
from ergo_train.plans.sql.parts import (
    AGGREGATES,
    Call,
    Const,
    Expr,
    Key,
    Path,
    Step,
    Window,
    as_column,
    call,
    cell_of,
    children,
    flags,
    is_measure,
    paths,
    rewrite,
    walk,
)
from ergo_train.plans.sql.query import Query


def measures_in(*exprs: Expr) -> Iterator[Call]:
    """`each` marks an aggregate of every row's own values, which is no measure."""
    for expr in exprs:
        if isinstance(expr, Call) and is_measure(expr):
            yield expr
        elif not (isinstance(expr, Call) and expr.function == "each"):
            yield from measures_in(*children(expr))


def _loose(exprs: list[Expr], keys: list[Expr]) -> Iterator[Path]:
    """The paths that are read outside both the keys and the aggregates."""
    for expr in exprs:
        if expr not in keys and not is_measure(expr):
            yield from [expr] if isinstance(expr, Path) else _loose(list(children(expr)), keys)


def _through_link(expr: Expr) -> Path | None:
    """A cell that links, as the cell that it points at."""
    column = cell_of(expr)
    if isinstance(expr, Path) and column and column.link and column.target:
        return expr.row.then((column.link,)).to(column.target)
    return None


def _from_keys(expr: Expr, keys: list[Expr]) -> Path | None:
    if expr in keys:
        return as_column(keys.index(expr), keys[keys.index(expr)])
    for path in (expr, _through_link(expr)):
        for index, key in enumerate(keys):
            if isinstance(path, Path) and isinstance(key, Path) and path.begins_with(key):
                rest = path.hops[len(key.hops) :]
                if not any(hop.many for hop in rest):
                    return replace(path, start=index, hops=rest)
    return None


def _keys(query: Query) -> list[Expr]:
    """A table's key stands for its row, and what the row decides needs no key of its own."""
    loose = list(_loose(query.results, query.keys))
    keys: list[Expr] = []
    for key in query.keys:
        column, linked = cell_of(key), _through_link(key)
        if linked and any(path.begins_with(linked.row) for path in paths(*loose, *query.keys)):
            keys.append(linked.row)
        else:
            keys.append(
                key.row if isinstance(key, Path) and column and column.identifies_row else key
            )
    keys = list(dict.fromkeys([*keys, *loose]))
    return [key for key in keys if not _from_keys(key, [it for it in keys if it != key])]


def stated_keys(query: Query) -> list[Expr]:
    """Those of GROUP BY, without the columns that merely stand beside them."""
    return _keys(replace(query, outputs=[], order=[], having=[]))


def as_best_rows(step: Step, query: Query) -> tuple[Step, Query] | None:
    """Beside a lone min() or max(), SQLite takes the other columns from the row that has it."""
    measures = set(measures_in(*query.results))
    best = measures.pop() if len(measures) == 1 else None
    if not best or best.function not in ("min", "max") or best.where:
        return None
    own_keys = stated_keys(query)
    if all(_from_keys(path, own_keys) for path in _loose(query.outputs, query.keys)):
        return None
    by = (Key(best.args[0], best.function == "max"),)
    plain: dict[Expr, Expr] = {best: best.args[0]}
    rest = query.with_results(lambda expr: rewrite(expr, plain.get))
    return Step("limit", step, by=by, per=tuple(own_keys)), replace(rest, keys=[])


def _is_linked(value: Expr) -> bool:
    """Whether several rows may share it, so that an aggregate would count it once for them all."""
    read = paths(value)
    if not read or any(hop.many for path in read for hop in path.hops):
        return False
    if any(not path.hops or path.start != read[0].start for path in read):
        return False
    shared = zip(*(path.row.hops for path in read), strict=False)
    common = next(([hops[0]] * (len(set(hops)) == 1) for hops in shared), [])
    return any(hop.many_back for hop in common) or read[0].start != 0


def _once_for_each_row(step: Step, measures: list[Expr]) -> tuple[Step, list[Expr]]:
    """SQL counts a linked value for each row that reaches it, so such values become columns."""
    values: list[Expr] = []

    def rule(expr: Expr) -> Expr | None:
        match expr:
            case Call("count_distinct", (Path(0, (_,)) as path,), over=None) if (
                path.column and path.column.is_key and step.unfiltered()[0].op == "scan"
            ):
                return replace(expr, function="count", args=())
            case Call("count", (value,), over=None) if _is_linked(value):
                return restricted(replace(expr, args=()), [call("present", value)])
            case Call("sum" | "average" | "median", (value,), over=None) if _is_linked(value):
                values.extend([value] * (value not in values))
                return replace(expr, args=(as_column(step.width + values.index(value), value),))
        return None

    measures = [rewrite(measure, rule) for measure in measures]
    kept = Step("project", step, columns=tuple(values), flags=flags(keep=True))
    return kept if values else step, measures


def over_shared_rows(step: Step | None, outputs: list[Expr]) -> tuple[Step, list[Expr]]:
    """Aggregates of different parts of one table, as those of what they share, each with a `where`.

    With no `step`, the query has no rows of its own.
    """
    found = [it for it in walk(*outputs) if isinstance(it, Call) and it.function in AGGREGATES]
    sources = [source for source in (step, *(it.over for it in found)) if source]
    if not sources:
        raise NoPlanError("the query reads no table")
    base, shared = sources[0].unfiltered()
    chains = [chain for other, chain in map(Step.unfiltered, sources) if other == base]
    shared = [condition for condition in shared if all(condition in chain for chain in chains)]

    def rule(expr: Expr) -> Expr | None:
        source = isinstance(expr, Call) and expr in found and (expr.over or step)
        if not source or not isinstance(expr, Call):
            return None
        other, chain = source.unfiltered()
        own = [condition for condition in chain if condition not in shared]
        return restricted(replace(expr, over=None), own) if other == base else expr

    return base.filtered(shared), [rewrite(output, rule) for output in outputs]


def group(step: Step, query: Query) -> tuple[Step, Query]:
    """The aggregate step, and the query as it reads that step's columns."""
    keys = _keys(query)
    measures: list[Expr] = []

    def is_one_measure(expr: Expr) -> bool:
        if is_measure(expr) or not keys:
            return not isinstance(expr, Const) and not any(_loose([expr], []))
        return (
            expr.kind != "boolean"
            and any(measures_in(expr))
            and not any(_loose([expr], []))
            and not any(isinstance(it, Window) or getattr(it, "over", None) for it in walk(expr))
        )

    def rule(expr: Expr) -> Expr | None:
        if not is_one_measure(expr):
            return _from_keys(expr, keys)
        measures.extend([expr] * (expr not in measures))
        return Path(len(keys) + measures.index(expr), kind=expr.kind)

    query = query.with_results(lambda expr: rewrite(expr, rule))
    base, conditions = step.unfiltered()
    lone_key = keys[0] if len(keys) == 1 else None
    is_dropped = bool(lone_key and call("present", lone_key) in conditions)
    if lone_key:
        step = base.filtered(each for each in conditions if each != call("present", lone_key))
    if not keys:
        step, measures = over_shared_rows(step, measures)
    step, measures = _once_for_each_row(step, measures)
    options = flags(drop_missing=is_dropped)
    return Step("aggregate", step, keys=tuple(keys), columns=tuple(measures), flags=options), query
