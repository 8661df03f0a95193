"""A graph in libergo, and the episodes that step through its search environment."""

import ctypes
import enum
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from ergo_train.native import Handle, Tokenizer, call, release

Json = dict[str, Any]


class Op(enum.IntEnum):
    """As in core/ask/environment.h."""

    FOLLOW = 0
    INTERSECT = 1
    RESTRICT = 2
    ALL = 3
    FILTER = 4
    BEST = 5
    COUNT = 6
    STOP = 7


class Comparator(enum.IntEnum):
    EQUAL = 0
    BELOW = 1
    AT_MOST = 2
    ABOVE = 3
    AT_LEAST = 4


class Term(NamedTuple):
    kind: int
    id: str | None
    label: str
    value: float


class Graph(Handle):
    """A role is 2 * relation, plus 1 when it runs from object to subject."""

    def __init__(self, path: Path) -> None:
        super().__init__("graph", path)
        dump = call("graph_dump", self.pointer)
        self.terms = [Term(*term) for term in dump["terms"]]
        self.relations: list[Json] = dump["relations"]
        self.classes: list[Json] = dump["classes"]
        self.term_index = {term.id: i for i, term in enumerate(self.terms)}
        self.relation_index = {relation["id"]: i for i, relation in enumerate(self.relations)}
        self.class_index = {entry["id"]: i for i, entry in enumerate(self.classes)}
        self.aliases: dict[int, list[str]] = defaultdict(list)
        for term, text in dump["aliases"]:
            self.aliases[term].append(text)
        self.pairs: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for subject, relation, target in dump["edges"]:
            self.pairs[relation].append((subject, target))

    def offered_role(self, role: int) -> int:
        """The role that the search offers for this one, which a twin may stand in for."""
        twin: int = self.relations[role // 2]["twin"]
        return role if twin < 0 else 2 * twin + (twin != role // 2 and role % 2 == 0)


class Episode:
    """`question` is the linked question; `state` lists the subgraphs and the legal actions."""

    def __init__(self, graph: Graph, tokenizer: Tokenizer, request: Json) -> None:
        self._pointer, self._graph = ctypes.c_void_p(), graph
        start = call(
            "episode_start", graph.pointer, tokenizer.pointer, request, ctypes.byref(self._pointer)
        )
        self.question: Json = start["question"]
        self.state: Json = start["state"]

    def step(self, action: int) -> None:
        self.state = call("episode_step", self._pointer, ctypes.c_size_t(action))

    def __del__(self) -> None:
        release("episode", self._pointer)
