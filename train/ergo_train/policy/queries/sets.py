"""Questions over tables that come with SQL. A plan is derived when its question is first drawn."""

import functools
import random
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from ergo_train.errors import UserError
from ergo_train.plans import written
from ergo_train.plans.derive import derive
from ergo_train.plans.running import check
from ergo_train.plans.schema import NoPlanError, Schema
from ergo_train.policy.examples import Example
from ergo_train.policy.graph import Graph
from ergo_train.rows import read_rows

HIDDEN_SHARE = 0.04
UNRELATED_SHARE = 0.07  # Of questions that stand alone: those that come after another.
FOLLOW_UPS = written.QUESTIONS.with_name("follow_ups")
# The files that are kept for development, by their folder.
HELD_OUT = {
    written.QUESTIONS: (
        "invented-airline_network invented-book_publishing invented-company_financials "
        "invented-daily_weather invented-exoplanet_catalog invented-hiking_trails "
        "invented-marathon_results invented-music_streaming invented-police_incidents "
        "invented-reservoir_levels invented-software_repo_issues invented-tennis_tour "
        "invented-used_cars invented-wine_cellar invented-charities_and_history "
        "invented-games_and_hobbies "
    ),
    FOLLOW_UPS: (
        "hospital_charges walmart_openings squirrel_census craft_beers nfl_suspensions "
        "congress_terms nba_raptor police_residence invented-insurance_claims invented-shipments "
        "invented-library invented-charities_and_history invented-games_and_hobbies "
    ),
}
# Arithmetic, a window, two keys, or a test for a missing value.
RARER = re.compile(r" [-*/+] |\) OVER|_between|GROUP BY [^,()]+,| IS NULL|NOT IN", re.IGNORECASE)


@functools.cache
def _open(folder: Path, files: tuple[str, ...]) -> tuple[Graph, Schema] | None:
    """None for tables that ergo will not read without a manifest."""
    try:
        graph = written.load(folder, files, Graph)
    except UserError:
        return None
    return graph, Schema(graph)


@dataclass
class Question:
    opener: Callable[[], tuple[Graph, Schema] | None]
    text: str
    sql: str  # "-" where the tables cannot answer.
    before: "Question | None" = None  # The one that it follows up.
    is_invented: bool = False

    @functools.cached_property
    def example(self) -> Example | None:
        if not (opened := self.opener()):
            return None
        graph, schema = opened
        after = self.before.example.plan if self.before and self.before.example else None
        if self.before and not after:
            return None
        example = Example(graph, self.text, None, after=after, follows_up=bool(after))
        if self.sql == "-":
            return example
        try:
            plan = derive(self.sql, schema, written.TODAY)
            check(graph, plan)
        except (NoPlanError, UserError):
            return None
        is_ordered = any(step["op"] == "sort" for step in plan["steps"])
        return replace(example, plan=plan, is_ordered=is_ordered)


def written_questions(real: Path, folder: Path, held_out: bool = False) -> list[Question]:
    """A line that starts with ">" follows up the one before it."""
    questions: list[Question] = []
    for path in sorted(folder.glob("*.txt")):
        if (path.stem in HELD_OUT[folder].split()) == held_out:
            for files, text, sql in written.lines(path):
                before = questions[-1] if text.startswith("> ") else None
                opener = functools.partial(_open, real, files)
                text, is_invented = text.removeprefix("> "), files[0].startswith("invented/")
                questions.append(Question(opener, text, sql, before, is_invented))
    return questions


def weighted(questions: list[Question]) -> list[Question]:
    """One of a rarer kind counts once more. So does one over invented tables, which vary most."""
    rarer = [each for each in questions if RARER.search(each.sql)]
    return questions + rarer + [each for each in questions if each.is_invented]


def public_questions(path: Path, folders: Path) -> list[Question]:
    """Rows of a question, its `sql`, its `graph`, which is a folder of CSV files, and any `history`
    of such rows before it."""
    questions: list[Question] = []
    for place, row in read_rows(path):
        if missing := {"graph", "question", "sql"} - row.keys():
            raise UserError(f"{place}: the row lacks {', '.join(sorted(missing))}")
        opener, before = functools.partial(_open, folders, (row["graph"],)), None
        for turn in *row.get("history", ())[-1:], row:
            before = Question(
                opener, turn["question"], turn.get("original_sql") or turn["sql"] or "-", before
            )
        questions += filter(None, [before])
    return questions


def scored_examples(path: Path, folders: Path) -> list[Example]:
    """Rows of a question, its `graph` and its `rows`, to calibrate on."""
    return [
        Example(
            opened[0], row["question"], None, rows=row["rows"], is_ordered=row.get("ordered", False)
        )
        for _, row in read_rows(path)
        if not row.get("disputed") and not row.get("cuts_tie")
        if (opened := _open(folders, (row["graph"],)))
    ]


def _after_another(example: Example, others: list[Question], rng: random.Random) -> Example:
    other = rng.choice(others).example
    is_usable = other and other.graph is example.graph and other.plan != example.plan
    return replace(example, after=other.plan) if other and is_usable else example


def draw_question(
    questions: list[Question], rng: random.Random, place: float | None = None
) -> Example:
    """The one at `place`, from 0 to 1, or any. Now and then it comes after a question that has
    nothing to do with it; or a column that it needs is taken away, so that it has no answer."""
    if not any(each.example for each in questions):
        raise UserError("no question of a set fits its tables")
    at = int((rng.random() if place is None else place) * len(questions))
    while not (example := questions[at].example):
        at = rng.randrange(len(questions))
    if example.after:
        return example
    if rng.random() < UNRELATED_SHARE:
        return _after_another(example, questions[max(0, at - 20) : at + 20], rng)
    if rng.random() >= HIDDEN_SHARE:
        return example
    index = example.graph.relation_index
    columns = [each for each in example.relations() if example.graph.table_at(2 * index[each]) < 0]
    return replace(example, hidden=[rng.choice(columns)]) if columns else example
