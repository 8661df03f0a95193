"""Invented rows for a database of BIRD's, whose schemas give only names and descriptions.

Links are the equalities on which its queries join, and types are what its queries take them for.
Each query has a row in each of its tables, which holds its literals and links to the others.
"""

import csv
import json
import random
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from sqlglot import exp

from ergo_train.plans.schema import NoPlanError
from ergo_train.plans.sql import dates
from ergo_train.plans.sql.reading import parse
from ergo_train.plans.written import Opened

Place = tuple[str, str]  # A table and a column, in lower case.
Row = dict[str, str]

FURTHER_ROWS = 12
SYLLABLES = re.findall("...", "barcendolfingarhulkeslomnarpelquirossaltuvvenwikzor")
OPPOSITES = [
    {"0", "1"},
    {"Y", "N"},
    {"M", "F"},
    {"Yes", "No"},
    {"true", "false"},
    {"TRUE", "FALSE"},
]


@dataclass
class Survey:
    """What the queries show of a database."""

    types: dict[Place, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    literals: dict[Place, list[str]] = field(default_factory=lambda: defaultdict(list))
    joins: Counter[tuple[Place, ...]] = field(default_factory=Counter)
    may_be_empty: set[Place] = field(default_factory=set)
    wanted: list[dict[str, Row]] = field(default_factory=list)  # For each query, by table.


def _type_in_use(column: exp.Column) -> str | None:
    parent = column.parent
    while isinstance(parent, exp.Cast | exp.Paren):
        parent = parent.parent
    name = parent.name.lower() if isinstance(parent, exp.Anonymous) else ""
    if name in ("strftime", "julianday", "date"):
        return "date"
    if name in ("sum", "avg") or isinstance(parent, exp.Add | exp.Sub | exp.Mul | exp.Div):
        return "number"
    if not isinstance(parent, exp.Predicate):
        return None
    if not (literals := [it for it in parent.iter_expressions() if isinstance(it, exp.Literal)]):
        return None
    text = literals[0].name.strip("%-")
    if re.fullmatch(r"[\d.]+", text):
        return None if isinstance(parent, exp.Like) else "number"
    return "date" if dates.literal(text) else "string"


def _note(survey: Survey, node: exp.Column, place: Place) -> None:
    survey.types[place].update(filter(None, [_type_in_use(node)]))
    row, test = (
        survey.wanted[-1].setdefault(place[0], {}),
        node.find_ancestor(exp.Predicate, exp.Select),
    )
    if not isinstance(test, exp.Predicate):
        return
    if isinstance(test, exp.Is):
        survey.may_be_empty.add(place)
    texts = [it.name.strip("% ") for it in test.iter_expressions() if isinstance(it, exp.Literal)]
    survey.literals[place] += filter(None, texts)
    if texts and isinstance(test, exp.EQ | exp.Like | exp.In | exp.Between):
        row.setdefault(place[1], texts[0])


def _survey(columns: set[Place], queries: Iterable[str]) -> Survey:
    survey = Survey()
    for sql in queries:
        try:
            tree = parse(sql)
        except NoPlanError:
            continue
        tables = {it.alias_or_name.lower(): it.name.lower() for it in tree.find_all(exp.Table)}
        places = {}
        survey.wanted.append({})
        for node in tree.find_all(exp.Column):
            owners = [tables.get(node.table.lower(), "")] if node.table else list(tables.values())
            if found := [place for it in owners if (place := (it, node.name.lower())) in columns]:
                places[id(node)] = found[0]
                _note(survey, node, found[0])
        for test in tree.find_all(exp.EQ):
            a, b = (places.get(id(side)) for side in (test.this, test.expression))
            if a and b and a[0] != b[0]:
                survey.joins[tuple(sorted([a, b]))] += 1
    return survey


def _type_by_name(name: str) -> str:
    if re.search(r"date|birth|dob", name):
        return "date"
    texts = "name|title|desc|type|city|country|state|status|category|address|mail|url|gender|text"
    return "string" if re.search(texts, name) and not name.endswith("id") else "number"


def _links(tables: dict[str, list[str]], survey: Survey) -> dict[Place, Place]:
    """A table's first column is its key if it is joined to, under the table's own name or as `id`,
    and then what joins it is a link."""

    def likeness_to_key(place: Place) -> tuple[bool, bool, int]:
        table, name = place
        stem = re.sub(r"[\W_]|(id|code|key|no|number)$", "", name)
        is_own = re.sub(r"[\W_]", "", table).startswith(stem[:-1])
        return is_own, tables[table][0] == name, -len(table)

    links: dict[Place, Place] = {}
    for pair, _ in survey.joins.most_common():
        source, target = sorted(pair, key=likeness_to_key)
        is_free = source not in links and target not in links and source not in links.values()
        if tables[target[0]][0] == target[1] and is_free:
            links[source] = target
    return links


class _Database:
    def __init__(self, tables: dict[str, list[str]], queries: Iterable[str]) -> None:
        self.tables, self.rng = tables, random.Random(0)
        places = [(table, name) for table, names in tables.items() for name in names]
        self.survey = _survey(set(places), queries)
        self.links = _links(tables, self.survey)
        self.keys = set(self.links.values())
        votes = {it: self.survey.types[it].most_common(1) for it in places}
        self.types = {it: own[0][0] if own else _type_by_name(it[1]) for it, own in votes.items()}
        for source, target in self.links.items():
            self.types[source] = self.types[target]
            self.survey.literals[target] += self.survey.literals[source]
        self.rows: dict[str, list[Row]] = {table: [] for table in tables}

    def cell(self, place: Place, text: str) -> str | None:
        """The literal as a cell of that column, if it can be one."""
        if self.types[place] == "number":
            return text if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", text) else None
        if self.types[place] == "string":
            return text or None
        found = dates.literal(text.strip("-"))
        day = str(found.value)[:10] if found else ""
        return day + "2000-06-15"[len(day) :] if re.fullmatch(r"[12][\d-]+", day) else None

    def row_with(self, table: str, wanted: Row) -> Row:
        """One that has these cells. A key or a name is never repeated."""
        cells = {n: cell for n, text in wanted.items() if (cell := self.cell((table, n), text))}
        own = [n for n in cells if (table, n) in self.keys or n in ("name", "title")] or [*cells]
        for row in self.rows[table] if own else ():
            if any(
                row.get(name) == cells[name] for name in own if (table, name) in self.keys
            ) or all(row.get(name) == cells[name] for name in own):
                row |= cells | row
                return row
        self.rows[table].append(cells)
        return cells

    def word(self) -> str:
        return "".join(self.rng.choices(SYLLABLES, k=3)).title()

    def maker(self, place: Place) -> Callable[[], str]:
        """Makes the cells that no query asks for."""
        rng, kind = self.rng, self.types[place]
        known = sorted({c for text in self.survey.literals[place] if (c := self.cell(place, text))})
        if pair := next((each for each in OPPOSITES if known and each >= {*known}), None):
            return lambda: rng.choice(sorted(pair))
        if kind == "date":
            years = [day[:4] for day in known] + ["2012", "2013"]
            return lambda: f"{rng.choice(years)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
        if kind == "string":
            pool = known + [self.word() for _ in range(3)]
            return self.word if re.search("name|title", place[1]) else lambda: rng.choice(pool)
        sizes = [float(text) for text in known] or [2010 if "year" in place[1] else 40]
        if all(1800 < size < 2030 for size in sizes):
            return lambda: str(int(rng.choice(sizes)) + rng.randint(-3, 3))
        digits = 2 * any("." in text for text in known)
        return lambda: f"{(rng.choice(sizes) or 5) * rng.uniform(0.2, 2):.{digits}f}"

    def fill_column(self, place: Place) -> None:
        rows, name, make = self.rows[place[0]], place[1], self.maker(place)
        taken = {row.get(name) for row in rows}
        numbers = (str(n) for n in range(1, 10**6) if str(n) not in taken)
        for row in (row for row in rows if name not in row):
            if place in self.keys:
                row[name] = (
                    next(numbers) if self.types[place] == "number" else self.word() + next(numbers)
                )
            else:
                is_empty = place in self.survey.may_be_empty and self.rng.random() < 0.3
                row[name] = "" if is_empty else make()

    def fill(self) -> None:
        joined = [{t: self.row_with(t, own) for t, own in q.items()} for q in self.survey.wanted]
        for place, texts in list(self.survey.literals.items()):
            for text in (
                dict.fromkeys(texts) if place in self.keys or self.types[place] == "string" else ()
            ):
                self.row_with(place[0], {place[1]: text})
        for table, rows in self.rows.items():
            rows += [{} for _ in range(FURTHER_ROWS)]
            for name in self.tables[table]:
                if (table, name) not in self.links:
                    self.fill_column((table, name))
        for (table, name), (target, key) in self.links.items():
            for own in (each for each in joined if table in each and target in each):
                own[table].setdefault(name, own[target][key])
            for row in self.rows[table]:
                row.setdefault(name, self.rng.choice(self.rows[target])[key])

    def write(self, folder: Path, spelt: dict[str, str]) -> None:
        """`spelt` gives names their capitals again, which show where their words begin."""
        files = []
        for index, (table, names) in enumerate(self.tables.items()):
            with (folder / f"{index}.csv").open("w", newline="", encoding="utf-8") as file:
                rows = ([row[name] for name in names] for row in self.rows[table])
                csv.writer(file).writerows([[spelt[name] for name in names], *rows])
            ends = {spelt[name]: self.links.get((table, name), ()) for name in names}
            links = {
                name: ".".join(map(spelt.__getitem__, end)) or None for name, end in ends.items()
            }
            files.append(
                {
                    "path": f"{index}.csv",
                    "table": spelt[table],
                    "delimiter": ",",
                    "header": 1,
                    "key": spelt[names[0]] if (table, names[0]) in self.keys else None,
                    "types": {spelt[name]: self.types[table, name] for name in names},
                    "links": links,
                }
            )
        (folder / "graph.json").write_text(json.dumps({"files": files}))


def invent(schema: Path, queries: Iterable[str], opener: Callable[[Path], Opened]) -> Opened:
    """`schema` is a JSON object of tables, each an object of its columns."""
    described = json.loads(schema.read_text(encoding="utf-8"))
    tables = {
        table.lower(): list(dict.fromkeys(name.strip().lower() for name in columns))
        for table, columns in described.items()
    }
    database = _Database(tables, queries)
    database.fill()
    names = [name.strip() for table, columns in described.items() for name in (table, *columns)]
    with tempfile.TemporaryDirectory() as folder:
        database.write(Path(folder), {name.lower(): name for name in names})
        return opener(Path(folder))
