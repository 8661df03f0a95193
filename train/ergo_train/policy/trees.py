"""Known computation trees, and the sequences of actions that build them.

A tree can be built in several orders. Every action that makes progress is right, so the policy is
free to learn which order it reads best.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ergo_train.errors import UserError
from ergo_train.native import Tokenizer
from ergo_train.policy.graph import Episode, Graph, Json, Op

FIRST_STEP_ID = 8  # ERGO_MAX_MENTIONS


@dataclass(eq=False)
class Link:
    """The set is among what `role` leads to from `child`."""

    role: int
    child: "Tree"
    others: bool = False  # Without the entity that the walk started from.


class Test(NamedTuple):
    op: Op  # FILTER or BEST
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

    def walk(self) -> Iterator["Tree"]:
        yield self
        for link in self.links:
            yield from link.child.walk()


@dataclass
class Example:
    graph: Graph
    question: str
    tree: Tree
    renames: dict[str, str] = field(default_factory=dict)
    may_be_empty: bool = True


@dataclass
class Step:
    state: Json
    right: list[int]
    taken: int


@dataclass
class Demonstration:
    question: Json
    steps: list[Step]


Key = tuple[int, ...]  # An action's op, variant, label, source, other and number.


class _Teacher:
    def __init__(self, example: Example, question: Json) -> None:
        self.graph, self.root, self.question = example.graph, example.tree, question
        self.relations = {label["index"]: i for i, label in enumerate(question["relations"])}
        self.classes = {label["index"]: i for i, label in enumerate(question["classes"])}
        self.subgraphs: dict[Tree, int] = {}
        self.done: set[tuple[Tree, object]] = set()

    def find_entities(self) -> bool:
        for tree in self.root.walk():
            if tree.entity is not None:
                mentions = enumerate(self.question["mentions"])
                found = [i for i, m in mentions if tree.entity in m["terms"]]
                if not found:
                    return False
                self.subgraphs[tree] = found[0]
        return True

    def _role(self, role: int) -> int:
        role = self.graph.offered_role(role)
        return 2 * self.relations.get(role // 2, -9) + role % 2

    def _number(self, value: float | None) -> int:
        if value is None:
            return -1
        numbers = enumerate(self.question["numbers"])
        return next((i for i, number in numbers if abs(number["low"] - value) < 1e-6), -9)

    def _own_moves(self, tree: Tree, ready: list[Link], legal: dict[Key, int]) -> dict[Key, object]:
        shown = self.classes.get(tree.class_index, -9)
        if tree not in self.subgraphs:
            if not tree.links:
                return {(Op.ALL, 0, shown, -1, -1, -1): "class"}
            first = [link for link in tree.links if link.others] or tree.links
            return {
                (Op.FOLLOW, k.others, self._role(k.role), self.subgraphs[k.child], -1, -1): k
                for k in ready
                if k in first
            }
        me = self.subgraphs[tree]
        moves: dict[Key, object] = {
            (Op.INTERSECT, 0, self._role(k.role ^ 1), me, self.subgraphs[k.child], -1): k
            for k in ready
        }
        if (restrict := (Op.RESTRICT, 0, shown, me, -1, -1)) in legal:
            moves[restrict] = "class"
        linked = all((tree, link) in self.done for link in tree.links)
        for test in sorted(tree.tests):  # Ranking comes after every other condition.
            if (tree, test) not in self.done and (test.op == Op.FILTER or (linked and not moves)):
                number = self._number(test.number)
                moves[test.op, test.variant, self._role(test.role), me, -1, number] = test
        return moves

    def moves(self, tree: Tree, legal: dict[Key, int]) -> dict[Key, tuple[Tree, object]]:
        """What would make progress on `tree`; nothing when it is complete."""
        if tree.entity is not None:
            return {}
        moves, ready = {}, []
        for link in tree.links:
            if (tree, link) not in self.done:
                below = self.moves(link.child, legal)
                moves.update(below)
                if not below:
                    ready.append(link)
        return moves | {k: (tree, part) for k, part in self._own_moves(tree, ready, legal).items()}


def demonstrate(
    example: Example, tokenizer: Tokenizer, rng: random.Random, showing: Json
) -> Demonstration | None:
    """None when the environment cannot build the tree, as when a name fails to link."""
    graph, trees = example.graph, list(example.tree.walk())
    roles = [part.role for t in trees for part in t.links] + [
        x.role for t in trees for x in t.tests
    ]
    keep = [graph.relations[graph.offered_role(role) // 2]["id"] for role in roles]
    keep += [graph.classes[t.class_index]["id"] for t in trees if t.class_index is not None]
    request = {"question": example.question, "keep": keep, "renames": example.renames, **showing}
    try:
        return _replay(example, Episode(graph, tokenizer, request), rng)
    except UserError:  # Too long, or too costly.
        return None


def _replay(example: Example, episode: Episode, rng: random.Random) -> Demonstration | None:
    teacher = _Teacher(example, episode.question)
    if not teacher.find_entities():
        return None
    steps: list[Step] = []
    while True:
        legal = {tuple(action[:6]): i for i, action in enumerate(episode.state["actions"])}
        moves = teacher.moves(example.tree, legal)
        if not moves:
            op = Op.COUNT if example.tree.counted else Op.STOP
            last = legal.get((op, 0, -1, teacher.subgraphs[example.tree], -1, -1))
            if last is None or not (example.may_be_empty or episode.state["subgraphs"][0]["size"]):
                return None
            return Demonstration(episode.question, [*steps, Step(episode.state, [last], last)])
        right = [key for key in moves if key in legal]
        if not right:
            return None
        taken = rng.choice(right)
        teacher.subgraphs[moves[taken][0]] = FIRST_STEP_ID + len(steps)
        teacher.done.add(moves[taken])
        steps.append(Step(episode.state, [legal[key] for key in right], legal[taken]))
        episode.step(legal[taken])
