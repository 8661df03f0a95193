"""A field's stock as a graph: written as triples or as tables, and loaded."""

import csv
import json
import random
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from ergo_train.english import plural
from ergo_train.policy.fields.field import Field, Kind, Relation, Words
from ergo_train.policy.fields.stock import Stock
from ergo_train.policy.fields.table_schema import Schema
from ergo_train.policy.graph import Graph, Json

_FLAGS = (
    ("true", "false"),
    ("true", "false"),
    ("yes", "no"),
    ("Yes", "No"),
    ("Y", "N"),
    ("1", "0"),
)


@dataclass(eq=False)
class Layout:
    """Where a field's kinds, relations and things are in a graph."""

    of: Field
    stock: Stock
    graph: Graph
    flags: tuple[str, str]
    classes: dict[str, int] = field(default_factory=dict)  # By kind.
    subclasses: dict[tuple[str, str], int] = field(default_factory=dict)  # By kind and value.
    roles: dict[tuple[str, str], int] = field(default_factory=dict)  # By relation and subject.
    things: dict[tuple[str, str], int] = field(default_factory=dict)  # By kind and name.
    keys: dict[str, int] = field(default_factory=dict)  # A coded kind's role to its number.
    labels: dict[str, Words] = field(default_factory=dict)  # By id.
    plain: dict[str, str] = field(default_factory=dict)  # For a link, its column's own relation.

    def flag(self, role: int, wanted: bool) -> int | None:
        """The term that says yes, or no."""
        spellings = (self.flags[not wanted], "yes" if wanted else "no")
        values = (value for _, value in self.graph.pairs[role // 2])
        return next((value for value in values if self.graph.terms[value].label in spellings), None)

    def renames(self, rng: random.Random) -> dict[str, str]:
        chosen = {key: rng.choice(labels) for key, labels in self.labels.items()}
        return chosen | {own: f"{chosen[link]} id" for link, own in self.plain.items()}


def _cell(relation: Relation, value: str, flags: tuple[str, str]) -> str:
    return flags[value == "no"] if relation.flag else value


def _node(kind: Kind, name: str, prefix: str) -> str:
    return f"{prefix}{name}" if kind.is_coded else name


def _is_subtype(of: Field, relation: Relation) -> bool:
    uses = [r for r in of.relations.values() if r.to == relation.to]
    return (
        bool(relation.to) and of.kinds[relation.to].subtypes and len(uses) == len(relation.of) == 1
    )


def as_triples(of: Field, stock: Stock, rng: random.Random, typed: bool = True) -> Layout:
    flags = rng.choice(_FLAGS[:3])
    prefixes = {key: f"{key[0].upper()}{'ABCDEFGHJKLMNPQR'[i]}" for i, key in enumerate(of.kinds)}

    def node(kind: str, name: str) -> str:
        return _node(of.kinds[kind], name, prefixes[kind])

    classed = [k for k in of.kinds.values() if typed and (k.names or rng.random() < 0.4)]
    subtypes = {r.key for r in of.relations.values() if typed and _is_subtype(of, r)}
    subtypes = {key for key in sorted(subtypes) if rng.random() < 0.5}
    classed = [k for k in classed if all(of.relations[r].to != k.key for r in subtypes)]
    flipped = {r.key for r in of.relations.values() if r.back and rng.random() < 0.3}
    lines = [
        (node(k.key, n), "type", f"{k.key} class") for k in classed for n in stock.names[k.key]
    ]
    for (key, kind), pairs in stock.facts.items():
        relation = of.relations[key]
        for subject, value in pairs:
            ends = node(kind, subject), node(relation.to, value) if relation.to else value
            if key in subtypes:
                lines += [(ends[0], "type", value), (value, "subclass of", f"{kind} class")]
            else:
                start, end = ends[::-1] if key in flipped else ends
                lines.append((start, f"{key} relation", _cell(relation, end, flags)))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "graph.tsv").write_text("\n".join(map("\t".join, dict.fromkeys(lines))))
        graph = Graph(Path(folder, "graph.tsv"))

    layout = Layout(of, stock, graph, flags)
    by_label = {term.label: i for i, term in enumerate(graph.terms)}
    for kind_of in classed:
        layout.classes[kind_of.key] = graph.class_index[f"{kind_of.key} class"]
        layout.labels[f"{kind_of.key} class"] = kind_of.labels
    for kind, names in stock.names.items():
        found = ((name, by_label.get(node(kind, name))) for name in names)
        layout.things |= {(kind, name): term for name, term in found if term is not None}
    for key, kind in stock.facts:
        relation = of.relations[key]
        if key in subtypes:
            classes = ((value, graph.class_index.get(value)) for value in stock.names[relation.to])
            layout.subclasses |= {(relation.to, v): c for v, c in classes if c is not None}
        elif (index := graph.relation_index.get(f"{key} relation")) is not None:
            layout.roles[key, kind] = 2 * index + (key in flipped)
            layout.labels[f"{key} relation"] = relation.back if key in flipped else relation.labels
    return layout


class _Tables:
    """The files of a stock. Tables and columns are named by keys, and labelled when shown."""

    def __init__(self, of: Field, stock: Stock, rng: random.Random) -> None:
        self.of, self.stock, self.flags = of, stock, rng.choice(_FLAGS)
        listed = {r.to for r in of.relations.values() if r.many > 1}
        self.kinds = {key: k for key, k in of.kinds.items() if k.names or key in listed}
        self.split = {
            k for k in self.kinds if of.kinds[k].names == ("people",) and rng.random() < 0.3
        }
        self.ids = {
            (key, name): name if kind.is_coded else str(i)
            for key, kind in self.kinds.items()
            for i, name in enumerate(stock.names[key], 1)
        }
        self.rows: dict[str, list[dict[str, str]]] = {}
        self.entries: dict[str, Json] = {}
        for kind in self.kinds.values():
            self._add_kind(kind)
        for key, subject in stock.facts:
            self._add_relation(of.relations[key], subject)

    def _add_kind(self, kind: Kind) -> None:
        named = [] if kind.is_coded else ["first", "last"] if kind.key in self.split else ["name"]
        self.rows[kind.key] = [
            {"id": self.ids[kind.key, name]}
            | dict(zip(named, name.split(" ", len(named) - 1), strict=False))
            for name in self.stock.names[kind.key]
        ]
        self.entries[kind.key] = {"key": "id", "links": {"id": None}}
        self.entries[kind.key] |= {"label": named} if named else {}

    def _add_relation(self, relation: Relation, subject: str) -> None:
        pairs, linked = self.stock.facts[relation.key, subject], relation.to in self.kinds
        if relation.many > 1:
            table = f"{subject}_{relation.key}_pairs"
            self.rows[table] = [
                {"a": self.ids[subject, a], "b": self.ids[relation.to, b]} for a, b in pairs
            ]
            self.entries[table] = {"key": None, "links": {"a": subject, "b": relation.to}}
            return
        values, column = dict(pairs), f"c_{relation.key}"
        for row, name in zip(self.rows[subject], self.stock.names[subject], strict=True):
            value = values.get(name, "")
            row[column] = value and (
                self.ids[relation.to, value] if linked else _cell(relation, value, self.flags)
            )
        self.entries[subject]["links"][column] = relation.to if linked else None

    def load(self) -> Graph:
        with tempfile.TemporaryDirectory() as folder:
            for table, rows in self.rows.items():
                with Path(folder, f"{table}.csv").open("w", newline="") as file:
                    writer = csv.DictWriter(file, rows[0])
                    writer.writeheader()
                    writer.writerows(rows)
            files = [
                {"path": f"{table}.csv", "totals": [], **entry}
                for table, entry in self.entries.items()
            ]
            Path(folder, "graph.json").write_text(json.dumps({"files": files}))
            return Graph(Path(folder))


def _place_kind(layout: Layout, tables: _Tables, schema: Schema, kind: Kind) -> None:
    table, nouns = schema.tables[kind.key], kind.labels
    layout.classes[kind.key] = table.class_index or 0
    layout.labels |= {
        kind.key: nouns,
        f"{kind.key}.id": (
            "id",
            *(f"{noun} {w}" for noun in nouns for w in ("id", "id", "number")),
        ),
        f"{kind.key}.name": ("name",) * len(nouns) + tuple(f"{noun} name" for noun in nouns),
        f"{kind.key}.first": ("first name", "first name", "given name"),
        f"{kind.key}.last": ("last name", "last name", "surname"),
    }
    if kind.is_coded:
        layout.keys[kind.key] = table.columns["id"].role or 0
    for name in layout.stock.names[kind.key]:
        row = f"{kind.key}/{tables.ids[kind.key, name]}"
        layout.things[kind.key, name] = layout.graph.term_index[row]


def _place_relation(layout: Layout, schema: Schema, relation: Relation, subject: str) -> None:
    relations, kinds = layout.graph.relations, layout.of.kinds
    if relation.many > 1:
        table = f"{subject}_{relation.key}_pairs"
        if hop := schema.tables[table].hop:
            layout.roles[relation.key, subject] = hop[1] + (hop[0] == "b")
            joined = f"{kinds[subject].labels[0]} {kinds[relation.to].labels[0]}"
            own = relation.back if hop[0] == "b" else relation.labels
            layout.labels[relations[hop[1] // 2]["id"]] = (*own, joined, plural(joined))
        return
    column = schema.tables[subject].columns[f"c_{relation.key}"]
    role = column.role if column.link_role is None else column.link_role
    if role is not None and column.role is not None:
        layout.roles[relation.key, subject] = role
        layout.labels[relations[role // 2]["id"]] = relation.labels
        if role != column.role:
            layout.plain[relations[role // 2]["id"]] = relations[column.role // 2]["id"]


def as_tables(of: Field, stock: Stock, rng: random.Random) -> Layout:
    tables = _Tables(of, stock, rng)
    layout = Layout(of, stock, tables.load(), tables.flags)
    schema = Schema(layout.graph)
    cells = {term.label: i for i, term in enumerate(layout.graph.terms) if term.id is None}
    for key, kind in of.kinds.items():
        if key in tables.kinds:
            _place_kind(layout, tables, schema, kind)
        else:
            layout.things |= {(key, value): cells[value] for value in kind.values if value in cells}
    for key, subject in stock.facts:
        _place_relation(layout, schema, of.relations[key], subject)
    return layout
