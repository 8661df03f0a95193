"""The questions of Archer that need arithmetic alone."""

from pathlib import Path

from ergo_train.native import Tokenizer
from ergo_train.policy.public.sifting import SiftedQuestion
from ergo_train.policy.queries.sets import Question, public_questions
from ergo_train.rows import read_rows

HYPOTHETICAL, COMMONSENSE = "H", "C"  # In a row's `reasoning`.


def archer_questions(tables: Path, tokenizer: Tokenizer) -> list[Question]:
    path = tables / "archer-train.jsonl"
    both = zip(public_questions(path, tables / "spider"), read_rows(path), strict=True)
    return [
        SiftedQuestion(question.opener, question.text, question.sql, tokenizer=tokenizer)
        for question, (_, row) in both
        if not {HYPOTHETICAL, COMMONSENSE} & {*row["reasoning"].split()}
    ]
