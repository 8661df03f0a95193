"""Random computation trees: pyoxigraph, given their SPARQL and the export, agrees with ergo."""

import random
from collections import Counter

import pyoxigraph
import pytest
from ergo_train.errors import UserError
from ergo_train.policy.algebra import Do, Function, Match, Node
from ergo_train.policy.grammar import Comparator
from ergo_train.policy.graph import Graph
from ergo_train.policy.tree_plans import run
from harness import run_ergo

LABELS = {"yes": "true"}  # Of booleans, as RDF writes them.
NAMES = [
    'Say "hi"',
    "O'Néil",
    "back\\slash",
    "a<b>{c}",
    "ÉCOLE 🙂",
    "tab\there",
    "two\nlines",
    "#1 ?x",
]
NUMBERS = ["1", "2", "2", "3", "7", "-4", "2.5", "0.25", "1990", '"n/a"']
DATES = [
    '"1990"^^xsd:gYear',
    '"1990-05"^^xsd:gYearMonth',
    '"1990-05-17"^^xsd:date',
    '"1990-11-02"^^xsd:date',
    '"1991-01-01T10:00:00Z"^^xsd:dateTime',
    '"1991-01-01+02:00"^^xsd:date',
    '"2001"^^xsd:gYear',
    "1991",
    '"1990 or so"',
]


def quoted(text):
    return str(pyoxigraph.Literal(text))


def turtle(rng):
    lines = [
        "@prefix : <http://example.org/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .",
        "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . :Cub rdfs:subClassOf :Cat .",
    ]
    nodes = [f":n{i}" for i in range(12)] + ["_:blank", "<http://example.org/caf%C3%A9/x>"]
    objects = {
        "likes": nodes,
        "owns": nodes[:4],
        "size": NUMBERS,
        "born": DATES,
        "motto": [*map(quoted, NAMES), "true"],
    }
    for i, node in enumerate(nodes):
        label = quoted(f"{NAMES[i % len(NAMES)]} {i}")
        lines.append(f"{node} a :{rng.choice(['Cat', 'Cub', 'Dog'])} ; rdfs:label {label} .")
        for relation, pool in objects.items():
            chosen = rng.sample(pool, rng.choice((0, 1, 1, 1, 2, 3)))
            lines += [f"{node} :{relation} {each} ." for each in chosen]
    return "\n".join(lines)


class Sampler:
    def __init__(self, graph, rng):
        self.graph, self.rng = graph, rng
        self.roles = {
            name: 2 * graph.relation_index[f"http://example.org/{name}"]
            for name in ("likes", "owns", "size", "born", "motto")
        }

    def role(self, names):
        """A name that ends in "'" is the inverse; "-" is none."""
        name = self.rng.choice(names.split())
        return None if name == "-" else self.roles[name.rstrip("'")] + name.endswith("'")

    def members(self, depth):
        rng, graph = self.rng, self.graph
        if depth <= 0:
            if rng.random() < 0.6:
                return Node(Do.ALL, class_index=rng.randrange(len(graph.classes)))
            subjects = sorted({pair[0] for pairs in graph.pairs.values() for pair in pairs})
            return Node(Do.TERMS, terms=tuple(rng.sample(subjects, rng.choice((1, 1, 3, 6)))))
        source, other = self.members(depth - 1), self.members(depth - 2)
        link, maybe = self.role("likes likes' owns owns'"), rng.choice((other, None))
        op = rng.choice([*list(Do)[2:12], Do.FILTER, Do.BEST, Do.GROUP])
        if op == Do.FOLLOW:
            return Node(op, source, self.role("likes likes' owns' size born"), maybe)
        if op in (Do.INTERSECT, Do.SUBTRACT):
            return Node(op, source, *rng.choice([(link, other), (link, None), (None, other)]))
        if op == Do.MATCH:
            text = rng.choice(['"', "o'né", "\\", "école", "1", "}", "\n", "SAY"])
            role, match = self.role("- motto likes"), rng.choice([Match.CONTAINS, *Match])
            return Node(op, source, role, text=text, match=match)
        if op in (Do.FILTER, Do.BEST):
            return self.by_value(op, source, other)
        if op == Do.GROUP:
            return Node(op, source, self.role("likes owns likes' motto size"), maybe)
        if op == Do.MEASURE:
            groups, function = Node(Do.GROUP, source, link, maybe), rng.choice(list(Function))
            return Node(op, groups, self.role("size size likes -"), function=function)
        other = other if op == Do.UNION else None
        return Node(op, source, other=other, class_index=rng.randrange(len(graph.classes)))

    def by_value(self, op, source, other):
        rng = self.rng
        own = source.op in (Do.GROUP, Do.MEASURE, Do.FOLLOW) and rng.random() < 0.7
        role = None if own else self.role("size born")
        if op == Do.BEST:
            flags = {name: rng.random() < 0.4 for name in ("greatest", "exact_place")}
            return Node(op, source, role, limit=rng.choice((1, 1, 2, 3)), **flags)
        low, high, is_date = rng.choice(
            [(2, 2, False), (0.25, 2.5, False), (1990, 1990, False), (1, 1, False)]
            + [(1990 + a / 512, 1990 + b / 512, True) for a, b in ((177, 177), (160, 191))]
        )
        other = rng.choice([None, None, other, self.number(other)])
        comparator = rng.choice(list(Comparator))
        return Node(op, source, role, other, (), 0, comparator, low, high, is_date)

    def number(self, source):
        function = self.rng.choice(list(Function))
        return Node(Do.AGGREGATE, source, self.role("size size likes -"), function=function)

    def tree(self):
        members = self.members(self.rng.choice((1, 2, 3, 4)))
        return self.rng.choice([*[members] * 5, self.number(members), Node(Do.VERIFY, members)])


