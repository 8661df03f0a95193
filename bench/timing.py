"""What the speed benchmarks share: flags, questions, turns, and ratios with their spread."""

import argparse
import json
import platform
import re
import statistics
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
FIELDS = ("context", "question", "options")


def read_flags(description, parents=()):
    """The flags, with the questions as `rows`."""
    parser = argparse.ArgumentParser(description=description, parents=parents)
    parser.add_argument("--data", type=Path, help="take questions from choice/reclor/dev.jsonl")
    parser.add_argument("--model", type=Path, default=ROOT / "models/choice")
    parser.add_argument("--threads", type=int, default=0, help="default: all that are available")
    parser.add_argument("--kernels", default="auto", help="as for `ergo serve`")
    parser.add_argument("--turns", type=int, default=20, help="how often each side is timed")
    args = parser.parse_args()
    path = ROOT / "examples/choice/questions.jsonl"
    if args.data and not (path := args.data / "choice/reclor/dev.jsonl").is_file():
        parser.error(f"{path} is missing; --data names the folder that holds choice/")
    if args.turns < 2:
        parser.error("--turns must be at least 2")
    rows = map(json.loads, path.read_text().strip().split("\n"))
    args.rows = [{field: row[field] for field in FIELDS} for row in rows]
    args.turn_rows = [args.rows[i % len(args.rows)] for i in range(args.turns)]
    return args


def serve_flags(args):
    threads = ["--threads", args.threads] if args.threads else []
    return ["--model", args.model, "--kernels", args.kernels, "--device", "cpu", *threads]


def processor():
    info = Path("/proc/cpuinfo").read_text()
    found = [re.search(rf"{key}\s*: (.*)", info) for key in ("model name", "cpu family", "model")]
    if not all(found):
        return platform.machine()
    return "{} (family {}, model {})".format(*(match[1] for match in found))


def let_threads_settle():
    """The last side's threads stop spinning."""
    time.sleep(0.05)


def timed(call, *arguments):
    start = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - start


def in_turns(sides, rows):
    """Each side's seconds for each row. All take a row before any takes the next."""
    seconds = {name: [] for name in sides}
    for row in rows[:1] + rows:
        for name, side in sides.items():
            let_threads_settle()
            seconds[name].append(timed(side, row))
    return {name: times[1:] for name, times in seconds.items()}  # The first warms up.


def spread(values, form=".2f"):
    low, median, high = statistics.quantiles(values, method="inclusive")
    return f"{median:{form}} ({low:{form}} to {high:{form}})"


def ratio(slower, faster):
    return spread([a / b for a, b in zip(slower, faster, strict=True)])
