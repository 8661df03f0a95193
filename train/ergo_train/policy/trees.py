"""The trees that the generator grows: sets, with the links and tests that their members meet."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ergo_train.policy.algebra import Do, Node
from ergo_train.policy.grammar import Comparator, Op


@dataclass(eq=False)
class Link:
    """The set is among what `role` leads to from `child`."""

    role: int
    child: "Tree"
    others: bool = False  # Without the entity that the walk started from.


class Test(NamedTuple):
    op: int  # FILTER or BEST
    role: int
    variant: int
    number: float | None


@dataclass(eq=False)
class Tree:
    """One entity, or the set that meets all links and tests. With no links it is a whole class."""

    entity: int | None = None
    links: list[Link] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)
    class_index: int | None = None
    counted: bool = False

    def _linked(self) -> Node:
        """One link starts the set, and the others test it."""
        first, *rest = sorted(self.links, key=lambda link: not link.others)
        source = origin = first.child.node()
        while origin.source:
            origin = origin.source
        node = Node(Do.FOLLOW, source, first.role, origin if first.others else None)
        for link in rest:
            node = Node(Do.INTERSECT, node, link.role ^ 1, link.child.node())
        if self.class_index is None:
            return node
        return Node(Do.RESTRICT, node, class_index=self.class_index)

    def node(self) -> Node:
        if self.entity is not None:
            return Node(Do.TERMS, terms=(self.entity,))
        node = self._linked() if self.links else Node(Do.ALL, class_index=self.class_index or 0)
        for op, role, variant, number in sorted(self.tests, key=lambda test: test.op):
            if op == Op.BEST:
                node = Node(Do.BEST, node, role, greatest=bool(variant), limit=int(number or 1))
            else:
                low = high = number or 0
                node = Node(
                    Do.FILTER, node, role, comparator=Comparator(variant), low=low, high=high
                )
        return Node(Do.AGGREGATE, node) if self.counted else node