def key_of_rdf(term):
    if isinstance(term, pyoxigraph.NamedNode):
        return term.value.replace("urn:ergo:id:_%3A", "_:")
    numeric = term.datatype.value.endswith(("integer", "double", "decimal"))
    return (
        round(float(term.value), 9)
        if numeric
        else f"{term.datatype.value[-6:] == 'string'} {term.value}"
    )


def key_of_ours(term):
    return term.id or (
        term.value if term.kind == 1 else f"{term.kind == 3} {LABELS.get(term.label, term.label)}"
    )


def operations_in(tree):
    return [tree.op, *operations_in(tree.source), *operations_in(tree.other)] if tree else []


@pytest.mark.parametrize("seed", range(3))
def test_the_query_returns_exactly_our_answers(tmp_path, seed):
    rng, path, store = random.Random(seed), tmp_path / "graph.ttl", pyoxigraph.Store()
    path.write_text(turtle(rng), encoding="utf-8")
    store.load(run_ergo("graph", "export", path).stdout, pyoxigraph.RdfFormat.N_TRIPLES)
    graph, answered = Graph(path), Counter()
    sampler = Sampler(graph, rng)
    for _ in range(400):
        tree = sampler.tree()
        ours = run(graph, tree)
        theirs = store.query(ours["sparql"])
        if tree.op == Do.VERIFY:
            assert bool(theirs) == ours["number"], ours["sparql"]
        else:
            wanted = [key_of_ours(graph.terms[term]) for term in ours["members"]]
            wanted += [] if ours["number"] is None else [round(ours["number"], 9)]
            got = [key_of_rdf(row["answer"]) for row in theirs]
            assert Counter(got) == Counter(wanted), ours["sparql"]
        answered.update(set(operations_in(tree)) if ours["members"] or ours["number"] else ())
    assert min(answered[op] for op in Do) >= 5, answered


@pytest.fixture
def staff(tmp_path):
    (tmp_path / "staff.csv").write_text(
        "name,team,bonus\nAl,red,0.1\nBo,red,0.2\nCy,blue,0.15\nDi,blue,0.15\nEd,green,\n"
    )
    graph = Graph(tmp_path / "staff.csv")
    team, bonus = (2 * graph.relation_index[f"staff.{name}"] for name in ("team", "bonus"))
    return graph, team, bonus


def test_equal_values_both_count_and_sums_tie_as_decimals_do(staff):
    graph, team, bonus = staff
    everyone = Node(Do.ALL)
    totals = Node(Do.MEASURE, Node(Do.GROUP, everyone, team), bonus, function=Function.SUM)
    results = {f: run(graph, Node(Do.AGGREGATE, everyone, bonus, function=f)) for f in Function}
    assert [result["number"] for result in results.values()] == [4, 3, 0.6, 0.15]
    assert Counter(run(graph, totals)["measures"]) == {0.3: 2, None: 1}
    best = run(graph, Node(Do.BEST, totals, greatest=True))["members"]
    assert {graph.terms[term].label for term in best} == {"red", "blue"}


@pytest.mark.parametrize(
    "tree",
    [
        Node(Do.FOLLOW, Node(Do.ALL)),
        Node(Do.FOLLOW, Node(Do.ALL), 999),
        Node(Do.TERMS, terms=(10**6,)),
        Node(Do.MEASURE, Node(Do.ALL)),
        Node(Do.BEST, Node(Do.AGGREGATE, Node(Do.ALL))),
        Node(Do.BEST, Node(Do.ALL), limit=0),
    ],
)
def test_a_malformed_tree_is_refused(staff, tree):
    with pytest.raises(UserError, match="malformed"):
        run(staff[0], tree)
