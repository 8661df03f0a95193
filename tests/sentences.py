"""Scores the logical graph against labelled sentences (tests/fixtures/sentences).

As a program, it prints the share that is right in each file given."""

import json
import sys
from pathlib import Path

from harness import TINY_MODELS, Server


def faults(row, logical):
    """What is wrong with one text's graph: nothing, or some of edges, negation and splitting."""
    units = logical["units"]

    def unit_of(anchor):
        start = row["text"].index(anchor)
        holders = (i for i, u in enumerate(units) if u["start"] <= start < u["end"])
        return next(holders, -1)

    def is_whole(part):
        start = row["text"].index(part)
        end = start + len(part)
        return sum(u["start"] < end and start < u["end"] for u in units) == 1

    wanted = sorted((unit_of(a), unit_of(b), kind) for a, b, kind in row["edges"])
    checks = {
        "edges": wanted == sorted((e["from"], e["to"], e["kind"]) for e in logical["edges"]),
        "negation": sorted(map(unit_of, row["negated"]))
        == [i for i, unit in enumerate(units) if unit["negated"]],
        "splitting": all(map(is_whole, row["whole"])),
    }
    return [name for name, passed in checks.items() if not passed]


def check(server, path):
    """Each row, its graph and its faults."""
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    graphs = [server.answer("/v1/analyze", {"text": row["text"]})["logical"] for row in rows]
    return [(row, graph, faults(row, graph)) for row, graph in zip(rows, graphs, strict=True)]


if __name__ == "__main__":
    with Server(*TINY_MODELS) as running:
        for name in sys.argv[1:]:
            found = [each[2] for each in check(running.wait_until_ready(), Path(name))]
            print(f"{name}: {found.count([])} of {len(found)} texts wholly right")
            for part in "edges", "negation", "splitting":
                print(f"  {part}: {sum(part not in each for each in found) / len(found):.1%}")
