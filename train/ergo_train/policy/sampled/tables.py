"""What can sensibly be asked of each table and column, by its cells and its name."""

import enum
import functools
import re
import tomllib
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from ergo_train.plans.sql.dates import literal
from ergo_train.policy.graph import BOOLEAN, DATE, NODE, NUMBER, STRING, Graph, Json, Term
from ergo_train.policy.sampled.wording import is_plural

SENSES = tomllib.loads(Path(__file__).with_name("senses.toml").read_text())
WORDS = {name: set(text.split()) for name, text in SENSES["words"].items()}
PREPOSITIONS = {word: at for at, text in SENSES["prepositions"].items() for word in text.split()}
YES, NO = {"1", "y", "yes", "true", "t"}, {"0", "n", "no", "false", "f"}
ROWS_READ, MOST_GROUPS = 400, 30


class Sense(enum.Enum):
    AMOUNT = enum.auto()  # A number that can be added up.
    LEVEL = enum.auto()  # One that cannot, such as an age or a rate.
    YEAR = enum.auto()
    DATE = enum.auto()
    FLAG = enum.auto()
    CATEGORY = enum.auto()
    LINK = enum.auto()
    TEXT = enum.auto()


NUMBERS = (Sense.AMOUNT, Sense.LEVEL)
GROUPS = (Sense.CATEGORY, Sense.LINK)


@dataclass(eq=False)
class Column:
    name: str
    sense: Sense
    expr: Json
    cells: dict[int, Term]  # By row. A date's label is in ISO form.
    is_full: bool = True
    unit: str = ""
    is_own: bool = True  # Of the table itself, and not of one that it links to.
    is_unique_name: bool = True  # No other table has a column of this name.
    traits: tuple[str, ...] = ("", "", "")

    @functools.cached_property
    def values(self) -> list[Term]:
        return sorted(set(self.cells.values()), key=lambda term: (term.value, term.label))

    @functools.cached_property
    def is_whole(self) -> bool:
        return all(term.value == int(term.value) for term in self.values)

    @property
    def words(self) -> list[str]:
        return self.name.split()

    @property
    def is_cell(self) -> bool:
        return "path" in self.expr

    @property
    def is_tally(self) -> bool:
        """Whether one says "five goals" of it."""
        is_number = self.sense == Sense.AMOUNT and self.is_cell and self.is_own
        return is_number and is_plural(self.name) and self.is_whole and not self.has("money")

    def has(self, kind: str) -> bool:
        return not WORDS[kind].isdisjoint(self.words)


@dataclass(eq=False)
class Table:
    id: str
    noun: str
    rows: list[int]
    named: dict[int, Term]  # The rows whose label is theirs alone, and is a name.
    columns: list[Column] = field(default_factory=list)
    children: list[tuple[str, Json]] = field(default_factory=list)  # Nouns, and the paths there.
    self_links: list[Column] = field(default_factory=list)


@dataclass
class Profile:
    tables: list[Table]
    holders: Counter[str]  # How many columns have each text, in lower case.
    words: set[str]  # Of all names.


def _name(label: str) -> tuple[str, str]:
    """As it is said, and its unit."""
    words = [SENSES["spoken"].get(word, word) for word in label.lower().split()]
    unit = words.pop() if len(words) > 1 and words[-1] in WORDS["unit"] else ""
    return re.sub(r" min$", " minutes", " ".join(words)), unit


def _is_sayable(name: str) -> bool:
    is_short = re.fullmatch(r"[a-z]{2,}( [a-z]{2,}){0,2}(?<! per)", name)
    return bool(is_short) and WORDS["unfit"].isdisjoint(name.split())


def _sense(column: Column, kind: int) -> Sense | None:
    values, last = column.values, column.words[-1]
    labels = {term.label.lower() for term in values}
    if kind == NODE:
        return Sense.LINK
    if kind == BOOLEAN or (len(labels) == 2 and labels & YES and labels & NO):
        return Sense.FLAG if len(labels) == 2 and "sex" not in column.words else None
    if kind == DATE:
        return Sense.DATE
    if kind == NUMBER:
        if column.is_whole and values[0].value >= 1700 and values[-1].value <= 2030:
            return Sense.YEAR
        if column.has("identifier") or last.endswith("id") or "year" in column.words:
            return None
        return Sense.LEVEL if column.has("level") else Sense.AMOUNT
    if kind != STRING or last in WORDS["identifier"] - {"code"}:
        return None
    is_few = len(values) <= min(MOST_GROUPS, 0.7 * len(column.cells))
    return Sense.CATEGORY if is_few else Sense.TEXT


def _as_date(column: Column) -> Column | None:
    spelt = {term: literal(term.label) for term in column.values}
    if not all(each and re.match(r"\d{4}-\d\d-\d\d", str(each.value)) for each in spelt.values()):
        return None
    days = {term: term._replace(label=each.value) for term, each in spelt.items() if each}
    name = re.sub(r" (on|at)$", "", column.name)
    name = "birth date" if column.has("birth") else name
    name += "" if re.search("date|time|deadline|start|end$", name) else " date"
    return replace(column, name=name, cells={row: days[t] for row, t in column.cells.items()})


