"""The policy in C against the one in train/, step by step along the reading that C reports."""

import json

import pytest
import torch
from ergo_train.native import Tokenizer
from ergo_train.policy.graph import Episode, Graph, Op
from ergo_train.policy.network import Policy
from ergo_train.policy.trees import Demonstration, Step
from harness import POLICY, ROOT, run_ergo

SEEDED = (
    POLICY,
    ROOT / "tests/fixtures/graphs/ships.ttl",
    [
        "Who is the captain of Aurora?",
        "ships of Whitlock",
        "ships of Castellano and Whitlock",
        "home port of Tern 2",
        "spouse of Castellano",
        "ships from Port Ellen",
        "ships of Brandt",
    ],
)
SHIPPED = (
    ROOT / "models/policy",
    ROOT / "bench/books/graph.ttl",
    [
        "Who wrote Things Fall Apart?",
        "How many novels did Jane Austen write before 1815?",
        "Which book did Terry Pratchett and Neil Gaiman write together?",
        "What is the longest book by the author of Emma?",
        "Which books came out in 1987?",
    ],
)
OPERATIONS = {
    "follow": [Op.FOLLOW],
    "intersect": [Op.INTERSECT, Op.RESTRICT],
    "all": [Op.ALL],
    "filter": [Op.FILTER],
    "best": [Op.BEST],
    "count": [Op.COUNT],
}


def fits(action, step, episode, graph):
    op, _, label = action[:3]
    if op not in OPERATIONS[step["operation"]]:
        return False
    if op in (Op.RESTRICT, Op.ALL, Op.COUNT):
        return not step.get("relation")
    relation = graph.relations[episode.question["relations"][label // 2]["index"]]
    return (relation["id"], label % 2) == (step["relation"]["id"], step["inverse"])


@pytest.mark.parametrize(
    ("folder", "path", "questions"), [SEEDED, SHIPPED], ids=["seeded", "shipped"]
)
@torch.no_grad()
def test_each_step_has_the_reference_probability_and_size(folder, path, questions):
    network, graph = Policy.load(folder), Graph(path)
    tokenizer = Tokenizer(network.base.tokenizer)
    compared = 0
    for question in questions:
        result = run_ergo("ask", "--json", "--graph", path, "--policy", folder, question)
        episode, steps = Episode(graph, tokenizer, {"question": question}), []
        for reported in json.loads(result.stdout)["steps"]:
            steps.append(Step(episode.state, [], 0))
            probabilities = network([Demonstration(episode.question, steps)])[-1][0].exp()
            error, steps[-1].taken = min(
                (abs(float(probabilities[i]) - reported["probability"]), i)
                for i, action in enumerate(episode.state["actions"])
                if fits(action, reported, episode, graph)
            )
            assert error < 1e-3, (question, reported["order"])
            episode.step(steps[-1].taken)
            if reported["operation"] != "count":
                assert episode.state["subgraphs"][0]["size"] == reported["total_answers"]
            compared += 1
    assert compared >= 5
