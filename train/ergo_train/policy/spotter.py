"""A side task for training: from each label's states alone, whether the question's tree uses it.
The actions reward only the labels that are legal at some step; this reaches all of them."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ergo_train.policy.examples import Demonstration
from ergo_train.policy.grammar import CLASS_ACTIONS, CLASSES, RELATIONS

WEIGHT = 0.25


def _used(demonstration: Demonstration) -> set[int]:
    """Places among the relations and then the classes."""
    used = set()
    for step in demonstration.steps:
        op, _, label, *_, target = step.state.actions[step.taken].tolist()
        if label >= 0:
            used.add(RELATIONS + label if op in CLASS_ACTIONS else label // 2)
        if target >= 0:
            used.add(RELATIONS + target)
    return used


class Spotter(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.out = nn.Linear(width, 1)
        nn.init.zeros_(self.out.weight)
        nn.init.constant_(self.out.bias, -1.5)

    def loss(self, labels: Tensor, batch: list[Demonstration]) -> Tensor:
        wanted, counted = torch.zeros(2, len(batch), RELATIONS + CLASSES).tolist()
        for b, each in enumerate(batch):
            shown = dict(enumerate(each.question["relations"]))
            shown |= dict(enumerate(each.question["classes"], RELATIONS))
            used = [shown[place]["tokens"] for place in _used(each)]  # Labels may share tokens.
            for place, label in shown.items() if each.last else ():
                wanted[b][place], counted[b][place] = label["tokens"] in used, WEIGHT
        targets, weights = labels.new_tensor(wanted), labels.new_tensor(counted)
        logits = self.out(labels)[..., 0]
        return functional.binary_cross_entropy_with_logits(
            logits, targets, weights, reduction="sum"
        )
