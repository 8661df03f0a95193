"""A policy's contenders for a question, marked right or wrong: what the verifier learns from."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from ergo_train.policy.algebra import Do
from ergo_train.policy.examples import Example
from ergo_train.policy.graph import Asker, Json
from ergo_train.policy.network import Policy
from ergo_train.policy.queries.teaching import gives_the_rows
from ergo_train.policy.tree_plans import run


def _uses_the_relations(example: Example, got: Json) -> bool:
    """A link may be on the way to a column, and so go unnamed."""
    graph = example.graph
    needed = (graph.relation_index[name] for name in example.relations())
    own = (r for r in needed if graph.table_at(2 * r) < 0 and not graph.names_its_row(2 * r))
    return all(graph.relations[r]["id"] in got["relations"] for r in own)


def _has_the_rows(example: Example, got: Json, strict: bool) -> bool:
    by_chance = got["terms"]["empty"] or got["is_yes_or_no"]
    is_by_chance = strict and by_chance and not _uses_the_relations(example, got)
    return not is_by_chance and gives_the_rows(example, got["plan"])


def _marked(example: Example, contenders: list[Json], strict: bool) -> list[bool]:
    if not example.is_answerable:
        return [False] * len(contenders)
    if example.graph.is_tables or not example.tree:
        return [_has_the_rows(example, each, strict) for each in contenders]
    graph, wanted = example.graph, run(example.graph, example.tree)

    labels = {graph.terms[term].label for term in wanted["members"]}

    def is_right(got: Json) -> bool:
        if got["is_yes_or_no"] != (example.tree is not None and example.tree.op == Do.VERIFY):
            return False
        answers = got["outcome"]["answers"]
        number = answers[0][2] if len(answers) == 1 else None
        by_chance = got["terms"]["empty"] or got["is_yes_or_no"] or number == 1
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
