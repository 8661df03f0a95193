"""Parsing SQL, and resolving its names."""

from dataclasses import replace
from datetime import date
from typing import Any, ClassVar

import sqlglot
from sqlglot import TokenType, exp
from sqlglot.dialects.sqlite import SQLite
from sqlglot.parsers.sqlite import SQLiteParser

from ergo_train.plans.schema import NoPlanError, Schema, Table
from ergo_train.plans.sql import subqueries
from ergo_train.plans.sql.arithmetic import restricted
from ergo_train.plans.sql.conditions import compare, conjuncts
from ergo_train.plans.sql.expressions import Translator
from ergo_train.plans.sql.grouping import measures_in
from ergo_train.plans.sql.parts import Call, Const, Expr, Key, Path, Rows, rewrite
from ergo_train.plans.sql.planning import plan
from ergo_train.plans.sql.query import Edge, Query, aliases

_SET_OPERATIONS: dict[type[exp.Expr], str] = {
    exp.Union: "union",
    exp.Intersect: "intersect",
    exp.Except: "subtract",
}
Columns = dict[str, Expr]


class _Parser(SQLiteParser):
    """Leaves each function as a name and its arguments."""

    FUNCTIONS: ClassVar[dict[str, Any]] = {}
    FUNCTION_PARSERS: ClassVar[dict[str, Any]] = {"CAST": SQLiteParser.FUNCTION_PARSERS["CAST"]}
    NO_PAREN_FUNCTION_PARSERS: ClassVar[dict[str, Any]] = {
        "CASE": SQLiteParser.NO_PAREN_FUNCTION_PARSERS["CASE"]
    }


def parse(sql: str) -> exp.Expr:
    dialect = SQLite()
    try:
        tokens = dialect.tokenize(sql)
        for token in tokens:  # To SQLite, this is no keyword.
            if token.token_type == TokenType.PERCENT:
                token.token_type = TokenType.VAR
        statements = _Parser(dialect=dialect).parse(tokens, sql)
    except sqlglot.errors.SqlglotError as error:
        raise NoPlanError(f"malformed SQL: {str(error).splitlines()[0]}") from error
    if len(statements) != 1 or statements[0] is None:
        raise NoPlanError("malformed SQL: it is not one statement")
    return statements[0]


def _whole_number(clause: exp.Expr | None) -> int | None:
    if clause and not clause.expression.is_int:
        raise NoPlanError("a LIMIT or OFFSET is not a whole number")
    return int(clause.expression.name) if clause else None


