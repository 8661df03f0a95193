"""`ergo-train choice`"""

import argparse
import math
import random

import torch

from ergo_train.choice.data import Question, read_questions
from ergo_train.choice.network import Logiformer, Sizes
from ergo_train.encoder import Base, Lora
from ergo_train.errors import UserError
from ergo_train.folder import read_weights, write_model
from ergo_train.loop import Run, Trainer, pick_device, say
from ergo_train.native import Tokenizer

MAX_TOKENS = 512


@torch.no_grad()
def accuracy(network: Logiformer, questions: list[Question]) -> float:
    return sum(int(network(q.layout).logits.argmax()) == q.label for q in questions) / len(
        questions
    )


def _build(args: argparse.Namespace) -> Logiformer:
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
    if args.start_from:
        read_weights(args.start_from, network)
    return network.to(pick_device(args.device))


def train(args: argparse.Namespace, recipe: dict[str, object]) -> None:
    network = _build(args)
    tokenizer = Tokenizer(network.base.tokenizer)
    limit = min(MAX_TOKENS, network.encoder.max_tokens)
    questions, dev = (
        read_questions(paths, tokenizer, limit, network.sizes.delta)
        for paths in (args.train, args.dev)
    )
    shuffler = random.Random(args.seed)
    order: list[Question] = []
    while len(order) < args.epochs * len(questions):
        order += shuffler.sample(questions, len(questions))
    del order[math.ceil(args.epochs * len(questions)) :]

    def backward(step: int) -> tuple[float, float]:
        batch = order[step * args.batch : (step + 1) * args.batch]
        total = right = 0.0
        for question in batch:
            logits = network(question.layout).logits
            loss = -logits.log_softmax(0)[question.label] / len(batch)
            loss.backward()
            total += loss.item()
            right += int(logits.argmax()) == question.label
        return total, right / len(batch)

    config = {"licence": args.licence, **network.config()}
    steps = math.ceil(len(order) / args.batch)
    run = Run(args.out, steps, args.rate, args.head_rate, recipe)
    say(f"{len(questions)} questions, {steps} steps of {args.batch}")
    Trainer(network, run, lambda: write_model(args.out, "choice", config, network)).train(backward)
    if dev:
        say(f"dev accuracy {accuracy(network, dev):.1%} of {len(dev)}")
    say(f"serve it with: ergo serve --model {args.out}")
