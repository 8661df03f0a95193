"""`ergo-train deductions`"""

import argparse
import json
import random
import sys
from collections import defaultdict
from collections.abc import Iterator

from ergo_train.deduction import question, shortcuts
from ergo_train.deduction.lexicon import Lexicon
from ergo_train.deduction.question import Draft

DRAFTS = 3


def _luck(draft: Draft) -> dict[str, float]:
    """How far each trait of an option is right more often than chance here."""
    row, luck = draft.row, defaultdict[str, float](float)
    overlaps, lengths = shortcuts.overlaps(row), [len(option) for option in row["options"]]
    for i, shape in enumerate(draft.shapes):
        traits = {
            shape: True,
            "most overlap": overlaps[i] == max(overlaps),
            "least overlap": overlaps[i] == min(overlaps),
            "longest": lengths[i] == max(lengths),
        }
        for trait in filter(traits.get, traits):
            luck[trait] += (i == row["label"]) - 1 / len(lengths)
    return luck


def generate(split: str, count: int, seed: int, easy: bool = False) -> Iterator[shortcuts.Row]:
    """Of each few drafts, keep the one that best evens out the luck so far."""
    rng, lexicon = random.Random(f"{split} {seed}"), Lexicon(split)
    total = defaultdict[str, float](float)
    for number in range(count):
        drafts = [question.draft(rng, lexicon, easy) for _ in range(DRAFTS)]
        best, luck = min(
            ((draft, _luck(draft)) for draft in drafts),
            key=lambda pair: sum(total[trait] * value for trait, value in pair[1].items()),
        )
        for trait, value in luck.items():
            total[trait] += value
        yield {"id": f"{split}-{seed}-{number}", **best.row}


def run(args: argparse.Namespace) -> None:
    rows = list(generate(args.split, args.count, args.seed, args.easy))
    args.out.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    print(f"wrote {len(rows)} questions to {args.out}", file=sys.stderr)
    if len(rows) > 1:
        for name, accuracy in shortcuts.measure(rows).items():
            print(f"  {name:<15} {accuracy:.1%}", file=sys.stderr)
