"""The sequences of actions that reach a goal.

A tree can be built in several orders. Every action that makes progress is right, so the policy is
free to learn which order it reads best; but a branch that is begun is finished first.
"""

import random
from collections.abc import Iterator

from ergo_train.errors import UserError
from ergo_train.native import Tokenizer
from ergo_train.policy.examples import Demonstration, Example, Step
from ergo_train.policy.goals import Goal, Move, UnteachableError, plan
from ergo_train.policy.grammar import MENTIONS, Combination, Op, Presence
from ergo_train.policy.graph import Episode, Graph, Json
from ergo_train.policy.queries.teaching import demonstrate_query

FIRST_STEP_ID = MENTIONS
MISSING = -9  # For a label that is not shown.

Key = tuple[int, ...]  # An action's op, variant, label, source, other and number.
REFUSAL = (Op.REFUSE, 0, -1, -1, -1, -1)


class _Task:
    """A goal, and how far it has got."""

    def __init__(self, goal: Goal, as_set: bool = False) -> None:
        starts = goal.start or goal.mention is not None or any(m.is_link for m in goal.own)
        self.goal, self.begun = goal, False
        self.base = _Task(goal.base, as_set=True) if goal.base else None
        self.other = _Task(goal.start.other) if goal.start and goal.start.other else None
        self.todo = {
            m: _Task(m.other) if m.other else None
            for m in (goal.own if starts else goal.conditions)
        }
        self.shown = list(goal.shown)
        self.id = None if as_set or self.todo or self.shown else goal.mention

    def walk(self) -> Iterator["_Task"]:
        yield self
        for child in self.base, self.other, *self.todo.values():
            yield from child.walk() if child else ()

    @property
    def is_begun(self) -> bool:
        return any(task.begun for task in self.walk())


Options = dict[Key, tuple[_Task, Move | None]]


class _Teacher:
    def __init__(self, graph: Graph, question: Json) -> None:
        self.graph, self.legal = graph, dict[Key, int]()
        self.relations = {label["index"]: i for i, label in enumerate(question["relations"])}
        self.classes = {label["index"]: i for i, label in enumerate(question["classes"])}

    def role(self, role: int | None) -> int:
        if role is None:
            return -1
        role = self.graph.offered_role(role)
        return 2 * self.relations.get(role // 2, MISSING) + role % 2

    def key(self, move: Move, source: _Task, other: _Task | None) -> Key:
        ids = (-1 if task is None or task.id is None else task.id for task in (source, other))
        return move.op, move.variant, self.role(move.role), *ids, move.number

    def start(self, task: _Task, move: Move, base: _Task) -> Options:
        inputs = sorted(filter(None, (base, task.other)), key=lambda each: not each.is_begun)
        for each in inputs:
            if options := self.options(each):
                return options
        keys = [self.key(move, base, task.other)]
        if task.other and move.variant == Combination.UNITE:
            keys.append(self.key(move, task.other, base))
        return dict.fromkeys(keys, (task, None))

    def begin(self, task: _Task) -> Options:
        """Follow a link to the set, or else list its class."""
        goal = task.goal
        if goal.mention is not None:
            return {(Op.TAKE, 0, -1, goal.mention, -1, -1): (task, None)}
        links = {move: child for move, child in task.todo.items() if move.is_link and child}
        begun = {move: child for move, child in links.items() if child.is_begun}
        firm = {move: child for move, child in links.items() if not move.loose}
        options: Options = {}
        for move, child in (begun or firm or links).items():
            assert move.role is not None
            follow = self.key(Move(Op.FOLLOW, role=move.role ^ 1), child, None)
            options = (self.options(child) or {follow: (task, move)}) | options
        if begun or firm:
            return options
        classes = sorted(goal.classes, key=lambda c: len(self.graph.classes[c]["members"]))
        if classes and (len(self.graph.classes) > 1 or not links):
            options.setdefault(
                (Op.ALL, 0, self.classes.get(classes[0], MISSING), -1, -1, -1), (task, None)
            )
        return options

    def conditions(self, task: _Task) -> Options:
        begun = {move: child for move, child in task.todo.items() if child and child.is_begun}
        options: Options = {}
        for move, child in (begun or task.todo).items():
            if move.loose and not begun:
                options[self.key(Move(Op.HAS, Presence.ANY, move.role), task, None)] = task, move
            else:
                own: Options = {self.key(move, task, child): (task, move)}
                options = ((child and self.options(child)) or own) | options
        for index in () if begun else task.goal.classes:
            key = (Op.RESTRICT, 0, self.classes.get(index, MISSING), task.id or 0, -1, -1)
            if key in self.legal:
                options[key] = task, None
        return options

    def options(self, task: _Task) -> Options:
        """What would make progress on the task; nothing when it is complete."""
        if task.id is None:
            if task.goal.start and task.base:
                return self.start(task, task.goal.start, task.base)
            if options := self.begin(task):
                return options
            raise UnteachableError("a set has no start")
        if options := self.conditions(task):
            return options
        return {self.key(move, task, None): (task, move) for move in task.shown[:1]}


def _replay(example: Example, episode: Episode, rng: random.Random) -> Demonstration:
    teacher = _Teacher(example.graph, episode.question)
    root = example.tree and _Task(plan(example.graph, episode.question, example.tree))
    steps: list[Step] = []
    while not root or root.id is None:
        state = episode.state
        legal = teacher.legal = {tuple(a): i for i, a in enumerate(state.actions[:, :6].tolist())}
        options = teacher.options(root) if root else {}
        right = [key for key in options if key in legal and key != REFUSAL]
        if not right and example.is_answerable:
            raise UnteachableError(f"{Op(next(iter(options))[0]).name} is not offered")
        if not right:
            refusal = Step(state, [legal[REFUSAL]], legal[REFUSAL])
            return Demonstration(episode.question, [*steps, refusal])
        taken = rng.choice(right)
        task, move = options[taken]
        task.id, task.begun = FIRST_STEP_ID + len(steps), True
        if move in task.shown:
            task.shown.pop(0)
        elif move:
            del task.todo[move]
        right += [] if example.is_answerable else [REFUSAL]
        steps.append(Step(state, [legal[key] for key in right], legal[taken]))
        episode.step(legal[taken])
    if example.hidden:
        raise UnteachableError("it does not need the hidden relation")
    if not (example.may_be_empty or episode.state.subgraphs[0]["size"]):
        raise UnteachableError("it has no answers")
    return Demonstration(episode.question, steps, episode.state, episode)


def demonstrate(
    example: Example, tokenizer: Tokenizer, rng: random.Random, showing: Json
) -> Demonstration:
    """Raises UnteachableError when the environment cannot build the tree."""
    try:
        episode = Episode(example.graph, tokenizer, example.request(showing))
        return (demonstrate_query if example.graph.is_tables else _replay)(example, episode, rng)
    except UserError as error:
        raise UnteachableError("it is too long, or too costly") from error
