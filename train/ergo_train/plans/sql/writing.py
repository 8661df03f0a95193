"""A plan's parts as the JSON of docs/plans.md."""

from typing import Any

from ergo_train.plans.running import Json
from ergo_train.plans.schema import Hop, Hops, NoPlanError, Schema
from ergo_train.plans.sql.parts import Call, Cells, Const, Expr, Listed, Path, Step

# Functions of SQL that plans lack, and that have a meaning only within a larger expression.
_ONLY_IN_IDIOMS = {"concat", "instr", "julianday", "month_and_day", "substr", "unixepoch"}


class Writer:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.written: dict[Step, Json] = {}

    def plan(self, last: Step) -> Json:
        self.number(last)
        return {"version": 1, "steps": list(self.written.values())}

    def number(self, step: Step) -> int:
        if step not in self.written:
            self.written[step] = self.step(step)
        return list(self.written).index(step) + 1

    def rows(self, step: Step) -> int | Json:
        return {"class": step.class_id} if step.op == "scan" else self.number(step)

    def step(self, step: Step) -> Json:
        source = step.input
        if source is None:
            return {"op": "scan", "class": step.class_id}
        before = self.number(source)
        out: Json = {"op": step.op}
        if step.other:
            out["other"] = self.rows(step.other)
        if step.value:
            out["where" if step.op == "filter" else "value"] = self.expression(step.value, source)
        columns = "measures" if step.op == "aggregate" else "columns"
        for name, items in (("keys", step.keys), (columns, step.columns), ("per", step.per)):
            if items:
                out[name] = [{"value": self.expression(item, source)} for item in items]
        if step.by:
            out["by"] = [
                {"value": self.expression(value, source)} | ({"descending": True} if down else {})
                for value, down in step.by
            ]
        if step.count != 1:
            out["width" if step.other else "count"] = step.count
        if before != len(self.written):
            out["input"] = before
        return out | dict.fromkeys(sorted(step.flags), True)

    def column(self, step: Step, index: int) -> Json:
        """A column gets a name only when a later step needs one for it."""
        if index == 0:
            return {}
        assert step.input
        made = self.written[step]
        specs = [spec for part in ("keys", "measures", "columns") for spec in made.get(part, [])]
        specs += [made] * step.adds_column
        place = index - (step.width - len(specs))
        if place < 0:
            return self.column(step.input, index)
        return {"column": specs[place].setdefault("name", f"column {index + 1}")}

    def path(self, hops: Hops) -> list[str | Json]:
        short: list[Hop] = []
        for hop in hops:
            if short and (shortcut := self.schema.shortcuts.get((short[-1], hop))):
                short[-1] = shortcut
            else:
                short.append(hop)
        return [
            {"relation": hop.relation, "inverse": True} if hop.inverse else hop.relation
            for hop in short
        ]

    def expression(self, expr: Expr, source: Step) -> Any:
        match expr:
            case Const(value, kind):
                return {kind: value} if kind in ("date", "time", "duration") else value
            case Listed(values):
                return [self.expression(value, source) for value in values]
            case Path(int(index), hops):
                column = self.column(source, index)
                return column if column and not hops else column | {"path": self.path(hops)}
            case Cells(step, index):
                rows = self.rows(step)
                return {"step": rows} | self.column(step, index) if isinstance(rows, int) else rows
            case Call(name) if name in _ONLY_IN_IDIOMS:
                raise NoPlanError(f"no such function: {name}")
            case Call("each", (aggregate,)):
                return self.expression(aggregate, source)
            case Call(function, args, where, over):
                out: Json = {"function": function}
                if over:
                    out["over"] = self.rows(over)
                if args:
                    out["args"] = [self.expression(arg, over or source) for arg in args]
                if where:
                    out["where"] = self.expression(where, over or source)
                return out
            case Path():
                raise NoPlanError("a subquery depends on the outer row in another way")
        raise NoPlanError(f"a window of another kind: {expr.function}")
