"""A graph that was read from tables, by the names of its tables and columns."""

import re
from dataclasses import dataclass

from ergo_train.native import call
from ergo_train.policy.graph import Graph, Json


@dataclass(frozen=True)
class Column:
    role: int | None  # To its value. The columns of a join table have none.
    link_role: int | None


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
    """Names are in lower case."""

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
            link = column["link"] and self._role(column["link"]["relation"])
            columns[column["name"].lower()] = Column(self._role(column["relation"]), link)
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
