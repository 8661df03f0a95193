"""Report the questions of a field whose forms are wrong."""

import ast
import random
import sys
from pathlib import Path

from ergo_train.errors import UserError
from ergo_train.policy.fields.field import Template, read_field
from ergo_train.policy.fields.fill import SLOT, fill
from ergo_train.policy.fields.forms import FormError, MisfitError
from ergo_train.policy.fields.layouts import Layout, as_tables
from ergo_train.policy.fields.stock import invent_stock


def _fault(layouts: list[Layout], template: Template, rng: random.Random) -> str | None:
    try:
        for layout in layouts:
            try:
                filled = fill(layout, template, 3, rng)
                break
            except MisfitError:
                continue
        else:
            return "no layout can express it"
    except (FormError, UserError) as error:
        return str(error)
    if filled.tree:
        used = {
            node.id for node in ast.walk(ast.parse(template.form)) if isinstance(node, ast.Name)
        }
        if unused := set(SLOT.findall(template.text)) - used:
            return f"the form does not use {', '.join(sorted(unused))}"
    return None


def faults(path: Path) -> list[str]:
    rng = random.Random(0)
    try:
        field = read_field(path)
        layouts = [as_tables(field, invent_stock(field, rng), rng) for _ in range(3)]
    except UserError as error:
        return [f"{path.name}: {error}"]
    found = ((template, _fault(layouts, template, rng)) for template in field.templates)
    return [f"{path.name}: {t.text} => {t.form}: {fault}" for t, fault in found if fault]


if __name__ == "__main__":
    report = [fault for name in sys.argv[1:] for fault in faults(Path(name))]
    print("\n".join(report) or "no faults")
    sys.exit(bool(report))
