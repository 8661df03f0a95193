"""`ergo-train deductions`"""

import argparse
import json
import random
import sys
from collections import defaultdict
from collections.abc import Iterator

from ergo_train.deduction import pairs, question, shortcuts, written
from ergo_train.deduction.lexicon import Lexicon
from ergo_train.deduction.question import Draft

DRAFTS, PAIR_DRAFTS = 3, 5


def _luck(drafts: list[Draft]) -> dict[str, float]:
    """How far each trait of an option is right more often than chance here."""
    luck = defaultdict[str, float](float)
    for draft in drafts:
        row = draft.row
        overlaps, lengths = shortcuts.overlaps(row), [len(option) for option in row["options"]]
        for i, shape in enumerate(draft.shapes):
            traits = {
                shape: True,
                "most overlap": overlaps[i] == max(overlaps),
                "least overlap": overlaps[i] == min(overlaps),
                "longest": lengths[i] == max(lengths),
            } | {f"{shape} after {cue}": True for cue in draft.cues}
            for trait in filter(traits.get, traits):
                luck[trait] += (i == row["label"]) - 1 / len(lengths)
    return luck


def _fairest(total: defaultdict[str, float], candidates: list[list[Draft]]) -> list[Draft]:
    """The candidate that best evens out the `total` luck so far, to which its own is added."""
    best, luck = min(
        ((drafts, _luck(drafts)) for drafts in candidates),
        key=lambda pair: sum(total[trait] * value for trait, value in pair[1].items()),
    )
    for trait, value in luck.items():
        total[trait] += value
    return best


def generate(split: str, count: int, seed: int, easy: bool = False) -> Iterator[shortcuts.Row]:
    rng, lexicon = random.Random(f"{split} {seed}"), Lexicon(split)
    total = defaultdict[str, float](float)
    for number in range(count):
        (best,) = _fairest(total, [[question.draft(rng, lexicon, easy)] for _ in range(DRAFTS)])
        yield {"id": f"{split}-{seed}-{number}", **best.row}


def generate_pairs(split: str, count: int, seed: int) -> Iterator[shortcuts.Row]:
    """`count` questions, or one more to finish a pair. Its halves are next to each other."""
    rng, lexicon = random.Random(f"pairs {split} {seed}"), Lexicon(split)
    total = defaultdict[str, float](float)
    for number in range((count + 1) // 2):
        kind, name = pairs.sample_kind(rng), f"{split}-{seed}-pair-{number}"
        halves = _fairest(total, [pairs.draft(rng, lexicon, kind) for _ in range(PAIR_DRAFTS)])
        for letter, half in zip("ab", halves, strict=True):
            yield {"id": name + letter, "pair": name, **half.row}


def run(args: argparse.Namespace) -> None:
    which = args.split, args.count, args.seed
    if args.written:
        rows = written.rows(args.split, args.seed)
    else:
        rows = list(generate_pairs(*which) if args.pairs else generate(*which, args.easy))
    args.out.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    print(f"wrote {len(rows)} questions to {args.out}", file=sys.stderr)
    if len(rows) > 1:
        for name, accuracy in shortcuts.measure(rows).items():
            print(f"  {name:<15} {accuracy:.1%}", file=sys.stderr)