class Scope(Translator):
    """The names of one query, within those of the queries around it."""

    def __init__(self, schema: Schema, today: date | None, outer: "Scope | None" = None) -> None:
        self.schema, self.today, self.outer = schema, today, outer
        self.depth: int = outer.depth + 1 if outer else 0
        self.named: dict[str, tuple[Rows, list[str]]] = dict(outer.named) if outer else {}  # WITH.
        self.sources: dict[str, Columns] = {}
        self.query = Query()

    def inner(self) -> "Scope":
        return Scope(self.schema, self.today, self)

    def rows(self, node: exp.Expr) -> tuple[Rows, list[str]]:
        """A query's result, and the names of its outputs."""
        query = self.read(node)
        return plan(query, self.schema), query.names

    def read(self, node: exp.Expr) -> Query:
        node = node.unnest()
        for table in node.ctes if isinstance(node, exp.Query) else ():
            rows, names = self.inner().rows(table.this)
            given = [name.lower() for name in table.alias_column_names]
            self.named[table.alias.lower()] = rows, given or names
        if isinstance(node, exp.Select):
            self._select(node)
        elif type(node) in _SET_OPERATIONS:
            (left, names), (right, _) = (
                self.inner().rows(it) for it in (node.this, node.expression)
            )
            if len(left.outputs) != len(right.outputs):
                raise NoPlanError("malformed SQL: the sides of a set operation differ in width")
            both = subqueries.combine(_SET_OPERATIONS[type(node)], left, right)
            self.query = Query(derived=both.step, names=names, distinct=both.distinct)
            self.query.outputs = list(both.outputs)
        else:
            raise NoPlanError("malformed SQL: it is not a query")
        for key in node.args["order"].expressions if node.args.get("order") else ():
            self.query.order.append(Key(self._output(key.this), bool(key.args.get("desc"))))
        self.query.limit = _whole_number(node.args.get("limit"))
        self.query.offset = _whole_number(node.args.get("offset")) or 0
        return self.query

    def _select(self, node: exp.Select) -> None:
        query, joins = self.query, node.args.get("joins") or []
        if node.args.get("from_"):
            self._add_source(node.args["from_"].this)
        shared = [each for join in joins for each in self._add_join(join)]
        for output in node.expressions:
            self._add_output(output)
        tests = shared + [each for join in joins for each in self._join_conditions(join)]
        if where := node.args.get("where"):
            tests.append(self.condition(where.this))
        query.conditions = conjuncts(tests)
        for key in node.args["group"].expressions if node.args.get("group") else ():
            query.keys += _pieces(self._output(key) if key.is_int else self.value(key))
        if query.keys and self.outer and all(each.is_star for each in node.expressions):
            shown = [
                pair
                for pair in zip(query.names, query.outputs, strict=True)
                if pair[1] in query.keys
            ]
            query.names, query.outputs = [name for name, _ in shown], [it for _, it in shown]
        if having := node.args.get("having"):
            query.having = conjuncts([self.condition(having.this)])
        query.distinct = bool(node.args.get("distinct"))

    def _add_output(self, node: exp.Expr) -> None:
        if node.is_star and isinstance(node, exp.Star | exp.Column):
            table = node.table.lower() if isinstance(node, exp.Column) else ""
            sources = [columns for name, columns in self.sources.items() if table in ("", name)]
            found = [pair for columns in sources for pair in columns.items()]
        else:
            found = [(node.alias_or_name.lower(), piece) for piece in _pieces(self.value(node))]
        self.query.names += [name for name, _ in found]
        self.query.outputs += [value for _, value in found]

    def _add_join(self, join: exp.Join) -> list[Expr]:
        """Returns the equalities of USING."""
        if join.side not in ("", "LEFT") or join.method:
            raise NoPlanError("a join of another kind")
        names = [name.name.lower() for name in join.args.get("using") or ()]
        before, earlier = [self._find("", name) for name in names], set(self.query.tables)
        columns = self._add_source(join.this)
        if join.side:
            self.query.optional |= self.query.tables.keys() - earlier
        if None in before or not columns.keys() >= set(names):
            raise NoPlanError(f"no such column: {', '.join(names)}")
        return [compare("=", a, columns[name]) for a, name in zip(before, names, strict=True) if a]

    def _join_conditions(self, join: exp.Join) -> list[Expr]:
        tests = conjuncts([self.condition(join.args["on"])] if join.args.get("on") else [])
        own = [test for test in tests if join.side and len(aliases(test)) < 2]
        if own:  # They keep no row out, and only say which partners count.
            measures = [it for it in measures_in(*self.query.outputs) if it.args]
            if not measures:
                raise NoPlanError("a join of another kind")
            narrower: dict[Expr, Expr] = {it: restricted(it, own) for it in measures}
            self.query.outputs = [rewrite(each, narrower.get) for each in self.query.outputs]
        return [test for test in tests if test not in own]

    def _add_source(self, node: exp.Expr) -> Columns:
        name = node.alias_or_name.lower()
        if not isinstance(node, exp.Table):
            columns = self._derived(*self.inner().rows(node.this))
        elif node.name.lower() in self.named:
            columns = self._derived(*self.named[node.name.lower()])
        else:
            alias = f"{name} {self.depth}.{len(self.sources)}"
            columns = self._table(alias, self.schema.table(node.name))
        self.sources[name if name not in self.sources else f"{name} {len(self.sources)}"] = columns
        return columns

    def _table(self, alias: str, table: Table) -> Columns:
        if table.class_id:
            self.query.tables[alias] = table
            return {name: Path(alias).to(it) for name, it in table.columns.items() if it.relation}
        if not table.hop:
            raise NoPlanError("a table is empty")
        columns: Columns = {}
        for name, column in table.columns.items():  # It stands for the two tables that it joins.
            if column.target:
                end = f"{alias} {'from' if column is table.hop[0] else 'to'}"
                self.query.tables[end] = column.target.table
                columns[name] = Path(end).to(column.target)
        self.query.edges.append(Edge(f"{alias} from", f"{alias} to", (table.hop[1],)))
        return columns

    def _derived(self, rows: Rows, names: list[str]) -> Columns:
        if subqueries.is_one_row(rows.step):
            return {name: subqueries.scalar(rows, index) for index, name in enumerate(names)}
        if self.query.derived:
            raise NoPlanError("two subqueries are joined")
        fans_out = any(hop.many for it in rows.outputs if isinstance(it, Path) for hop in it.hops)
        rows = rows.projected() if rows.distinct or fans_out else rows
        self.query.derived = rows.step
        pairs = enumerate(zip(names, rows.outputs, strict=True))
        return {name if names.index(name) == i else f"{name}:{i}": it for i, (name, it) in pairs}

    def _find(self, table: str, name: str) -> Expr | None:
        sources = (columns for alias, columns in self.sources.items() if table in ("", alias))
        return next((columns[name] for columns in sources if name in columns), None)

    def _named_output(self, name: str) -> Expr | None:
        query = self.query
        return query.outputs[query.names.index(name)] if name in query.names else None

    def _output(self, node: exp.Expr) -> Expr:
        """In ORDER BY, an output's number or name comes before a table's column."""
        if node.is_int and 0 < int(node.name) <= len(self.query.outputs):
            return self.query.outputs[int(node.name) - 1]
        is_name = isinstance(node, exp.Column) and (not node.table or not self.sources)
        return (is_name and self._named_output(node.name.lower())) or self.value(node)

    def column(self, node: exp.Column) -> Expr:
        table, name = node.table.lower(), node.name.lower().strip()
        if found := self._find(table, name) or (not table and self._named_output(name)):
            return found
        if self.outer:
            return self.outer.column(node)
        if not table and node.this.args.get("quoted"):  # SQLite takes it for a string.
            return Const(node.name, "string")
        raise NoPlanError(f"no such column: {node.sql()}")

    def scalar(self, query: exp.Expr) -> Expr:
        inner = self.inner().read(query)
        if tied := subqueries.for_each_row(inner, self.schema):
            return tied
        return subqueries.scalar(plan(_without_idle_limit(inner), self.schema))

    def member(self, subject: Expr, query: exp.Expr, is_equality: bool) -> Expr:
        inner = self.inner().read(query)
        if is_equality and (tied := subqueries.for_each_row(inner, self.schema)):
            return compare("=", subject, tied)
        inner = _without_idle_limit(inner) if is_equality else inner
        return subqueries.member(subject, plan(inner, self.schema))

    def exists(self, query: exp.Expr) -> Expr:
        return subqueries.exists(self.inner().read(query), self.schema)


def _without_idle_limit(query: Query) -> Query:
    return query if query.order else replace(query, limit=None)


def _pieces(expr: Expr) -> list[Expr]:
    """Cells that are only strung together are shown side by side."""
    return list(expr.args) if isinstance(expr, Call) and expr.function == "concat" else [expr]
