"""Guessers that do no logic. A set of questions is fair when they score no better than chance."""

import math
import random
import re
from collections import Counter
from collections.abc import Callable
from typing import Any

Row = dict[str, Any]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub(r"n['\u2019]t", " not", text.lower()))


def _pairs(words: list[str]) -> list[str]:
    return [f"{a} {b}" for a, b in zip(["^", *words], [*words, "$"], strict=True)]


def overlaps(row: Row) -> list[float]:
    """The share of each option's words that the passage has."""
    passage = set(_words(row["context"] or row["question"]))
    return [sum(w in passage for w in ws) / max(1, len(ws)) for ws in map(_words, row["options"])]


def _accuracy(rows: list[Row], scores: Callable[[Row], list[float]]) -> float:
    """A tie earns its share."""
    total = 0.0
    for row in rows:
        values = scores(row)
        total += (values[row["label"]] == max(values)) / values.count(max(values))
    return total / len(rows)


def _option_words(row: Row) -> list[Counter[str]]:
    return [Counter(words + _pairs(words)) for words in map(_words, row["options"])]


def _passage_words(row: Row) -> list[Counter[str]]:
    """Each word of the passage, out of order, with the word that opens the option."""
    passage = sorted(set(_words(row["context"])))
    return [Counter(f"{words[:1]} {w}" for w in passage) for words in map(_words, row["options"])]


def _fit(
    rows: list[Row], features: Callable[[Row], list[Counter[str]]]
) -> Callable[[Row], list[float]]:
    """Logistic regression."""
    weights: dict[str, float] = {}

    def scores(row: Row) -> list[float]:
        return [sum(weights.get(f, 0.0) * n for f, n in each.items()) for each in features(row)]

    for row in random.Random(0).choices(rows, k=3 * len(rows)):
        odds = [math.exp(score) for score in scores(row)]
        for i, each in enumerate(features(row)):
            for feature, count in each.items():
                step = 0.02 * count * ((i == row["label"]) - odds[i] / sum(odds))
                weights[feature] = weights.get(feature, 0.0) + step
    return scores


def measure(rows: list[Row]) -> dict[str, float]:
    """Accuracy on the second half of the rows; what learns, learns from the first."""
    first, second = rows[: len(rows) // 2], rows[len(rows) // 2 :]
    guessers: dict[str, Callable[[Row], list[float]]] = {
        "chance": lambda row: [0.0] * len(row["options"]),
        "options alone": _fit(first, _option_words),
        "passage words": _fit(first, _passage_words),
        "most overlap": overlaps,
        "least overlap": lambda row: [-share for share in overlaps(row)],
        "longest option": lambda row: [float(len(option)) for option in row["options"]],
    }
    return {name: _accuracy(second, guess) for name, guess in guessers.items()}
