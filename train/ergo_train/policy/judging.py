"""A policy's contenders for a question, marked right or wrong: what the reranker learns from."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from ergo_train.policy.algebra import Do
from ergo_train.policy.graph import Asker, Json
from ergo_train.policy.network import Policy
from ergo_train.policy.teacher import Example
from ergo_train.policy.tree_plans import run


def _marked(example: Example, contenders: list[Json], strict: bool) -> list[bool]:
    if not example.tree or example.hidden:
        return [False] * len(contenders)
    graph, wanted = example.graph, run(example.graph, example.tree)

    labels = {graph.terms[term].label for term in wanted["members"]}

    def is_right(got: Json) -> bool:
        if got["is_yes_or_no"] != (example.tree is not None and example.tree.op == Do.VERIFY):
            return False
        answers = got["outcome"]["answers"]
        number = answers[0][2] if len(answers) == 1 else None
        by_chance = got["is_empty"] or got["is_yes_or_no"] or number == 1
        if strict and by_chance and not set(example.relations()) <= set(got["relations"]):
            return False
        if wanted["number"] is not None:
            return number is not None and math.isclose(number, wanted["number"])
        own = {answer[1] for answer in answers}
        return own == labels or (got["outcome"]["total"] == len(wanted["members"]) and own < labels)

    return list(map(is_right, contenders))


def contend(asker: Asker, example: Example, showing: Json, strict: bool) -> list[Json]:
    """Each has "right". With `strict`, an answer that is easily right by chance must also come
    by the right relations."""
    contenders = asker.contenders(example.graph, example.request(showing))
    marks = _marked(example, contenders, strict)
    return [each | {"right": right} for each, right in zip(contenders, marks, strict=True)]


def judging_loss(network: Policy, groups: list[list[Json]]) -> Tensor:
    """Summed over the questions: each verdict on its own, and the right ones against the rest."""
    pairs = [pair for group in groups for pair in group]
    verdicts = network.judge(pairs)
    right = torch.tensor([pair["right"] for pair in pairs], device=verdicts.device)
    loss = functional.binary_cross_entropy_with_logits(verdicts, right.float(), reduction="sum")
    sizes = [len(group) for group in groups]
    for own, is_right in zip(verdicts.split(sizes), right.split(sizes), strict=True):
        if is_right.any():
            loss = loss + own.logsumexp(0) - own[is_right].logsumexp(0)
    return loss / 2
