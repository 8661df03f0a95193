"""Learning from the `hints` of generated deductions (see deduction/hints.py).

The right option is a parity of several negations and directions, which is slow to learn from one
label. So a linear head, dropped after training, also reads each clause's part in the proof off
the encoder's output.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ergo_train.choice.network import Encoded, Layout
from ergo_train.deduction.hints import TAGS
from ergo_train.errors import UserError
from ergo_train.native import Tokenizer

GROUP = 3  # The tags are two sets of three: a verdict, and a side of a rule.
WEIGHTS = (1.5, 0.5)
GAIN = 6  # Lets the head learn faster than the others, at their rate.


class Hint(NamedTuple):
    option: int
    first: int  # Tokens of that option's prefix and itself.
    end: int
    tag: int


def locate_hints(row: dict[str, Any], layout: Layout, tokenizer: Tokenizer) -> list[Hint]:
    # Each field's text, an option that sees it, and its first token and their number there.
    fields: dict[str, tuple[str, int, int, int]] = {
        name: (row.get(name) or "", 0, layout[name][0], layout[name][1])
        for name in ("context", "question")
    }
    for i, (text, option) in enumerate(zip(row["options"], layout["options"], strict=True)):
        fields[f"options/{i}"] = (text, i, layout["prefix"] + 1, option["tokens"][1] - 2)
    located = []
    try:
        for hint in row.get("hints", []):
            text, option, start, count = fields[hint["field"]]
            space = "" if hint["field"] == "context" else " "
            first, end = (
                min(count, len(tokenizer.encode((space + text[: hint[edge]]).rstrip())))
                for edge in ("start", "end")
            )
            if first < end:
                located.append(Hint(option, start + first, start + end, TAGS.index(hint["tag"])))
    except (KeyError, TypeError, ValueError) as error:
        raise UserError('"hints" is not as `ergo-train deductions` writes it') from error
    return located


class Tagger(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.tags = nn.Linear(width, len(TAGS))
        nn.init.zeros_(self.tags.weight)  # So that a new head does not disturb a trained encoder.

    def loss(self, encoded: Encoded, layouts: list[Layout], hints: list[list[Hint]]) -> Tensor:
        """Summed over questions. In each, the spans of a set of tags share that set's weight."""
        rows, tags, weights, first_option = [], [], [], 0
        for layout, spans in zip(layouts, hints, strict=True):
            for span in spans:
                group, size = span.tag // GROUP, span.end - span.first
                peers = sum(other.tag // GROUP == group for other in spans)
                rows.append(encoded.rows[first_option + span.option][span.first : span.end])
                tags += [span.tag] * size
                weights += [WEIGHTS[group] / peers / size] * size
            first_option += len(layout["options"])
        if not rows:
            return encoded.states.new_zeros(())
        scores = GAIN * self.tags(functional.embedding(torch.cat(rows), encoded.states))
        scores = scores.unflatten(1, (-1, GROUP)).log_softmax(2).flatten(1)
        wanted = torch.tensor(tags, device=scores.device)
        losses = functional.nll_loss(scores, wanted, reduction="none")
        return torch.dot(losses, losses.new_tensor(weights))
