"""`ergo-train choice`"""

import argparse
import functools
import math
import random
from collections.abc import Iterator

import torch
from torch import nn

from ergo_train.choice import branches, channels, held_out, passes, teacher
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
        other = held_out.weights_in(args.average_with, network)
        for name, weight in trained_weights(network).items():
            weight.lerp_(other[name], 0.5)
    branches.switch_off(network, args.without)
    return network.to(pick_device(args.device))


def _shuffled(questions: list[Question], shuffler: random.Random) -> list[Question]:
    """A pair stays together. In one batch, the gradients of what its questions share cancel out,
    and leave those of the words that decide."""
    groups: dict[str | int, list[Question]] = {}
    for i, question in enumerate(questions):
        groups.setdefault(question.pair or i, []).append(question)
    return [q for group in shuffler.sample(list(groups.values()), len(groups)) for q in group]


def _timed(stream: list[Question]) -> Iterator[tuple[float, Question]]:
    """Each question's place in a run, from 0 to 1. A pair has one place."""
    time = 0.0
    for i, question in enumerate(stream):
        if not (i and question.pair and question.pair == stream[i - 1].pair):
            time = (i + 0.5) / len(stream)
        yield time, question


def schedule(
    questions: list[Question], epochs: float, mixed: list[Question], seed: int
) -> list[Question]:
    """Pass after pass over `questions`, with each of `mixed` once, evenly among them."""
    shuffler = random.Random(seed)
    order: list[Question] = []
    while len(order) < epochs * len(questions):
        order += _shuffled(questions, shuffler)
    del order[math.ceil(epochs * len(questions)) :]
    timed = [*_timed(order), *_timed(_shuffled(mixed, shuffler))]
    return [question for _, question in sorted(timed, key=lambda each: each[0])]


class Learner:
    """The network, the heads that only training uses, and their losses."""

    def __init__(self, network: Logiformer, args: argparse.Namespace, hinted: bool) -> None:
        self.network, self.args = network, args
        width, device = network.encoder.width, network.gate.weight.device
        self.tagger = Tagger(width).to(device) if hinted else None
        self.probes = branches.Probes(width).to(device) if args.branch_loss else None

    def module(self) -> nn.Module:
        """What a checkpoint holds."""
        heads = {"tagger": self.tagger, "probes": self.probes}
        used = {name: head for name, head in heads.items() if head}
        return nn.ModuleDict({"network": self.network, **used}) if used else self.network

    def learn(self, weight: float, frozen: bool, questions: list[Question]) -> tuple[float, int]:
        """Add to the gradients, but not to those of a `frozen` encoder. Returns the summed loss
        on the labels, and how many were right."""
        args, total, right = self.args, 0.0, 0
        for pack in passes.packs(questions):
            layouts = [question.layout for question in pack]
            with torch.set_grad_enabled(not frozen):
                encoded = self.network.encode(layouts)
            result = self.network.score(layouts, encoded)
            table = passes.as_table(result.logits, pack)
            loss = teacher.summed_loss(table, pack, args.teacher_share, args.teacher_temperature)
            if self.tagger:
                loss = loss + self.tagger.loss(encoded, layouts, [q.hints for q in pack])
            if self.probes:
                loss = loss + args.branch_loss * self.probes.summed_loss(result, pack)
            torch.autograd.backward(loss * weight)
            total += passes.summed_loss(table, pack).item()
            right += passes.count_right(table, pack)
        return total, right


def _read_rows(
    args: argparse.Namespace, network: Logiformer
) -> tuple[list[Question], dict[str, list[Question]]]:
    """The questions in the order of training, and each kind of held-out question."""
    questions, held = held_out.split(read_questions(args.train, network), args.hold_out)
    mixed = read_questions(args.mix, network)
    kinds = {"held out of --train": held} if held else {}
    kinds |= {str(path): read_questions([path], network) for path in args.held_out}
    if (args.snapshots or args.candidates) and not kinds:
        raise UserError("--snapshots and --candidates need --hold-out or --held-out, to choose by")
    say(f"{len(questions) + len(mixed)} questions")
    return schedule(questions, args.epochs, mixed, args.seed), kinds


def train(args: argparse.Namespace, recipe: dict[str, object]) -> None:
    network = build(args)
    order, kinds = _read_rows(args, network)
    dev = read_questions(args.dev, network)
    others = {str(path): held_out.weights_in(path, network) for path in args.candidates}
    learner = Learner(network, args, any(question.hints for question in order))
    if args.teacher:
        order = teacher.consult(args, order)

    steps = math.ceil(len(order) / args.batch)
    run = Run(args.out, steps, args.rate, args.head_rate, recipe, round(args.heads_first * steps))
    marks = {steps * i // (args.snapshots + 1) for i in range(1, args.snapshots + 1)}
    snapshots = {step: args.out / f"step-{step}" for step in sorted(marks) if step}
    config = {"licence": args.licence, **network.config()}
    export = functools.partial(write_model, kind="choice", config=config, network=network)

    def backward(step: int) -> tuple[float, float]:
        if step in snapshots:
            export(snapshots[step])
        torch.manual_seed(args.seed * 1_000_003 + step)  # Dropout then repeats after a resume.
        batch = order[step * args.batch : (step + 1) * args.batch]
        learn = functools.partial(learner.learn, 1 / len(batch), step < run.encoder_from)
        losses, right = zip(*pool.map(learn, passes.shares(batch, workers)), strict=True)
        return sum(losses) / len(batch), sum(right) / len(batch)

    with workers_for(network.encoder, args.precision) as (pool, workers):
        Trainer(learner.module(), run, functools.partial(export, args.out)).train(backward)
        if kinds:
            saved = [path for path in snapshots.values() if path.exists()]
            others |= {path.name: held_out.weights_in(path, network) for path in saved}
            judge = held_out.Judge(network, kinds, pool)
            config["fitted_temperature"] = round(judge.calibrate(judge.choose(others)), 3)
        seen = order or [question for kind in kinds.values() for question in kind]
        is_narrow = args.precision == "int8" and seen
        export(args.out, channels=channels.measure(network, seen, pool) if is_narrow else None)
    if dev:
        right = passes.count_right(passes.predict(network, dev), dev)
        say(f"dev accuracy {right / len(dev):.1%} of {len(dev)}")
    say(f"serve it with: ergo serve --model {args.out}")
