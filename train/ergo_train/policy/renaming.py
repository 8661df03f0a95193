"""The same question, over columns that are headed as other people would head them."""

import functools
import random
import re
import tomllib
from collections import Counter
from dataclasses import replace
from pathlib import Path

from ergo_train.policy.examples import Example
from ergo_train.policy.graph import NODE, NUMBER, Graph, Json

_TABLES = tomllib.loads(Path(__file__).with_name("column_words.toml").read_text())
SYNONYMS = {word: text.split(", ") for word, text in _TABLES["synonyms"].items()}
SHORT = {word: text.split() for word, text in _TABLES["short"].items()}
UNITS = {unit: text.split() for unit, text in _TABLES["units"].items()}
# A question with a unit of its own could contradict one that is added.
STATES_UNIT = re.compile(
    r"[$€£]|\d ?[a-z]{1,3}\b|gram|met[re]|mile|pound|dollar|euro|feet|inch|ton"
)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in _words(text)}


def _could_shorten(short: str, word: str) -> bool:
    letters = iter(word)
    return short[0] == word[0] and all(letter in letters for letter in short)


class _Headings:
    """The stand-ins for each word of a graph's labels that could be taken for no other."""

    def __init__(self, graph: Graph) -> None:
        self.columns = [r for r in graph.relations if r["tables"][1] >= 0 and r["offered"][0]]
        self.labels = {" ".join(_words(each["label"])) for each in graph.relations + graph.classes}
        self.uses = Counter(word for label in self.labels for word in {*label.split()})
        self.short = {word: self._short_forms(word) for word in self.uses}
        self.synonyms = {word: self._synonyms(word) for word in self.uses}

    def _short_forms(self, word: str) -> list[str]:
        forms = SHORT.get(word, []) * 4
        if len(word) > 5 and word.isalpha():
            consonants = word[0] + re.sub(r"(.)\1", r"\1", re.sub("[aeiou]", "", word[1:]))
            cuts = [word[:size] for size in (4, 5) if word[size - 1] not in "aeiou"]
            forms += [form for form in (consonants, *cuts) if 3 < len(form) < len(word) - 1]
        rivals = [w for w in self.uses if w[0] == word[0] and _stems(w) != _stems(word)]
        return [
            form
            for form in forms
            if form not in self.uses and not any(_could_shorten(form, w) for w in rivals)
        ]

    def _synonyms(self, word: str) -> list[str]:
        """None if another label has the word, or one of like meaning."""
        own = SYNONYMS.get(word, [])
        if not own or (self.uses[word] > 1 and word != "id"):
            return []
        others = self.uses.keys() - {word}
        taken = {s for w in others for text in (w, *SYNONYMS.get(w, ())) for s in _stems(text)}
        if _stems(word) & taken or others & {*own}:
            return []
        return [text for text in own if not (_stems(text) - _stems(word)) & taken]


@functools.cache
def _headings(graph: Graph) -> _Headings:
    return _Headings(graph)


def _shortened(headings: _Headings, words: list[str], rng: random.Random) -> list[str]:
    forms = [headings.short.get(word) or [word] for word in words]
    short = [rng.choice(own) for own in forms]
    can_join = len(short) == 2 and min(map(len, short)) > 1
    return ["".join(short)] if can_join and rng.random() < 0.12 else short


def _reworded(headings: _Headings, words: list[str], rng: random.Random) -> list[str]:
    places = [at for at, word in enumerate(words) if headings.synonyms[word]]
    if not places:
        return words
    at = rng.choice(places)
    other = rng.choice(headings.synonyms[words[at]]).split()
    return list(dict.fromkeys([*words[:at], *other, *words[at + 1 :]]))


def _extended(example: Example, column: Json, words: list[str], rng: random.Random) -> list[str]:
    """With a unit after it, or its table's name before."""
    graph = example.graph
    units = [unit for unit, own in UNITS.items() if words[-1] in own]
    if units and column["kind"] == NUMBER and not STATES_UNIT.search(example.question.lower()):
        return [*words, rng.choice(units)]
    table = _words(graph.classes[column["tables"][1]]["label"])
    if len(table) != 1 or len(words) > 2 or table[0] in words or column["kind"] == NODE:
        return words
    return [rng.choice([*table, *_headings(graph).short[table[0]]]), *words]


def renamed(example: Example, rng: random.Random) -> Example:
    """A column is as likely to be renamed whether or not the question uses it. An example that is
    not over tables, or has renames already, stays as it is."""
    if not example.graph.is_tables or example.renames:
        return example
    headings, renames = _headings(example.graph), {}
    taken, asked = set(headings.labels), _stems(example.question)
    share, style = rng.uniform(0.3, 0.9), [rng.random() * weight for weight in (3, 3, 1)]
    for column in headings.columns:
        if rng.random() > share or not (old := _words(column["label"])):
            continue
        [way] = rng.choices(range(3), style)
        new = _extended(example, column, old, rng) if way == 2 else old
        new = _reworded(headings, old, rng) if way == 1 else new
        new = _shortened(headings, old, rng) if new == old else new
        label = " ".join(new)
        # A word of the question would draw it to a column that it may not be about.
        if label not in taken and not (_stems(label) - _stems(column["label"])) & asked:
            renames[column["id"]] = label
            taken.add(label)
    return replace(example, renames=renames)
