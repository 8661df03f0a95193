"""Pieces of plans, as docs/plans.md has them."""

from typing import Any

from ergo_train.policy.graph import BOOLEAN, NODE, NUMBER, Json, Term

ROW: Json = {"path": []}


def call(function: str, *args: Any, **members: Any) -> Json:
    return {"function": function, "args": list(args), **members}


def constant(term: Term) -> Any:
    if term.kind == NODE:
        return {"thing": term.id}
    if term.kind == BOOLEAN:
        return bool(term.value)
    return term.value if term.kind == NUMBER else term.label


def is_row(row: Term) -> Json:
    return call("in", ROW, [constant(row)])


def values(*expressions: Json) -> list[Json]:
    return [{"value": each} for each in expressions]


def aggregate(keys: list[Json], measures: list[Json]) -> Json:
    """Later steps know its columns by key() and MEASURE."""
    return {
        "op": "aggregate",
        "keys": [{"name": f"key {i}", "value": each} for i, each in enumerate(keys)],
        "measures": [{"name": f"measure {i}", "value": each} for i, each in enumerate(measures)],
    }


def key(place: int) -> Json:
    return {"column": f"key {place}"}


MEASURE: Json = {"column": "measure 0"}


def limit(by: Json, descending: bool, count: int = 1, per: Json | None = None) -> Json:
    step = {"op": "limit", "by": [{"value": by, "descending": descending}], "count": count}
    return step | ({"per": values(per)} if per else {})


def sort(by: Json, descending: bool) -> Json:
    return {"op": "sort", "by": [{"value": by, "descending": descending}]}


def project(*columns: Json) -> Json:
    return {"op": "project", "columns": values(*columns)}
