"""Questions with only their answers, and whether an outcome from libergo has those."""

import contextlib
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ergo_train.errors import UserError
from ergo_train.policy.graph import Json
from ergo_train.rows import read_rows

Value = str | float | bool


def _matches(wanted: Value, answer: list[Any]) -> bool:
    """By label, id or value, and with a rounded average forgiven, as in `ergo eval`."""
    node, label, value, _ = answer
    if isinstance(wanted, bool) or isinstance(value, bool):
        return wanted is value or wanted == label
    if value is not None:
        with contextlib.suppress(ValueError):
            return math.isclose(float(wanted), value, abs_tol=5.0001e-5)
    return str(wanted) in (node, label)


@dataclass(frozen=True)
class Row:
    question: str
    answers: tuple[Value, ...]  # None of them: the graph has no answer.

    def marks(self, outcome: Json) -> list[bool]:
        """Which of its answers are right. See core/bind/outcome.h."""
        return [
            any(_matches(wanted, answer) for wanted in self.answers)
            for answer in outcome.get("answers", [])
        ]

    def is_hit(self, outcome: Json, among: int = 1) -> bool:
        if not self.answers:
            return not outcome.get("answers")
        return any(self.marks({"answers": outcome.get("answers", [])[:among]}))

    def is_whole(self, outcome: Json) -> bool:
        answers = outcome.get("answers", [])
        return (
            self.is_hit(outcome)
            and len(answers) == outcome.get("total", 0)
            and all(self.marks(outcome))
            and all(any(_matches(wanted, answer) for answer in answers) for wanted in self.answers)
        )


def read_answered(path: Path) -> list[Row]:
    rows = []
    for place, row in read_rows(path):
        question, answers = row.get("question"), row.get("answers")
        if not isinstance(question, str) or not question.strip():
            raise UserError(f'{place}: a row needs the string "question"')
        if not isinstance(answers, list) or not all(isinstance(a, Value | int) for a in answers):
            raise UserError(f'{place}: "answers" must be a list of strings, numbers or booleans')
        rows.append(Row(question, tuple(answers)))
    return rows
