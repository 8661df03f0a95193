"""The steps of one SELECT, in their usual order."""

from dataclasses import replace

from ergo_train.plans.schema import Schema
from ergo_train.plans.sql.grouping import as_best_rows, group, measures_in, over_shared_rows
from ergo_train.plans.sql.joins import Layout
from ergo_train.plans.sql.parts import Key, Rows, Step, as_column
from ergo_train.plans.sql.query import Query
from ergo_train.plans.sql.windows import add_columns, first_rows, keep_passing


def _with_no_table(query: Query) -> Rows:
    step, measures = over_shared_rows(None, query.outputs)
    outputs = tuple(as_column(index, each) for index, each in enumerate(measures))
    return Rows(Step("aggregate", step, columns=tuple(measures)), outputs)


def plan(query: Query, schema: Schema) -> Rows:
    if not query.tables and not query.derived:
        return _with_no_table(query)
    step, query = Layout(query, schema).rooted()
    step = keep_passing(step, query.conditions)
    if any(measures_in(*query.results)):
        step, query = as_best_rows(step, query) or group(step, query)
        if step.op == "aggregate":
            has_each_key = all(as_column(i, k) in query.outputs for i, k in enumerate(step.keys))
            query = replace(query, distinct=query.distinct and not has_each_key)
        if step.op == "aggregate" and not step.keys:
            query = replace(query, order=[], limit=None)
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
