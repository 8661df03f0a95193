"""The typical inputs of the encoder's linear maps. With them, ergo can serve a model in 8 bits."""

import random
from collections import defaultdict
from concurrent.futures import Executor
from functools import partial

import torch
from torch import Tensor, nn

from ergo_train.choice import passes
from ergo_train.choice.data import Question
from ergo_train.choice.network import Logiformer
from ergo_train.encoder import Linear
from ergo_train.folder import CHANNELS, Weights

QUESTIONS = 64


def measure(network: Logiformer, questions: list[Question], pool: Executor) -> Weights:
    """[2, inputs] for each map: the means, and the standard deviations. The keys and the values
    have the inputs of the queries, and are left out."""
    moments: dict[str, list[Tensor]] = defaultdict(list)

    def note(name: str, _: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        x = inputs[0].flatten(0, -2).double()
        moments[name].append(torch.stack([(x**power).sum(0) for power in range(3)]))

    hooks = [
        module.register_forward_pre_hook(partial(note, name))
        for name, module in network.named_modules()
        if isinstance(module, Linear) and not name.endswith((".key", ".value"))
    ]
    passes.run(network, random.Random(0).sample(questions, min(QUESTIONS, len(questions))), pool)
    for hook in hooks:
        hook.remove()
    found = {}
    for name, parts in moments.items():
        count, total, squares = torch.stack(parts).sum(0)
        mean = total / count
        found[CHANNELS + name] = torch.stack(
            [mean, (squares / count - mean**2).clamp(min=0).sqrt()]
        )
    return found
