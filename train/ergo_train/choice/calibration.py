"""Making the probabilities mean what they say, on each kind of held-out question.

Each kind gets a temperature (Guo et al. 2017). A single one is folded into the last layer. But a
model is too sure on exams and too modest on deductions, and nobody tells the server which it has.
So with several kinds, the scorer is then refitted to give each kind its own tempered probabilities.
Those are its targets, and not the labels, so that it cannot learn the held-out answers.
"""

import torch
from torch import Tensor
from torch.nn import functional

from ergo_train.choice import passes
from ergo_train.choice.data import Question
from ergo_train.choice.network import Logiformer

STEPS, WARM_UP, RATE = 200, 10, 3e-4
BINS = 10


def fit_temperature(table: Tensor, questions: list[Question]) -> float:
    candidates = (2 ** (eighths / 8) for eighths in range(-16, 33))
    best: float = min(candidates, key=lambda t: float(passes.summed_loss(table / t, questions)))
    return best


def error(table: Tensor, questions: list[Question]) -> float:
    """The mean gap between the answer's probability and the share right, over ten bins."""
    probability, answer = table.softmax(1).max(1)
    gaps = probability - (answer == passes.labels(questions, table)).float()
    bins = (probability * BINS).long().clamp(max=BINS - 1)
    return float(gaps.new_zeros(BINS).index_add(0, bins, gaps).abs().sum()) / len(questions)


def _refit(network: Logiformer, kinds: list[tuple[list[Question], Tensor, Tensor]]) -> None:
    """Each kind is its questions, their options' pooled features, and the probabilities wanted."""
    parameters = [*network.score_in.parameters(), *network.score_out.parameters()]
    optimizer = torch.optim.Adam(parameters, RATE)
    for step in range(STEPS):
        optimizer.param_groups[0]["lr"] = RATE * min(1, (step + 1) / WARM_UP) * (1 - step / STEPS)
        for questions, pooled, wanted in kinds:
            table = passes.as_table(network.logits(pooled), questions)
            torch.autograd.backward(functional.cross_entropy(table, wanted))
        optimizer.step()
        optimizer.zero_grad()


def calibrate(network: Logiformer, held: list[tuple[list[Question], Tensor]]) -> list[float]:
    """Takes each kind's questions and pooled features, and returns each kind's temperature."""
    kinds, temperatures = [], []
    with torch.no_grad():
        for questions, pooled in held:
            table = passes.as_table(network.logits(pooled), questions)
            temperatures.append(fit_temperature(table, questions))
            kinds.append((questions, pooled, (table / temperatures[-1]).softmax(1)))
        for parameter in network.score_out.parameters():
            parameter.div_(temperatures[0])
    if len(set(temperatures)) > 1:
        _refit(network, kinds)
    return temperatures
