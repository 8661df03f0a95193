"""Joins as paths from one table, the root.

The equalities between tables make a tree. Its root is the table from which everything that is shown
or measured lies along single-valued links. A table on the many side that only filters becomes a
test on a path. Where no root will do, the joined rows are spelt out, with a column for each table.
"""

from dataclasses import dataclass, replace

from ergo_train.plans.schema import Hops, NoPlanError, Schema, way_back
from ergo_train.plans.sql.conditions import conjuncts, passes_by_any
from ergo_train.plans.sql.parts import (
    Call,
    Cells,
    Expr,
    Path,
    Step,
    call,
    cell_of,
    is_measure,
    moved,
    rewrite,
    walk,
)
from ergo_train.plans.sql.query import DERIVED, Edge, Query, aliases


def _edge(condition: Expr) -> Edge | None:
    match condition:
        case Call("=", (Path() as a, Path() as b)) if len(aliases(a, b)) == 2:
            if isinstance(b.start, int):
                a, b = b, a
            one, other = cell_of(a), cell_of(b)
            if not other or len(b.hops) > 1:
                return None
            if one:
                hops = a.row.hops + one.join_to(other)
            else:
                hops = (*a.hops, other.hop._replace(many_back=not other.is_unique).reversed())
            source = a.start if isinstance(a.start, str) else f"{DERIVED}{a.start}"
            return Edge(source, str(b.start), hops)
    return None


def _split(query: Query) -> tuple[list[Edge], list[Expr]]:
    """The edges of a tree that spans the tables, links first, and the other conditions."""
    sides = {alias: {alias} for alias in query.tables}
    whole = {DERIVED, *map(str, range(query.derived.width))} if query.derived else set()
    sides |= dict.fromkeys(whole, whole)
    found: list[tuple[Edge, Expr | None]] = [(edge, None) for edge in query.edges]
    found += [(edge, each) for each in query.conditions if (edge := _edge(each))]
    edges, rest = [], list(query.conditions)
    for edge, condition in sorted(found, key=lambda pair: len(pair[0].hops)):
        if edge.source in sides and edge.target in sides.keys() - sides[edge.source]:
            both = sides[edge.source] | sides[edge.target]
            sides |= dict.fromkeys(both, both)
            edges.append(edge)
            if condition:
                rest.remove(condition)
    if any(len(side) < len(sides) for side in sides.values()):
        raise NoPlanError("tables are joined by no equality")
    return edges, rest


@dataclass
class Tree:
    """For each alias, the path to its rows, and the aliases on the way, from the root to itself."""

    places: dict[str, Path]
    lines: dict[str, tuple[str, ...]]
    forks: set[str]  # Those that are reached by a hop with many ends.

    @classmethod
    def grow(cls, root: str, edges: list[Edge]) -> "Tree":
        tree = cls({root: Path(0)}, {root: (root,)}, set())
        if root == DERIVED:
            for column in (edge.source for edge in edges if edge.source.isdigit()):
                tree.places[column], tree.lines[column] = Path(int(column)), (root,)
        both_ways = edges + [Edge(e.target, e.source, way_back(e.hops)) for e in edges]
        for _ in edges:
            for source, target, hops in both_ways:
                if source in tree.places and target not in tree.places:
                    tree.places[target] = tree.places[source].then(hops)
                    tree.lines[target] = (*tree.lines[source], target)
                    if any(hop.many for hop in hops):
                        tree.forks.add(target)
        return tree

    def forks_to(self, wanted: list[str]) -> list[str]:
        on_the_way = (each for alias in wanted for each in self.lines.get(alias, ()))
        return [alias for alias in dict.fromkeys(on_the_way) if alias in self.forks]

    def branch(self, head: str) -> set[str]:
        return {alias for alias, line in self.lines.items() if head in line}


def _counts_rows(expr: Expr) -> bool:
    return isinstance(expr, Call) and is_measure(expr) and not expr.args


def _counts_repeats(expr: Expr, conditions: list[Expr]) -> bool:
    """A price counts once for each sale. The average age of those who bought a hat does not."""
    functions = ("sum",) if conditions else ("sum", "average", "median")
    return isinstance(expr, Call) and expr.function in functions


def _plain_counts(query: Query) -> Query:
    """A count of cells that are never missing is a count of rows."""

    def rule(expr: Expr) -> Expr | None:
        match expr:
            case Call("each"):
                return expr
            case Call("count", (Path() as path,), over=None) if path.column and path.column.is_full:
                return replace(expr, args=(path.row,) if path.start in query.optional else ())
        return None

    return query.with_results(lambda expr: rewrite(expr, rule))


