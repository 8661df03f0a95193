"""The parts of a plan as values that compare equal when they say the same thing."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ergo_train.plans.schema import Column, Hops

AGGREGATES = {"count", "count_distinct", "sum", "average", "median", "min", "max", "list"}
COMPARISONS = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}  # And mirrored.
TESTS = {*COMPARISONS, "between", "in", "present", "missing", "contains", "starts", "ends"}
_KINDS = {
    **dict.fromkeys([*TESTS, "and", "or", "not"], "boolean"),
    **dict.fromkeys(["quarter", "month", "week", "day"], "date"),
    **dict.fromkeys(["weekday", "month_name", "list", "concat"], "string"),
}


@dataclass(frozen=True)
class Const:
    value: Any
    kind: str = "number"


@dataclass(frozen=True)
class Path:
    """It starts at a column's index or, until the joins are laid out, at a table's alias."""

    start: int | str
    hops: Hops = ()
    kind: str = field(default="thing", compare=False)
    column: Column | None = field(default=None, compare=False)  # Whose cells it gives.

    @property
    def row(self) -> "Path":
        """The thing that has the cell."""
        return Path(self.start, self.hops[:-1])

    def then(self, hops: Hops) -> "Path":
        return Path(self.start, self.hops + hops)

    def to(self, column: Column) -> "Path":
        return Path(self.start, (*self.hops, column.hop), column.kind, column)

    def begins_with(self, other: "Path") -> bool:
        return self.start == other.start and self.hops[: len(other.hops)] == other.hops


@dataclass(frozen=True)
class Call:
    function: str
    args: tuple["Expr", ...] = ()
    where: "Expr | None" = None
    over: "Step | None" = None

    @property
    def kind(self) -> str:
        if self.function in ("min", "max", "if", "otherwise"):
            return self.args[1 if self.function == "if" else 0].kind
        return _KINDS.get(self.function, "number")


@dataclass(frozen=True)
class Cells:
    """A column of another step."""

    step: "Step"
    index: int = 0
    kind: str = "thing"


@dataclass(frozen=True)
class Listed:
    values: tuple[Const, ...]
    kind: str = "list"


class Key(NamedTuple):
    value: "Expr"
    descending: bool = False


@dataclass(frozen=True)
class Window:
    """SQL's window function, which no plan holds: windows.py turns it into a step."""

    function: str
    args: tuple["Expr", ...]
    per: tuple["Expr", ...]
    by: tuple[Key, ...]
    kind: str = "number"


Expr = Const | Path | Call | Cells | Listed | Window


@dataclass(frozen=True)
class Step:
    op: str
    input: "Step | None" = None
    class_id: str | None = None
    other: "Step | None" = None
    value: Expr | None = None  # A filter's condition too.
    keys: tuple[Expr, ...] = ()
    columns: tuple[Expr, ...] = ()  # An aggregate's measures too.
    by: tuple[Key, ...] = ()
    per: tuple[Expr, ...] = ()
    count: int = 1  # A set operation's width too.
    flags: frozenset[str] = frozenset()

    @property
    def width(self) -> int:
        if self.input is None or self.op == "exists":
            return 1
        if self.op == "union":
            return self.count
        kept = self.op not in ("aggregate", "project") or "keep" in self.flags
        return kept * self.input.width + len(self.keys) + len(self.columns) + self.adds_column

    @property
    def adds_column(self) -> bool:
        return self.op in ("share", "change", "running_total")

    def filtered(self, conditions: Iterable[Expr]) -> "Step":
        step = self
        for condition in conditions:
            step = Step("filter", step, value=condition)
        return step

    def unfiltered(self) -> tuple["Step", list[Expr]]:
        """The step before the filters that end here, and their conditions."""
        if self.op != "filter" or self.input is None or self.value is None:
            return self, []
        base, conditions = self.input.unfiltered()
        return base, [*conditions, self.value]


def flags(**wanted: bool) -> frozenset[str]:
    return frozenset(name for name, is_set in wanted.items() if is_set)


@dataclass(frozen=True)
class Rows:
    """A query's result, short of the last `project`, which whoever uses it may not need."""

    step: Step
    outputs: tuple[Expr, ...]
    distinct: bool = False

    def projected(self) -> "Rows":
        columns = tuple(as_column(i, each) for i, each in enumerate(self.outputs))
        step = self.step
        if columns != self.outputs or len(columns) != step.width or self.distinct:
            step = Step("project", step, columns=self.outputs, flags=flags(distinct=self.distinct))
        return Rows(step, columns)


def as_column(index: int, source: Expr) -> Path:
    return Path(index, (), source.kind, source.column if isinstance(source, Path) else None)


def call(function: str, *args: Expr) -> Call:
    return Call(function, args)


def cell_of(expr: Expr) -> Column | None:
    """The column, if `expr` is a path that reads it from a row."""
    return expr.column if isinstance(expr, Path) and expr.hops else None


def is_measure(expr: Expr) -> bool:
    """Whether it is an aggregate of the query's own rows, and not of some path from each row."""
    return isinstance(expr, Call) and expr.function in AGGREGATES and expr.over is None


def children(expr: Expr) -> tuple[Expr, ...]:
    """Those that read the same rows."""
    if isinstance(expr, Window):
        return (*expr.args, *expr.per, *(key.value for key in expr.by))
    if isinstance(expr, Call) and expr.over is None:
        return (*expr.args, expr.where) if expr.where else expr.args
    return ()


def walk(*exprs: Expr) -> Iterator[Expr]:
    for expr in exprs:
        yield expr
        yield from walk(*children(expr))


def paths(*exprs: Expr) -> list[Path]:
    return [each for each in walk(*exprs) if isinstance(each, Path)]


def rewrite(expr: Expr, rule: Callable[[Expr], Expr | None]) -> Expr:
    """Replace each outermost part for which `rule` gives something."""
    if (found := rule(expr)) is not None:
        return found
    if not isinstance(expr, Call | Window) or not children(expr):
        return expr
    args = tuple(rewrite(each, rule) for each in expr.args)
    if isinstance(expr, Call):
        return replace(expr, args=args, where=expr.where and rewrite(expr.where, rule))
    by = tuple(Key(rewrite(key.value, rule), key.descending) for key in expr.by)
    return replace(expr, args=args, per=tuple(rewrite(each, rule) for each in expr.per), by=by)


def moved(expr: Expr, places: dict[Any, Path]) -> Expr:
    """With each path beginning at the place that is given for its start."""

    def rule(part: Expr) -> Expr | None:
        if not isinstance(part, Path) or part.start not in places:
            return None
        place = places[part.start]
        return replace(part, start=place.start, hops=place.hops + part.hops)

    return rewrite(expr, rule)
