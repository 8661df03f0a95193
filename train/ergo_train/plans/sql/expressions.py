"""SQL's expressions as a plan's."""

from abc import ABC, abstractmethod
from dataclasses import replace
from datetime import date

from sqlglot import exp

from ergo_train.plans.schema import NoPlanError
from ergo_train.plans.sql import arithmetic, conditions, functions
from ergo_train.plans.sql.arithmetic import NULL
from ergo_train.plans.sql.conditions import compare, deny, truth
from ergo_train.plans.sql.parts import Call, Const, Expr, Key, Window, call, is_measure, rewrite

_COMPARISONS: dict[type[exp.Expr], str] = {
    exp.EQ: "=",
    exp.NEQ: "!=",
    exp.LT: "<",
    exp.LTE: "<=",
    exp.GT: ">",
    exp.GTE: ">=",
}


class Translator(ABC):
    """All but names and subqueries, which depend on the query around."""

    today: date | None

    @abstractmethod
    def column(self, node: exp.Column) -> Expr: ...

    @abstractmethod
    def scalar(self, query: exp.Expr) -> Expr: ...

    @abstractmethod
    def member(self, subject: Expr, query: exp.Expr, is_equality: bool) -> Expr: ...

    @abstractmethod
    def exists(self, query: exp.Expr) -> Expr: ...

    def condition(self, node: exp.Expr) -> Expr:
        return truth(self.value(node))

    def value(self, node: exp.Expr) -> Expr:
        found = self._test(node) or self._operand(node)
        return deny(found) if node.args.get("negate") else found

    def _test(self, node: exp.Expr) -> Expr | None:
        match node:
            case exp.And():
                return conditions.all_of(map(self.condition, (node.this, node.expression)))
            case exp.Or():
                return conditions.any_of(map(self.condition, (node.this, node.expression)))
            case exp.Not():
                return deny(self.condition(node.this))
            case exp.EQ() | exp.NEQ() if isinstance(node.expression, exp.Subquery):
                test = self.member(self.value(node.this), node.expression, is_equality=True)
                return test if isinstance(node, exp.EQ) else deny(test)
            case exp.Is() if isinstance(node.expression, exp.Null):
                return call("missing", self.value(node.this))
            case exp.Is() | exp.NullSafeEQ():
                return compare("=", *self._sides(node))
            case exp.Between():
                ends = (self.value(node.args[end]) for end in ("low", "high"))
                return conditions.between(self.value(node.this), *ends)
            case exp.In() if query := node.args.get("query"):
                return self.member(self.value(node.this), query, is_equality=False)
            case exp.In() if node.expressions:
                return conditions.one_of(self.value(node.this), map(self.value, node.expressions))
            case exp.Like():
                return conditions.like(*self._sides(node))
            case exp.Exists():
                return self.exists(node.this)
        operator = _COMPARISONS.get(type(node))
        return compare(operator, *self._sides(node)) if operator else None

    def _sides(self, node: exp.Expr) -> tuple[Expr, Expr]:
        return self.value(node.this), self.value(node.expression)

    def _operand(self, node: exp.Expr) -> Expr:
        match node:
            case exp.Cast() if node.to.is_type("date"):
                return functions.apply("date", [self.value(node.this)], self.today)
            case exp.Paren() | exp.Alias() | exp.Cast() | exp.Collate():
                return self.value(node.this)
            case exp.Column():
                return self.column(node)
            case exp.Literal():
                return (node.is_number and conditions.number(node.name)) or Const(
                    node.name, "string"
                )
            case exp.Boolean():
                return Const(node.this, "boolean")
            case exp.Null():
                return NULL
            case exp.CurrentDate() | exp.CurrentTimestamp():
                return functions.apply("today", [], self.today)
            case exp.Neg():
                return arithmetic.add("-", arithmetic.ZERO, self.value(node.this))
            case exp.Add() | exp.Sub():
                return arithmetic.add("+" if isinstance(node, exp.Add) else "-", *self._sides(node))
            case exp.Mul() | exp.Div():
                operator = "*" if isinstance(node, exp.Mul) else "/"
                return arithmetic.multiply(operator, *self._sides(node))
            case exp.DPipe():
                return functions.concatenate(*self._sides(node))
            case exp.Case():
                return self._case(node)
            case exp.Subquery() | exp.Select():
                return self.scalar(node)
            case exp.Filter():
                where = [self.condition(node.expression.this)]
                return rewrite(
                    self.value(node.this),
                    lambda it: (
                        arithmetic.restricted(it, where)
                        if isinstance(it, Call) and is_measure(it)
                        else None
                    ),
                )
            case exp.Window():
                return self._window(node)
            case exp.Anonymous():
                return self._function(node)
        raise NoPlanError(f"no such operator: {node.key}")

    def _case(self, node: exp.Case) -> Expr:
        result = self.value(node.args["default"]) if node.args.get("default") else NULL
        for branch in reversed(node.args["ifs"]):
            test = self.value(branch.this)
            test = compare("=", self.value(node.this), test) if node.this else truth(test)
            result = call("if", test, self.value(branch.args["true"]), result)
        return result

    def _arguments(self, node: exp.Expr) -> list[Expr]:
        return [self.value(each) for each in node.expressions if not isinstance(each, exp.Star)]

    def _function(self, node: exp.Anonymous) -> Expr:
        name, first = node.name.lower(), next(iter(node.expressions), None)
        if not isinstance(first, exp.Distinct):
            return functions.apply(name, self._arguments(node), self.today)
        args = self._arguments(first)
        if name == "count" and len(args) == 1:
            return arithmetic.aggregate("count_distinct", args[0])
        if name in ("min", "max", "group_concat"):
            return functions.apply(name, args, self.today)
        raise NoPlanError(f"an aggregate of different values: {name}")

    def _window(self, node: exp.Window) -> Expr:
        frame = node.args.get("spec")
        if not isinstance(node.this, exp.Anonymous) or (
            frame and frame.text("start") != "UNBOUNDED"
        ):
            raise NoPlanError("a window of another kind: a frame")
        name = node.this.name.lower()
        order = node.args["order"].expressions if node.args.get("order") else []
        window = Window(
            functions.AGGREGATE_NAMES.get(name, name),
            tuple(self._arguments(node.this)),
            tuple(map(self.value, node.args.get("partition_by") or ())),
            tuple(Key(self.value(it.this), bool(it.args.get("desc"))) for it in order),
        )
        return replace(window, args=window.args[:1]) if window.args[1:] == (Const(1),) else window
