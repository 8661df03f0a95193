"""Questions of two or three branches over any graph, worded from its labels in a shuffled order.

With --hold-out or --missing, every answer needs an edge that the served graph lacks. That is how
the decomposition paper describes its WC-2014-C and FB15K-C.
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from pathlib import Path

from ergo_train.policy.graph import NODE, NUMBER, Graph

MOST_ANSWERS, MOST_NAME_WORDS, MOST_MIDDLES, TRIES_A_QUESTION = 10, 6, 50, 20000
# For a branch whose answer is the triple's subject, and its object.
NOUN_CLAUSES = (("has the {0} {1}", "has {1} as its {0}"), ("is the {0} of {1}", "is a {0} of {1}"))
VERB_CLAUSES = (("{0} {1}",), ("is the {noun} that {1} {verb}",))
VERBS = ("is ", "has ", "plays ", "wears ")
OPENINGS = ("What {}?", "Name something that {}.", "Which one {}?")


def read_edges(graph, with_numbers):
    """Each relation without its inverse twin."""
    kinds = (NODE, NUMBER) if with_numbers else (NODE,)
    return [
        (s, relation, o)
        for relation, pairs in graph.pairs.items()
        if graph.relations[relation]["offered"][0] and graph.relations[relation]["twin"] != relation
        for s, o in pairs
        if graph.terms[o].kind in kinds
    ]


def find_nameable(graph, edges):
    """The terms whose label is short, and is no other's."""
    used = {end for s, _, o in edges for end in (s, o)}
    labels = Counter(
        name
        for i in used
        for name in {text.lower() for text in (graph.terms[i].label, *graph.aliases[i])}
    )
    named = ((i, graph.terms[i].label) for i in used)
    return {
        i for i, text in named if labels[text.lower()] == 1 and text.count(" ") < MOST_NAME_WORDS
    }


class Edges:
    """A hop is (relation, 1 if it leads from an object back). A branch is its hops from the answer,
    and the term at which they end."""

    def __init__(self, edges):
        self.onward = defaultdict(lambda: defaultdict(list))
        for subject, relation, target in edges:
            self.onward[subject][relation, 0].append(target)
            self.onward[target][relation, 1].append(subject)

    def answers(self, branch):
        hops, name = branch
        found = {name}
        for relation, side in reversed(hops):
            found = {
                end for term in found for end in self.onward[term].get((relation, 1 - side), ())
            }
        return found

    def draw_branch(self, target, hop, longer, rng):
        end = rng.choice(self.onward[target][hop])
        further = [other for other in self.onward[end] if other[0] != hop[0]]
        if further and rng.random() < longer:
            second = rng.choice(further)
            name = rng.choice(self.onward[end][second])
            if len(self.answers(((second,), name))) <= MOST_MIDDLES:
                return (hop, second), name
        return (hop,), end


def word(graph, branches, rng):
    def clause(hops, name):
        label = graph.relations[hops[0][0]]["label"]
        forms = (VERB_CLAUSES if label.startswith(VERBS) else NOUN_CLAUSES)[hops[0][1]]
        verb, _, noun = label.rpartition(" ")
        end = f"something that {clause(hops[1:], name)}" if hops[1:] else graph.terms[name].label
        return rng.choice(forms[:1] if hops[1:] else forms).format(label, end, verb=verb, noun=noun)

    # A long branch comes last, or the next one could be read as a part of it.
    clauses = [clause(*branch) for branch in sorted(branches, key=lambda own: len(own[0]))]
    return rng.choice(OPENINGS).format(", ".join(clauses[:-1]) + " and " + clauses[-1])


def questions(graph, edges, held, longer, rng):
    """Until no new ones turn up. No two have the same branches."""
    whole, served = Edges(edges), Edges(edge for edge in edges if edge not in held)
    nameable = find_nameable(graph, edges)
    targets = sorted(
        term
        for term, hops in whole.onward.items()
        if len(hops) > 1 and graph.terms[term].kind == NODE
    )
    seen, tries = set(), 0
    while targets and (tries := tries + 1) < TRIES_A_QUESTION:
        target = rng.choice(targets)
        hops = sorted(whole.onward[target])
        taken = rng.sample(hops, min(len(hops), rng.choice((2, 2, 3))))
        branches = [whole.draw_branch(target, hop, longer, rng) for hop in taken]
        names = {name for _, name in branches}
        if frozenset(branches) in seen or len(names & nameable) < len(branches):
            continue
        answers = set.intersection(*map(whole.answers, branches))
        known = [served.answers(branch) for branch in branches]
        if (
            len(answers) > MOST_ANSWERS
            or sum(len(hops) for hops, _ in branches) > len(branches) + 1
            or not all(known)
            or (held and set.intersection(*known))
        ):
            continue
        seen.add(frozenset(branches))
        tries = 0
        yield {
            "question": word(graph, branches, rng),
            "answers": sorted(graph.terms[answer].id for answer in answers),
            "kind": f"{len(branches)} branches",
            "relations": [graph.relations[r]["id"] for hops, _ in branches for r, _ in hops],
        }


def write_graph(graph, held, path):
    """An edge goes together with its twin."""
    with path.open("w") as file:
        for relation, pairs in graph.pairs.items():
            twins = [i for i, other in enumerate(graph.relations) if other["twin"] == relation]
            twins.append(graph.relations[relation]["twin"])
            for s, o in pairs:
                if (s, relation, o) not in held and all((o, t, s) not in held for t in twins):
                    ends = [graph.terms[term].id or graph.terms[term].label for term in (s, o)]
                    print(ends[0], graph.relations[relation]["id"], ends[1], sep="\t", file=file)


def read_missing(graph, path):
    rows = (line.split("\t") for line in path.read_text().splitlines())
    return {(graph.term_index[s], graph.relation_index[r], graph.term_index[o]) for s, r, o in rows}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("graph", help="as `ergo serve` takes it")
    add("out", type=Path, help="a folder for train.jsonl, dev.jsonl, test.jsonl and graph.tsv")
    add("--train", type=int, default=0, metavar="ROWS")
    add("--dev", type=int, default=0, metavar="ROWS")
    add("--test", type=int, default=300, metavar="ROWS")
    add("--hold-out", type=float, default=0, metavar="SHARE", help="of the edges between nodes")
    add("--missing", type=Path, metavar="FILE", help="or true triples that the graph lacks")
    add("--numbers", action="store_true", help="a branch may name a number")
    add("--two-hops", type=float, default=0, metavar="SHARE", help="of the branches")
    add("--seed", type=int, default=1)
    args = parser.parse_args()
    graph = Graph(Path(f"{args.graph},{args.missing}" if args.missing else args.graph))
    edges, rng = read_edges(graph, args.numbers), random.Random(args.seed)
    args.out.mkdir(parents=True, exist_ok=True)
    held = read_missing(graph, args.missing) if args.missing else set()
    if args.hold_out:
        links = [edge for edge in edges if graph.terms[edge[2]].kind == NODE]
        held = set(rng.sample(links, round(args.hold_out * len(links))))
        write_graph(graph, held, args.out / "graph.tsv")
    sizes = {"test": args.test, "dev": args.dev, "train": args.train}
    stream = questions(graph, edges, held, args.two_hops, rng)
    rows = [row for _, row in zip(range(sum(sizes.values())), stream, strict=False)]
    rng.shuffle(rows)
    for name, size in sizes.items():
        own, rows = rows[:size], rows[size:]
        (args.out / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in own))
        print(f"{name}: {len(own)} questions")


if __name__ == "__main__":
    main()
