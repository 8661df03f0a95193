"""A query with one output column, as a tree. It looks at the query alone, never at its answer."""

import functools
from collections.abc import Iterator
from dataclasses import replace

import sqlglot
from sqlglot import exp

from ergo_train.policy.algebra import Do, Function, Match, Node, Show
from ergo_train.policy.grammar import Comparator
from ergo_train.policy.sql.joins import Field, Joins, role_of
from ergo_train.policy.sql.schema import NoTreeError, Schema, date_value

_COMPARATORS = {
    "eq": Comparator.EQUAL,
    "lt": Comparator.BELOW,
    "lte": Comparator.AT_MOST,
    "gt": Comparator.ABOVE,
    "gte": Comparator.AT_LEAST,
    "between": Comparator.EQUAL,
}
_FUNCTIONS = {"count": Function.PAIRS, "sum": Function.SUM, "avg": Function.AVERAGE}
_SET_OPERATIONS = {"union": Do.UNION, "intersect": Do.INTERSECT, "except": Do.SUBTRACT}


def _parts(node: exp.Expr, kind: type[exp.Connector]) -> list[exp.Expr]:
    node = node.unnest() if isinstance(node, exp.Paren) else node
    return (
        _parts(node.this, kind) + _parts(node.expression, kind)
        if isinstance(node, kind)
        else [node]
    )


def _literal(node: exp.Expr) -> str:
    if not isinstance(node, exp.Literal | exp.Neg):
        raise NoTreeError(f"{node.key} is not a literal")
    return node.name if isinstance(node, exp.Literal) else node.sql()


def _amount(node: exp.Expr) -> tuple[float, bool]:
    """Its value, and whether it is a date."""
    text = _literal(node)
    try:
        return (date, True) if (date := date_value(text)) else (float(text), False)
    except ValueError as error:
        raise NoTreeError("text is compared by order") from error


def _own_columns(node: exp.Expr) -> Iterator[exp.Expr]:
    inside = node.walk(prune=lambda each: isinstance(each, exp.Subquery))
    return (each for each in inside if isinstance(each, exp.Column))


def _linked(rows: Node, role: int, other: Node) -> Node:
    """A whole table is not listed only to be tested."""
    if rows.op == Do.ALL:
        return Node(Do.FOLLOW, other, role ^ 1)
    return Node(Do.INTERSECT, rows, role, None if other.op == Do.ALL else other)


def _union(trees: list[Node]) -> Node:
    return functools.reduce(lambda a, b: Node(Do.UNION, a, other=b), trees)


