"""A reply's query gives its answers over the export, and its evidence is in the graph."""

import pyoxigraph
from harness import CHOICE, Server, run_ergo

LABEL = pyoxigraph.NamedNode("http://www.w3.org/2000/01/rdf-schema#label")
NAMES = ['Al "Ace" Ames', "O'Néil", "B\\C <x>", "Dee {1}", "Eli #2 ?y", "Flo 🙂"]
TRIPLES = [
    triple
    for i, name in enumerate(NAMES)
    for triple in (
        (name, "friend", NAMES[(i + 1) % 6]),
        (name, "friend", NAMES[(i + 3) % 6]),
        (name, "age", str(20 + i // 2 * 10.5)),
        (name, "born", ("1990", "1990-05", "1991-02-03")[i % 3]),
    )
]
WORDINGS = [
    "Who is a friend of {}?",
    "How many friends does {} have?",
    "Which friend of {} is the oldest?",
    "Which friends of {} have an age over 25?",
    "Which friends of {} were born before June 1990?",
    "When was {} born?",
    "Who is older than {}?",
    "Which friends of {} were not born in 1991?",
    "What is the total age of the friends of {}?",
    "What is the average age of the friends of {}?",
    "Is {} a friend of O'Néil?",
    "Who is a friend of {} or O'Néil?",
]


def label_of(store, term):
    if isinstance(term, pyoxigraph.Literal):
        return term.value
    return next(store.quads_for_pattern(term, LABEL, None)).object.value


def found_by(store, query):
    result = store.query(query)
    if isinstance(result, pyoxigraph.QueryBoolean):
        return {"yes" if result else "no"}
    return {label_of(store, row["answer"]) for row in result if row["answer"]}


def test_each_reading_can_be_checked(tmp_path):
    path, store = tmp_path / "club.tsv", pyoxigraph.Store()
    path.write_text("".join("\t".join(row) + "\n" for row in TRIPLES), encoding="utf-8")
    store.load(run_ergo("graph", "export", path).stdout, pyoxigraph.RdfFormat.N_TRIPLES)
    stated = {(s, r, o.removesuffix(".0")) for s, r, o in TRIPLES}
    operations = set()
    with Server("--model", CHOICE, "--graph", path) as server:
        questions = [
            {"question": each.format(name), "min_confidence": 0}
            for each in WORDINGS
            for name in NAMES
        ]
        server.wait_until_ready()
        replies = server.ask(questions[:36]) + server.ask(questions[36:])
        assert "sparql" not in server.ask({**questions[0], "explain": "none"})
    for reply in replies:
        assert ("sparql" in reply) == (reply["status"] in ("answered", "empty"))
        for reading in [reply, *reply["alternatives"]] if "sparql" in reply else []:
            assert found_by(store, reading["sparql"]) == {a["label"] for a in reading["answers"]}
            for step in reading["steps"]:
                operations.add(step["operation"])
                for fact in step["evidence"]:
                    parts = (fact[part]["label"] for part in ("subject", "relation", "object"))
                    assert tuple(parts) in stated
    assert operations >= {"follow", "filter", "best", "count", "sum", "average", "union", "verify"}
