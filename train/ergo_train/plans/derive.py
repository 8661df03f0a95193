"""The plan that says what an SQL query means, in the one form that training should teach.

    scan -> filter for each conjunct -> aggregate -> filter for HAVING
         -> share, change or running_total -> limit or sort -> project

A plan keeps ergo's meanings where SQL's differ: a limit keeps ties, a denial keeps rows with no
value, division keeps its fraction, and a table that only filters multiplies a sum only if the query
starts from it.
"""

from datetime import date

from ergo_train.plans.running import Json
from ergo_train.plans.schema import Schema
from ergo_train.plans.sql.parts import Call, Expr, Path, Rows, Step, cell_of
from ergo_train.plans.sql.planning import plan
from ergo_train.plans.sql.reading import Scope, parse
from ergo_train.plans.sql.writing import Writer


def _unrounded(expr: Expr) -> Expr:
    return expr.args[0] if isinstance(expr, Call) and expr.function == "round" else expr


def _shown(expr: Expr, distinct: bool) -> Expr:
    """A row's name is shown by showing the row."""
    column = cell_of(expr)
    if isinstance(expr, Path) and column and column.is_label and (column.is_unique or not distinct):
        return expr.row
    return expr


def _last_step(rows: Rows) -> Step:
    outputs = tuple(dict.fromkeys(_shown(each, rows.distinct) for each in rows.outputs))
    is_of_table = rows.step.width == 1 and _source(rows.step).op == "scan"
    has_own_key = any(
        each == Path(0) or (isinstance(each, Path) and each.row == Path(0) and _is_key(each))
        for each in outputs
    )
    rows = Rows(rows.step, outputs, rows.distinct and not (is_of_table and has_own_key))
    if not rows.distinct and set(outputs) == {Path(index) for index in range(rows.step.width)}:
        return rows.step
    return rows.projected().step


def _is_key(path: Path) -> bool:
    return bool(path.column and path.column.is_key)


def _source(step: Step) -> Step:
    """The step that made the rows which this one only picks or orders."""
    return _source(step.input) if step.input and step.op in ("filter", "sort", "limit") else step


def derive(sql: str, schema: Schema, today: date | None = None, keep_round: bool = False) -> Json:
    """Raises NoPlanError. The plan has not been checked: running.py does that."""
    query = Scope(schema, today).read(parse(sql))
    if not keep_round:
        rounded = {each: _unrounded(each) for each in query.outputs}
        query = query.with_results(lambda expr: rounded.get(expr, expr))
    return Writer(schema).plan(_last_step(plan(query, schema)))
