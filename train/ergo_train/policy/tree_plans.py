"""A computation tree as a plan, so that libergo can run it."""

import math
from typing import Any, NamedTuple

from ergo_train.errors import UserError
from ergo_train.plans import running
from ergo_train.policy.algebra import Do, Function, Node, Show
from ergo_train.policy.grammar import Comparator
from ergo_train.policy.graph import BOOLEAN, DATE, NODE, NUMBER, STRING, TIME, Graph, Json

_SIGNS = ("=", "<", "<=", ">", ">=")
_FUNCTIONS = ("count", "count_distinct", "sum", "average")
MEASURE = {"column": "measure"}


def apply(function: str, *args: Any, **more: Any) -> Json:
    return {"function": function, "args": list(args), **more}


def constant(graph: Graph, index: int) -> Any:
    term = graph.terms[index]
    if term.kind in (STRING, BOOLEAN):
        return term.label if term.kind == STRING else bool(term.value)
    kind = {NODE: "thing", NUMBER: "number", DATE: "date", TIME: "time"}.get(term.kind, "duration")
    return {kind: term.id or term.label}


def path(graph: Graph, *roles: int | None) -> Json:
    hops = ((graph.relations[role // 2]["id"], role % 2) for role in roles if role is not None)
    return {"path": [{"relation": name, "inverse": True} if back else name for name, back in hops]}


def _bound(value: float, is_date: bool) -> Any:
    """A date is a rough number, as ergo_date_value() makes it."""
    if not is_date:
        return value
    month, day = divmod(int(value % 1 * 512), 32)
    parts = [f"{math.floor(value):04}", *(f"{part:02}" for part in (month, day) if part)]
    return {"date": "-".join(parts)}


def range_test(value: Json, comparator: int, low: Any, high: Any) -> Json:
    if comparator == Comparator.EQUAL and low != high:
        return apply("between", value, low, high)
    from_top = comparator in (Comparator.AT_MOST, Comparator.ABOVE)
    return apply(_SIGNS[comparator], value, high if from_top else low)


def bounds(node: Node) -> tuple[Any, Any]:
    is_month = node.is_date and node.low % 1 * 512 % 32 == 0
    high = node.high - node.high % (1 / 16) if is_month else node.high
    return _bound(node.low, node.is_date), _bound(high, node.is_date)


class _Set(NamedTuple):
    rows: Any  # As a step's input.
    items: Any = None  # If its members are the keys of groups: their items,
    key: tuple[int, ...] = ()  # and the roles from an item to its key.

    @property
    def as_list(self) -> Any:
        return {"step": self.rows} if isinstance(self.rows, int) else self.rows


class _Writer:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.steps: list[Json] = []

    def add(self, op: str, source: Any, **members: Any) -> int:
        self.steps.append({"op": op, "input": source, **members})
        return len(self.steps)

    def value(self, source: _Set, role: int | None) -> Json:
        return MEASURE if role is None and source.items else path(self.graph, role)

    def comparison(self, node: Node, source: _Set, other: _Set | None) -> Json:
        low, high = bounds(node)
        if other and node.other and node.other.op == Do.AGGREGATE:
            low = high = other.as_list
        elif other and node.other:
            members = run(self.graph, node.other)["members"]
            are_values = members and self.graph.terms[members[0]].kind in (NUMBER, DATE)
            theirs = self.value(other, None if are_values else node.role)
            low, high = (apply(end, theirs, over=other.rows) for end in ("min", "max"))
        return range_test(self.value(source, node.role), node.comparator, low, high)

    def condition(self, node: Node, source: _Set, other: _Set | None) -> Json:
        own = path(self.graph, node.role)
        if node.op == Do.FILTER:
            return self.comparison(node, source, other)
        if node.op == Do.MATCH:
            return apply(node.match.name.lower(), own, node.text)
        if node.op == Do.RESTRICT:
            return apply("in", own, {"class": self.graph.classes[node.class_index]["id"]})
        test = apply("in", own, other.as_list) if other else apply("present", own)
        return test if node.op == Do.INTERSECT else apply("not", test)

    def groups(self, node: Node, source: _Set, other: _Set | None) -> _Set:
        items, key, measure = source.items or source.rows, source.key, apply("count")
        if node.op == Do.MEASURE:
            other = source
            measure = apply(_FUNCTIONS[node.function], path(self.graph, node.role))
        elif node.role is not None:
            if key:
                kept = apply("in", path(self.graph, *key), source.as_list)
                items = self.add("filter", items, where=kept)
            key += (node.role,)
        members: Json = {"keys": [{"value": path(self.graph, *key)}], "drop_missing": True}
        members["measures"] = [{"name": "measure", "value": measure}]
        members |= {"for": other.rows} if other else {}
        return _Set(self.add("aggregate", items, **members), items, key)

    def write(self, node: Node) -> _Set:
        if node.op == Do.TERMS:
            return _Set([constant(self.graph, term) for term in node.terms])
        if not node.source:
            return _Set({"class": self.graph.classes[node.class_index]["id"]})
        source = self.write(node.source)
        other = self.write(node.other) if node.other else None
        if node.op == Do.FOLLOW:
            left_out = {"except": other.rows} if other else {}
            return _Set(self.add("follow", source.rows, to=path(self.graph, node.role), **left_out))
        if node.op == Do.UNION and other:
            return _Set(self.add("union", source.rows, other=other.rows))
        if node.op in (Do.GROUP, Do.MEASURE):
            return self.groups(node, source, other)
        if node.op == Do.VERIFY:
            return _Set(self.add("exists", source.rows))
        if node.op == Do.AGGREGATE:
            counts = node.role is None and node.function <= Function.DISTINCT
            function = _FUNCTIONS[node.function]
            measure = apply("count") if counts else apply(function, self.value(source, node.role))
            return _Set(self.add("aggregate", source.rows, measures=[{"value": measure}]))
        if node.op == Do.BEST:
            by = [{"value": self.value(source, node.role), "descending": node.greatest}]
            place = {"count": node.limit, "exact_place": node.exact_place}
            return source._replace(rows=self.add("limit", source.rows, by=by, **place))
        where = self.condition(node, source, other)
        return source._replace(rows=self.add("filter", source.rows, where=where))


def run(graph: Graph, tree: Node) -> Json:
    """The tree's "members", or its "number"; and each member's "measures", if it has groups. A tree
    that makes no plan, such as a sum of names, has none of them."""
    writer = _Writer(graph)
    result = writer.write(tree)
    columns = [{"value": path(graph)}, *([{"value": MEASURE}] if result.items else [])]
    writer.add("project", result.rows, columns=columns)
    try:
        reply = running.run(graph, {"version": 1, "steps": writer.steps})
    except UserError:
        return {"members": [], "number": None, "measures": {}}
    if tree.op in (Do.AGGREGATE, Do.VERIFY):
        number = reply["rows"][0][0]
        return {"members": [], "number": None if number is None else float(number), "measures": {}}
    measures = dict(reply["rows"]) if result.items else {}
    return {"members": reply["members"], "number": None, "measures": measures}


def plan_of(graph: Graph, tree: Node) -> Json:
    """With the columns that the tree shows, and in their order."""
    writer = _Writer(graph)
    rows = writer.write(tree).rows
    for role, show in tree.shown:
        by = [{"value": path(graph, role), "descending": show == Show.FALLING}]
        rows = rows if show == Show.PLAIN else writer.add("sort", rows, by=by)
    columns = [path(graph), *(path(graph, role) for role, _ in tree.shown)]
    if tree.shown or rows != len(writer.steps):
        writer.add("project", rows, columns=[{"value": each} for each in columns])
    return {"version": 1, "steps": writer.steps}