def _column(graph: Graph, index: int, rows: set[int]) -> Column | None:
    relation, pairs = graph.relations[index], graph.pairs[index]
    kind, (name, unit) = relation["kind"], _name(relation["label"])
    cells = {row: graph.terms[cell] for row, cell in pairs if row in rows}
    if len(dict(pairs)) < len(pairs) or any(term.kind != kind for term in cells.values()):
        return None
    name = re.sub(r"^reports to$", "manager", name)
    name = (
        re.sub(r" code$", "", name) if re.search("(type|status|method|gender) code", name) else name
    )
    column = Column(name, Sense.TEXT, {"path": [relation["id"]]}, cells, len(cells) == len(rows))
    if not _is_sayable(name) or len(column.values) < 2 or not (sense := _sense(column, kind)):
        return None
    column.sense, column.unit = sense, unit
    return _as_date(column) if sense == Sense.DATE else column


def _noun(entry: Json, is_alone: bool) -> str:
    label: str = entry["label"].lower()
    is_noun = _is_sayable(label) and not re.search(r"^(has|ref|view|on|plays) |ed$", label)
    is_noun = is_noun and (not is_alone or is_plural(entry["id"]))
    noun: str = SENSES["nouns"].get(entry["id"], label if is_noun else "row")
    return noun


def _give_traits(columns: list[Column]) -> None:
    """Only where one column alone could be meant by "heavier"."""
    traits = {c: SENSES["traits"].get(c.words[-1]) for c in columns if c.sense in NUMBERS}
    uses = Counter(word for own in traits.values() for word in own or () if word)
    for column, own in traits.items():
        if own and all(uses[word] == 1 for word in own if word) and len(column.words) <= 2:
            is_plain = len(column.words) == 1 or column.words[0] in (
                "unit",
                "base",
                "annual",
                "menu",
            )
            column.traits = tuple(own) if is_plain else column.traits


def _table(graph: Graph, place: int) -> Table:
    entry = graph.classes[place]
    rows = entry["members"][:ROWS_READ]
    labels = Counter(graph.terms[row].label for row in entry["members"])
    noun = _noun(entry, len(graph.classes) == 1)
    named = {
        row: term
        for row in rows
        if labels[(term := graph.terms[row]).label] == 1
        and re.fullmatch(r"[A-Z][a-z]+\.?( [A-Za-z][a-z']+){0,3}", term.label)
    }
    table = Table(entry["id"], noun, rows, named if len(named) > 0.5 * len(rows) else {})
    for index, relation in enumerate(graph.relations):
        is_own = relation["tables"][1] == place and relation["offered"][0]
        if is_own and (column := _column(graph, index, set(rows))):
            (table.self_links if relation["tables"][0] == place else table.columns).append(column)
    _give_traits(table.columns)
    return table


def _seen_through(link: Column, far: Column, row_of: dict[str | None, int]) -> Column:
    ends = {row: row_of[term.id] for row, term in link.cells.items()}
    cells = {row: far.cells[end] for row, end in ends.items() if end in far.cells}
    is_said = far.name.startswith(link.name) or (far.is_unique_name and far.sense in GROUPS)
    name = far.name if is_said else f"{link.name} {far.name}"
    path = {"path": link.expr["path"] + far.expr["path"]}
    is_full = link.is_full and len(cells) == len(ends)
    return Column(name, far.sense, path, cells, is_full, far.unit, is_own=False)


def _link(graph: Graph, tables: list[Table]) -> None:
    own = [list(table.columns) for table in tables]
    for place, table in enumerate(tables):
        for link in (column for column in own[place] if column.sense == Sense.LINK):
            [relation] = link.expr["path"]
            end = graph.table_at(2 * graph.relation_index[relation])
            if end < 0 or graph.links_between(place, end) > 1:
                table.columns.remove(link)
                continue
            link.name = tables[end].noun if link.has("identifier") else link.name
            if table.noun != "row":
                back = {"path": [{"relation": relation, "inverse": True}]}
                tables[end].children.append((table.noun, back))
            far = (_seen_through(link, c, graph.term_index) for c in own[end])
            table.columns += [c for c in far if len(c.values) > 1 and c.sense != Sense.TEXT]
        names = Counter(column.name for column in table.columns)
        table.columns = [column for column in table.columns if names[column.name] == 1]


@functools.cache
def profile(graph: Graph) -> Profile:
    tables = [_table(graph, place) for place in range(len(graph.classes))]
    names = Counter(c.name for table in tables for c in table.columns)
    for column in (c for table in tables for c in table.columns):
        column.is_unique_name = names[column.name] == 1
    _link(graph, tables)
    holders = Counter(
        text
        for pairs in list(graph.pairs.values())
        for text in {
            graph.terms[c].label.lower() for _, c in pairs if graph.terms[c].kind == STRING
        }
    )
    labels = [each["label"] for each in graph.relations + graph.classes]
    words = {word for label in labels for word in f"{label.lower()} {_name(label)[0]}".split()}
    asked = [t for t in tables if len(t.rows) >= 4 and any(c.is_own for c in t.columns)]
    with_nouns = [table for table in asked if table.noun != "row"]
    return Profile(with_nouns or asked[:1], holders, words | {table.noun for table in tables})
