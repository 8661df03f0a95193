"""Multiple-choice rows, checked and laid out before training starts."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ergo_train.choice.network import Layout
from ergo_train.errors import UserError
from ergo_train.native import Tokenizer
from ergo_train.rows import read_rows


@dataclass(frozen=True)
class Question:
    layout: Layout
    label: int


def mend(text: str) -> str:
    """ReClor's files misspell "therefore"; the model should learn the real word."""
    return re.sub(r"\b([Tt])therefore\b", r"\1herefore", text)


def _texts(row: dict[str, Any]) -> dict[str, Any]:
    context, question, options = row.get("context") or "", row.get("question"), row.get("options")
    if not isinstance(context, str) or not isinstance(question, str):
        raise UserError('"question" must be a string, and so must "context" if it is there')
    if not isinstance(options, list) or not all(isinstance(o, str) for o in options):
        raise UserError('"options" must be a list of strings')
    label = row.get("label")
    if type(label) is not int or not 0 <= label < len(options):
        raise UserError(f'"label" is {label!r}; it must index one of the {len(options)} options')
    return {"context": mend(context), "question": mend(question), "options": [*map(mend, options)]}


def read_questions(
    paths: list[Path], tokenizer: Tokenizer, max_tokens: int, delta: float
) -> list[Question]:
    questions = []
    for path in paths:
        for place, row in read_rows(path):
            try:
                layout = tokenizer.choice_layout(_texts(row), max_tokens, delta)
            except UserError as error:
                raise UserError(f"{place}: {error}") from error
            questions.append(Question(layout, row["label"]))
    if paths and not questions:
        raise UserError(f"{paths[0]} holds no questions")
    return questions
