"""Logiformer's ablations, with the heads alone trained again on a model's encoder.

The encoder's outputs are computed once. Each variant then trains new heads on them, from the same
seeds. A part is taken out by holding its output at zero, or by changing the graphs.
"""

import argparse
import copy
import dataclasses
import random
import statistics
from pathlib import Path

import torch
from ergo_train.choice import passes
from ergo_train.choice.data import read_questions
from ergo_train.choice.network import Branch, Encoded, Logiformer

BATCH, RATE = 16, 3e-4
# The layers held at zero, the branches whose bias is dropped, and δ.
VARIANTS = {
    "whole": ([], [], None),
    "no logical branch": (["logical.up"], [], None),
    "no syntax branch": (["syntax.up"], [], None),
    "neither branch": (["logical.up", "syntax.up"], [], None),
    "no logical bias": ([], ["logical"], None),
    "no syntax bias": ([], ["syntax"], None),
    "gate fixed at 0.5": (["gate"], [], None),
    "no question attention": (["question_key_value"], [], None),
    "δ 0.3": ([], [], 0.3),
    "δ 0.7": ([], [], 0.7),
}


@torch.no_grad()
def encode_all(network, questions):
    encoded = (network.encode([question.layout]) for question in questions)
    return [Encoded(each.states.half(), each.rows) for each in encoded]


def score(network, pairs):
    """The table of logits for (question, its encoding) pairs."""
    rows, start = [], 0
    for _, encoded in pairs:
        rows += [row + start for row in encoded.rows]
        start += len(encoded.states)
    states = torch.cat([encoded.states for _, encoded in pairs]).float()
    questions = [question for question, _ in pairs]
    logits = network.score([q.layout for q in questions], Encoded(states, rows)).logits
    return passes.as_table(logits, questions), questions


def renew_heads(network, zeroed):
    network.logical, network.syntax = (Branch(network.encoder.width, network.sizes) for _ in "ls")
    for name, module in network.named_children():
        if name != "encoder":
            module.requires_grad_(True)
            getattr(module, "reset_parameters", lambda: None)()
    for name in zeroed:
        for parameter in network.get_submodule(name).parameters():
            parameter.requires_grad_(False).zero_()


def accuracy_after_training(network, train, dev, seed):
    optimizer = torch.optim.AdamW([p for p in network.parameters() if p.requires_grad], RATE)
    order = random.Random(seed).sample(train, len(train))
    for at in range(0, len(order), BATCH):
        optimizer.param_groups[0]["lr"] = RATE * (1 - at / len(order))
        (passes.summed_loss(*score(network, order[at : at + BATCH])) / BATCH).backward()
        optimizer.step()
        optimizer.zero_grad()
    with torch.no_grad():
        batches = (dev[at : at + BATCH] for at in range(0, len(dev), BATCH))
        return sum(passes.count_right(*score(network, batch)) for batch in batches) / len(dev)


def without_bias(question, branches):
    question = copy.deepcopy(question) if branches else question
    for option in question.layout["options"]:
        for branch in branches:
            option[branch]["bias"] = [0.0] * len(option[branch]["bias"])
    return question


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("train", type=Path)
    parser.add_argument("dev", type=Path)
    parser.add_argument("--seeds", type=int, default=1)
    args = parser.parse_args()
    torch.set_flush_denormal(True)
    network = Logiformer.load(args.model).requires_grad_(False)
    sizes, files = network.sizes, (args.train, args.dev)
    encodings = [encode_all(network, read_questions([file], network)) for file in files]
    for name, (zeroed, unbiased, delta) in VARIANTS.items():
        network.sizes = dataclasses.replace(sizes, delta=delta or sizes.delta)
        train, dev = (
            [
                (without_bias(question, unbiased), encoded)
                for question, encoded in zip(read_questions([file], network), kept, strict=True)
            ]
            for file, kept in zip(files, encodings, strict=True)
        )
        scores = []
        for seed in range(args.seeds):
            torch.manual_seed(seed)
            renew_heads(network, zeroed)
            scores.append(100 * accuracy_after_training(network, train, dev, seed))
        each = ", ".join(f"{value:.1f}" for value in scores)
        print(f"{name}: {statistics.fmean(scores):.1f} of {len(dev)} ({each})", flush=True)


if __name__ == "__main__":
    main()
