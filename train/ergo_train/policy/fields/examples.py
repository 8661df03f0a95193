"""Examples drawn from the written fields."""

import random

from ergo_train.policy.algebra import Node
from ergo_train.policy.examples import Example
from ergo_train.policy.fields.field import Field, Template
from ergo_train.policy.fields.fill import SLOT, Filled, fill
from ergo_train.policy.fields.forms import MisfitError, compile_form
from ergo_train.policy.fields.layouts import Layout, as_tables, as_triples
from ergo_train.policy.fields.stock import invent_stock
from ergo_train.policy.tree_plans import run

HIDDEN_SHARE, STRANGER_SHARE = 0.05, 0.01


def _result(layout: Layout, tree: Node | None) -> object:
    result = run(layout.graph, tree) if tree else {"number": None, "members": []}
    return result["number"], {layout.graph.terms[term].label for term in result["members"]}


class Shelf:
    """Layouts of a field, made when first wanted: tables, triples, and triples with no classes."""

    def __init__(self, field: Field, seed: int) -> None:
        self.field, self.seed = field, seed
        self._layouts: dict[int, tuple[Layout, Layout | None]] = {}

    def layout(self, index: int) -> tuple[Layout, Layout | None]:
        """One with no classes comes with a twin that has them."""
        if index not in self._layouts:
            rng = random.Random(f"{self.seed} {self.field.name} {index}")
            stock = invent_stock(self.field, rng)
            layout = (as_tables if index % 2 == 0 else as_triples)(self.field, stock, rng)
            bare = as_triples(self.field, stock, rng, typed=False) if index % 8 == 7 else None
            self._layouts[index] = (bare, layout) if bare else (layout, None)
        return self._layouts[index]

    def fill(self, template: Template, index: int, rng: random.Random) -> tuple[Layout, Filled]:
        """Raises MisfitError."""
        layout, twin = self.layout(index)
        filled = fill(layout, template, 1 if rng.random() < 0.05 else 6, rng)
        if twin:
            meant = compile_form(twin, template.form, filled.slots)
            if _result(layout, filled.tree) != _result(twin, meant):
                raise MisfitError
        return layout, filled

    def example(self, template: Template, index: int, rng: random.Random) -> Example:
        layout, filled = self.fill(template, index, rng)
        return Example(layout.graph, filled.question, filled.tree, layout.renames(rng))


def _hide(example: Example, layout: Layout, rng: random.Random) -> None:
    """Take away a relation that the question needs, so that it has no answer."""
    if needed := [each for each in example.relations() if each in layout.labels]:
        hidden = rng.choice(needed)
        example.hidden = [hidden, layout.plain.get(hidden, hidden)]


def _stranger(shelves: list[Shelf], template: Template, rng: random.Random) -> Template | None:
    """In lower case, about something from another field."""
    names = [name for kind in rng.choice(shelves).field.kinds.values() for name in kind.names[1:]]
    if not (slot := SLOT.search(template.text)) or not names:
        return None
    return Template(template.text.replace(slot[0], rng.choice(names).lower()), "none")


def draw_written(shelves: list[Shelf], rng: random.Random) -> Example:
    while True:
        shelf, index, luck = rng.choice(shelves), rng.randrange(8), rng.random()
        template = rng.choice(shelf.field.templates)
        if luck < STRANGER_SHARE:
            template = _stranger(shelves, template, rng) or template
        try:
            example = shelf.example(template, index, rng)
        except MisfitError:
            continue
        if luck > 1 - HIDDEN_SHARE:
            _hide(example, shelf.layout(index)[0], rng)
        return example


def every_written(shelves: list[Shelf], rng: random.Random) -> list[Example]:
    """Each template once, on tables and on triples in turn."""
    examples = []
    for shelf in shelves:
        for i, template in enumerate(shelf.field.templates):
            for index in range(i, i + 4):
                try:
                    examples.append(shelf.example(template, index % 4, rng))
                    break
                except MisfitError:
                    continue
    return examples
