"""A graph that was read from tables, by the names of its tables and columns."""

import re
from dataclasses import dataclass

from ergo_train.native import call
from ergo_train.policy.graph import DATE, NUMBER, Graph, Json


class NoTreeError(Exception):
    """The query asks for what no tree computes."""


@dataclass(frozen=True)
class Column:
    table: str
    name: str
    role: int | None  # To its value. The columns of a join table have none.
    link: tuple[str, str] | None  # The table and column that it points at.
    link_role: int | None
    unique: bool


@dataclass(frozen=True)
class Table:
    class_index: int | None
    columns: dict[str, Column]
    hop: tuple[str, int, str] | None  # A join table: a column, the role, and the other column.


def date_value(text: str) -> float | None:
    """As ergo_date_value()."""
    found = re.match(r"(\d{4})-(\d\d?)-(\d\d?)\b", text)
    return int(found[1]) + (32 * int(found[2]) + int(found[3])) / 512 if found else None


class Schema:
    """SQL ignores the case of names, so they are all in lower case here."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        summary = call("graph_summary", graph.pointer)
        self.tables = {table["name"].lower(): self._table(table) for table in summary["tables"]}

    def _role(self, relation: str | None) -> int | None:
        index = self.graph.relation_index.get(relation)
        return None if index is None else 2 * index

    def _table(self, table: Json) -> Table:
        columns = {}
        for column in table["columns"]:
            role, link = self._role(column["relation"]), column["link"]
            values = [] if role is None else [value for _, value in self.graph.pairs[role // 2]]
            columns[column["name"].lower()] = Column(
                table["name"].lower(),
                column["name"].lower(),
                role,
                link and (link["table"].lower(), link["column"].lower()),
                link and self._role(link["relation"]),
                bool(values) and len(set(values)) == len(values),
            )
        hop = table["hop"]
        return Table(
            self.graph.class_index.get(table["class"]),
            columns,
            hop
            and (
                hop["from"].lower(),
                2 * self.graph.relation_index[hop["relation"]],
                hop["to"].lower(),
            ),
        )

    def terms(self, role: int, text: str) -> tuple[int, ...]:
        """The values of a column that a literal of a query stands for."""

        def fits(index: int) -> bool:
            term = self.graph.terms[index]
            if term.kind == NUMBER:
                return bool(re.fullmatch(r"-?\d+\.?\d*", text)) and float(text) == term.value
            label = term.label.replace("T", " ") if term.kind == DATE else term.label
            return label.casefold() == text.strip().casefold()

        return tuple(sorted(filter(fits, {value for _, value in self.graph.pairs[role // 2]})))
