"""The policy in C against the one in train/, step by step along the reading that C reports."""

import json

import pytest
import torch
from ergo_train.native import Tokenizer
from ergo_train.policy.examples import Demonstration, Step
from ergo_train.policy.grammar import Op
from ergo_train.policy.graph import Asker, Episode, Graph
from ergo_train.policy.network import Policy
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
        "Which author wrote the most books?",
        "Which books by Jane Austen were not published before 1815?",
    ],
)


def fits(action, step, episode, graph):
    op, _, label = action[:3]
    if label < 0 or op in (Op.RESTRICT, Op.ALL):
        return not step["relation"] and op not in (Op.TAKE, Op.STOP, Op.REFUSE)
    relation = graph.relations[episode.question["relations"][label // 2]["index"]]
    return step["relation"] and (relation["id"], label % 2) == (
        step["relation"]["id"],
        step["inverse"],
    )


@pytest.mark.parametrize(
    ("folder", "path", "questions"),
    [SEEDED, SHIPPED],
    ids=["seeded", "shipped"],
)
@torch.no_grad()
def test_each_step_has_the_reference_probability(folder, path, questions):
    """For an older format, the reference is the widened network that training would start from."""
    network, graph = Policy.load(folder), Graph(path)
    tokenizer = Tokenizer(network.base.tokenizer)
    compared = 0
    for question in questions:
        result = run_ergo("ask", "--json", "--graph", path, "--policy", folder, question)
        episode, steps = Episode(graph, tokenizer, {"question": question}), []
        for reported in json.loads(result.stdout)["steps"]:
            if (
                "entity" in reported["arguments"]
                and reported["operation"] != "follow"
                and not reported["inputs"]
            ):
                break  # Taking a name is not reported, so its probability is not known.
            steps.append(Step(episode.state, [], 0))
            probabilities = network([Demonstration(episode.question, steps)])[-1][0].exp()
            error, steps[-1].taken = min(
                (abs(float(probabilities[i]) - reported["probability"]), i)
                for i, action in enumerate(episode.state.actions.tolist())
                if fits(action, reported, episode, graph)
            )
            episode.step(steps[-1].taken)
            if reported["chosen_by"] == "network":  # The prior moves probability between branches.
                assert error < 1e-3, (question, reported["order"])
                compared += 1
    assert compared >= 5


@pytest.mark.parametrize(
    ("folder", "path", "questions"), [SEEDED, SHIPPED], ids=["seeded", "shipped"]
)
@torch.no_grad()
def test_the_verifier_gives_the_reference_verdicts(folder, path, questions):
    network, graph, asker = Policy.load(folder), Graph(path), Asker(folder)
    groups = [asker.contenders(graph, {"question": each, "judge": True}) for each in questions]
    pairs = [pair for group in groups for pair in group]
    assert folder == SHIPPED[0] or max(map(len, groups)) > 1
    assert [pair["terms"]["judge"] for pair in pairs] == pytest.approx(
        network.judge(pairs).tolist(), abs=2e-3
    )


QUERIES = [
    "average price by category",
    "How many orders did customers in Porto place in 2024?",
    "Which category has the highest total weight?",
]


@pytest.mark.parametrize("question", QUERIES)
@torch.no_grad()
def test_a_query_has_the_reference_probability_and_shape(question):
    network, graph = Policy.load(SHIPPED[0]), Graph(ROOT / "examples/shop")
    episode = Episode(graph, Tokenizer(network.base.tokenizer), {"question": question})
    walked, chance = Demonstration(episode.question, []), 1
    while len(episode.state.actions):
        walked.steps.append(Step(episode.state, [], 0))
        likeliest = network([walked])[-1][0].max(0)
        walked.steps[-1].taken, chance = int(likeliest.indices), chance * likeliest.values.exp()
        episode.step(walked.steps[-1].taken)
    first = Asker(SHIPPED[0]).contenders(graph, {"question": question})[0]
    shapes = network.read([episode.question]).shapes[0].log_softmax(-1).clamp(min=-6)
    agreement = sum(shapes[part, count] for part, count in enumerate(episode.state.shape))
    assert first["phrase"] == episode.reading()["phrase"]
    assert float(chance) - 1e-3 <= first["probability"] <= 1.001  # Other orders add to it.
    assert first["terms"]["shape"] == pytest.approx(float(agreement), abs=2e-3)
