"""The questions of BIRD that can be answered without the `evidence` that comes with them."""

import functools
import re
from collections import defaultdict
from pathlib import Path

from ergo_train.errors import UserError
from ergo_train.native import Tokenizer
from ergo_train.plans.schema import Schema
from ergo_train.policy.graph import Graph
from ergo_train.policy.public.bird_tables import invent
from ergo_train.policy.public.sifting import SiftedQuestion
from ergo_train.policy.queries.sets import Question
from ergo_train.rows import read_rows

TEXT = re.compile(r"'((?:[^']|'')*)'")
# Parts of a query whose numbers and signs are not for the question to state.
PLUMBING = re.compile(
    r"LIMIT 1\b(?! ?,| OFFSET)|THEN 1\b|ELSE 0\b|, 1, 0\)|\* ?(100|1\.0)\b(\.0)?|\b(100|1\.0) ?\*"
    r"|\(\*\)|\bON \S+ = \S+|\b(FROM|JOIN|AS) \w+|\bT\d\.",
    re.IGNORECASE,
)
# What a query does, and the words by which a question asks for that.
CUES = {
    "/": "percent|ratio|proportion|divid|times",
    "[ )]- ?": "difference|minus|how (many|much) (more|fewer|less|\\w+er)",
    r"\*": "times|multipl",
    r"\+": "sum|total|combined|plus",
    r"avg\(": "average|mean|avg",
    ">=": r"at least|(or|and) (more|above|over|up|\w+er)|not? (less|\w+er)|since|from|between",
    "<=": r"at most|(or|and) (less|below|\w+er|before)|not? (more|\w+er)|up to|from|between",
    # Rows are counted where a quantity was meant.
    r"count\(\s*\w*([^sui]s|quantity|qty|count|amount)\)": "$^",
}
# And the other way round, since the queries often slip on these.
PROMISES = {
    "at least|or more|or (higher|above)|not? less than": ">=",
    "at most|or (less|fewer|lower|below)|not? more than": "<=",
    "percent": r"\b100\b|percent|pct",
    "average": "avg|average",
    r"\bif (yes|so|not)\b|\?.*\?": "$^",
}
IMPLIED = {"id", "name", "first", "last", "middle", "title", "date", "full", "year"}


def _words(name: str) -> set[str]:
    return set(re.findall("[a-z]+", re.sub("([a-z])([A-Z])", r"\1 \2", name).lower()))


def _states_literals(question: str, sql: str) -> bool:
    """A date may be spelt in another way, and the teacher checks the rest of it."""
    for text in TEXT.findall(sql):
        text = text.lower().replace("''", "'").strip("% ")
        text = text[:4] if re.match(r"\d{4}-", text) else text
        is_format = re.fullmatch(r"[ymd%-]+", text) and "strftime" in sql.lower()
        if not is_format and not re.search(rf"(?<!\w){re.escape(text)}", question):
            return False
    said = {float(n) for n in re.findall(r"\d+(?:\.\d+)?", question.replace(",", ""))}
    small = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
    said |= {small.index(word) + 1 for word in _words(question) if word in small}
    return all(float(n) in said for n in re.findall(r"\b\d+(?:\.\d+)?\b", TEXT.sub("", sql)))


def _names_columns(question: str, sql: str, evidence: str) -> bool:
    """Whether the question hints at each column that the evidence names, or gives its value."""
    rest = TEXT.sub("", re.sub(r"(\w+|`[^`]*`) (=|!=|LIKE|IN \() ?(?=')", "", sql))
    names = set(re.findall(r"`[^`]*`|\b(?![A-Z]+\b[ (])[A-Za-z_]\w+", rest))
    explained = (_words(name) for name in names if name.strip("`").lower() in evidence.lower())
    return all(own <= IMPLIED or any(w[:4] in question for w in own - IMPLIED) for own in explained)


def stands_alone(question: str, sql: str, evidence: str) -> bool:
    question, plain = question.lower(), PLUMBING.sub(" ", sql)
    signs = TEXT.sub("", plain).lower()
    return (
        all(re.search(cue, question) for sign, cue in CUES.items() if re.search(sign, signs))
        and all(
            re.search(s, sql.lower()) for cue, s in PROMISES.items() if re.search(cue, question)
        )
        and _states_literals(question, plain)
        and _names_columns(question, plain, evidence)
    )


@functools.cache
def _open(schema: Path, queries: tuple[str, ...]) -> tuple[Graph, Schema] | None:
    try:
        graph = invent(schema, queries, Graph)
    except UserError:
        return None
    return graph, Schema(graph)


def bird_questions(tables: Path, tokenizer: Tokenizer) -> list[Question]:
    """A database is invented when a question over it is first drawn."""
    by_graph = defaultdict(list)
    for _, row in read_rows(tables / "bird-train.jsonl"):
        if stands_alone(row["question"], row["sql"], row["evidence"]):
            by_graph[row["graph"]].append(row)
    questions: list[Question] = []
    for graph, rows in by_graph.items():
        schema = tables / "bird-schemas" / f"{graph}.json"
        opener = functools.partial(_open, schema, tuple(row["sql"] for row in rows))
        questions += [
            SiftedQuestion(opener, row["question"], row["sql"], tokenizer=tokenizer) for row in rows
        ]
    return questions
