"""Which parts of an earlier plan a follow-up's plan has too. core/grammar/earlier.c finds them."""

from collections.abc import Iterable, Iterator

from ergo_train.policy.goals import UnteachableError
from ergo_train.policy.grammar import Op
from ergo_train.policy.queries.outline import ROW, Expr, Outline, conjuncts, values_in
from ergo_train.policy.queries.wants import Run, Want

KINDS = ("table", "condition", "key", "measure", "column", "step")  # As in core/question/parts.h.


def _anywhere(expr: Expr) -> Expr:
    """The same from whichever table its columns are reached."""
    if expr.function == "path":
        return Expr("path", expr.args[-1:])
    if expr.function in ("value", "list", "rows", "column"):
        return expr
    return expr._replace(args=tuple(map(_anywhere, expr.args)))


def _atoms(conditions: Iterable[Expr]) -> Iterator[Expr]:
    """A list of a column's values is a test for each, as the actions take it."""
    for test in conjuncts(Expr("and", tuple(conditions))):
        is_denied = test.function in ("not", "!=")
        inner = test.args[0] if test.function == "not" else test
        is_list = inner.function in ("in", "=", "!=") and inner.args[1].function in (
            "list",
            "value",
        )
        if not is_list or inner.args[0].function != "path":
            yield test
            continue
        for value in inner.args[1].args:
            own = Expr("in", (inner.args[0], Expr("list", (value,))))
            yield Expr("not", (own,)) if is_denied else own


def _operands(expr: Expr) -> Iterator[Expr]:
    yield expr
    if expr.args and isinstance(expr.args[0], Expr):
        yield from _operands(expr.args[0])


class Earlier:
    """With no outline, nothing is kept."""

    def __init__(self, outline: Outline | None, kinds: list[int]) -> None:
        self.parts: dict[int, tuple[str, Expr]] = {}
        self.kept: set[int] = set()
        if not outline:
            return
        first, last = (outline.steps[0], outline.steps[-1]) if outline.steps else ({}, {})
        shown = [*values_in(last, "columns"), last.get("to", ROW)]
        own = {
            "condition": list(outline.conditions),
            "key": values_in(first, "keys") + values_in(first, "per"),
            "measure": values_in(first, "measures"),
            "column": [each for each in shown if each != ROW and each.function != "column"],
            "step": values_in(first, "by"),
        }
        for kind, exprs in own.items():
            places = [i for i, each in enumerate(kinds) if KINDS[each] == kind]
            if len(places) == len(exprs):
                self.parts |= {i: (kind, expr) for i, expr in zip(places, exprs, strict=True)}
            elif kind == "condition" or not kinds:
                raise UnteachableError("the earlier plan is no query")

    def keep(self, kind: str, expr: Expr) -> Run:
        """The action that keeps the part which is the same, or nothing."""
        for i, (own_kind, own) in self.parts.items():
            if own_kind == kind and i not in self.kept and _anywhere(own) == _anywhere(expr):
                self.kept.add(i)
                return [[Want(Op.KEEP, kind, number=i)]]
        return []

    def keep_value(self, expr: Expr) -> Run:
        """The same, for the arithmetic that a part is about."""
        for i, (_, own) in self.parts.items():
            if _anywhere(expr) in _operands(_anywhere(own)):
                return [[Want(Op.KEEP, "value", number=i)]]
        return []

    def keep_conditions(self, conditions: Iterable[Expr]) -> tuple[tuple[Expr, ...], list[int]]:
        """Those that are new, and the parts that make up the rest."""
        if not self.parts:
            return tuple(conditions), []
        left, found = {_anywhere(each): each for each in _atoms(conditions)}, []
        for i in self.open_conditions():
            own = set(map(_anywhere, _atoms([self.parts[i][1]])))
            if own <= left.keys():
                left = {key: each for key, each in left.items() if key not in own}
                found.append(i)
        self.kept.update(found)
        return tuple(left.values()), found

    def open_conditions(self) -> list[int]:
        return [
            i for i, part in self.parts.items() if part[0] == "condition" and i not in self.kept
        ]

    @property
    def is_needed(self) -> bool:
        """Whether anything was kept but a count of rows, which many questions have."""
        return any(self.parts[i][1] != Expr("count") for i in self.kept)
