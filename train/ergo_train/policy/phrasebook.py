"""phrasebook.toml, as objects. The file explains its fields."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Words = tuple[str, ...]


@dataclass(frozen=True)
class Kind:
    name: str
    sort: str
    nouns: Words
    wd: Words = ()


@dataclass(frozen=True)
class Phrases:
    name: str
    of: Kind
    to: Kind | None  # None for a value.
    labels: Words
    back: Words = ()
    nouns: Words = ()
    holders: Words = ()
    sv: Words = ()
    ov: Words = ()
    preps: Words = ()
    peers: Words = ()
    unit: Words = ()
    more: Words = ()
    less: Words = ()
    wd: Words = ()
    shares: Words = ()  # In an invented graph, entries with the same word here are one relation.
    fields: Words = ()
    range: tuple[int, int] = (0, 0)
    many: int = 1
    weight: int = 1
    time: bool = False
    age: bool = False
    counted: bool = False  # "300 pages": the unit alone names the relation.
    sparse: bool = False
    symmetric: bool = False


def _tuples(entry: dict[str, Any]) -> dict[str, Any]:
    def convert(key: str, value: object) -> object:
        if isinstance(value, str):
            return tuple(value.split(" " if key == "fields" else "|"))
        return tuple(value) if isinstance(value, list) else value

    return {key: convert(key, value) for key, value in entry.items()}


def read_phrasebook() -> list[Phrases]:
    book = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
    kinds = {name: Kind(name, e.pop("is"), **_tuples(e)) for name, e in book["kinds"].items()}
    return [
        Phrases(name, kinds[e.pop("of")], kinds.get(e.pop("to", "")), **_tuples(e))
        for name, e in book["relations"].items()
    ]
