"""Drawing a question and its plan. A kind that the table cannot serve gives way to another."""

import contextlib
import functools
import random
from collections.abc import Callable
from dataclasses import replace

from ergo_train.errors import UserError
from ergo_train.plans.written import QUESTIONS
from ergo_train.policy.examples import Example
from ergo_train.policy.graph import Graph
from ergo_train.policy.queries.sets import Question
from ergo_train.policy.sampled import groups, parts, rows
from ergo_train.policy.sampled.draft import Draft
from ergo_train.policy.sampled.tables import Column, Profile, Sense, profile
from ergo_train.policy.sampled.wording import NoFitError

STRANGER_SHARE, FALSE_NAME_SHARE, HIERARCHY_SHARE = 0.04, 0.025, 0.5
TRIES, MOST_WORDS = 40, 36

KINDS: dict[Callable[[Draft], rows.Asked], float] = {
    rows.listing: 11,
    rows.columns: 6,
    rows.look_up: 4,
    rows.different: 1,
    rows.best: 7,
    rows.best_in_each: 4,
    rows.in_order: 1.5,
    rows.is_there: 1.5,
    rows.verify: 3,
    groups.measure: 13,
    groups.grouped: 18,
    groups.grouped_in_order: 2,
    groups.best_group: 10,
    groups.having: 5,
    groups.share: 3,
    groups.over_time: 7,
    groups.overall: 0.8,
    parts.percentage: 7,
    parts.two_sides: 5,
    parts.two_measures: 3,
}


@functools.cache
def _strangers() -> list[tuple[Column, set[str]]]:
    """Columns of the invented tables that have telling names, with all the names around them."""
    senses = (Sense.AMOUNT, Sense.LEVEL, Sense.CATEGORY, Sense.FLAG)
    folders = sorted((QUESTIONS / "invented").iterdir())
    return [
        (replace(column, traits=("", "", ""), is_unique_name=True), own.words)
        for own in (profile(Graph(folder)) for folder in folders)
        for table in own.tables
        for column in table.columns
        if column.is_own and column.sense in senses and not column.has("money")
        if not column.has("vague")
    ]


def _stranger(own: Profile, rng: random.Random) -> Column:
    column, words = rng.choice(_strangers())
    stems = {word[:4] for word in own.words}
    texts = [column.name, *(t.label.lower() for t in column.values if t.label[:1].isalpha())]
    is_near = any(word[:4] in stems for word in column.words) or len(words & own.words) > 5
    if is_near or any(text in own.holders or text in own.words for text in texts if text[3:]):
        raise NoFitError
    return column


def _ask(draft: Draft) -> rows.Asked:
    if not draft.table.self_links or not draft.chance(HIERARCHY_SHARE):
        return draft.rng.choices(list(KINDS), list(KINDS.values()))[0](draft)
    if draft.chance(0.3):
        return rows.above(draft)
    draft.conditions.append(rows.below(draft))
    if draft.chance(0.4):
        return draft.ask("list"), []
    return draft.rng.choice([groups.measure, groups.measure, groups.grouped, rows.best])(draft)


def _attempt(graph: Graph, rng: random.Random, chance: float) -> Example:
    own = profile(graph)
    weights = [len(t.columns) + 30 * bool(t.self_links) for t in own.tables]
    [table] = rng.choices(own.tables, weights)
    draft = Draft(own, table, rng, rng.choice(table.rows))
    draft.stranger = _stranger(own, rng) if chance < STRANGER_SHARE else None
    draft.wants_false_name = 0 <= chance - STRANGER_SHARE < FALSE_NAME_SHARE
    text, steps = _ask(draft)
    if len(text.split()) > MOST_WORDS:
        raise NoFitError
    if draft.stranger or draft.wants_false_name:
        if draft.stranger not in draft.used and not draft.has_false_name:
            raise NoFitError
        return Example(graph, text, None)
    is_ordered = any(step["op"] == "sort" for step in steps)
    return Example(graph, text, None, plan=draft.plan(steps), is_ordered=is_ordered)


def sample(graph: Graph, rng: random.Random) -> Example:
    """Raises NoFitError for tables with no column that a question could name."""
    for chance in (rng.random(), 1.0) if profile(graph).tables else ():
        for _ in range(TRIES):
            with contextlib.suppress(NoFitError):
                return _attempt(graph, rng, chance)
    raise NoFitError


def draw_sampled(questions: list[Question], rng: random.Random) -> Example:
    """Over the tables of one of the questions. Those with few columns to name are drawn less."""
    for _ in range(10 * TRIES):
        if not (opened := rng.choice(questions).opener()):
            continue
        tables = profile(opened[0]).tables
        senses = {column.sense for table in tables for column in table.columns}
        if len(senses) > rng.uniform(1, 6):
            with contextlib.suppress(NoFitError):
                return sample(opened[0], rng)
    raise UserError("no question can be made over these tables")
