"""Accuracy on multiple-choice rows, through a running `ergo serve`."""

import argparse
import json
import math
import statistics
import time
import urllib.request
from pathlib import Path


def ask(url, row):
    body = json.dumps({name: row[name] for name in ("context", "question", "options")}).encode()
    start = time.perf_counter()
    with urllib.request.urlopen(f"{url}/v1/multiple-choice", body) as reply:
        return json.load(reply)["answer"]["index"] == row["label"], time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="JSON Lines of context, question, options, label")
    parser.add_argument("--url", default="http://127.0.0.1:8080")
    args = parser.parse_args()
    rows = [json.loads(line) for line in args.file.read_text().split("\n") if line.strip()]
    right, seconds = zip(*(ask(args.url, row) for row in rows), strict=True)
    share = sum(right) / len(rows)
    margin = 1.96 * math.sqrt(share * (1 - share) / len(rows))
    print(f"{sum(right)} of {len(rows)} right: {share:.1%}, 95% interval ±{margin:.1%}")
    print(f"median {1000 * statistics.median(seconds):.0f} ms a question, one at a time")


if __name__ == "__main__":
    main()
