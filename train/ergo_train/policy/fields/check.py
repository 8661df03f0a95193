"""Report the questions of a field whose forms are wrong."""

import ast
import random
import sys
from pathlib import Path

from ergo_train.errors import UserError
from ergo_train.policy.fields.examples import Shelf
from ergo_train.policy.fields.field import Template, read_field
from ergo_train.policy.fields.fill import SLOT, fill
from ergo_train.policy.fields.forms import FormError, MisfitError


def _fault(shelf: Shelf, template: Template, rng: random.Random) -> str | None:
    try:
        for index in range(8):
            try:
                filled = fill(shelf.layout(index)[0], template, 2, rng)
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
        shelf = Shelf(read_field(path), 0)
        shelf.layout(0)
    except UserError as error:
        return [f"{path.name}: {error}"]
    found = ((template, _fault(shelf, template, rng)) for template in shelf.field.templates)
    return [f"{path.name}: {t.text} => {t.form}: {fault}" for t, fault in found if fault]


if __name__ == "__main__":
    report = [fault for name in sys.argv[1:] for fault in faults(Path(name))]
    print("\n".join(report) or "no faults")
    sys.exit(bool(report))
