"""`ergo-train policy`: a warm start on known trees."""

import argparse
import random

import torch
from torch import Tensor

from ergo_train.encoder import Base, Lora
from ergo_train.errors import UserError
from ergo_train.folder import read_weights, write_model
from ergo_train.loop import Run, Trainer, pick_device, say
from ergo_train.native import Tokenizer
from ergo_train.policy.network import Policy, Sizes
from ergo_train.policy.sources import Source, read_sources
from ergo_train.policy.trees import Demonstration, demonstrate

MAX_TRIES = 1000


def draw(source: Source, tokenizer: Tokenizer, rng: random.Random) -> Demonstration:
    for _ in range(MAX_TRIES):
        # Few labels make a step cheap; now and then the policy sees as many as a server shows.
        relations, classes = (
            (32, 12) if rng.random() < 0.04 else (rng.randint(9, 13), rng.randint(3, 7))
        )
        showing = {"relations": relations, "classes": classes, "seed": rng.getrandbits(48) + 1}
        if demonstration := demonstrate(source.draw(rng), tokenizer, rng, showing):
            return demonstration
    raise UserError(f"none of {MAX_TRIES} questions in a row fits its graph")


def imitation_loss(network: Policy, batch: list[Demonstration]) -> tuple[Tensor, float]:
    """The mean loss per question, and the share whose every step is right."""
    batch = sorted(batch, key=lambda demonstration: -len(demonstration.steps))
    losses, wrong = [], set()
    for t, log_probabilities in enumerate(network(batch)):
        right = torch.zeros(log_probabilities.shape, dtype=torch.bool)
        for b, best in enumerate(log_probabilities.argmax(-1).tolist()):
            right[b, batch[b].steps[t].right] = True
            if best not in batch[b].steps[t].right:
                wrong.add(b)
        kept = log_probabilities.masked_fill(~right.to(log_probabilities.device), -torch.inf)
        losses.append(-kept.logsumexp(-1).sum())
    return torch.stack(losses).sum() / len(batch), 1 - len(wrong) / len(batch)


def train(args: argparse.Namespace, recipe: dict[str, object]) -> None:
    sources = read_sources(args.data, random.Random(args.seed))
    lora = Lora(args.lora_rank, 2.0 * args.lora_rank, args.lora_from)
    network = Policy(Base.find(args.encoder), lora, Sizes())
    if args.start_from:
        read_weights(args.start_from, network)
    network.to(pick_device(args.device))
    tokenizer = Tokenizer(network.base.tokenizer)
    mix = list(sources.values())

    def backward(step: int) -> tuple[float, float]:
        rng = random.Random(f"{args.seed} {step}")
        picked = rng.choices(mix, [source.share for source in mix], k=args.batch)
        loss, right = imitation_loss(network, [draw(source, tokenizer, rng) for source in picked])
        loss.backward()
        return loss.item(), right

    config = {"licence": args.licence, **network.config()}
    run = Run(args.out, args.steps, args.rate, args.head_rate, recipe)
    say(f"{args.steps} steps of {args.batch} questions, from {', '.join(sources)}")
    Trainer(network, run, lambda: write_model(args.out, "policy", config, network)).train(backward)
    say(f"serve it with: ergo serve --policy {args.out}")
