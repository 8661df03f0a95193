"""A graph in libergo, and the episodes that step through its search environment."""

import ctypes
import itertools
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ergo_train.native import Handle, Tokenizer, call, function, release
from ergo_train.policy.grammar import ACTION_FEATURES

Json = dict[str, Any]
ACTION_FIELDS = 9
NODE, NUMBER, DATE, STRING, BOOLEAN, TIME, DURATION = range(7)  # As in core/store/value.h.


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
        self.is_tables: bool = dump["is_tables"]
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
        self._holding_classes: dict[int, list[int]] = {}

    def holding_classes(self, role: int) -> list[int]:
        """The classes that have nearly everything with this role, the smallest first."""
        if role not in self._holding_classes:
            holders = {pair[role % 2] for pair in self.pairs[role // 2]}
            sizes = {
                index: len(entry["members"])
                for index, entry in enumerate(self.classes)
                if len(entry["members"]) >= 0.95 * len(holders)
                and len(holders.intersection(entry["members"])) >= 0.95 * len(holders)
            }
            self._holding_classes[role] = sorted(sizes, key=sizes.__getitem__)
        return self._holding_classes[role]

    def table_at(self, role: int) -> int:
        """The class of the rows that the role leads to, or -1."""
        return int(self.relations[role // 2]["tables"][role % 2])

    def kind_at(self, role: int) -> int:
        return NODE if role % 2 else int(self.relations[role // 2]["kind"])

    def table_of(self, term: int) -> int:
        return next((i for i, each in enumerate(self.classes) if term in each["members"]), -1)

    def links_between(self, a: int, b: int) -> int:
        return sum({a, b} == {*relation["tables"]} for relation in self.relations)

    def names_its_row(self, role: int) -> bool:
        """Whether the role leads from each row to a label that is its alone."""
        pairs, terms = self.pairs[role // 2][:20], self.terms
        is_name = self.kind_at(role) == STRING and self.relations[role // 2]["is_unique"]
        return is_name and all(terms[row].label == terms[cell].label for row, cell in pairs)

    def offered_role(self, role: int) -> int:
        """The role that the search offers for this one, which a twin may stand in for."""
        twin: int = self.relations[role // 2]["twin"]
        return role if twin < 0 else 2 * twin + (twin != role // 2 and role % 2 == 0)


@dataclass
class State:
    subgraphs: list[Json]
    unexplained: list[str]  # Once it is finished: the required words that it passed over.
    actions: NDArray[np.int32]  # [actions, ACTION_FIELDS]; see core/bind/policy.h.
    features: NDArray[np.float32]  # [actions, ACTION_FEATURES]
    number: int  # Among those that its episode has met.
    shape: list[int]  # See core/grammar/shape.h.


class Guesser(Handle):
    """A folder of embeddings, run by libergo. See core/bind/embeddings.h."""

    def __init__(self, path: Path) -> None:
        super().__init__("guesser", path)

    def fits(self, graph: Graph) -> bool:
        return bool(call("guesser_fits", self.pointer, graph.pointer)["fits"])


class Episode:
    """`question` is the linked question; `state` lists the subgraphs and the legal actions."""

    def __init__(self, graph: Graph, tokenizer: Tokenizer, request: Json) -> None:
        self._pointer, self.graph, self._met = ctypes.c_void_p(), graph, itertools.count()
        self._tokenizer = tokenizer  # The episode borrows it.
        start = call(
            "episode_start", graph.pointer, tokenizer.pointer, request, ctypes.byref(self._pointer)
        )
        self.question: Json = start["question"]
        self.state = self._read(start["state"])

    def _read(self, state: Json) -> State:
        actions = np.empty((state["actions"], ACTION_FIELDS), np.int32)
        features = np.empty((state["actions"], ACTION_FEATURES), np.float32)
        arrays = (ctypes.c_void_p(array.ctypes.data) for array in (actions, features))
        function("episode_actions")(self._pointer, *arrays)
        number = next(self._met)
        return State(
            state["subgraphs"], state["unexplained"], actions, features, number, state["shape"]
        )

    def step(self, action: int) -> None:
        self.state = self._read(call("episode_step", self._pointer, ctypes.c_size_t(action)))

    def return_to(self, state: State) -> None:
        call("episode_return", self._pointer, ctypes.c_size_t(state.number))
        self.state = state

    def outcome(self, guesser: Guesser | None) -> Json:
        """Of a finished state. See core/bind/outcome.h."""
        outcome: Json = call("episode_outcome", self._pointer, guesser and guesser.pointer)
        return outcome

    def reading(self) -> Json:
        """A finished state's plan, and its text for the verifier."""
        reading: Json = call("episode_reading", self._pointer)
        return reading

    def orders(self, guesser: Guesser | None) -> list[Json]:
        """The outcome of each order in which a finished state's tree can be built."""
        orders: list[Json] = call("episode_orders", self._pointer, guesser and guesser.pointer)
        return orders

    def __del__(self) -> None:
        release("episode", self._pointer)


class Asker(Handle):
    """A policy's folder, run by libergo. See core/bind/asker.h."""

    def __init__(self, path: Path) -> None:
        super().__init__("asker", path)

    def contenders(self, graph: Graph, request: Json, guesser: Guesser | None = None) -> list[Json]:
        found: list[Json] = call(
            "contenders", self.pointer, graph.pointer, guesser and guesser.pointer, request
        )
        return found

    def answer(self, graph: Graph, guesser: Guesser | None, request: Json) -> Json:
        found: Json = call(
            "answer", self.pointer, graph.pointer, guesser and guesser.pointer, request
        )
        return found
