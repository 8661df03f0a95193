"""A logical form, as a computation tree over one layout."""

import ast
import functools
import re
from dataclasses import dataclass, replace

from ergo_train.policy.algebra import Do, Function, Match, Node, Show
from ergo_train.policy.fields.field import Relation
from ergo_train.policy.fields.layouts import Layout
from ergo_train.policy.fields.table_schema import date_value
from ergo_train.policy.grammar import Comparator

_COMPARATORS: dict[type[ast.cmpop], Comparator] = {
    ast.Eq: Comparator.EQUAL,
    ast.Lt: Comparator.BELOW,
    ast.LtE: Comparator.AT_MOST,
    ast.Gt: Comparator.ABOVE,
    ast.GtE: Comparator.AT_LEAST,
}
_SET_OPERATIONS = {ast.BitOr: Do.UNION, ast.BitAnd: Do.INTERSECT, ast.Sub: Do.SUBTRACT}
_MATCHES = {"contains": Match.CONTAINS, "starts": Match.STARTS, "ends": Match.ENDS}
_FUNCTIONS = {"count": Function.PAIRS, "sum": Function.SUM, "avg": Function.AVERAGE}
VALUE = ""  # The kind of a number, a date or a text.


class FormError(Exception):
    """The form is wrong."""


class MisfitError(Exception):
    """This layout, or these contents, cannot express it."""


@dataclass(frozen=True)
class Hop:
    relation: Relation
    subject: str
    backward: bool
    conditions: tuple[ast.expr, ...] = ()

    @property
    def end(self) -> str:
        return self.subject if self.backward else self.relation.to


