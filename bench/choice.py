"""Time multiple-choice questions on ergo's CPU back end and on PyTorch, in turns.

Both have the same weights with LoRA merged, the same layout, f32 and the same threads, and answer
one question at a time. Ergo's time includes tokenising, building the graphs and reading every
explanation back as JSON; PyTorch is handed the finished layout. Run it on an idle machine.
"""

import argparse
import json
import platform
import re
import statistics
import sys
import time
from pathlib import Path

import torch
from engine import Chooser
from ergo_train.choice.network import Logiformer
from ergo_train.encoder import Linear
from ergo_train.errors import UserError
from ergo_train.native import Tokenizer

ROOT = Path(__file__).parents[1]
MOST_QUESTIONS = 500


def read_rows(data):
    path = data / "choice/reclor/dev.jsonl" if data else ROOT / "examples/choice/questions.jsonl"
    if not path.is_file():
        raise UserError(f"{path} is missing; --data names the folder that holds choice/")
    lines = path.read_text().splitlines()[:MOST_QUESTIONS]
    return path.name, [json.loads(line) for line in lines]


def merge_lora(network):
    for module in network.modules():
        if isinstance(module, Linear) and module.scale:
            module.weight.data += module.scale * module.lora_b.data @ module.lora_a.data
            module.scale = 0.0


def processor():
    info = Path("/proc/cpuinfo").read_text()
    found = re.search(r"model name\s*: (.*)", info)
    return found[1] if found else platform.machine()


def timed(call, argument):
    time.sleep(0.02)  # The other side's threads stop spinning.
    start = time.perf_counter()
    result = call(argument)
    return time.perf_counter() - start, result


@torch.inference_mode()
def race(chooser, network, rows, seconds):
    """(ergo's seconds, PyTorch's seconds, tokens) for each question that time allows."""
    tokenizer = Tokenizer(network.base.tokenizer)
    limit = min(512, network.encoder.max_tokens)
    turns, deadline = [], None
    while len(turns) < 4 or time.perf_counter() < deadline:
        row = rows[len(turns) % len(rows)]
        layout = tokenizer.choice_layout(row, limit, network.sizes.delta)
        ours, (options,) = timed(chooser.choose, [row])
        theirs, result = timed(network, layout)
        gap = (torch.tensor([option["logit"] for option in options]) - result.logits).abs().max()
        if not gap <= 1e-3:
            raise UserError(f"the two sides' logits differ by {gap:.2g}")
        turns.append((ours, theirs, len(layout["ids"])))
        deadline = deadline or time.perf_counter() + seconds
    return turns[1:]  # The first warms both up.


def report(turns):
    ours, theirs, tokens = zip(*turns, strict=True)
    print(f"{len(turns)} questions of {statistics.mean(tokens):.0f} tokens on average")
    for name, times in (("ergo", ours), ("PyTorch", theirs)):
        mean = statistics.mean(times)
        print(f"{name:8} {1 / mean:6.2f} questions/s  {1000 * mean:6.1f} ms each")
    low, median, high = statistics.quantiles((b / a for a, b, _ in turns), method="inclusive")
    print(
        f"ergo runs at {sum(theirs) / sum(ours):.2f} times PyTorch's rate "
        f"(by question: median {median:.2f}, quartiles {low:.2f} to {high:.2f})"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="take questions from choice/reclor/dev.jsonl")
    parser.add_argument("--model", type=Path, default=ROOT / "models/choice")
    parser.add_argument("--threads", type=int, default=0, help="default: all that are available")
    parser.add_argument("--kernels", default="auto", help="avx512, avx2 or portable")
    parser.add_argument("--seconds", type=float, default=30, help="how long to measure")
    args = parser.parse_args()
    source, rows = read_rows(args.data)
    with Chooser(args.model, args.kernels, args.threads, progress=True) as chooser:
        torch.set_num_threads(chooser.threads)
        network = Logiformer.load(args.model)
        merge_lora(network)
        print(
            f"{processor()}, {chooser.threads} threads, f32, {chooser.kernels} kernels, "
            f"PyTorch {torch.__version__}\n"
            f"{network.base.name}, {network.sizes.shared_layers} shared layers, {source}",
            flush=True,
        )
        report(race(chooser, network, rows, args.seconds))


if __name__ == "__main__":
    try:
        main()
    except UserError as error:
        sys.exit(f"bench: {error}")
