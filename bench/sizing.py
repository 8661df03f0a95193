"""Questions a second per core, and memory, of `ergo serve --threads 1` over HTTP.

Run it as `PYTHONPATH=tests .venv/bin/python bench/sizing.py [--choice FILE] [SERVE_FLAG...]`.
Rates count the server's own processor time, so they can be taken on a busy machine.
"""

import argparse
import json
import os
import re
import statistics
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import ROOT, Server

CLIENTS, MOST_ROWS = 4, 40
LARGEST = {
    "context": "If it rains, we stay in. " * 100,
    "question": "What follows?",
    "options": [f"Option {number}." for number in range(16)],
    "explain": "all",
    "truncate": True,
}


def processor_seconds(server):
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) * 1024 / 1e6


def read_rows(path, *fields):
    rows = map(json.loads, path.read_text().strip().split("\n")[:MOST_ROWS])
    return [{field: row[field] for field in fields} for row in rows]


def measure(server, ask, bodies):
    before = processor_seconds(server)
    with ThreadPoolExecutor(CLIENTS) as clients:
        replies = list(clients.map(ask, bodies))
    return len(bodies) / (processor_seconds(server) - before), replies


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--choice", type=Path, default=ROOT / "examples/choice/questions.jsonl")
    args, flags = parser.parse_known_args()
    books = ROOT / "bench/books"
    with Server("--threads", 1, "--graph", books, *flags) as server:
        server.wait_until_ready()
        print(f"start: {processor_seconds(server):.1f} s, {peak_megabytes(server):.0f} MB")
        rate, _ = measure(server, server.ask, read_rows(books / "questions.jsonl", "question") * 3)
        print(f"complex questions: {rate:.1f} a second")
        rows = read_rows(args.choice, "context", "question", "options")
        rate, replies = measure(server, server.choose, rows)
        tokens = statistics.fmean(reply["usage"]["tokens"] for reply in replies)
        print(f"multiple choice, {tokens:.0f} tokens: {rate:.1f} a second")
        server.choose(LARGEST)
        print(f"after the largest multiple-choice question: {peak_megabytes(server):.0f} MB")


if __name__ == "__main__":
    main()
