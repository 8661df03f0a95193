"""A computation tree as a goal for the search: sets whose conditions may be met in any order."""

from dataclasses import dataclass, replace
from itertools import combinations

from ergo_train.policy.algebra import Do, Function, Node
from ergo_train.policy.grammar import Combination, Op, Presence, variants_of
from ergo_train.policy.graph import DATE, NODE, NUMBER, Graph, Json
from ergo_train.policy.tree_plans import run

_YES, _NO = ("true", "yes", "y", "t", "1"), ("false", "no", "n", "f", "0")


class UnteachableError(Exception):
    """No sequence of actions builds the tree for this question."""


@dataclass(frozen=True)
class Move:
    """An action, less the subgraph that it acts on."""

    op: int
    variant: int = 0
    role: int | None = None
    other: "Goal | None" = None
    number: int = -1  # The index of a number, or of a piece of text.
    loose: bool = False  # `other` is all that the role leads to, so having the role is enough.
    implied: bool = False  # It may be left out if something else starts the set.

    @property
    def is_link(self) -> bool:
        return self.op == Op.INTERSECT and not self.variant


@dataclass(frozen=True)
class Goal:
    """What a mention names, or `start` done to `base`, or else whatever meets the conditions."""

    mention: int | None = None
    base: "Goal | None" = None
    start: Move | None = None
    classes: tuple[int, ...] = ()
    conditions: tuple[Move, ...] = ()
    shown: tuple[Move, ...] = ()

    @property
    def is_open(self) -> bool:
        return self.mention is None and not self.start and not self.shown

    @property
    def own(self) -> tuple[Move, ...]:
        return tuple(move for move in self.conditions if not move.implied)


def _joined(goal: Goal, more: Goal) -> Goal:
    return replace(
        goal,
        classes=tuple(dict.fromkeys(goal.classes + more.classes)),
        conditions=tuple(dict.fromkeys(goal.conditions + more.conditions)),
    )


def _with(goal: Goal, move: Move) -> Goal:
    return _joined(goal, Goal(conditions=(move,)))


def _without(goal: Goal, moves: tuple[Move, ...]) -> Goal:
    return replace(goal, conditions=tuple(m for m in goal.conditions if m not in moves))


def _united(a: Goal, b: Goal) -> Goal:
    """What both sides ask for is asked once, and "in A or in B" is "in A or B"."""
    common = () if a.start or b.start else tuple(move for move in a.own if move in b.own)
    a, b = _without(a, common), _without(b, common)
    if a.is_open and b.is_open and len(a.own) == len(b.own) == 1:
        x, y = a.own[0], b.own[0]
        if x.is_link and y.is_link and x.role == y.role and x.other and y.other:
            either = replace(x, other=_united(x.other, y.other))
            return Goal(classes=a.classes, conditions=(*common, either))
    return Goal(base=a, start=Move(Op.COMBINE, Combination.UNITE, other=b), conditions=common)


def _met(a: Goal, b: Goal) -> Goal:
    if b.is_open:
        return _joined(a, b)
    return _joined(b, a) if a.is_open else _with(a, Move(Op.COMBINE, Combination.MEET, other=b))


def _denied(move: Move) -> Move | None:
    if move.op == Op.HAS:
        return replace(move, variant=move.variant ^ 1)
    if move.loose:
        return Move(Op.HAS, Presence.NONE, move.role)
    return replace(move, variant=1) if move.is_link else None


def _less(a: Goal, b: Goal) -> Goal:
    if not b.start and (b.mention is not None or set(b.own) - set(a.own)):
        b = _without(b, a.own)
    if b.is_open and len(b.classes) <= 1 and len(b.own) == 1 and (move := _denied(b.own[0])):
        return _with(a, move)
    return _with(a, Move(Op.COMBINE, Combination.MINUS, other=b))


def _sum_move(node: Node) -> Move:
    op = Op[node.op.name]
    return Move(op, variants_of(op)[node.function.name], node.role)


