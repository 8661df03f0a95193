"""The `ergo-train` command. PyTorch is imported late, so that --help is quick."""

import argparse
import importlib
import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ergo_train.deduction import generate
from ergo_train.errors import UserError

# These may differ between a run and its resumption.
NOT_IN_RECIPE = (
    "out",
    "device",
    "threads",
    "dev",
    "licence",
    "precision",
    "calibrate_on",
    "also_true",
    "held_out",
    "snapshots",
    "candidates",
    "teacher_scores",
)
# Xu et al. 2022, section 4.2.
PRESETS = {
    "paper": "--encoder FacebookAI/roberta-large --shared-layers 0 --lora-rank 0 "
    "--graph-width 1024 --epochs 12 --batch 2 --rate 5e-6 --head-rate 5e-6"
}
TUNING = "--steps 200 --batch 8 --rate 2e-4 --head-rate 2e-4"
FILES: dict[str, Any] = {"type": Path, "nargs": "+", "default": [], "metavar": "FILE"}


def _at_least(kind: Callable[[str], float], least: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= (value := kind(text)) < math.inf:
            raise argparse.ArgumentTypeError(f"{text} is not a number from {least} up")
        return value

    return number


COUNT, POSITIVE, AMOUNT = _at_least(int, 0), _at_least(int, 1), _at_least(float, 1e-12)


def _share(text: str) -> float:
    if not 0 <= (value := float(text)) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a number from 0 to below 1")
    return value


def _threshold(text: str) -> float:
    if not 0 <= (value := float(text)) <= 2:
        raise argparse.ArgumentTypeError(f"{text} is not a number from 0 to 2")
    return value


def _add_run(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="model folder; a run there resumes")
    add("--licence", default="unspecified", help="the weights' terms")
    add("--seed", type=COUNT, default=1)
    add("--device", choices=("auto", "cpu", "cuda"), default="auto")
    add("--threads", type=POSITIVE, help="CPU threads (default: all)")


def _add_shared(parser: argparse.ArgumentParser, encoder: str = "%(default)s") -> None:
    _add_run(parser)
    add = parser.add_argument
    add("--encoder", help=f"hub name or folder (default: {encoder})")
    add("--start-from", type=Path, metavar="DIR", help="begin with this model's weights")
    add("--batch", type=POSITIVE, help="questions a step (default: %(default)s)")
    add("--rate", type=AMOUNT, help="the encoder's peak learning rate (default: %(default)s)")
    add("--head-rate", type=AMOUNT, help="that of the other weights (default: %(default)s)")
    add("--lora-rank", type=COUNT, help="0 trains the whole encoder (default: %(default)s)")
    add("--lora-from", type=COUNT, metavar="LAYER", help="freeze lower ones (default: %(default)s)")
    add("--precision", choices=("f32", "int8"), default="f32", help="of the frozen products")


def _add_choice(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--train", **FILES, required=True, help="JSON Lines, or ReClor's or LogiQA's own files")
    add("--mix", **FILES, help="more rows, each seen once, spread through the run")
    add("--dev", **FILES, help="scored at the end")
    add("--preset", choices=PRESETS, help="the paper's settings, under any flags given")
    add("--epochs", type=_at_least(float, 0), default=1.0, help="passes over --train (default: 1)")
    add("--average-with", type=Path, metavar="DIR", help="begin halfway to this model's weights")
    add("--shared-layers", type=COUNT, default=12, help="0 is the paper's (default: %(default)s)")
    add("--graph-width", type=POSITIVE, default=160, help="(default: %(default)s)")
    add("--dropout", type=_share, default=0.1, help="(default: %(default)s)")
    _add_shared(parser)
    add = parser.add_argument_group("choosing and calibrating the weights, at the end").add_argument
    add("--hold-out", type=COUNT, default=0, metavar="ROWS", help="of --train, kept back for this")
    add("--held-out", **FILES, help="more such rows, a file for each kind of question")
    add("--snapshots", type=COUNT, default=0, metavar="COUNT", help="earlier steps to choose from")
    add("--candidates", type=Path, nargs="+", default=[], metavar="DIR", help="other such models")
    add = parser.add_argument_group("distilling a larger model").add_argument
    add("--teacher", type=Path, metavar="DIR")
    add("--teacher-share", type=_share, default=0.5, metavar="SHARE", help="(default: %(default)s)")
    add("--teacher-temperature", type=AMOUNT, default=2.0, metavar="T", help="(default: 2)")
    add("--teacher-scores", type=Path, metavar="FILE", help="(default: teacher.jsonl in --out)")
    add = parser.add_argument_group("the graph branches").add_argument
    add("--heads-first", type=_share, default=0.0, metavar="SHARE", help="of steps, encoder frozen")
    add("--branch-loss", type=_at_least(float, 0), default=0.0, metavar="WEIGHT", help="on each")
    parts = ("gate", "logical", "syntax")
    add("--without", nargs="+", choices=parts, default=[], help="parts to switch off")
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
    add("--data", type=Path, metavar="DIR", help="the folder of graph data sets")
    add("--tables", type=Path, metavar="DIR", help="the folder of table data sets")
    add(
        "--mistakes-of",
        type=Path,
        metavar="DIR",
        help="train the verifier on this policy's readings too",
    )
    add(
        "--calibrate-on",
        type=COUNT,
        default=1000,
        metavar="ROWS",
        help="of each development set (default: %(default)s)",
    )
    add("--steps", type=COUNT, default=3000, help="0 only calibrates (default: %(default)s)")
    add(
        "--prior-threshold",
        type=_threshold,
        default=0.9,
        metavar="SHARE",
        help="from which the table picks the next branch; never, above 1 (default: %(default)s)",
    )
    add = parser.add_argument_group(
        "tuning a policy to one graph, from answers alone", f"The defaults are then: {TUNING}"
    ).add_argument
    add("--graph", type=Path, metavar="PATH", help="as `ergo serve` takes it")
    add("--questions", type=Path, metavar="FILE", help='JSON Lines of "question" and "answers"')
    add("--dev", type=Path, metavar="FILE", help="score these, and hold none of the others out")
    add("--embeddings", type=Path, metavar="DIR", help="infer edges, and reward the first answer")
    add("--variance-penalty", type=_share, default=0.05, metavar="K", help="(default: %(default)s)")
    add(
        "--method",
        choices=("full", "minerva", "shaping"),
        default="full",
        help="the last two are the paper's baselines, and not for serving",
    )
    _add_shared(parser, "that of --start-from, or else all-MiniLM-L12-v2")
    parser.set_defaults(
        batch=40,
        rate=8e-4,
        head_rate=1.5e-3,
        lora_rank=32,
        lora_from=0,
    )


def _add_embeddings(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--graph", type=Path, required=True, metavar="PATH", help="as `ergo serve` takes it")
    add("--dev", **FILES, help="triples that the graph lacks, ranked at the end")
    add("--also-true", **FILES, help="more such triples, which only count as no mistake")
    add("--width", type=int, choices=(32, 64, 128, 256), default=128, help="(default: %(default)s)")
    add("--epochs", type=AMOUNT, default=40.0, help="passes over the graph (default: %(default)s)")
    add("--batch", type=POSITIVE, default=256, help="queries a step (default: %(default)s)")
    add("--rate", type=AMOUNT, default=3e-3, help="peak learning rate (default: %(default)s)")
    add("--dropout", type=_share, default=0.3, help="(default: %(default)s)")
    _add_run(parser)


def _add_deductions(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="FILE", help="JSON Lines, for `choice --train`")
    add("--count", type=POSITIVE, default=2000, help="(default: %(default)s)")
    add("--split", choices=("train", "dev", "test"), default="train", help="(default: %(default)s)")
    add("--seed", type=COUNT, default=1)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--easy", action="store_true", help="plain facts and single steps, to start a model on")
    add("--pairs", action="store_true", help="rules and cases, in pairs that differ in one thing")
    add("--written", action="store_true", help="all the split's freely written rule questions")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="ergo-train", description="Train ergo's models.")
    commands = parser.add_subparsers(dest="command", required=True)
    _add_choice(commands.add_parser("choice", help="Logiformer, for multiple-choice questions"))
    _add_policy(commands.add_parser("policy", help="the policy, for complex questions"))
    _add_embeddings(
        commands.add_parser("embeddings", help="ConvE, to infer a graph's missing edges")
    )
    _add_deductions(commands.add_parser("deductions", help="write questions with proved labels"))
    return parser


def _train(args: argparse.Namespace) -> None:
    import torch

    torch.manual_seed(args.seed)
    torch.set_flush_denormal(True)
    if args.threads:
        torch.set_num_threads(args.threads)
    recipe = {name: str(value) for name, value in vars(args).items() if name not in NOT_IN_RECIPE}
    args.out.mkdir(parents=True, exist_ok=True)
    importlib.import_module(f"ergo_train.{args.command}.train").train(args, recipe)


def parse(arguments: list[str]) -> argparse.Namespace:
    args = _parser().parse_args(arguments)
    defaults = PRESETS.get(getattr(args, "preset", ""), "")
    if getattr(args, "questions", None):
        defaults = TUNING
    return _parser().parse_args([arguments[0], *defaults.split(), *arguments[1:]])


def main(arguments: list[str] | None = None) -> None:
    args = parse(sys.argv[1:] if arguments is None else arguments)
    try:
        (generate.run if args.command == "deductions" else _train)(args)
    except (UserError, OSError) as error:
        sys.exit(f"ergo-train: {error}")