class Layout:
    def __init__(self, query: Query, schema: Schema) -> None:
        self.query, self.schema = _plain_counts(query), schema
        self.edges, self.conditions = _split(query)
        self.counts_rows = any(map(_counts_rows, walk(*self.query.results)))
        self.shown = aliases(*self.query.results)
        self.needed = list(query.tables) if self.counts_rows else self.shown
        if any(_counts_repeats(each, self.conditions) for each in walk(*self.query.results)):
            self.needed = list(dict.fromkeys([*self.needed, *list(query.tables)[:1]]))
        roots = [alias for alias in query.tables if alias not in query.optional]
        self.root = DERIVED if query.derived else min(roots, key=self._cost)
        self.tree = Tree.grow(self.root, self.edges)

    def _cost(self, root: str) -> tuple[int, ...]:
        tree = Tree.grow(root, self.edges)
        forks = tree.forks_to(self.needed)
        measured = aliases(*filter(is_measure, walk(*self.query.results)))
        is_listing = not any(map(is_measure, walk(*self.query.results)))
        return (
            len(forks),
            sum(bool(set(tree.forks_to(aliases(each))) & set(forks)) for each in self.conditions),
            is_listing and sum(bool(tree.forks_to(aliases(it))) for it in self.conditions) > 1,
            bool(forks) and self.counts_rows and not tree.forks_to(aliases(*self.query.keys)),
            sum(hop.inverse for it in self.needed for hop in tree.places.get(it, Path(0)).hops),
            root not in (measured or self.shown),
            self.shown.index(root) if root in self.shown else len(tree.forks),
        )

    def _presences(self) -> list[Expr]:
        """An inner join drops the rows that have no partner, unless something else already does."""
        tested = aliases(*filter(passes_by_any, self.conditions))
        sure = {each for alias in tested for each in self.tree.lines.get(alias, ())}
        found: list[Expr] = []
        for alias in sorted(self.query.tables, key=lambda each: -len(self.tree.lines[each])):
            line = self.tree.lines[alias]
            before = self.tree.places[line[-2]].hops if len(line) > 1 else ()
            last: Hops = self.tree.places[alias].hops[len(before) :]
            if alias not in sure | self.query.optional and set(last) - self.schema.certain_links:
                found.append(call("present", Path(alias)))
                sure.update(line)
        return found

    def _scan(self, alias: str) -> Step:
        if alias == DERIVED and self.query.derived:
            return self.query.derived
        return Step("scan", class_id=self.query.tables[alias].class_id)

    def _tests(self, tree: Tree, conditions: list[Expr]) -> list[Expr] | None:
        """The conditions as tests of the root's rows, if each branch's can be tested apart."""
        heads = {each: self._heads(tree, each) for each in conditions}
        tests: list[Expr] = []
        for condition in conditions:
            together = [each for each in conditions if heads[each] & heads[condition]]
            match condition:
                case Call("missing", (Path(str(alias)),)) if alias in self.query.optional:
                    tests.append(call("missing", tree.places[alias]))
                case _ if not together or (len(together) == 1 and passes_by_any(condition)):
                    tests.append(moved(condition, tree.places))
                case _:
                    head = min(heads[condition])
                    branch = tree.branch(head)
                    edges = [edge for edge in self.edges if {edge.source, edge.target} <= branch]
                    is_apart = set(aliases(*together)) <= branch
                    inner = self._tests(Tree.grow(head, edges), together) if is_apart else None
                    if inner is None:
                        return None
                    passing = Cells(self._scan(head).filtered(inner))
                    tests.append(call("in", tree.places[head], passing))
        return list(dict.fromkeys(tests))

    @staticmethod
    def _heads(tree: Tree, condition: Expr) -> set[str]:
        """The first fork on the way to each table that it tests."""
        return {head for alias in aliases(condition) for head in tree.forks_to([alias])[:1]}

    def _by_paths(self) -> tuple[Step, Query] | None:
        tree, query = self.tree, self.query
        forks = tree.forks_to(self.needed)
        if any(set(tree.forks_to(aliases(each))) & set(forks) for each in self.conditions):
            return None
        if len({tree.places[fork] for fork in forks}) < len(forks):
            raise NoPlanError("a table is joined twice in the same way")
        is_summed = any(map(is_measure, walk(*query.results)))
        if forks and (query.limit if not is_summed else len(tree.places[forks[-1]].hops) > 1):
            return None
        if len(forks) > 1 and self.counts_rows:
            return None
        tests = self._tests(tree, self.conditions + self._presences())
        if tests is None:
            return None
        if forks and self.counts_rows and not self._is_grouped_by(forks[0]):
            pairs = (Path(forks[0]),)
            query = query.with_results(
                lambda expr: rewrite(
                    expr,
                    lambda it: (
                        replace(it, args=pairs)
                        if isinstance(it, Call) and _counts_rows(it)
                        else None
                    ),
                )
            )
        query = query.with_results(lambda expr: moved(expr, tree.places))
        return self._scan(self.root), replace(query, conditions=conjuncts(tests))

    def _is_grouped_by(self, alias: str) -> bool:
        return any(
            (column := cell_of(key))
            and column.identifies_row
            and [self.tree.places[each] for each in aliases(key)] == [self.tree.places[alias]]
            for key in self.query.keys
        )

    def _spelt_out(self) -> tuple[Step, Query]:
        scan = self._scan(self.root)
        others = [alias for alias in self.query.tables if alias != self.root]
        columns = tuple(self.tree.places[alias] for alias in others)
        forks = [self.tree.places[fork] for fork in self.tree.forks]
        if len(set(forks)) < len(forks):
            raise NoPlanError("a table is joined twice in the same way")
        places = {alias: Path(scan.width + index) for index, alias in enumerate(others)}
        places[self.root] = Path(0)
        tests = [moved(each, places) for each in self.conditions + self._presences()]
        query = self.query.with_results(lambda expr: moved(expr, places))
        step = Step("project", scan, columns=columns, flags=frozenset({"keep"}))
        return step, replace(query, conditions=tests)

    def rooted(self) -> tuple[Step, Query]:
        """The rows to start from, and the query with every path beginning at their columns."""
        return self._by_paths() or self._spelt_out()
