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

    @functools.cached_property
    def example(self) -> Example | None:
        if not (opened := self.opener()):
            return None
        graph, schema = opened
        if self.sql == "-":
            return Example(graph, self.text, None)
        try:
            plan = derive(self.sql, schema, written.TODAY)
            check(graph, plan)
        except (NoPlanError, UserError):
            return None
        is_ordered = any(step["op"] == "sort" for step in plan["steps"])
        return Example(graph, self.text, None, plan=plan, is_ordered=is_ordered)


def written_questions(real: Path) -> list[Question]:
    """Those of the rarer kinds come twice."""
    questions = [
        Question(functools.partial(_open, real, files), question, sql)
        for path in sorted(written.QUESTIONS.glob("*.txt"))
        for files, question, sql in written.lines(path)
    ]
    return questions + [each for each in questions if RARER.search(each.sql)]


def public_questions(path: Path, folders: Path) -> list[Question]:
    """Rows of a question, its `sql`, and its `graph`, which is a folder of CSV files."""
    questions = []
    for place, row in read_rows(path):
        if missing := {"graph", "question", "sql"} - row.keys():
            raise UserError(f"{place}: the row lacks {', '.join(sorted(missing))}")
        opener = functools.partial(_open, folders, (row["graph"],))
        questions.append(Question(opener, row["question"], row.get("original_sql") or row["sql"]))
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


def draw_question(questions: list[Question], rng: random.Random) -> Example:
    """Now and then a column that it needs is taken away, so that it has no answer."""
    if not any(each.example for each in questions):
        raise UserError("no question of a set fits its tables")
    while not (example := rng.choice(questions).example):
        pass
    if rng.random() >= HIDDEN_SHARE:
        return example
    index = example.graph.relation_index
    columns = [each for each in example.relations() if example.graph.table_at(2 * index[each]) < 0]
    return replace(example, hidden=[rng.choice(columns)]) if columns else example
