"""Accuracy and calibration on multiple-choice rows, through a running `ergo serve`."""

import argparse
import json
import math
import random
import statistics
import urllib.request
from collections import defaultdict
from pathlib import Path

BINS = 10


def ask(args, row, **extra):
    body = {name: row[name] for name in ("context", "question", "options")} | extra
    body |= {"truncate": True, "prove": False} | ({"model": args.model} if args.model else {})
    with urllib.request.urlopen(f"{args.url}/v1/multiple-choice", json.dumps(body).encode()) as got:
        return json.load(got)


def share(flags):
    """With Wilson's 95% interval."""
    n, p, z = len(flags), statistics.fmean(flags), 1.96
    middle, margin = p + z * z / (2 * n), z * math.sqrt(p * (1 - p) / n + z * z / (4 * n * n))
    low, high = ((middle + sign * margin) / (1 + z * z / n) for sign in (-1, 1))
    return f"{100 * p:.1f} ({100 * low:.1f} to {100 * high:.1f}) of {n}"


def grouped(keys, values):
    groups = defaultdict(list)
    for key, value in zip(keys, values, strict=True):
        groups[key].append(value)
    return sorted(groups.items())


def calibration_error(probabilities, right):
    """Expected calibration error, over bins of equal width."""
    bins = [min(int(p * BINS), BINS - 1) for p in probabilities]
    errors = [p - r for p, r in zip(probabilities, right, strict=True)]
    return sum(abs(sum(group)) for _, group in grouped(bins, errors)) / len(right)


def explanation(reply):
    return reply["options"][reply["answer"]["index"]]["explanation"]


def passage_units(reply):
    return [unit for unit in explanation(reply)["logical"]["units"] if unit["source"] == "context"]


def size_class(reply):
    count = len(passage_units(reply))
    return "0 to 3 units" if count <= 3 else "4 to 6 units" if count <= 6 else "7 or more units"


def report_accuracy(args, rows):
    replies = [ask(args, row) for row in rows]
    right = [got["answer"]["index"] == row["label"] for got, row in zip(replies, rows, strict=True)]
    probabilities = [got["answer"]["probability"] for got in replies]
    surest = sorted(range(len(rows)), key=lambda i: -probabilities[i])[: math.ceil(len(rows) / 4)]
    print("accuracy", share(right))
    print("most confident quarter", share([right[i] for i in surest]))
    print(f"calibration error {calibration_error(probabilities, right):.3f}")
    print(f"median {statistics.median(got['timing_ms']['total'] for got in replies):.0f} ms")
    for keys in [row.get("kind", "no kind") for row in rows], map(size_class, replies):
        for key, group in grouped(keys, right):
            print(f"  {key}: {share(group)}")


def report_shuffled(args, rows):
    """Each question gets the passage of the next in a random order."""
    order = random.Random(0).sample(rows, len(rows))
    right = [
        ask(args, row | {"context": other["context"]})["answer"]["index"] == row["label"]
        for row, other in zip(order, order[1:] + order[:1], strict=True)
    ]
    print("with passages shuffled", share(right))


def ranks(values):
    return [sum((other < v) + (other == v) / 2 for other in values) for v in values]


def report_attention(args, rows):
    """Within each passage of three units or more: does attention rank them as influence does?"""
    found = defaultdict(list)
    for row in rows[: args.influence]:
        reply = ask(args, row, influence=True)
        influence = [unit["influence"] for unit in passage_units(reply)]
        if len(set(influence)) < 3:
            continue
        measures = {
            "question attention": explanation(reply)["question_attention"],
            "logical attention received": [
                *map(sum, zip(*explanation(reply)["logical"]["attention"], strict=True))
            ],
            "length alone": [
                len(unit["text"]) + 1e-3 * i for i, unit in enumerate(passage_units(reply))
            ],
        }
        for name, weights in measures.items():
            if len(set(weights := weights[: len(influence)])) > 1:
                found[name].append(statistics.correlation(ranks(weights), ranks(influence)))
    for name, values in found.items():
        margin = 1.96 * statistics.pstdev(values) / math.sqrt(len(values))
        mean = statistics.fmean(values)
        print(f"{name} against influence: Spearman {mean:.2f} ±{margin:.2f} of {len(values)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="JSON Lines of context, question, options, label")
    parser.add_argument("--url", default="http://127.0.0.1:8080")
    parser.add_argument("--model", help="its name on the server (default: the first)")
    parser.add_argument("--shuffled", action="store_true", help="also with the wrong passages")
    parser.add_argument("--influence", type=int, default=0, metavar="ROWS", help="check attention")
    args = parser.parse_args()
    rows = [json.loads(line) for line in args.file.read_text().split("\n") if line.strip()]
    report_accuracy(args, rows)
    if args.shuffled:
        report_shuffled(args, rows)
    report_attention(args, rows)


if __name__ == "__main__":
    main()