class _Select:
    def __init__(self, schema: Schema, query: exp.Select) -> None:
        self.schema, self.query = schema, query
        joins = query.args.get("joins") or []
        tables = [query.args["from_"].this, *(j.this for j in joins)]
        if not all(isinstance(table, exp.Table) for table in tables):
            raise NoTreeError("it selects from a subquery")
        where = query.args.get("where")
        clauses = [*(join.args.get("on") for join in joins), where and where.this]
        conditions = [part for each in clauses if each for part in _parts(each, exp.And)]
        self.branches = self._branches(tables, conditions)
        self.joins = self.branches[0]

    def _branches(self, tables: list[exp.Table], conditions: list[exp.Expr]) -> list[Joins]:
        """An OR that spans tables makes a join of each of its sides."""
        joins = Joins(self.schema, tables, conditions)
        for each in joins.conditions:
            if len({joins.field(column)[0] for column in _own_columns(each)}) > 1:
                if not isinstance(each, exp.Or):
                    raise NoTreeError("it compares two tables")
                rest = [other for other in conditions if other is not each]
                sides = (rest + _parts(side, exp.And) for side in _parts(each, exp.Or))
                return [branch for side in sides for branch in self._branches(tables, side)]
        return [joins]

    def _compare(self, tree: Node, role: int | None, test: exp.Expr) -> Node:
        if test.key not in _COMPARATORS:
            raise NoTreeError(f"it tests by {test.key}")
        node = Node(Do.FILTER, tree, role, comparator=_COMPARATORS[test.key])
        if isinstance(test.expression, exp.Subquery):
            return replace(node, other=_query(self.schema, test.expression))
        ends = (test.args["low"], test.args["high"]) if test.key == "between" else [test.expression]
        (low, is_date), (high, _) = _amount(ends[0]), _amount(ends[-1])
        return replace(node, low=low, high=high, is_date=is_date)

    def _narrow(self, rows: Node, test: exp.Expr) -> Node:
        test = test.unnest() if isinstance(test, exp.Paren) else test
        if isinstance(test, exp.And):
            return functools.reduce(self._narrow, _parts(test, exp.And), rows)
        if isinstance(test, exp.Or):
            return _union([self._narrow(rows, side) for side in _parts(test, exp.Or)])
        if isinstance(test, exp.Not):
            return Node(Do.SUBTRACT, rows, other=self._narrow(rows, test.this))
        role, right = (
            role_of(self.joins.field(test.this)[1]),
            test.args.get("query", test.expression),
        )
        if isinstance(test, exp.Like):
            pattern = _literal(right)
            match = {(True, False): Match.ENDS, (False, True): Match.STARTS}.get(
                (pattern.startswith("%"), pattern.endswith("%")), Match.CONTAINS
            )
            found = Node(Do.MATCH, rows, role, text=pattern.strip("%"), match=match)
            return Node(Do.SUBTRACT, rows, other=found) if test.args.get("negate") else found
        if isinstance(test, exp.Is):
            return Node(Do.SUBTRACT, rows, role)
        if test.key not in ("eq", "neq", "in"):
            return self._compare(rows, role, test)
        if isinstance(right, exp.Subquery):
            values = _query(self.schema, right)
        else:
            texts = map(_literal, test.expressions or [right])
            values = Node(Do.TERMS, terms=sum((self.schema.terms(role, t) for t in texts), ()))
        if values.op == Do.AGGREGATE:
            return self._compare(rows, role, test)
        if test.key == "neq":
            return Node(Do.SUBTRACT, Node(Do.INTERSECT, rows, role), role, values)
        return _linked(rows, role, values)

    def _rows_in(self, joins: Joins, alias: str, seen: set[str]) -> Node:
        seen.add(alias)
        rows = Node(Do.ALL, class_index=self.schema.tables[joins.tables[alias]].class_index or 0)
        for test in joins.conditions:
            if any(joins.field(column)[0] == alias for column in _own_columns(test)):
                rows = self._narrow(rows, test)
        for edge in joins.edges(alias):
            if edge.to not in seen:
                other = self._rows_in(joins, edge.to, seen)
                if len(edge.roles) == 2:
                    other = Node(Do.FOLLOW, other, edge.roles[1] ^ 1)
                rows = _linked(rows, edge.roles[0], other)
        return rows

    def _rows(self, alias: str) -> Node:
        """The rows of one table that take part in the result."""
        return _union([self._rows_in(joins, alias, set()) for joins in self.branches])

    def _walk(self, tree: Node, start: str, end: str, op: Do) -> Node:
        path = self.joins.path(start, end)
        for role in (role for edge in path for role in edge.roles):
            tree = Node(op, tree, role)
        if all(edge.to_one for edge in path):
            return tree
        return Node(Do.INTERSECT, tree, other=self._rows(end))

    def _function(self, call: exp.Expr) -> tuple[Function, Field | None]:
        if call.key not in _FUNCTIONS:
            raise NoTreeError(f"it measures by {call.key}")
        if isinstance(call.this, exp.Distinct) and call.key == "count":
            return Function.DISTINCT, self.joins.field(call.this.expressions[0])
        plain = isinstance(call.this, exp.Star) or call.key == "count"
        return _FUNCTIONS[call.key], None if plain else self.joins.field(call.this)

    def _aggregate(self, call: exp.Expr) -> Node:
        if call.key in ("max", "min"):
            alias, column = self.joins.field(call.this)
            values = Node(Do.FOLLOW, self._rows(alias), role_of(column))
            return Node(Do.BEST, values, greatest=call.key == "max")
        function, field = self._function(call)
        if field:
            return Node(Do.AGGREGATE, self._rows(field[0]), role_of(field[1]), function=function)
        tested = [self.joins.field(c)[0] for t in self.joins.conditions for c in _own_columns(t)]
        alias = self.joins.finest(tested[0] if tested else self.joins.aliases[0])
        many = [edge.roles[0] for edge in self.joins.edges(alias) if not edge.to_one]
        return Node(Do.AGGREGATE, self._rows(alias), many[0] if many and not tested else None)

    def _order(self) -> exp.Expr | None:
        """What it ranks by. An order with no limit changes no set."""
        order = self.query.args.get("order")
        return order.expressions[0] if order and self.query.args.get("limit") else None

    def _sorted(self, rows: Node, alias: str) -> Node:
        order = self.query.args.get("order")
        if not order or not isinstance((first := order.expressions[0]).this, exp.Column):
            return rows
        table, column = self.joins.field(first.this)
        way = Show.FALLING if first.args.get("desc") else Show.RISING
        return replace(rows, shown=((role_of(column), way),)) if table == alias else rows

    def _best(self, tree: Node, role: int | None, order: exp.Expr) -> Node:
        limit = int(_literal(self.query.args["limit"].expression))
        return Node(Do.BEST, tree, role, greatest=bool(order.args.get("desc")), limit=limit)

    def _measured(self, groups: Node, call: exp.Expr) -> Node:
        function, field = self._function(call)
        if field:
            return Node(Do.MEASURE, groups, role_of(field[1]), function=function)
        return groups

    def _grouped(self, shown: Field, key: Field) -> Node:
        having, order = self.query.args.get("having"), self._order()
        tests = _parts(having.this, exp.And) if having else []
        calls = [test.this for test in tests] + ([order.this] if order else [])
        keys = self.joins.equals(key)
        by_value = shown in keys
        key = shown if by_value else next((each for each in keys if each[1].unique), key)
        fields = [field for _, field in map(self._function, calls) if field]
        items = fields[0][0] if fields else self.joins.finest(key[0])
        tree = self._walk(self._rows(items), items, key[0], Do.GROUP)
        if by_value or items == key[0] or not key[1].unique:
            tree = Node(Do.GROUP, tree, role_of(key[1]))
        for test in tests:
            tree = self._compare(self._measured(tree, test.this), None, test)
        if order:
            tree = self._best(self._measured(tree, order.this), None, order)
        if by_value:
            return tree
        if items == key[0] or not key[1].unique:
            tree = _linked(self._rows(key[0]), role_of(key[1]), tree)
        return Node(Do.FOLLOW, self._walk(tree, key[0], shown[0], Do.FOLLOW), role_of(shown[1]))

    def tree(self) -> Node:
        output, group = self.query.expressions[0].unalias(), self.query.args.get("group")
        output = output.unnest() if isinstance(output, exp.Paren) else output
        if isinstance(output, exp.AggFunc) and not group:
            return self._aggregate(output)
        alias, column = shown = self.joins.field(output)
        order = self._order()
        if group and (order or self.query.args.get("having")):
            return self._grouped(shown, self.joins.field(group.expressions[0]))
        rows = self._rows(alias)
        if order:
            ranked, by = self.joins.field(order.this)
            best = self._best(self._rows(ranked), role_of(by), order)
            rows = self._walk(best, ranked, alias, Do.FOLLOW)
        else:
            rows = self._sorted(rows, alias)
        return Node(Do.FOLLOW, rows, role_of(column))


def _query(schema: Schema, query: exp.Expr) -> Node:
    query = query.unnest() if isinstance(query, exp.Subquery) else query
    if query.key in _SET_OPERATIONS:
        left, right = _query(schema, query.this), _query(schema, query.expression)
        if Do.AGGREGATE in (left.op, right.op):
            raise NoTreeError("it combines numbers as sets")
        return Node(_SET_OPERATIONS[query.key], left, other=right)
    if not isinstance(query, exp.Select) or not query.args.get("from_"):
        raise NoTreeError(f"it is a {query.key}")
    source = query.find(exp.From)
    if source and isinstance(source.this, exp.Subquery) and query.expressions[0].key == "count":
        return Node(Do.AGGREGATE, _query(schema, source.this))
    return _Select(schema, query).tree()


def derive(schema: Schema, sql: str) -> Node:
    """Raises NoTreeError if there is none. `sql` is in MySQL's dialect."""
    try:
        return _query(schema, sqlglot.parse_one(sql, read="mysql"))
    except sqlglot.errors.SqlglotError as error:
        raise NoTreeError("it is not SQL") from error
