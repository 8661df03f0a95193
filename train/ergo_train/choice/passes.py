"""Running the network over many questions."""

from collections.abc import Iterator
from concurrent.futures import Executor
from typing import NamedTuple

import torch
from torch import Tensor

from ergo_train.choice.data import Question
from ergo_train.choice.network import Logiformer

PACK_TOKENS = 500  # A pass takes questions until it has this many tokens.


def packs(questions: list[Question]) -> Iterator[list[Question]]:
    pack, tokens = [], 0
    for question in questions:
        pack.append(question)
        tokens += len(question.layout["ids"])
        if tokens >= PACK_TOKENS:
            yield pack
            pack, tokens = [], 0
    if pack:
        yield pack


def shares(questions: list[Question], count: int) -> list[list[Question]]:
    """Parts of about equal work."""
    parts: list[list[Question]] = [[] for _ in range(count)]
    for question in sorted(questions, key=lambda q: -len(q.layout["ids"])):
        min(parts, key=lambda part: sum(len(q.layout["ids"]) for q in part)).append(question)
    return parts


def sizes(questions: list[Question]) -> list[int]:
    return [len(question.layout["options"]) for question in questions]


def as_table(logits: Tensor, questions: list[Question]) -> Tensor:
    """A row for each question. Options that it lacks can never be chosen."""
    rows = logits.split(sizes(questions))
    return torch.nn.utils.rnn.pad_sequence(list(rows), batch_first=True, padding_value=-1e9)


def labels(questions: list[Question], like: Tensor) -> Tensor:
    return torch.tensor([question.label for question in questions], device=like.device)


def count_right(table: Tensor, questions: list[Question]) -> int:
    return int((table.argmax(1) == labels(questions, table)).sum())


def summed_loss(table: Tensor, questions: list[Question]) -> Tensor:
    return torch.nn.functional.cross_entropy(table, labels(questions, table), reduction="sum")


@torch.no_grad()
def predict(network: Logiformer, questions: list[Question]) -> Tensor:
    logits = [network([q.layout for q in pack]).logits for pack in packs(questions)]
    return as_table(torch.cat(logits), questions)


class Outputs(NamedTuple):
    """A row for each option of each question."""

    logits: Tensor
    pooled: Tensor
    gate: Tensor


def run(network: Logiformer, questions: list[Question], pool: Executor) -> Outputs:
    """With training's products, which may be the quicker 8-bit ones, but with no dropout."""

    @torch.no_grad()
    def forward(pack: list[Question]) -> Outputs:
        result = network([question.layout for question in pack])
        return Outputs(result.logits, result.pooled, result.gate)

    for module in network.modules():
        module.training = not isinstance(module, torch.nn.Dropout)
    parts = list(pool.map(forward, packs(questions)))
    network.eval()
    return Outputs(*map(torch.cat, zip(*parts, strict=True)))
