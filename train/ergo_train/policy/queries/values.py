"""The actions that reach a column, or work out a value from several."""

from ergo_train.policy.goals import UnteachableError
from ergo_train.policy.grammar import Op
from ergo_train.policy.graph import Graph, Json
from ergo_train.policy.queries.earlier import Earlier
from ergo_train.policy.queries.outline import Expr, Repeated
from ergo_train.policy.queries.wants import BeyondGrammarError, Run, Want

PARTS = {"year", "quarter", "month", "week", "day", "weekday", "month_name", "hour"}
SINCE = {"years_between": "age", "days_between": "days_since"}
ARITHMETIC = {"*": "times", "/": "over", "+": "plus", "-": "minus", "percent": "percent_of"} | {
    f"{unit}_between": f"{unit}_to" for unit in ("days", "minutes", "hours", "years")
}


def _part_in(expr: Expr) -> str | None:
    """The variant that takes this part of a date, or the time from it to today."""
    if expr.function in SINCE and expr.args[1].function == "value":
        return SINCE[expr.function]
    return expr.function if expr.function in PARTS else None


class Values:
    def __init__(self, graph: Graph, question: Json, always_via: bool, earlier: Earlier) -> None:
        self.earlier = earlier
        self.graph, self.question, self.always_via = graph, question, always_via

    def _needs_via(self, path: tuple[int, ...], at: int) -> bool:
        role = path[at]
        ends = self.graph.table_at(role ^ 1), self.graph.table_at(role)
        if isinstance(role, Repeated) or at == len(path) - 1:
            return isinstance(role, Repeated)
        is_choice = ends[0] == ends[1] or self.graph.links_between(*ends) > 1
        is_first = all(self._needs_via(path, before) for before in range(at))
        return (ends[0] == ends[1] or is_first) and (is_choice or (self.always_via and not at))

    def column(self, path: tuple[int, ...]) -> tuple[Run, int]:
        """The actions that come first, and the role that the next one takes."""
        hops = [role for at, role in enumerate(path) if self._needs_via(path, at)]
        run = [[Want(Op.VIA, "any_level" if isinstance(r, Repeated) else "once", r)] for r in hops]
        return run, path[-1] if path and not isinstance(path[-1], Repeated) else -1

    def number(self, value: object) -> int:
        for i, number in enumerate(self.question["numbers"]):
            if number["low"] == number["high"] == value and not number["part"]:
                return i
        raise BeyondGrammarError("a number is not in the question")

    def part(self, expr: Expr, op: int) -> Run:
        """An action that takes a value, or a part of a date."""
        if part := _part_in(expr):
            before, role = self.value(expr.args[0])
            return [*before, [Want(op, part, role)]]
        before, role = self.value(expr)
        return before if op == Op.PICK and role < 0 else [*before, [Want(op, "plain", role)]]

    def _calculation(self, expr: Expr) -> Run:
        first, second = expr.args
        is_plain = second.function in ("path", "value") or second.args[0] == Expr("value", (1,))
        if expr.function in "*+" and (first.function == "value" or not is_plain):
            first, second = second, first
        variant = ARITHMETIC[expr.function]
        if variant == "times" and second.function == "-" and second.args[0] == Expr("value", (1,)):
            variant, second = "less_share", second.args[1]
        if variant == "times" and second == Expr("value", (100,)) and first.function == "/":
            variant, (first, second) = "percent_of", first.args
        if second.function == "value":
            last = [Want(Op.CALCULATE, variant, number=self.number(second.args[0]))]
            return [*self.part(first, Op.PICK), last]
        if second.function != "path":
            raise BeyondGrammarError("arithmetic on two calculations")
        before, role = self.column(second.args)
        return [*self.part(first, Op.PICK), *before, [Want(Op.CALCULATE, variant, role)]]

    def value(self, expr: Expr) -> tuple[Run, int]:
        """As column(). The role is -1 for the row, and for a value that is left pending."""
        if expr.function == "path":
            return self.column(expr.args)
        if _part_in(expr):
            return self.part(expr, Op.PICK), -1
        if expr.function in ARITHMETIC and len(expr.args) == 2:
            return self.earlier.keep_value(expr) or self._calculation(expr), -1
        raise UnteachableError(f"no action works out {expr.function}")
