"""The decomposition paper's experiment, on questions from bench/conjunctions.py.

Each method tunes the shipped policy from answers alone, once for each seed, and is scored on
test.jsonl. Runs are kept in the questions' folder, so the same command goes on where it stopped.
"""

import argparse
import json
import shutil
import statistics
from collections import Counter, defaultdict
from pathlib import Path

from ergo_train import cli
from ergo_train.policy.answers import read_answered
from ergo_train.policy.tune import Tuner, score

NEVER = 2  # A threshold that no share reaches.
# The run, its flags, and the threshold that it is served with. Training does not use the prior.
METHODS = {
    "full": ("full", "", None),
    "no-prior": ("full", "", NEVER),
    "no-penalty": ("no-penalty", "--variance-penalty 0", None),
    "no-conve": ("no-conve", "", None),
    "minerva": ("minerva", "--method minerva --variance-penalty 0", None),
    "shaping": ("shaping", "--method shaping --variance-penalty 0", None),
}


def answer(args, run, flags, threshold, seed):
    """The outcome of each test question."""
    out = args.folder / f"{run}-{seed}"
    if (kept := out / f"outcomes-{threshold}.json").exists():
        return json.loads(kept.read_text())
    command = ["policy", *flags.split(), "--graph", args.graph, "--out", out, "--seed", seed]
    command += ["--questions", args.folder / "train.jsonl", "--dev", args.folder / "dev.jsonl"]
    command += ["--steps", args.steps, "--precision", args.precision, "--threads", 1]
    command += [] if run in ("no-conve", "minerva") else ["--embeddings", args.embeddings]
    command = [*map(str, command)]
    if not any(out.glob("outcomes-*.json")):
        cli.main(command)
    served = out
    if threshold is not None:
        (served := out / "served").mkdir(exist_ok=True)
        shutil.copy(out / "model.safetensors", served)
        config = json.loads((out / "config.json").read_text())
        config["prior"]["threshold"] = threshold
        (served / "config.json").write_text(json.dumps(config))
    outcomes = Tuner(cli.parse(command), served).answer(served, args.rows)
    for outcome in outcomes:
        del outcome.get("answers", [])[10:]
    kept.write_text(json.dumps(outcomes))
    return outcomes


def report(name, rows, runs):
    scores = [score(rows, outcomes) for outcomes in runs]
    cells = []
    for key in "Hits@1", "Hits@3", "Hits@10":
        values = [each[key] for each in scores]
        spread = f" ±{statistics.stdev(values):.3f}" if values[1:] else ""
        cells.append(f"{key} {statistics.fmean(values):.3f}{spread}")
    read = [got for outcomes in runs for got in outcomes if "steps" in got]
    if read:
        chosen = (any(step["chosen_by"] == "prior" for step in got["steps"]) for got in read)
        cells.append(f"edges {statistics.fmean(got['edges'] for got in read):.1f}")
        cells.append(f"prior used in {statistics.fmean(chosen):.1%}")
    print(f"{name:12}", *cells, sep="  ", flush=True)


def report_steps(args, runs):
    """A step errs if it takes a relation that the question has not, or has no more of."""
    lines = (args.folder / "test.jsonl").read_text().splitlines()
    found = defaultdict(list)
    for outcomes in runs:
        for line, row, got in zip(lines, args.rows, outcomes, strict=True):
            left = Counter(json.loads(line)["relations"])
            for order, step in enumerate(got.get("steps", []), 1):
                relation = (step["relation"] or "").removesuffix("_inverse")
                left[relation] -= 1
                errs = bool(relation) and left[relation] < 0
                found[order].append((errs, step["entropy"], step["risk"], not row.is_hit(got)))
    for order, steps in sorted(found.items()):
        means = map(statistics.fmean, zip(*steps, strict=True))
        form = "step {}: error {:.3f}  entropy {:.2f}  risk {:.3f}  first answer wrong {:.3f}"
        print(form.format(order, *means), f" of {len(steps)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="with train.jsonl, dev.jsonl and test.jsonl")
    add("graph", type=Path, help="the one that lacks edges")
    add("embeddings", type=Path, help="of that graph")
    add("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    add("--seeds", type=int, default=3)
    add("--steps", type=int, default=200)
    add("--precision", default="f32", help="as for ergo-train")
    add("--sweep", nargs="*", type=float, default=[], metavar="THRESHOLD", help="for seed 1")
    args = parser.parse_args()
    args.rows, seeds = read_answered(args.folder / "test.jsonl"), range(1, args.seeds + 1)
    for name in args.methods:
        runs = [answer(args, *METHODS[name], seed) for seed in seeds]
        report(name, args.rows, runs)
        if name == "full":
            report_steps(args, runs)
    for threshold in args.sweep:
        report(f"φ {threshold}", args.rows, [answer(args, "full", "", threshold, 1)])


if __name__ == "__main__":
    main()
