"""The tables of one SELECT, and the equalities that join them."""

from dataclasses import dataclass

from sqlglot import exp

from ergo_train.policy.sql.schema import Column, NoTreeError, Schema

Field = tuple[str, Column]  # An alias, and a column of its table.


@dataclass(frozen=True)
class Edge:
    to: str
    roles: tuple[int, ...]  # One for a link; two when the tables only share values.
    to_one: bool


def role_of(column: Column) -> int:
    if column.role is None:
        raise NoTreeError(f"{column.table}.{column.name} has no values")
    return column.role


class Joins:
    """A join table has no rows in the graph, so its alias stands for its two ends."""

    def __init__(self, schema: Schema, tables: list[exp.Table], conditions: list[exp.Expr]):
        self.schema = schema
        self.declared = {table.alias_or_name.lower(): table.name.lower() for table in tables}
        self.tables: dict[str, str] = {}
        self._same: dict[str, str] = {}
        self._links: list[tuple[str, str, tuple[int, ...], bool, bool]] = []
        for alias, name in self.declared.items():
            self._declare(alias, name)
        self.equalities = [pair for each in conditions if (pair := self._equality(each))]
        self.conditions = [each for each in conditions if not self._equality(each)]
        for a, b in self.equalities:
            self._join(a, b)

    def _declare(self, alias: str, name: str) -> None:
        if name not in self.schema.tables:
            raise NoTreeError(f"there is no table {name}")
        table = self.schema.tables[name]
        if not table.hop:
            self.tables[alias] = name
            return
        first, role, second = table.hop
        for column in first, second:
            self.tables[f"{alias}.{column}"] = (table.columns[column].link or ("",))[0]
        self._links.append((f"{alias}.{first}", f"{alias}.{second}", (role,), False, False))

    def _final(self, alias: str) -> str:
        return self._final(self._same[alias]) if alias in self._same else alias

    def field(self, node: exp.Expr) -> Field:
        if not isinstance(node, exp.Column):
            raise NoTreeError(f"{node.key} is not a column")
        for alias, name in self.declared.items():
            column = self.schema.tables[name].columns.get(node.name.lower())
            if column and node.table.lower() in ("", alias, name):
                if self.schema.tables[name].hop and column.link:
                    target = self.schema.tables[column.link[0]].columns[column.link[1]]
                    return self._final(f"{alias}.{column.name}"), target
                return self._final(alias), column
        raise NoTreeError(f"there is no column {node.sql()}")

    def _equality(self, node: exp.Expr) -> tuple[Field, Field] | None:
        if isinstance(node, exp.EQ) and {type(node.left), type(node.right)} == {exp.Column}:
            return self.field(node.left), self.field(node.right)
        return None

    def _join(self, first: Field, second: Field) -> None:
        for (a, x), (b, y) in (first, second), (second, first):
            if x == y and x.unique:
                if self._final(a) != self._final(b):
                    self._same[self._final(a)] = self._final(b)
                return
            if x.link == (y.table, y.name) and x.link_role is not None:
                self._links.append((a, b, (x.link_role,), False, True))
                return
        self._links.append((a, b, (role_of(x), role_of(y) + 1), x.unique, y.unique))

    @property
    def aliases(self) -> list[str]:
        return [alias for alias in self.tables if alias not in self._same]

    def edges(self, alias: str) -> list[Edge]:
        found = []
        for a, b, roles, a_is_one, b_is_one in self._links:
            if self._final(a) == alias:
                found.append(Edge(self._final(b), roles, b_is_one))
            elif self._final(b) == alias:
                back = tuple(role ^ 1 for role in reversed(roles))
                found.append(Edge(self._final(a), back, a_is_one))
        return found

    def path(self, start: str, end: str) -> list[Edge]:
        paths: dict[str, list[Edge]] = {start: []}
        for _ in self.tables:
            for alias, path in list(paths.items()):
                for edge in self.edges(alias):
                    paths.setdefault(edge.to, [*path, edge])
        if end not in paths:
            raise NoTreeError("the tables are not joined")
        return paths[end]

    def equals(self, field: Field) -> list[Field]:
        """The field, and those that the joins make equal to it."""
        found = [field]
        for pair in self.equalities * 2:
            ends = [(self._final(alias), column) for alias, column in pair]
            if any(end in found for end in ends):
                found += [end for end in ends if end not in found]
        return found

    def finest(self, away_from: str) -> str:
        """The table with a row for each row of the join, or the nearest to that."""

        def merit(alias: str) -> tuple[int, int]:
            paths = [self.path(alias, other) for other in self.aliases]
            spread = sum(not edge.to_one for path in paths for edge in path)
            return -spread, len(self.path(away_from, alias))

        return max(self.aliases, key=merit)
