"""The `ergo-train` command. PyTorch is imported late, so that --help is quick."""

import argparse
import importlib
import math
import sys
from collections.abc import Callable
from pathlib import Path

from ergo_train.errors import UserError

# These may differ between a run and its resumption.
NOT_IN_RECIPE = ("out", "device", "threads", "dev", "licence")


def _at_least(kind: Callable[[str], float], least: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= (value := kind(text)) < math.inf:
            raise argparse.ArgumentTypeError(f"{text} is not a number from {least} up")
        return value

    return number


COUNT, POSITIVE, AMOUNT = _at_least(int, 0), _at_least(int, 1), _at_least(float, 1e-12)


def _add_shared(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="model folder; a run there resumes")
    add("--encoder", help="hub name or folder (default: %(default)s)")
    add("--start-from", type=Path, metavar="DIR", help="begin with this model's weights")
    add("--batch", type=POSITIVE, help="questions a step (default: %(default)s)")
    add("--rate", type=AMOUNT, help="the encoder's peak learning rate (default: %(default)s)")
    add("--head-rate", type=AMOUNT, help="that of the other weights (default: %(default)s)")
    add("--lora-rank", type=COUNT, help="0 trains the whole encoder (default: %(default)s)")
    add("--lora-from", type=COUNT, metavar="LAYER", help="freeze lower ones (default: %(default)s)")
    add("--licence", default="unspecified", help="the weights' terms, shown by /v1/info")
    add("--seed", type=COUNT, default=1)
    add("--device", choices=("auto", "cpu", "cuda"), default="auto")
    add("--threads", type=POSITIVE, help="CPU threads (default: all)")


def _add_choice(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--train", type=Path, nargs="+", required=True, metavar="FILE", help="JSON Lines")
    add("--dev", type=Path, nargs="+", default=[], metavar="FILE", help="scored at the end")
    add("--epochs", type=AMOUNT, default=1.0, help="passes over the data (default: %(default)s)")
    add("--shared-layers", type=COUNT, default=12, help="0 is the paper's (default: %(default)s)")
    add("--graph-width", type=POSITIVE, default=160, help="(default: %(default)s)")
    _add_shared(parser)
    parser.set_defaults(
        encoder="FacebookAI/roberta-base",
        batch=8,
        rate=4e-4,
        head_rate=2e-4,
        lora_rank=16,
        lora_from=3,
    )


def _add_policy(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", type=Path, required=True, metavar="DIR", help="the folder of graph data sets")
    add("--steps", type=POSITIVE, default=3000, help="(default: %(default)s)")
    _add_shared(parser)
    parser.set_defaults(
        encoder="sentence-transformers/all-MiniLM-L6-v2",
        batch=18,
        rate=8e-4,
        head_rate=1.5e-3,
        lora_rank=16,
        lora_from=0,
    )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="ergo-train", description="Train ergo's models.")
    commands = parser.add_subparsers(dest="command", required=True)
    _add_choice(commands.add_parser("choice", help="Logiformer, for multiple-choice questions"))
    _add_policy(commands.add_parser("policy", help="the policy, for complex questions"))
    return parser


def main(arguments: list[str] | None = None) -> None:
    args = _parser().parse_args(arguments)
    import torch

    torch.manual_seed(args.seed)
    torch.set_flush_denormal(True)
    if args.threads:
        torch.set_num_threads(args.threads)
    recipe = {name: str(value) for name, value in vars(args).items() if name not in NOT_IN_RECIPE}
    try:
        args.out.mkdir(parents=True, exist_ok=True)
        importlib.import_module(f"ergo_train.{args.command}.train").train(args, recipe)
    except (UserError, OSError) as error:
        sys.exit(f"ergo-train: {error}")
