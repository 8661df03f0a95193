"""`ergo-train embeddings`"""

import argparse
import itertools
import json
import math
import random
from dataclasses import asdict
from pathlib import Path

import torch
from torch import Tensor

from ergo_train.embeddings.facts import Names, Queries, read_triples
from ergo_train.embeddings.network import ConvE, Sizes
from ergo_train.errors import UserError
from ergo_train.folder import replace_file, write_model
from ergo_train.loop import Run, Trainer, pick_device, say

SMOOTHING = 0.05
LEAST_STEPS = 500  # However small the graph.
SCORED_AT_ONCE = 256


def _cells(queries: Queries, batch: list[tuple[int, int]]) -> tuple[list[int], list[int]]:
    """Where the batch's answers are in its table of logits."""
    ends = [queries.get(query, []) for query in batch]
    return [i for i, own in enumerate(ends) for _ in own], list(itertools.chain(*ends))


def _logits(network: ConvE, batch: list[tuple[int, int]]) -> Tensor:
    logits: Tensor = network(*torch.tensor(batch, device=network.roles.weight.device).T)
    return logits


def _learn(network: ConvE, queries: Queries, batch: list[tuple[int, int]]) -> tuple[float, float]:
    """Cross-entropy against an even spread over each query's answers, and a little over all. Its
    gradient is written in place, since the table of logits is most of the work."""
    logits = _logits(network, batch)
    rows, columns = (logits.new_tensor(each, dtype=torch.long) for each in _cells(queries, batch))
    with torch.no_grad():
        shares = 1 / rows.bincount()[rows]
        gradient = logits.softmax(1)
        found = gradient[rows, columns]
        right = rows[found == gradient.amax(1)[rows]].unique().numel()
        gradient[rows, columns] -= (1 - SMOOTHING) * shares
        gradient -= SMOOTHING / logits.shape[1]
    logits.backward(gradient.div_(len(batch)))
    return float(-(found.clamp(min=1e-30).log() * shares).sum()) / len(batch), right / len(batch)


@torch.no_grad()
def filtered_ranks(network: ConvE, wanted: Queries, known: Queries) -> Tensor:
    """Each wanted end's rank among the entities that are not known ends. Ties share a mean rank."""
    ranks, order = [], list(wanted)
    for at in range(0, len(order), SCORED_AT_ONCE):
        batch = order[at : at + SCORED_AT_ONCE]
        logits = _logits(network, batch)
        rows, columns = _cells(wanted, batch)
        own = logits[rows, columns]
        logits[_cells(known, batch)] = -math.inf
        for row, logit in zip(rows, own, strict=True):
            ranks.append(1 + float((logits[row] > logit).sum() + (logits[row] == logit).sum() / 2))
    return torch.tensor(ranks)


def _report(path: Path, ranks: Tensor, count: int) -> None:
    """A triple with a name that training never saw counts as missed."""
    hits = ", ".join(f"Hits@{n} {float((ranks <= n).sum()) / count:.3f}" for n in (1, 3, 10))
    say(f"{path}: filtered MRR {float((1 / ranks).sum()) / count:.3f}, {hits}, of {count} queries")


def train(args: argparse.Namespace, recipe: dict[str, object]) -> None:
    digest, triples = read_triples(args.graph)
    names = Names.of(triples, args.graph)
    queries = names.queries(triples)
    if not queries:
        raise UserError(f"{args.graph} has no triples between things that occur twice or are nodes")
    held = {path: read_triples(path, every=True)[1] for path in (*args.dev, *args.also_true)}
    sizes = Sizes(rows=args.width // Sizes.columns)
    network = ConvE(len(names.entities), len(names.relations), sizes, args.dropout)
    network.to(pick_device(args.device))

    # A query with many answers has more to teach, so it comes up more often.
    order = list(queries)
    odds = list(itertools.accumulate(len(queries[query]) ** 0.75 for query in order))
    steps = max(LEAST_STEPS, math.ceil(args.epochs * len(order) / args.batch))

    def backward(step: int) -> tuple[float, float]:
        draw = random.Random(f"{args.seed} {step}")
        return _learn(network, queries, draw.choices(order, cum_weights=odds, k=args.batch))

    def export() -> None:
        listed = {"entities": list(names.entities), "relations": list(names.relations)}
        replace_file(args.out / "names.json", json.dumps(listed, ensure_ascii=False).encode())
        config = {"licence": args.licence, "facts": digest, **asdict(sizes)}
        write_model(args.out, "embeddings", config, network)

    say(f"{len(names.entities)} entities, {len(triples)} triples, {steps} steps of {args.batch}")
    run = Run(args.out, steps, args.rate, args.rate, recipe | {"graph's facts": digest})
    Trainer(network, run, export).train(backward)
    known = names.queries([*triples, *itertools.chain(*held.values())])
    for path in args.dev:
        ranks = filtered_ranks(network, names.queries(held[path]), known)
        _report(path, ranks, 2 * max(1, len(held[path])))
    say(f"serve it with: ergo serve --graph NAME={args.graph} --embeddings NAME={args.out}")
