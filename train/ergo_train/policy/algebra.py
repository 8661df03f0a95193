"""Computation trees over a graph's own terms and roles: sets, and what can be done to them."""

import enum
from collections.abc import Iterator
from dataclasses import dataclass

from ergo_train.policy.grammar import Comparator


class Do(enum.IntEnum):
    TERMS = 0
    ALL = 1
    FOLLOW = 2
    UNION = 3
    RESTRICT = 4
    INTERSECT = 5
    SUBTRACT = 6
    MATCH = 7
    FILTER = 8
    BEST = 9
    GROUP = 10
    MEASURE = 11
    AGGREGATE = 12
    VERIFY = 13


class Function(enum.IntEnum):
    PAIRS = 0
    DISTINCT = 1
    SUM = 2
    AVERAGE = 3


class Match(enum.IntEnum):
    CONTAINS = 0
    STARTS = 1
    ENDS = 2


class Show(enum.IntEnum):
    PLAIN = 0
    RISING = 1
    FALLING = 2


@dataclass(frozen=True)
class Node:
    op: Do
    source: "Node | None" = None
    role: int | None = None
    other: "Node | None" = None
    terms: tuple[int, ...] = ()
    class_index: int = 0
    comparator: int = Comparator.EQUAL
    low: float = 0
    high: float = 0
    is_date: bool = False
    match: Match = Match.CONTAINS
    text: str = ""
    function: Function = Function.PAIRS
    greatest: bool = False
    exact_place: bool = False
    limit: int = 1
    # These two change no result.
    shown: tuple[tuple[int, Show], ...] = ()  # Roles that are further columns of its members.
    implied: bool = False  # It only stands in for a class that the graph lacks.

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.source, self.other:
            yield from child.walk() if child else ()