def slot_kind(slot: str) -> str:
    """ "TicketType2" is of the kind ticket_type."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", slot.rstrip("0123456789")).lower()


def _conditions(form: ast.Subscript) -> tuple[ast.expr, ...]:
    return tuple(form.slice.elts) if isinstance(form.slice, ast.Tuple) else (form.slice,)


def _called(form: ast.expr) -> str:
    return form.func.id if isinstance(form, ast.Call) and isinstance(form.func, ast.Name) else ""


def _amount(form: ast.expr) -> tuple[float, bool] | None:
    """Its value, and whether it is a date."""
    if not isinstance(form, ast.Constant | ast.UnaryOp):
        return None
    value = ast.literal_eval(form)
    if not isinstance(value, str):
        return float(value), False
    date = date_value(value) or date_value(f"{value}-00")
    return (date, True) if date else None


class Compiler:
    def __init__(self, layout: Layout, slots: dict[str, str]) -> None:
        self.layout, self.of, self.slots = layout, layout.of, slots

    # Relations and paths

    def hop(self, kind: str, key: str) -> Hop:
        relations = self.of.relations
        every = [(r, subject) for r in relations.values() for subject in r.of]
        hops = [Hop(r, subject, False) for r, subject in every if subject == kind]
        hops += [Hop(r, subject, True) for r, subject in every if r.to == kind != VALUE]
        if key.startswith("rev_"):
            hops, key = [hop for hop in hops if hop.backward], key.removeprefix("rev_")
        found = [hop for hop in hops if key in (hop.relation.key, hop.end)]
        if key in relations and found and not found[0].backward:
            return found[0]
        if len(found) != 1:
            raise FormError(f"{len(found)} relations lead from {kind or 'a value'} by {key}")
        return found[0]

    def path(self, kind: str, form: ast.expr) -> list[Hop]:
        if isinstance(form, ast.Name):
            return [self.hop(kind, form.id)]
        if isinstance(form, ast.Attribute):
            before = self.path(kind, form.value)
            return [*before, self.hop(before[-1].end, form.attr)]
        if isinstance(form, ast.Subscript):
            *before, last = self.path(kind, form.value)
            return [*before, replace(last, conditions=last.conditions + _conditions(form))]
        raise FormError(f"{ast.unparse(form)} is not a path")

    def role(self, hop: Hop) -> int:
        if (hop.relation.key, hop.subject) not in self.layout.roles:
            raise MisfitError
        return self.layout.roles[hop.relation.key, hop.subject] ^ hop.backward

    def one_role(self, kind: str, form: ast.expr, ordered: bool) -> int:
        hop, *rest = self.path(kind, form)
        if rest or hop.conditions or (ordered and not hop.relation.is_ordered):
            raise FormError(f"{ast.unparse(form)} must be one relation" + " to numbers" * ordered)
        return self.role(hop)

    def follow(self, tree: Node, hop: Hop) -> Node:
        tree = Node(Do.FOLLOW, tree, self.role(hop))
        if hop.backward and len(hop.relation.of) > 1:
            if hop.end not in self.layout.classes:
                raise MisfitError
            tree = Node(Do.RESTRICT, tree, class_index=self.layout.classes[hop.end])
        return self.narrow_all(tree, hop.end, hop.conditions)

    # Where sets start

    def every(self, kind: str) -> Node:
        """With no class, it is whatever some relation leads to, or else anything."""
        if kind in self.layout.classes:
            return Node(Do.ALL, class_index=self.layout.classes[kind])
        for relation in self.of.relations.values():
            if relation.to == kind and kind not in relation.of:
                subjects = Node(Do.ALL, class_index=self.layout.classes.get(relation.of[0], 0))
                role = self.role(Hop(relation, relation.of[0], False))
                return Node(Do.FOLLOW, subjects, role, implied=True)
        return Node(Do.ALL, class_index=0)

    def thing(self, kind: str, name: str) -> Node:
        if kind in self.layout.keys:
            key = self.layout.keys[kind]
            return Node(Do.FILTER, self.every(kind), key, low=float(name), high=float(name))
        if (kind, name) not in self.layout.things:
            raise MisfitError
        return Node(Do.TERMS, terms=(self.layout.things[kind, name],))

    def named(self, form: ast.expr, wanted: str | None) -> tuple[str, str] | None:
        """The kind and name of a slot or a quoted name."""
        if isinstance(form, ast.Name) and form.id[0].isupper():
            if form.id not in self.slots:
                raise FormError(f"the question has no {{{form.id}}}")
            return slot_kind(form.id), self.slots[form.id]
        if not isinstance(form, ast.Constant):
            return None
        kinds = [k.key for k in self.of.kinds.values() if form.value in (*k.names, *k.values)]
        if not kinds:
            raise FormError(f"{form.value!r} is among no kind's names or values")
        return wanted if wanted in kinds else kinds[0], str(form.value)

    # Conditions

    def narrow_all(self, tree: Node, kind: str, forms: tuple[ast.expr, ...]) -> Node:
        return functools.reduce(lambda so_far, form: self.narrow(so_far, kind, form), forms, tree)

    def narrow(self, tree: Node, kind: str, form: ast.expr) -> Node:
        if isinstance(form, ast.BoolOp) and isinstance(form.op, ast.And):
            return self.narrow_all(tree, kind, tuple(form.values))
        if isinstance(form, ast.BoolOp):
            sides = [self.narrow(self.every(kind), kind, side) for side in form.values]
            either = functools.reduce(lambda a, b: Node(Do.UNION, a, other=b), sides)
            return Node(Do.INTERSECT, tree, other=either)
        if isinstance(form, ast.UnaryOp):
            return self.negate(tree, kind, form.operand)
        if isinstance(form, ast.Compare) and isinstance(form.ops[0], ast.NotEq):
            return self.negate(tree, kind, ast.Compare(form.left, [ast.Eq()], form.comparators))
        if isinstance(form, ast.Call) and _called(form) in _MATCHES:
            own = ast.unparse(form.args[0]) == "name"
            role = None if own else self.one_role(kind, form.args[0], False)
            text = ast.literal_eval(form.args[1])
            return Node(Do.MATCH, tree, role, match=_MATCHES[_called(form)], text=text)
        if not isinstance(form, ast.Compare):
            return self.along(tree, self.path(kind, form), None)
        subject = form.comparators[0] if len(form.ops) == 2 else form.left
        if isinstance(subject, ast.Call):
            few = len(form.ops) == 1 and isinstance(form.ops[0], ast.Lt | ast.LtE)
            return self.compare(self.grouped(tree, kind, subject, few), None, form)
        return self.along(tree, self.path(kind, subject), form)

    def negate(self, tree: Node, kind: str, form: ast.expr) -> Node:
        if isinstance(form, ast.Name) and (hop := self.hop(kind, form.id)).relation.flag:
            return self.flagged(tree, hop, False)
        return Node(Do.SUBTRACT, tree, other=self.narrow(self.every(kind), kind, form))

    def flagged(self, tree: Node, hop: Hop, wanted: bool) -> Node:
        term = self.layout.flag(self.role(hop), wanted)
        if term is None:
            raise MisfitError
        return Node(Do.INTERSECT, tree, self.role(hop), Node(Do.TERMS, terms=(term,)))

    def along(self, tree: Node, path: list[Hop], test: ast.Compare | None) -> Node:
        """The members from which the path leads to something that passes the test."""
        hop, *rest = path
        if hop.end == VALUE and not rest:
            if test:
                return self.compare(tree, self.role(hop), test)
            if hop.relation.flag:
                return self.flagged(tree, hop, True)
            return Node(Do.INTERSECT, tree, self.role(hop))
        if rest or not test:
            other = self.narrow_all(self.every(hop.end), hop.end, hop.conditions)
            other = self.along(other, rest, test) if rest else other
            return Node(Do.INTERSECT, tree, self.role(hop), other)
        if not isinstance(test.ops[0], ast.Eq):
            raise FormError(f"{ast.unparse(test)} orders what is not a number")
        name = self.named(test.comparators[0], hop.end)
        if name in self.layout.subclasses:
            return Node(Do.RESTRICT, tree, class_index=self.layout.subclasses[name])
        other, kind = self.set(test.comparators[0], hop.end)
        if kind != hop.end:
            raise FormError(f"{ast.unparse(test)} compares {hop.end} with {kind or 'a value'}")
        other = self.narrow_all(other, kind, hop.conditions)
        return Node(Do.INTERSECT, tree, self.role(hop), other)

    def compare(self, tree: Node, role: int | None, test: ast.Compare) -> Node:
        is_range = len(test.ops) == 2
        low, high = (
            _amount(test.left if is_range else test.comparators[0]),
            _amount(test.comparators[-1]),
        )
        comparator = Comparator.EQUAL if is_range else _COMPARATORS[type(test.ops[0])]
        node = Node(Do.FILTER, tree, role, comparator=comparator)
        if low and high:
            whole_month = high[1] and round(high[0] % 1 * 512) % 32 == 0
            return replace(node, low=low[0], high=high[0] + whole_month * 31 / 512, is_date=low[1])
        other, kind = self.set(test.comparators[0])
        if role is None and kind != VALUE:
            raise FormError(f"{ast.unparse(test)} must compare the measure with a number")
        if role is not None and not self.layout.graph.relations[role // 2]["ordered"]:
            raise FormError(f"{ast.unparse(test)} compares what is not a number or a date")
        return replace(node, other=other)

    # Measures

    def grouped(self, keys: Node, kind: str, call: ast.Call, zeros: bool = False) -> Node:
        if _called(call) not in _FUNCTIONS:
            raise FormError(f"{ast.unparse(call)} is not a measure")
        path = self.path(kind, call.args[0])
        value = None if _called(call) == "count" else path.pop()
        if not path or path[-1].end == VALUE or (value and not value.relation.range):
            raise FormError(f"{ast.unparse(call)} must count things, or add up their numbers")
        tree = self.every(path[-1].end)
        for hop in reversed(path):
            tree = Node(
                Do.GROUP, self.narrow_all(tree, hop.end, hop.conditions), self.role(hop) ^ 1
            )
        if zeros and kind in self.layout.classes:
            tree = replace(tree, other=self.every(kind))
        if value:
            tree = Node(Do.MEASURE, tree, self.role(value), function=_FUNCTIONS[_called(call)])
        return Node(Do.INTERSECT, tree, other=keys)

    def ranked(self, tree: Node, kind: str, call: ast.Call, greatest: bool) -> Node:
        role, by = None, call.args[0] if call.args else None
        if isinstance(by, ast.Call):
            tree = self.grouped(tree, kind, by)
        elif by:
            role = self.one_role(kind, by, True)
        elif kind != VALUE:
            raise FormError(f"{ast.unparse(call)} needs something to rank by")
        places = [*call.args[1:], *(keyword.value for keyword in call.keywords)]
        limit = ast.literal_eval(places[0]) if places else 1
        exact = bool(call.keywords)
        return Node(Do.BEST, tree, role, greatest=greatest, limit=limit, exact_place=exact)

    def total(self, tree: Node, kind: str, form: ast.expr, function: Function) -> Node:
        if isinstance(form, ast.Call):
            return Node(Do.AGGREGATE, self.grouped(tree, kind, form), function=function)
        *before, last = self.path(kind, form)
        if not last.relation.range:
            raise FormError(f"{ast.unparse(form)} is not a number")
        tree = functools.reduce(self.follow, before, tree)
        return Node(Do.AGGREGATE, tree, self.role(last), function=function)

    # Sets

    def method(self, call: ast.Call, name: str, tree: Node, kind: str) -> tuple[Node, str]:
        first = call.args[0] if call.args else None
        if name in ("max", "min"):
            return self.ranked(tree, kind, call, name == "max"), kind
        if name in ("count", "any") and not first:
            return Node(Do.AGGREGATE if name == "count" else Do.VERIFY, tree), VALUE
        if name in ("sum", "avg") and first:
            return self.total(tree, kind, first, _FUNCTIONS[name]), VALUE
        if name == "each" and isinstance(first, ast.Call):
            return self.grouped(tree, kind, first), kind
        if name in ("show", "sort") and first:
            way = Show.PLAIN if name == "show" else Show.FALLING if call.keywords else Show.RISING
            shown = tuple((self.one_role(kind, each, False), way) for each in call.args)
            return replace(tree, shown=tree.shown + shown), kind
        if name == "others" and first:
            start = tree
            while start.source:
                start = start.source
            if start.op != Do.TERMS:
                raise MisfitError
            hop = self.path(kind, first)[0]
            return Node(Do.FOLLOW, tree, self.role(hop), start), hop.end
        raise FormError(f"{name} is no method, or has the wrong arguments")

    def set(self, form: ast.expr, wanted: str | None = None) -> tuple[Node, str]:
        if name := self.named(form, wanted):
            return self.thing(*name), name[0]
        if isinstance(form, ast.Name) and form.id in self.of.kinds:
            return self.every(form.id), form.id
        if isinstance(form, ast.BinOp) and type(form.op) in _SET_OPERATIONS:
            (left, kind), (right, _) = self.set(form.left, wanted), self.set(form.right, wanted)
            return Node(_SET_OPERATIONS[type(form.op)], left, other=right), kind
        if isinstance(form, ast.Attribute):
            tree, kind = self.set(form.value)
            hop = self.hop(kind, form.attr)
            name = self.named(form.value, None)
            if name in self.layout.subclasses:
                return Node(Do.ALL, class_index=self.layout.subclasses[name]), hop.end
            return self.follow(tree, hop), hop.end
        if isinstance(form, ast.Subscript):
            tree, kind = self.set(form.value, wanted)
            return self.narrow_all(tree, kind, _conditions(form)), kind
        if isinstance(form, ast.Call) and isinstance(form.func, ast.Attribute):
            return self.method(form, form.func.attr, *self.set(form.func.value))
        raise FormError(f"{ast.unparse(form)} is not a set")


def compile_form(layout: Layout, form: str, slots: dict[str, str]) -> Node | None:
    """None for a question that cannot be answered. Raises FormError and MisfitError."""
    if form == "none":
        return None
    try:
        return Compiler(layout, slots).set(ast.parse(form, mode="eval").body)[0]
    except (SyntaxError, ValueError, IndexError, KeyError) as error:
        raise FormError(f"it cannot be read: {error!r}") from error
