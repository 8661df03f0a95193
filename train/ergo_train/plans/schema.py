"""A graph that was read from tables, by the names that SQL gives its tables and columns."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ergo_train.native import Handle, call
from ergo_train.plans.running import Json, run


class NoPlanError(Exception):
    """The query is malformed, or asks for what no plan computes."""


class Hop(NamedTuple):
    """One relation of a path. `many` and `many_back` say whether it fans out, each way."""

    relation: str
    many: bool = False
    many_back: bool = True
    inverse: bool = False

    def reversed(self) -> "Hop":
        return Hop(self.relation, self.many_back, self.many, not self.inverse)


Hops = tuple[Hop, ...]


def way_back(hops: Hops) -> Hops:
    return tuple(hop.reversed() for hop in reversed(hops))


@dataclass(eq=False)
class Table:
    graph: Handle
    class_id: str | None  # A join table may have none, and be only its `hop`.
    rows: int
    columns: dict[str, "Column"] = field(default_factory=dict)
    label: list["Column"] = field(default_factory=list)
    hop: tuple["Column", Hop, "Column"] | None = None


@dataclass(eq=False)
class Column:
    table: Table = field(repr=False)
    relation: str | None
    kind: str
    is_key: bool
    is_full: bool
    target: "Column | None" = None
    link: Hop | None = None

    @property
    def hop(self) -> Hop:
        if self.relation is None:
            raise NoPlanError("a column is not in the graph")
        return Hop(self.relation, many_back=not self.is_key)

    @cached_property
    def values(self) -> list[Any]:
        """Each different cell."""
        steps = [
            {"op": "scan", "class": self.table.class_id},
            {"op": "follow", "to": {"path": [self.hop.relation]}},
        ]
        return [row[0] for row in run(self.table.graph, {"version": 1, "steps": steps})["rows"]]

    @property
    def is_unique(self) -> bool:
        return self.is_key or (self.is_full and len(self.values) == self.table.rows)

    @property
    def is_label(self) -> bool:
        """Whether showing a row shows this cell."""
        return self.table.label == [self] and self.is_full and self.kind == "string"

    @property
    def identifies_row(self) -> bool:
        return self.is_key or (self.is_label and self.is_unique)

    def route_to(self, other: "Column") -> Hops | None:
        """From a row to those of `other` that have the same cell, if a link or a key says so."""
        if other is self and self.identifies_row:
            return ()
        if self.link and self.target is other:
            return (self.link,)
        if other.link and other.target is self:
            return (other.link.reversed(),)
        return None

    def join_to(self, other: "Column") -> Hops:
        """As route_to(), or else by way of the value that the two cells share."""
        route = self.route_to(other)
        if route is not None:
            return route
        there, back = (c.hop._replace(many_back=not c.is_unique) for c in (self, other))
        return there, back.reversed()


class Schema:
    """SQL ignores the case of names, so they are all in lower case here."""

    def __init__(self, graph: Handle) -> None:
        self.graph = graph
        summary = call("graph_summary", graph.pointer)
        self._files = summary["files"]
        self._triples = {each["id"]: each["triples"] for each in summary["relations"]}
        self.tables = {table["name"].lower(): self._table(table) for table in summary["tables"]}
        # The links that every row of their table has.
        self.certain_links: set[Hop] = set()
        # For the two relations that lead into a join table and out again, the one that skips it.
        self.shortcuts: dict[Hops, Hop] = {}
        for table in summary["tables"]:
            self._link(self.tables[table["name"].lower()], table)

    def _table(self, described: Json) -> Table:
        table = Table(self.graph, described["class"], described["rows"])
        for column in described["columns"]:
            table.columns[column["name"].lower()] = Column(
                table,
                column["relation"],
                column["datatype"],
                is_key=column["name"] == described["key"],
                is_full=self._triples.get(column["relation"]) == table.rows,
            )
        table.label = [table.columns[name.lower()] for name in described["label"]]
        return table

    def _link(self, table: Table, described: Json) -> None:
        for each in described["columns"]:
            column, link = table.columns[each["name"].lower()], each["link"]
            if link:
                column.target = self.tables[link["table"].lower()].columns[link["column"].lower()]
            if link and link["relation"]:
                column.link = Hop(link["relation"], many_back=not column.is_key)
                if self._triples.get(link["relation"]) == table.rows:
                    self.certain_links.add(column.link)
        if joins := described["hop"]:
            first, second = (table.columns[joins[end].lower()] for end in ("from", "to"))
            hop = Hop(joins["relation"], many=True)
            table.hop = first, hop, second
            if first.link and second.link:
                self.shortcuts[first.link.reversed(), second.link] = hop
                self.shortcuts[second.link.reversed(), first.link] = hop.reversed()

    def table(self, name: str) -> Table:
        """The table of a lone file is also called `t`."""
        if name.lower() in self.tables:
            return self.tables[name.lower()]
        if name == "t" and len(self._files) == 1:
            return next(iter(self.tables.values()))
        raise NoPlanError(f"no such table: {name}")
