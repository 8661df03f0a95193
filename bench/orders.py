"""The edges that a question's tree touches in the order that ergo chose, and in others.

Only questions that ergo answers rightly count. Every order of a tree gives the same answers on a
whole graph, and this stops if one does not.
"""

import argparse
import statistics
import sys
from pathlib import Path

from ergo_train.policy.answers import read_answered
from ergo_train.policy.graph import Asker, Graph

ROOT = Path(__file__).parents[1]


def places(order):
    """Where in the question its names are, in the order in which it takes them."""
    return [word for *_, word in order["moves"] if word >= 0]


def cheapest_of(orders, key):
    """Orders that take the names alike may still differ, and the rule gets the best of those."""
    return min(orders, key=lambda order: (key(order), order["edges"]))["edges"]


def costs(got):
    orders = got["orders"]
    fan_outs = {m[3]: m[2] for order in orders for m in order["moves"] if m[1] >= 0}
    return {
        "written order": cheapest_of(orders, places),
        "chosen order": got["edges"],
        "smallest fan-out first": cheapest_of(
            orders, lambda order: [fan_outs.get(word, sys.maxsize) for word in places(order)]
        ),
        "best order": min(order["edges"] for order in orders),
        "the whole search": got["edges_searched"],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", type=Path)
    parser.add_argument("questions", type=Path, help="from bench/conjunctions.py")
    parser.add_argument("--policy", type=Path, default=ROOT / "models/policy")
    args = parser.parse_args()
    graph, asker, rows = Graph(args.graph), Asker(args.policy), read_answered(args.questions)
    found, by_prior = [], 0
    for row in rows:
        got = asker.answer(graph, None, {"question": row.question, "orders": True})
        if not row.is_whole(got) or not got["orders"]:
            continue
        if not all(map(row.is_whole, got["orders"])):
            sys.exit(f"an order changes the answers to: {row.question}")
        found.append(costs(got))
        by_prior += got["steps"][0]["chosen_by"] == "prior"
    print(f"{len(found)} of {len(rows)} right; the prior chose the first step of {by_prior}")
    written = sum(each["written order"] for each in found)
    for name in found[0] if found else ():
        edges = [each[name] for each in found]
        print(
            f"{name:24} mean {statistics.fmean(edges):8.1f}  median {statistics.median(edges):6.1f}"
            f"  {sum(edges) / written:.3f} of the written order's"
        )


if __name__ == "__main__":
    main()