class _Planner:
    def __init__(self, graph: Graph, question: Json) -> None:
        self.graph, self.question = graph, question
        self.values: dict[Move, Node] = {}  # For a test of one column, the rows that pass it.

    def mention(self, term: int) -> int | None:
        mentions = enumerate(self.question["mentions"])
        found = [(m["fits"][m["terms"].index(term)], i) for i, m in mentions if term in m["terms"]]
        return min(found)[1] if found else None

    def number(self, low: float, high: float, is_place: bool = False) -> int:
        numbers = enumerate(self.question["numbers"])
        found = [
            (n["is_place"] != is_place, abs(n["high"] - high), i)
            for i, n in numbers
            if abs(n["low"] - low) < 1e-6
        ]
        if not found:
            raise UnteachableError("a number is not in the question")
        return min(found)[2]

    def names(self, terms: tuple[int, ...]) -> Goal:
        mentions = sorted({m for term in terms if (m := self.mention(term)) is not None})
        if not mentions:
            raise UnteachableError("a name is not linked")
        goal = Goal(mentions[0])
        for mention in mentions[1:]:
            goal = _united(goal, Goal(mention))
        return goal

    def as_entity(self, goal: Goal) -> Goal:
        """The row whose first name is Ada and whose last is Brandt is just "Ada Brandt"."""
        tests = [move for move in goal.conditions if move in self.values] if goal.is_open else []
        for moves in (*combinations(tests, 2), *combinations(tests, 1)):
            rows = set.intersection(
                *(set(run(self.graph, self.values[m])["members"]) for m in moves)
            )
            for i, mention in enumerate(self.question["mentions"]):
                fits = zip(mention["terms"], mention["fits"], strict=True)
                nodes = [(fit, term) for term, fit in fits if self.graph.terms[term].kind == NODE]
                if nodes and rows == {term for fit, term in nodes if fit == min(nodes)[0] < 3}:
                    return replace(_without(goal, moves), mention=i, classes=())
        return goal

    def value_test(self, role: int, terms: tuple[int, ...]) -> Move:
        """A test that a column has these values, which the question may not spell out."""
        if not terms:
            raise UnteachableError("a value is not in the graph")
        term = self.graph.terms[terms[0]]
        try:
            if term.kind in (NUMBER, DATE):
                move = Move(Op.FILTER, 0, role, number=self.number(term.value, term.value))
            else:
                move = Move(Op.INTERSECT, 0, role, self.names(terms))
        except UnteachableError:
            is_flag = term.label.lower() in _YES + _NO
            variant = Presence.YES if term.label.lower() in _YES else Presence.NO
            move = (
                Move(Op.HAS, variant, role)
                if is_flag
                else Move(Op.REFUSE, role=role, number=terms[0])
            )
        if term.kind != NODE and role % 2 == 0:
            self.values[move] = Node(Do.FOLLOW, Node(Do.TERMS, terms=terms), role ^ 1)
        return move

    def link(self, role: int, other: Node | None, implied: bool = False) -> Move:
        if other and other.op == Do.TERMS and not other.shown:
            return self.value_test(role, other.terms)
        classes = self.graph.holding_classes(role ^ 1)
        goal = self.goal(other) if other else Goal(classes=tuple(classes[:1]))
        loose = goal.is_open and not goal.own and set(goal.classes) <= set(classes)
        return Move(Op.INTERSECT, 0, role, goal, loose=loose, implied=implied)

    def linked(self, goal: Goal, move: Move) -> Goal:
        """A value alone gives no start, so its column's class does."""
        if move.op == Op.REFUSE and goal.mention is not None and move in self.values:
            rows = run(self.graph, self.values[move])["members"]
            if set(rows) & set(self.question["mentions"][goal.mention]["terms"]):
                return goal  # The rest of its name.
        if not move.is_link and not goal.classes and goal.is_open and move.role is not None:
            goal = replace(goal, classes=tuple(self.graph.holding_classes(move.role)[:1]))
        return self.as_entity(_with(goal, move))

    def filtered(self, goal: Goal, node: Node) -> Goal:
        if node.other:
            return _with(goal, Move(Op.COMPARE, node.comparator, node.role, self.goal(node.other)))
        numbers = self.question["numbers"]
        for lower in goal.conditions:  # SQL may write a range as two tests.
            if (lower.op, lower.role) == (Op.FILTER, node.role) and (
                numbers[lower.number]["low"] < node.high == numbers[lower.number]["high"]
            ):
                return _with(_without(goal, (lower,)), replace(lower, variant=0))
        move = Move(Op.FILTER, node.comparator, node.role, number=self.number(node.low, node.high))
        return _with(goal, move)

    def narrowed(self, goal: Goal, node: Node) -> Goal:
        if node.op == Do.RESTRICT:
            return _joined(goal, Goal(classes=(node.class_index,)))
        if node.op == Do.FILTER:
            return self.filtered(goal, node)
        if node.op == Do.MATCH:
            pieces = [text.lower() for text in self.question["pieces"]]
            if node.text.lower() not in pieces:
                raise UnteachableError("a piece of text is not found")
            role = None if self.is_naming(node.role) else node.role
            return _with(
                goal, Move(Op.MATCH, node.match, role, number=pieces.index(node.text.lower()))
            )
        if node.role is None:
            assert node.other
            return (_met if node.op == Do.INTERSECT else _less)(goal, self.goal(node.other))
        move = self.link(node.role, node.other)
        if node.op == Do.INTERSECT:
            return self.linked(goal, move)
        has_any = tuple(m for m in goal.conditions if m.loose and m.role == node.role)
        return _less(_without(goal, has_any), self.linked(Goal(), move))

    def is_naming(self, role: int | None) -> bool:
        return any(2 * r["index"] == role and r["is_naming"] for r in self.question["relations"])

    def started(self, base: Goal, node: Node) -> Goal:
        if node.op == Do.BEST:
            place = self.number(node.limit, node.limit, node.exact_place) if node.limit > 1 else -1
            return Goal(base=base, start=Move(Op.BEST, node.greatest, node.role, number=place))
        if node.op in (Do.MEASURE, Do.AGGREGATE) and node.function >= Function.SUM:
            return Goal(base=base, start=_sum_move(node))
        if node.op == Do.GROUP and node.role is not None:  # Grouping drops those with no key.
            idle = tuple(move for move in base.own if move.loose and move.role == node.role)
            classes = base.classes or tuple(self.graph.holding_classes(node.role)[:1])
            base = replace(_without(base, idle), classes=classes) if idle and classes else base
        if node.op == Do.MEASURE:
            return base  # Groups are measured by their size already.
        if node.op == Do.AGGREGATE and node.role is None:
            return Goal(base=base, start=Move(Op.COUNT))
        if node.op == Do.AGGREGATE and node.function == Function.DISTINCT:
            return Goal(
                base=self.goal(Node(Do.FOLLOW, node.source, node.role)), start=Move(Op.COUNT)
            )
        return Goal(base=base, start=Move(Op[node.op.name], node.op == Do.FOLLOW, node.role))

    def goal(self, node: Node) -> Goal:
        if node.op == Do.TERMS:
            goal = self.names(node.terms)
        elif not node.source:
            goal = Goal(classes=(node.class_index,))
        elif node.op == Do.FOLLOW and not node.other:
            assert node.role is not None
            goal = self.linked(Goal(), self.link(node.role ^ 1, node.source, node.implied))
        elif node.op == Do.UNION:
            assert node.other
            goal = _united(self.goal(node.source), self.goal(node.other))
        elif Do.RESTRICT <= node.op <= Do.FILTER:
            goal = self.narrowed(self.goal(node.source), node)
        else:
            goal = self.started(self.goal(node.source), node)
        return replace(goal, shown=tuple(Move(Op.SHOW, way, role) for role, way in node.shown))


def plan(graph: Graph, question: Json, tree: Node) -> Goal:
    """Its `start` is the action that ends the reading. Raises UnteachableError."""
    planner = _Planner(graph, question)
    goal = planner.goal(tree)
    if tree.op == Do.FOLLOW and tree.source and planner.is_naming(tree.role):
        rows = planner.goal(tree.source)  # A row's name is the row.
        goal = goal if rows == Goal(rows.mention) else rows
    ends = goal.start and goal.start.op in (Op.COUNT, Op.VERIFY)
    return goal if ends else Goal(base=goal, start=Move(Op.STOP))
