"""SQL compares keys and names, where a person thinks of the rows themselves. These rules give the
tree that has the same answers and is nearest to the question."""

from dataclasses import replace

from ergo_train.policy.algebra import Do, Node
from ergo_train.policy.sql.schema import Schema


class _Simplifier:
    def __init__(self, schema: Schema) -> None:
        columns = [c for table in schema.tables.values() for c in table.columns.values()]
        self.unique = {column.role for column in columns if column.unique}
        self.links: dict[int | None, tuple[int | None, int | None]] = {
            # A column's role: its link's, and that of the column that it points at.
            c.role: (c.link_role, schema.tables[c.link[0]].columns[c.link[1]].role)
            for c in columns
            if c.link and c.role is not None and c.link_role is not None
        }

    def rows(self, values: Node, role: int | None) -> Node | None:
        """The rows whose unique column `role` has these values, if they came from such rows."""
        if values.op != Do.FOLLOW or role not in self.unique:
            return None
        if values.role == role:
            return values.source
        link, target = self.links.get(values.role, (None, None))
        return Node(Do.FOLLOW, values.source, link) if target == role else None

    def combine(self, node: Node, left: Node, right: Node) -> Node:
        target = self.links.get(left.role, (None, None))[1]
        for role in target, left.role, right.role:
            if (a := self.rows(left, role)) and (b := self.rows(right, role)):
                return Node(Do.FOLLOW, replace(node, source=a, other=b), role)
        return node

    def test(self, node: Node, other: Node) -> Node:
        link, target = self.links.get(node.role, (None, None))
        if rows := self.rows(other, target):
            return replace(node, role=link, other=rows)
        if rows := self.rows(other, node.role):
            return replace(node, role=None, other=rows)
        return node

    def follow_back(self, node: Node, values: Node, role: int) -> Node:
        if values.op == Do.BEST and values.source and values.source.role == role:
            return replace(values, source=values.source.source, role=role)
        link, target = self.links.get(role, (None, None))
        if link is not None and (rows := self.rows(values, target)):
            return Node(Do.FOLLOW, rows, link ^ 1)
        return self.rows(values, role) or node

    def by_rows(self, node: Node) -> Node | None:
        """Groups that are merged by a unique column, and then chosen from, are chosen as rows."""
        if node.op == Do.GROUP and node.source and node.role in self.unique:
            merges = any(each.op == Do.GROUP for each in node.source.walk())
            return replace(node, op=Do.FOLLOW) if merges else None
        chooses = node.op == Do.MEASURE or (node.op in (Do.BEST, Do.FILTER) and node.role is None)
        values = self.by_rows(node.source) if chooses and node.source else None
        return values and replace(values, source=replace(node, source=values.source))

    def __call__(self, node: Node) -> Node:
        node = self.by_rows(node) or node
        source, other = (child and self(child) for child in (node.source, node.other))
        node = replace(node, source=source, other=other)
        simpler = node
        if source and other and node.op in (Do.UNION, Do.INTERSECT, Do.SUBTRACT):
            is_test = node.role is not None
            simpler = self.test(node, other) if is_test else self.combine(node, source, other)
        elif source and node.op == Do.FOLLOW and node.role and node.role % 2:
            simpler = self.follow_back(node, source, node.role - 1)
        return replace(simpler, shown=node.shown or simpler.shown)


def simplify(schema: Schema, tree: Node) -> Node:
    return _Simplifier(schema)(tree)
