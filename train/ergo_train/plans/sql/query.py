"""One SELECT with its names resolved, before its joins are laid out."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ergo_train.plans.schema import Hops, Table
from ergo_train.plans.sql.parts import Expr, Key, Step, paths

DERIVED = ""  # The alias of a subquery in FROM, whose paths start at its columns.


class Edge(NamedTuple):
    """How the rows of one alias lead to those of another."""

    source: str
    target: str
    hops: Hops


@dataclass
class Query:
    tables: dict[str, Table] = field(default_factory=dict)  # By alias.
    derived: Step | None = None
    optional: set[str] = field(default_factory=set)  # The aliases after LEFT JOIN.
    edges: list[Edge] = field(default_factory=list)  # For join tables that have no rows.
    conditions: list[Expr] = field(default_factory=list)
    keys: list[Expr] = field(default_factory=list)
    having: list[Expr] = field(default_factory=list)
    outputs: list[Expr] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # Of the outputs.
    order: list[Key] = field(default_factory=list)
    limit: int | None = None
    offset: int = 0
    distinct: bool = False

    @property
    def results(self) -> list[Expr]:
        """Everything that is worked out from the rows that pass the conditions."""
        return [*self.outputs, *self.keys, *self.having, *(key.value for key in self.order)]

    def with_results(self, change: Callable[[Expr], Expr]) -> "Query":
        return replace(
            self,
            outputs=[change(each) for each in self.outputs],
            keys=[change(each) for each in self.keys],
            having=[change(each) for each in self.having],
            order=[Key(change(value), descending) for value, descending in self.order],
        )


def aliases(*exprs: Expr) -> list[str]:
    starts = (path.start if isinstance(path.start, str) else DERIVED for path in paths(*exprs))
    return list(dict.fromkeys(starts))
