"""Multiple-choice rows, checked and laid out before training starts."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ergo_train.choice.formats import read_choice_rows
from ergo_train.choice.hints import Hint, locate_hints
from ergo_train.choice.network import Layout, Logiformer
from ergo_train.errors import UserError
from ergo_train.native import Tokenizer

MAX_TOKENS = 512
SHOWN_FAULTS = 10


@dataclass(frozen=True)
class Question:
    layout: Layout
    label: int
    hints: list[Hint]
    texts: dict[str, Any]
    pair: str | None = None  # Questions that have the same one differ in a word or two.
    teacher: list[float] | None = None  # Its logits.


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


def lay_out(texts: dict[str, Any], network: Logiformer, tokenizer: Tokenizer) -> Layout:
    limit = min(MAX_TOKENS, network.encoder.max_tokens)
    return tokenizer.choice_layout(texts, limit, network.sizes.delta)


def read_questions(paths: list[Path], network: Logiformer) -> list[Question]:
    tokenizer = Tokenizer(network.base.tokenizer)
    questions, faults = [], []
    for path in paths:
        rows = list(read_choice_rows(path))
        if not rows:
            raise UserError(f"{path} holds no questions")
        for place, row in rows:
            try:
                texts = _texts(row)
                layout = lay_out(texts, network, tokenizer)
                hints = locate_hints(row, layout, tokenizer)
                pair = f"{path} {row['pair']}" if "pair" in row else None
                questions.append(Question(layout, row["label"], hints, texts, pair))
            except UserError as error:
                faults.append(f"{place}: {error}")
    if len(faults) > SHOWN_FAULTS:
        faults[SHOWN_FAULTS:] = [f"and {len(faults) - SHOWN_FAULTS} more bad rows"]
    if faults:
        raise UserError("\n".join(faults))
    return questions
