"""How often a narrow number type gives the answer that f32 gives, in ergo and in its peers.

A peer runs the encoder, and the heads then run in f32. "ergo-train, int8" is the kernel of
ergo's int8, with no second pass for close calls.
"""

import argparse
import copy
import functools
import tempfile
from pathlib import Path

import peers
import torch
from choice import logits_of, make_question, merge_lora, served_logits
from engine import narrow_precisions
from ergo_train.choice.network import Logiformer
from ergo_train.native import Tokenizer
from harness import Server
from timing import processor, read_flags, serve_flags


def all_served(args, precision):
    with Server(*serve_flags(args), "--precision", precision) as server:
        threads = server.wait_until_ready().get("/v1/info").json["threads"]
        return [served_logits(server.choose(row)) for row in args.rows], threads


def narrow_encoders(encoder, threads, folder):
    smoothed = copy.deepcopy(encoder).train()
    smoothed.train_in_8_bits()
    yield "ergo-train, int8", functools.partial(peers.run_in_torch, smoothed)
    for name, peer in peers.PEERS.items():
        for precision, _, run in peer(encoder, threads, folder):
            if precision != "f32":
                yield f"{name}, {precision}", run


def report(name, found, wanted):
    pairs = list(zip(found, wanted, strict=True))
    same = sum(int(a.argmax() == b.argmax()) for a, b in pairs)
    gaps = torch.stack([(a.softmax(0) - b.softmax(0)).abs().max() for a, b in pairs])
    print(
        f"{name:30} {same} of {len(pairs)} answers; a probability moves by {gaps.mean():.4f} "
        f"on average, {gaps.max():.4f} at most",
        flush=True,
    )


def main():
    own = argparse.ArgumentParser(add_help=False)
    own.add_argument("--only", metavar="TYPE", help="this one of ergo's, and no peer")
    args = read_flags(__doc__, [own])
    print(processor())
    wanted, threads = all_served(args, "f32")
    for precision in [args.only] if args.only else narrow_precisions(args.kernels):
        report(f"ergo, {precision}", all_served(args, precision)[0], wanted)
    if args.only:
        return
    network = Logiformer.load(args.model).requires_grad_(False)
    merge_lora(network)
    tokenizer = Tokenizer(network.base.tokenizer)
    questions = [make_question(row, tokenizer, network) for row in args.rows]
    with tempfile.TemporaryDirectory() as folder:
        for name, run in narrow_encoders(network.encoder, threads, Path(folder)):
            report(name, [logits_of(network, q, run(q.shared)) for q in questions], wanted)


if __name__ == "__main__":
    main()
