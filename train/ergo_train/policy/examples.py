"""A training question, and the steps that answer it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ergo_train.plans.running import run
from ergo_train.plans.written import TODAY
from ergo_train.policy.algebra import Do, Node
from ergo_train.policy.graph import Episode, Graph, Json, State
from ergo_train.policy.tree_plans import plan_of


def _names_in(json: Any) -> Iterator[str]:
    """The ids of a plan's relations and classes."""
    if isinstance(json, dict):
        yield from (json[name] for name in ("class", "relation") if name in json)
        yield from (hop for hop in json.get("path", ()) if isinstance(hop, str))
    for each in json.values() if isinstance(json, dict) else json if isinstance(json, list) else ():
        yield from _names_in(each)


@dataclass
class Example:
    """It has a tree or a plan, or neither if nothing answers it."""

    graph: Graph
    question: str
    tree: Node | None
    renames: dict[str, str] = field(default_factory=dict)
    hidden: list[str] = field(default_factory=list)  # Relations that it needs and is not shown.
    may_be_empty: bool = True
    plan: Json | None = None
    rows: list[list[Any]] | None = None  # As a data set gives them.
    is_ordered: bool = False
    after: Json | None = None  # The plan of the question before it,
    follows_up: bool = False  # which it may have nothing to do with.
    proven: set[bool] = field(default_factory=set)  # The scripts that were seen to give its rows.

    @property
    def is_answerable(self) -> bool:
        return (self.tree or self.plan or self.rows) is not None and not self.hidden

    def as_plan(self) -> Json | None:
        return plan_of(self.graph, self.tree) if self.tree else self.plan

    def result(self) -> Json:
        plan = self.as_plan()
        return run(self.graph, plan) if plan and self.rows is None else {"rows": self.rows}

    def relations(self) -> list[str]:
        """The ids of those that it uses."""
        nodes = list(self.tree.walk()) if self.tree else []
        roles = [n.role for n in nodes if n.role is not None]
        roles += [role for node in nodes for role, _ in node.shown]
        index = self.graph.relation_index
        roles += [2 * index[name] for name in _names_in(self.plan) if name in index]
        found = (self.graph.relations[self.graph.offered_role(role) // 2] for role in roles)
        return list(dict.fromkeys(relation["id"] for relation in found))

    def request(self, showing: Json) -> Json:
        """A `showing` with a seed is for training, and shows what it needs for certain."""
        graph, keep = self.graph, self.relations()
        nodes = self.tree.walk() if self.tree else ()
        classes = [n.class_index for n in nodes if n.op in (Do.ALL, Do.RESTRICT)]
        if graph.is_tables:
            roles = (2 * graph.relation_index[name] + back for name in keep for back in (0, 1))
            classes += [table for table in map(graph.table_at, roles) if table >= 0]
        keep += [graph.classes[index]["id"] for index in classes]
        keep += [name for name in _names_in(self.plan) if name in graph.class_index]
        own = {"question": self.question, "renames": self.renames, "hide": self.hidden}
        own |= {"after": self.after} if self.after else {}
        return own | showing | {"today": str(TODAY), "keep": keep if "seed" in showing else []}


@dataclass
class Step:
    state: State
    right: list[int]
    taken: int


@dataclass
class Demonstration:
    question: Json
    steps: list[Step]
    last: State | None = None
    episode: Episode | None = None  # At `last`.
