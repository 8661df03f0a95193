"""Ways to make the two graph branches learn, and to train without one."""

import torch
from torch import Tensor, nn

from ergo_train.choice import passes
from ergo_train.choice.data import Question
from ergo_train.choice.network import Logiformer, Result

# The layer that switches each part off when it is zero. The gate is then one half.
SWITCHES = {"gate": "gate", "logical": "logical.up", "syntax": "syntax.up"}


def switch_off(network: Logiformer, parts: list[str]) -> None:
    """The layers stay in the model, as zeros, so that it is served like any other."""
    for part in parts:
        for parameter in network.get_submodule(SWITCHES[part]).parameters():
            nn.init.zeros_(parameter)
            parameter.register_hook(torch.zeros_like)


class Probes(nn.Module):
    """A linear scorer for each branch, which sees that branch's output alone. The main scorer can
    ignore a branch, and these cannot. They are dropped after training."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.logical, self.syntax = (nn.Linear(2 * width, 1, bias=False) for _ in range(2))

    def summed_loss(self, result: Result, questions: list[Question]) -> Tensor:
        logical, syntax = (
            passes.summed_loss(passes.as_table(probe(features)[:, 0], questions), questions)
            for probe, features in zip((self.logical, self.syntax), result.branches, strict=True)
        )
        return logical + syntax
