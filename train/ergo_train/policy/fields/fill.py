"""A template with names in its slots."""

import random
import re
from dataclasses import dataclass

from ergo_train.policy.algebra import Do, Node
from ergo_train.policy.fields.field import Template
from ergo_train.policy.fields.forms import FormError, MisfitError, compile_form, slot_kind
from ergo_train.policy.fields.layouts import Layout
from ergo_train.policy.tree_plans import run

SLOT = re.compile(r"\{(\w+)\}")


@dataclass
class Filled:
    question: str
    tree: Node | None
    slots: dict[str, str]
    is_empty: bool


def _draw_slots(layout: Layout, template: Template, rng: random.Random) -> dict[str, str]:
    slots: dict[str, str] = {}
    for slot in dict.fromkeys(SLOT.findall(template.text)):
        if slot_kind(slot) not in layout.stock.names:
            raise FormError(f"{{{slot}}} is of no kind")
        free = [name for name in layout.stock.names[slot_kind(slot)] if name not in slots.values()]
        if not free:
            raise FormError(f"{slot_kind(slot)} has too few members")
        slots[slot] = rng.choice(free)
    return slots


def _spoken(layout: Layout, slot: str, name: str, rng: random.Random) -> str:
    kind = layout.of.kinds[slot_kind(slot)]
    if kind.is_coded and kind.key not in layout.keys and (kind.key, name) in layout.things:
        return layout.graph.terms[layout.things[kind.key, name]].label
    if kind.names == ("people",) and rng.random() < 0.08:
        part = rng.choice(name.split())
        everyone = (other for names in layout.stock.names.values() for other in names)
        return part if sum(part in other.split() for other in everyone) == 1 else name
    return name.lower() if kind.values and not name.isupper() and rng.random() < 0.3 else name


def _is_empty(layout: Layout, tree: Node | None) -> bool:
    if tree and tree.op in (Do.AGGREGATE, Do.VERIFY):
        tree = tree.source
    return tree is not None and not run(layout.graph, tree)["members"]


def fill(layout: Layout, template: Template, tries: int, rng: random.Random) -> Filled:
    """The first of `tries` draws that has answers, or else the last. Raises as compile_form()."""
    found = None
    for _ in range(tries if SLOT.search(template.text) else 1):
        slots = _draw_slots(layout, template, rng)
        try:
            tree = compile_form(layout, template.form, slots)
        except MisfitError:
            continue
        found = Filled(template.text, tree, slots, _is_empty(layout, tree))
        if not found.is_empty:
            break
    if not found:
        raise MisfitError
    names = {slot: _spoken(layout, slot, name, rng) for slot, name in found.slots.items()}
    found.question = SLOT.sub(lambda slot: names[slot[1]], template.text)
    return found
