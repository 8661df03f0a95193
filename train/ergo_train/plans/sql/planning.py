"""The steps of one SELECT, in their usual order."""

from collections.abc import Sequence
from dataclasses import replace

from ergo_train.errors import UserError
from ergo_train.plans.running import run
from ergo_train.plans.schema import NoPlanError, Schema
from ergo_train.plans.sql.grouping import (
    as_best_rows,
    group,
    measures_in,
    over_shared_rows,
    stated_keys,
)
from ergo_train.plans.sql.joins import Layout
from ergo_train.plans.sql.parts import Expr, Key, Rows, Step, as_column, call
from ergo_train.plans.sql.query import Query
from ergo_train.plans.sql.windows import add_columns, first_rows, keep_passing
from ergo_train.plans.sql.writing import Writer


def _with_no_table(query: Query) -> Rows:
    step, measures = over_shared_rows(None, query.outputs)
    outputs = tuple(as_column(index, each) for index, each in enumerate(measures))
    return Rows(Step("aggregate", step, columns=tuple(measures)), outputs)


def _count_groups(step: Step, keys: Sequence[Expr], schema: Schema) -> int:
    groups = Step("aggregate", step, keys=tuple(keys), columns=(call("count"),))
    counted = Step("aggregate", groups, columns=(call("count"),))
    try:
        return int(run(schema.graph, Writer(schema).plan(counted))["rows"][0][0])
    except UserError as error:
        raise NoPlanError(f"the groups cannot be made: {error}") from error


def _grouped(rows: Step, query: Query, schema: Schema) -> tuple[Step, Query]:
    """SQLite takes a column that is neither key nor measure from any one row of the group. As a
    further key it means the same, so long as it splits no group."""
    if not query.keys and query.limit is None:
        query = replace(query, order=[])
    stated = stated_keys(query)
    step, query = group(rows, query)
    if set(step.keys) != set(stated):
        before, after = (_count_groups(rows, keys, schema) for keys in (stated, step.keys))
        if before != after:
            raise NoPlanError("a column is taken from any one row of a group")
    has_each_key = all(as_column(i, key) in query.outputs for i, key in enumerate(step.keys))
    query = replace(query, distinct=query.distinct and not has_each_key)
    return step, query if step.keys else replace(query, order=[], limit=None)


def plan(query: Query, schema: Schema) -> Rows:
    if not query.tables and not query.derived:
        return _with_no_table(query)
    step, query = Layout(query, schema).rooted()
    step = keep_passing(step, query.conditions)
    if any(measures_in(*query.results)):
        step, query = as_best_rows(step, query) or _grouped(step, query, schema)
    elif query.keys:
        query = replace(query, distinct=True)
    step, query = add_columns(keep_passing(step, query.having), query)
    rows = Rows(step, tuple(query.outputs), query.distinct)
    is_ordered_by_outputs = all(key.value in rows.outputs for key in query.order)
    if query.distinct and (query.limit or 0) + query.offset > 1 and is_ordered_by_outputs:
        places = [(rows.outputs.index(value), down) for value, down in query.order]
        rows = rows.projected()
        query = replace(query, order=[Key(rows.outputs[index], down) for index, down in places])
    return replace(rows, step=first_rows(rows.step, query))
