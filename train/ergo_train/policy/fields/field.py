"""A field's file, as objects."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ergo_train.errors import UserError

Words = tuple[str, ...]
FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Kind:
    key: str
    labels: Words
    names: Words = ()
    values: Words = ()
    subtypes: bool = False

    @property
    def is_coded(self) -> bool:
        return self.names == ("codes",)


@dataclass(frozen=True)
class Relation:
    key: str
    of: Words
    labels: Words
    back: Words = ()
    to: str = ""
    many: int = 1
    range: tuple[float, ...] = ()
    years: tuple[int, ...] = ()
    dates: tuple[int, ...] = ()
    flag: bool = False
    text: str = ""
    sparse: bool = False

    @property
    def is_ordered(self) -> bool:
        return bool(self.range or self.years or self.dates)


@dataclass(frozen=True)
class Template:
    text: str
    form: str


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    kinds: dict[str, Kind]
    relations: dict[str, Relation]
    templates: list[Template]


def _members(entry: dict[str, Any]) -> dict[str, Any]:
    def convert(key: str, value: object) -> object:
        if isinstance(value, str) and key not in ("to", "text"):
            return tuple(word.strip() for word in value.split("|"))
        return tuple(value) if isinstance(value, list) else value

    return {key: convert(key, value) for key, value in entry.items()}


def _check(kinds: dict[str, Kind], relations: dict[str, Relation]) -> None:
    if shared := kinds.keys() & relations.keys():
        raise ValueError(f"{', '.join(shared)} is the key of a kind and of a relation")
    for kind in kinds.values():
        if kind.names not in (("people",), ("codes",)) and len(kind.names or kind.values) < 2:
            raise ValueError(f"{kind.key} needs names or values")
    for r in relations.values():
        if unknown := {*r.of, r.to} - {*kinds, ""}:
            raise ValueError(f"{r.key} names no kind: {', '.join(unknown)}")
        if sum(map(bool, (r.to, r.range, r.years, r.dates, r.flag, r.text))) != 1:
            raise ValueError(f"{r.key} needs one of to, range, years, dates, flag and text")
        if any(kinds[key].values for key in r.of):
            raise ValueError(f"{r.key} is of a category; give that kind names and not values")


def read_field(path: Path) -> Field:
    try:
        book = tomllib.loads(path.read_text())
        kinds = {key: Kind(key, **_members(entry)) for key, entry in book["kinds"].items()}
        relations = {key: Relation(key, **_members(e)) for key, e in book["relations"].items()}
        _check(kinds, relations)
        lines = (line.rpartition("=>") for line in book["questions"].strip().splitlines())
        templates = [Template(text.strip(), form.strip()) for text, _, form in lines if form]
    except (KeyError, TypeError, ValueError) as error:
        raise UserError(f"{path}: {error}") from error
    return Field(path.stem, kinds, relations, templates)


def read_fields(split: str) -> list[Field]:
    return [read_field(path) for path in sorted((FOLDER / split).glob("*.toml"))]
