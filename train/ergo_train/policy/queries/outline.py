"""A plan in the outline that a query has: one table, its conditions, and the steps after them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ergo_train.policy.goals import UnteachableError
from ergo_train.policy.graph import Graph, Json

OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "present": "missing", "missing": "present"}
TURNED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}


class Repeated(int):
    """A role that is taken once or more."""


class Expr(NamedTuple):
    """A function of `args`; or a "path" of roles, a "column" by name, a "value", a "list" of
    values, or "rows", whose one argument is an Outline."""

    function: str
    args: tuple[Any, ...] = ()
    where: "Expr | None" = None
    over: "Outline | None" = None


ROW = Expr("path")


@dataclass(frozen=True)
class Outline:
    table: int
    conditions: tuple[Expr, ...] = ()
    steps: tuple[Json, ...] = field(default=(), hash=False)  # Their expressions are Exprs.


def from_afar(expr: Expr, way: tuple[int, ...]) -> Expr:
    """The same, for a row from which `way` leads to the one that it was about."""
    if expr.function == "path":
        roles = [*way]
        for role in expr.args:
            roles = roles[:-1] if roles and roles[-1] == role ^ 1 else [*roles, role]
        return Expr("path", tuple(roles))
    if expr.over or expr.function in ("value", "list", "rows", "column"):
        return expr
    return expr._replace(args=tuple(from_afar(arg, way) for arg in expr.args))


def values_in(step: Json, name: str) -> list[Expr]:
    return [each["value"] for each in step.get(name, ())]


def _is_every_value(expr: Expr) -> bool:
    rows = expr.args[0] if expr.function == "rows" else None
    return bool(
        rows
        and all(step["op"] in ("follow", "aggregate") for step in rows.steps)
        and not list(conjuncts(Expr("and", rows.conditions)))
    )


def conjuncts(expr: Expr) -> Iterator[Expr]:
    """Denials move inward, and the conditions on linked rows join those of the query."""
    inner = expr.args[0] if expr.function == "not" else None
    if expr.function == "and":
        for arg in expr.args:
            yield from conjuncts(arg)
    elif expr.function == "between":
        yield Expr(">=", expr.args[:2])
        yield Expr("<=", expr.args[::2])
    elif inner and inner.function in OPPOSITES:
        yield inner._replace(function=OPPOSITES[inner.function])
    elif inner and inner.function == "not":
        yield from conjuncts(inner.args[0])
    elif inner and inner.function == "or":
        yield from conjuncts(Expr("and", tuple(Expr("not", (arg,)) for arg in inner.args)))
    elif inner:
        own = list(conjuncts(inner))
        is_new = len(own) == 1 and own[0] != inner
        yield from conjuncts(Expr("not", (own[0],))) if is_new else [expr]
    elif expr.function in TURNED and expr.args[0].function == "value":
        yield Expr(TURNED[expr.function], expr.args[::-1])
    elif (
        expr.function == "in" and expr.args[1].function == "rows" and not expr.args[1].args[0].steps
    ):
        tests = [from_afar(each, expr.args[0].args) for each in expr.args[1].args[0].conditions]
        tests = tests or [Expr("present", expr.args[:1])] * (expr.args[0] != ROW)
        yield from conjuncts(Expr("and", tuple(tests)))
    elif not (expr.function == "in" and _is_every_value(expr.args[1])):
        yield expr


def _all_of(conditions: tuple[Expr, ...]) -> Expr:
    return conditions[0] if len(conditions) == 1 else Expr("and", conditions)


def _only_key(outline: Outline) -> tuple[int, ...]:
    """The path that its last step groups by or follows, if it has no other steps."""
    step = outline.steps[0]
    keys = [each["value"] for each in step.get("keys", ())] or [step.get("to", ROW)]
    return (
        keys[0].args if len(outline.steps) == len(keys) == 1 and keys[0].function == "path" else ()
    )


def _are_alike(a: Outline, b: Outline) -> bool:
    shown = [[step.get("columns", step.get("to", step)) for step in x.steps] for x in (a, b)]
    return a.table == b.table and shown[0] == shown[1]


def _for_each_row(expr: Expr, columns: dict[str, Expr]) -> Expr:
    """A total of a linked value that was put beside each row is one of "each_row" of that value."""
    if expr.function == "column":
        return Expr("each_row", (columns[expr.args[0]],)) if expr.args[0] in columns else expr
    if expr.over or expr.function in ("path", "value", "list", "rows"):
        return expr
    return expr._replace(args=tuple(_for_each_row(arg, columns) for arg in expr.args))


class _Reader:
    def __init__(self, graph: Graph, steps: list[Json]) -> None:
        self.graph, self.steps = graph, steps

    def role(self, hop: Any) -> int:
        name, back = (hop, False) if isinstance(hop, str) else (hop["relation"], hop.get("inverse"))
        role = self.graph.offered_role(2 * self.graph.relation_index[name] + bool(back))
        return role if isinstance(hop, str) or not hop.get("repeat") else Repeated(role)

    def value(self, json: Any) -> Any:
        if not isinstance(json, dict):
            return json
        [(kind, text)] = json.items()
        if kind == "thing":
            return self.graph.terms[self.graph.term_index[text]]
        return float(text) if kind == "number" else text

    def expr(self, json: Any) -> Expr:
        if isinstance(json, list):
            return Expr("list", tuple(map(self.value, json)))
        if not isinstance(json, dict) or not {"function", "column", "path", "step", "class"} & {
            *json
        }:
            return Expr("value", (self.value(json),))
        if "function" in json:
            where = self.expr(json["where"]) if "where" in json else None
            over = self.rows(json["over"]) if "over" in json else None
            return Expr(json["function"], tuple(map(self.expr, json.get("args", ()))), where, over)
        if "column" in json:
            if json.get("path"):
                raise UnteachableError("a path starts from a later column")
            return Expr("column", (json["column"],))
        if "path" in json:
            return Expr("path", tuple(map(self.role, json["path"])))
        return Expr("rows", (self.rows(json.get("step", json)),))

    def members(self, step: Json) -> Json:
        own = dict(step)
        for name in {"where", "value", "to"} & {*step}:
            own[name] = self.expr(step[name])
        for name in {"keys", "measures", "columns", "by", "per"} & {*step}:
            own[name] = [each | {"value": self.expr(each["value"])} for each in step[name]]
        return own

    def named(self, things: list[Any]) -> Outline:
        values = self.expr(things)
        term = self.graph.term_index.get(getattr(values.args[0], "id", ""), -1)
        return Outline(self.graph.table_of(term), (Expr("in", (ROW, values)),))

    def rows(self, source: Any) -> Outline:
        if isinstance(source, list):
            return self.named(source)
        if isinstance(source, dict):
            return Outline(self.graph.class_index[source["class"]])
        step = self.members(self.steps[source - 1])
        if step["op"] == "scan":
            return self.rows(step.get("things", step))
        before = self.rows(step.get("input", source - 1))
        if step["op"] == "union":
            return self.either(before, self.rows(step["other"]))
        if step["op"] in ("intersect", "subtract"):
            return self.both(before, self.rows(step["other"]), step["op"] == "subtract")
        if step["op"] == "follow":
            return self.follow(before, step)
        if step["op"] == "aggregate" and len(before.steps) == 1 and before.steps[0].get("keep"):
            columns = {
                each.get("name"): each["value"] for each in before.steps[0].get("columns", ())
            }
            own = [_for_each_row(each, columns) for each in values_in(step, "measures")]
            if own != values_in(step, "measures"):
                return replace(before, steps=(step | {"measures": [{"value": v} for v in own]},))
        if step["op"] == "filter" and not before.steps:
            return replace(before, conditions=(*before.conditions, step["where"]))
        if (
            step["op"] == "filter"
            and (key := _only_key(before))
            and "column" not in repr(step["where"].args[0])
        ):
            return replace(before, conditions=(*before.conditions, from_afar(step["where"], key)))
        return replace(before, steps=(*before.steps, step))

    def either(self, a: Outline, b: Outline) -> Outline:
        own = [tuple(c for c in x.conditions if c not in y.conditions) for x, y in ((a, b), (b, a))]
        if not _are_alike(a, b) or not all(own):
            raise UnteachableError("a union of unlike rows")
        shared = tuple(each for each in a.conditions if each in b.conditions)
        return replace(a, conditions=(*shared, Expr("or", tuple(map(_all_of, own)))))

    def both(self, a: Outline, b: Outline, denied: bool) -> Outline:
        if not _are_alike(a, b) or not b.conditions:
            raise UnteachableError("two sets of unlike rows")
        test = _all_of(b.conditions)
        return replace(a, conditions=(*a.conditions, Expr("not", (test,)) if denied else test))

    def follow(self, before: Outline, step: Json) -> Outline:
        """The rows that a link leads to are those from which it leads back."""
        way = step["to"].args
        table = self.graph.table_at(way[-1]) if way else -1
        if before.steps and before.steps[-1]["op"] == "follow":
            way, before = (
                before.steps[-1]["to"].args + way,
                replace(before, steps=before.steps[:-1]),
            )
        back = tuple(role ^ 1 for role in reversed(way))
        if "except" in step:
            origin = self.rows(step["except"])
            if origin.table != table or before.conditions != tuple(
                from_afar(each, back[1:] or way[:1]) if len(way) == 1 else each
                for each in origin.conditions
            ):
                raise UnteachableError("it leaves out where it started")
            return Outline(
                table, (Expr("like", (Expr("path", back[:1]), origin.conditions[0].args[1])),)
            )
        if before.steps or table < 0 or (len(before.conditions) > 1 and back[0] % 2):
            return replace(before, steps=(*before.steps, step | {"to": Expr("path", way)}))
        conditions = [from_afar(each, back) for each in before.conditions]
        return Outline(table, tuple(conditions or [Expr("present", (Expr("path", back),))]))


def outline(graph: Graph, plan: Json) -> Outline:
    return _Reader(graph, plan["steps"]).rows(len(plan["steps"]))
