"""Questions of two or three branches over any graph, worded from its labels in a shuffled order.

With --hold-out it also writes the graph less some edges, and each answer then needs one of them.
That is how the decomposition paper describes its WC-2014-C and FB15K-C.
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from pathlib import Path

from ergo_train.policy.graph import NODE, Graph

MOST_ANSWERS, MOST_NAME_WORDS, TRIES_A_QUESTION = 10, 6, 2000
# For a branch whose answer is the triple's subject, and its object.
CLAUSES = (("has the {0} {1}", "has {1} as its {0}"), ("is the {0} of {1}", "is a {0} of {1}"))
OPENINGS = ("What {}?", "Name something that {}.", "Which one {}?")


class Facts:
    """The edges between nodes, each relation without its inverse twin."""

    def __init__(self, graph):
        self.graph, self.triples = graph, []
        for relation, pairs in graph.pairs.items():
            if graph.relations[relation]["offered"] == [True, True]:
                self.triples += [(s, relation, o) for s, o in pairs if self.are_nodes(s, o)]
        labels = Counter(
            name
            for i in {end for s, _, o in self.triples for end in (s, o)}
            for name in {text.lower() for text in (graph.terms[i].label, *graph.aliases[i])}
        )
        self.nameable = {
            i
            for i, term in enumerate(graph.terms)
            if labels[term.label.lower()] == 1 and len(term.label.split()) <= MOST_NAME_WORDS
        }

    def are_nodes(self, *terms):
        return all(self.graph.terms[term].kind == NODE for term in terms)


def ends_by_branch(triples):
    """A branch is (relation, 1 if its answers are objects, the entity that it names)."""
    ends = defaultdict(set)
    for subject, relation, target in triples:
        ends[relation, 0, target].add(subject)
        ends[relation, 1, subject].add(target)
    return ends


def word(graph, branches, rng):
    clauses = [
        rng.choice(CLAUSES[side]).format(
            graph.relations[relation]["label"], graph.terms[name].label
        )
        for relation, side, name in branches
    ]
    return rng.choice(OPENINGS).format(", ".join(clauses[:-1]) + " and " + clauses[-1])


def questions(facts, served, rng):
    """Without end. No two have the same branches."""
    whole, known = ends_by_branch(facts.triples), ends_by_branch(served)
    around = defaultdict(lambda: defaultdict(list))
    for branch, ends in whole.items():
        for end in sorted(ends) if branch[2] in facts.nameable and known.get(branch) else ():
            around[end][branch[:2]].append(branch)
    targets = sorted(end for end, roles in around.items() if len(roles) > 1)
    seen, tries = set(), 0
    while targets and (tries := tries + 1) < TRIES_A_QUESTION:
        roles = around[rng.choice(targets)]
        taken = rng.sample(sorted(roles), min(len(roles), rng.choice((2, 2, 3))))
        branches = [rng.choice(roles[role]) for role in taken]
        answers = set.intersection(*(whole[branch] for branch in branches))
        proven = set.intersection(*(known[branch] for branch in branches))
        if (
            frozenset(branches) in seen
            or len({name for *_, name in branches}) < len(branches)
            or len(answers) > MOST_ANSWERS
            or (proven and len(served) < len(facts.triples))
        ):
            continue
        seen.add(frozenset(branches))
        tries = 0
        yield {
            "question": word(facts.graph, branches, rng),
            "answers": sorted(facts.graph.terms[answer].id for answer in answers),
            "kind": f"{len(branches)} branches",
        }


def write_graph(graph, held, path):
    """As triples, with the nodes' labels. An edge goes together with its twin."""
    gone = {(s, r, o) for s, r, o in held}
    with path.open("w") as file:
        for relation, pairs in graph.pairs.items():
            twin = graph.relations[relation]["twin"]
            for s, o in pairs:
                if (s, relation, o) not in gone and (o, twin, s) not in gone:
                    ends = [graph.terms[term].id or graph.terms[term].label for term in (s, o)]
                    print(ends[0], graph.relations[relation]["id"], ends[1], sep="\t", file=file)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", type=Path, help="as `ergo serve` takes it")
    parser.add_argument("out", type=Path, help="a folder for train.jsonl, test.jsonl and graph.tsv")
    parser.add_argument("--train", type=int, default=0, metavar="ROWS")
    parser.add_argument("--test", type=int, default=300, metavar="ROWS")
    parser.add_argument("--hold-out", type=float, default=0, metavar="SHARE", help="of the edges")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    graph, rng = Graph(args.graph), random.Random(args.seed)
    facts = Facts(graph)
    held = set(rng.sample(facts.triples, round(args.hold_out * len(facts.triples))))
    args.out.mkdir(parents=True, exist_ok=True)
    if held:
        write_graph(graph, held, args.out / "graph.tsv")
    stream = questions(facts, [triple for triple in facts.triples if triple not in held], rng)
    rows = [row for _, row in zip(range(args.train + args.test), stream, strict=False)]
    rng.shuffle(rows)
    cut = len(rows) * args.train // (args.train + args.test)
    for name, own in ("train", rows[:cut]), ("test", rows[cut:]):
        (args.out / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in own))
        print(f"{name}: {len(own)} questions")


if __name__ == "__main__":
    main()
