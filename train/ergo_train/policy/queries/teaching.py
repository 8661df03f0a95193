"""Stepping through a query's script, and spoiling the result for the verifier."""

import contextlib
import random
import re

import numpy as np

from ergo_train.errors import UserError
from ergo_train.plans.judging import is_right
from ergo_train.plans.running import run
from ergo_train.policy.examples import Demonstration, Example, Step
from ergo_train.policy.goals import UnteachableError
from ergo_train.policy.grammar import VOCABULARY, Op
from ergo_train.policy.graph import Episode, Json, State
from ergo_train.policy.queries.earlier import Earlier
from ergo_train.policy.queries.outline import outline
from ergo_train.policy.queries.script import Script, write
from ergo_train.policy.queries.wants import BeyondGrammarError, Want

MISSING = -9  # For a label that is not shown.
# Wording that would not stand alone: an opening, a pronoun, or at most four words.
LEANS = re.compile(
    r"^(and|but|only|just|now|same|also|ok|(what|how) about)\b"
    r"|\b(th[oe]se|them|they|their|its?|that one|instead|too|again|regardless)\b|^\S*( \S+){0,3}$",
    re.IGNORECASE,
)
FIELDS = [0, 1, 2, 4, 5]  # Of an action: all that tell it apart, but for its source.
_VARIANTS = [{name: i for i, name in enumerate(row[1:])} for row in VOCABULARY["actions"]]


def _legal(state: State) -> dict[tuple[int, ...], int]:
    return {tuple(action): i for i, action in enumerate(state.actions[:, FIELDS].tolist())}


class _Walker:
    def __init__(self, episode: Episode, rng: random.Random) -> None:
        self.episode, self.rng = episode, rng
        self.steps: list[Step] = []
        self.legal = _legal(episode.state)
        self.taken: set[Want] = set()
        self.relations, self.classes = (
            {label["index"]: i for i, label in enumerate(episode.question[name])}
            for name in ("relations", "classes")
        )

    def index(self, want: Want) -> int | None:
        label = -1
        if want.op == Op.QUERY:
            label = self.classes.get(want.role, MISSING)
        elif want.role >= 0:
            label = 2 * self.relations.get(want.role // 2, MISSING) + want.role % 2
        variant = _VARIANTS[want.op].get(want.variant, MISSING)
        return self.legal.get((want.op, variant, label, want.mention, want.number))

    def first_legal(self, wants: list[Want]) -> int | None:
        return next((i for i in map(self.index, wants) if i is not None), None)

    def take(self, right: list[int], taken: int) -> None:
        self.steps.append(Step(self.episode.state, right, taken))
        self.episode.step(taken)
        self.legal = _legal(self.episode.state)

    def is_said(self, wants: list[Want]) -> bool:
        """A first and a last name are one mention."""
        return any(want.op == Op.IS and want in self.taken for want in wants)

    def follow(self, script: Script) -> bool:
        """False if it came to an action that is not legal."""
        for stage in script:
            todo = list(stage)
            while todo := [run for run in todo if not self.is_said(run[-1])]:
                starts = {i: self.first_legal(run[0]) for i, run in enumerate(todo)}
                right = {i: start for i, start in starts.items() if start is not None}
                if not right:
                    return False
                for at, wants in enumerate(todo.pop(self.rng.choice(list(right)))):
                    if (taken := self.first_legal(wants)) is None:
                        return False
                    self.taken.add(next(want for want in wants if self.index(want) == taken))
                    self.take([taken] if at else list(right.values()), taken)
        return True

    def end(self, op: int) -> bool:
        if len(self.legal) and (index := self.index(Want(op))) is not None:
            self.take([index], index)
        return not self.legal


def _refusal(walker: _Walker) -> Demonstration:
    """To refuse is right from the start, and is all that is right in the end."""
    walker.end(Op.REFUSE)
    for step in walker.steps[:-1]:
        step.right = [*step.right, int(np.flatnonzero(step.state.actions[:, 0] == Op.REFUSE)[0])]
    return Demonstration(walker.episode.question, walker.steps)


def gives_the_rows(example: Example, plan: Json) -> bool:
    wanted = example.result()
    return is_right(run(example.graph, plan), wanted["rows"], example.is_ordered)


def _script(example: Example, plan: Json, question: Json, always_via: bool) -> Script:
    """A question that needs nothing of the earlier one is read as if there were none."""
    graph, own = example.graph, outline(example.graph, plan)
    if example.after and example.follows_up:
        earlier = Earlier(outline(graph, example.after), question["parts"])
        script = write(graph, question, own, always_via, earlier)
        if earlier.is_needed or LEANS.search(example.question):
            return script
    return write(graph, question, own, always_via, Earlier(None, []))


def _walk(
    example: Example, episode: Episode, rng: random.Random, always_via: bool
) -> Demonstration:
    walker, plan = _Walker(episode, rng), example.as_plan()
    if plan is None:
        return _refusal(walker)
    try:
        script = _script(example, plan, episode.question, always_via)
    except BeyondGrammarError:
        return _refusal(walker)
    lacks_words = any(not wants for stage in script for run in stage for wants in run)
    if not walker.follow(script):
        if example.hidden or lacks_words:
            return _refusal(walker)
        raise UnteachableError("an action is not offered")
    if example.hidden or not walker.end(Op.STOP):
        raise UnteachableError("it does not end as it should")
    if episode.state.unexplained:
        raise UnteachableError(
            f"it leaves {episode.state.unexplained[0]}, which a reading must use"
        )
    if always_via not in example.proven and not gives_the_rows(example, episode.reading()["plan"]):
        raise UnteachableError("it gives other rows")
    example.proven.add(always_via)
    return Demonstration(episode.question, walker.steps, episode.state, episode)


def demonstrate_query(example: Example, episode: Episode, rng: random.Random) -> Demonstration:
    """The shortest routes come first, and are trusted only where they give the plan's rows."""
    start = episode.state
    try:
        return _walk(example, episode, rng, always_via=example.proven == {True})
    except UnteachableError as error:
        if len(example.graph.classes) < 3 or "rows" not in str(error):
            raise
    episode.return_to(start)
    return _walk(example, episode, rng, always_via=True)


def _near_misses(step: Step) -> list[int]:
    """Actions that differ from the one taken in its variant alone, or its label alone."""
    differs = step.state.actions[:, FIELDS] != step.state.actions[step.taken, FIELDS]
    near = (differs.sum(1) == 1) & ~differs[:, 0]
    return [i for i in np.flatnonzero(near).tolist() if i not in step.right]


def _spoil(shown: Demonstration, episode: Episode, rng: random.Random) -> Json | None:
    at = rng.randrange(len(shown.steps) - 1)
    near = _near_misses(shown.steps[at])
    episode.return_to(shown.steps[at].state)
    if near and rng.random() < 0.55:
        episode.step(rng.choice(near))
    for step in shown.steps[at + 1 :]:
        index = _legal(episode.state).get(tuple(step.state.actions[step.taken, FIELDS].tolist()))
        if index is not None:
            episode.step(index)
    return None if len(episode.state.actions) or episode.state.unexplained else episode.reading()


def spoiled_pair(shown: Demonstration, rng: random.Random) -> list[Json]:
    """The right reading, and one with an action dropped or changed; or nothing."""
    if not shown.episode or len(shown.steps) < 2:
        return []
    right = shown.episode.reading()
    for _ in range(4):
        with contextlib.suppress(UserError):
            wrong = _spoil(shown, shown.episode, rng)
            if wrong and wrong["phrase"] != right["phrase"]:
                return [right | {"right": True}, wrong | {"right": False}]
    return []
