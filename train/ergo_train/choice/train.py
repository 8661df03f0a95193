"""`ergo-train choice`"""

import argparse
import functools
import math
import random

import torch
from torch import nn

from ergo_train.choice import passes
from ergo_train.choice.data import Question, read_questions
from ergo_train.choice.hints import Tagger
from ergo_train.choice.network import Logiformer, Sizes
from ergo_train.encoder import Base, Lora
from ergo_train.errors import UserError
from ergo_train.folder import read_weights, trained_weights, write_model
from ergo_train.loop import Run, Trainer, pick_device, say, workers_for


def build(args: argparse.Namespace) -> Logiformer:
    if args.graph_width < Sizes.graph_heads:
        raise UserError(f"--graph-width must be at least {Sizes.graph_heads}, the number of heads")
    sizes = Sizes(
        shared_layers=args.shared_layers,
        graph_width=args.graph_width,
        graph_feed_forward=2 * args.graph_width,
    )
    lora = Lora(args.lora_rank, 2.0 * args.lora_rank, args.lora_from)
    network = Logiformer(Base.find(args.encoder), lora, sizes)
    if sizes.shared_layers > (layers := len(network.encoder.layers)):
        raise UserError(f"--shared-layers is {sizes.shared_layers}; the encoder has only {layers}")
    network.set_dropout(args.dropout)
    if args.start_from:
        read_weights(args.start_from, network)
    if args.average_with:
        if not args.start_from:
            raise UserError("--average-with needs --start-from, the other model")
        first = {name: weight.clone() for name, weight in trained_weights(network).items()}
        read_weights(args.average_with, network)
        for name, weight in trained_weights(network).items():
            weight.lerp_(first[name], 0.5)
    return network.to(pick_device(args.device))


def _hold_out(questions: list[Question], count: int) -> tuple[list[Question], list[Question]]:
    """The rows to train on, and the others. No seed changes which, so that a run started from
    another never fits its temperature on rows that the first one learned."""
    if count >= len(questions):
        raise UserError(f"--hold-out is {count}, which leaves none of {len(questions)} rows")
    held = set(random.Random(0).sample(range(len(questions)), len(questions))[:count])
    return [q for i, q in enumerate(questions) if i not in held], [questions[i] for i in held]


def schedule(
    questions: list[Question], epochs: float, mixed: list[Question], seed: int
) -> list[Question]:
    """Pass after pass over `questions`, with each of `mixed` once, evenly among them."""
    shuffler = random.Random(seed)
    order: list[Question] = []
    while len(order) < epochs * len(questions):
        order += shuffler.sample(questions, len(questions))
    del order[math.ceil(epochs * len(questions)) :]
    streams = (order, shuffler.sample(mixed, len(mixed)))
    timed = [((i + 0.5) / len(stream), q) for stream in streams for i, q in enumerate(stream)]
    return [question for _, question in sorted(timed, key=lambda pair: pair[0])]


@torch.no_grad()
def _calibrate(network: Logiformer, held: list[Question]) -> float:
    """Temperature scaling (Guo et al. 2017), folded into the last layer."""
    table = passes.predict(network, held)
    candidates = (2 ** (eighths / 8) for eighths in range(-16, 33))
    temperature: float = min(candidates, key=lambda t: float(passes.summed_loss(table / t, held)))
    for parameter in network.score_out.parameters():
        parameter.div_(temperature)
    share = passes.count_right(table, held) / len(held)
    say(f"held-out accuracy {share:.1%} of {len(held)}; temperature {temperature:.2f}")
    return temperature


def _learn(
    network: Logiformer, tagger: Tagger, weight: float, questions: list[Question]
) -> tuple[float, int]:
    """Add to the gradients. Returns the summed loss, and how many were right."""
    total, right = 0.0, 0
    for pack in passes.packs(questions):
        layouts = [question.layout for question in pack]
        encoded = network.encode(layouts)
        table = passes.as_table(network.score(layouts, encoded).logits, pack)
        loss = passes.summed_loss(table, pack)
        extra = tagger.loss(encoded, layouts, [question.hints for question in pack])
        torch.autograd.backward((loss + extra) * weight)
        total += loss.item()
        right += passes.count_right(table, pack)
    return total, right


def train(args: argparse.Namespace, recipe: dict[str, object]) -> None:
    network = build(args)
    questions, mixed, dev = (read_questions(p, network) for p in (args.train, args.mix, args.dev))
    questions, held = _hold_out(questions, args.hold_out)
    order = schedule(questions, args.epochs, mixed, args.seed)
    tagger = Tagger(network.encoder.width).to(network.gate.weight.device)

    def backward(step: int) -> tuple[float, float]:
        batch = order[step * args.batch : (step + 1) * args.batch]
        learn = functools.partial(_learn, network, tagger, 1 / len(batch))
        losses, right = zip(*pool.map(learn, passes.shares(batch, workers)), strict=True)
        return sum(losses) / len(batch), sum(right) / len(batch)

    config = {"licence": args.licence, **network.config()}
    steps = math.ceil(len(order) / args.batch)
    run = Run(args.out, steps, args.rate, args.head_rate, recipe)
    say(f"{len(questions) + len(mixed)} questions, {steps} steps of {args.batch}")
    hinted = any(question.hints for question in order)
    learner = nn.ModuleDict({"network": network, "tagger": tagger}) if hinted else network
    with workers_for(network.encoder, args.precision) as (pool, workers):
        export = functools.partial(write_model, args.out, "choice", config, network)
        Trainer(learner, run, export).train(backward)
    if held:
        config["fitted_temperature"] = round(_calibrate(network, held), 3)
        export()
    if dev:
        right = passes.count_right(passes.predict(network, dev), dev)
        say(f"dev accuracy {right / len(dev):.1%} of {len(dev)}")
    say(f"serve it with: ergo serve --model {args.out}")
