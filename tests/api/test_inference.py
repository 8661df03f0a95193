"""Requests with `infer`, over the seeded policy's arbitrary readings."""

import json
import math
import random
import shutil

import pytest
from harness import CHOICE, EMBEDDINGS, INFERRING, POLICY, Server, run_ergo
from samples import ASK, PETS_QUESTION, labels

LINES = (EMBEDDINGS / "graph.tsv").read_text().splitlines()
FACTS = {tuple(line.split("\t")) for line in LINES}
QUESTIONS = [
    wording.format(name)
    for name in ("Falcons", "Otters", "Oslo", "Acme", "Ada Lund")
    for wording in ("{}", "Who supports {}?", "Who lives in Lisbon and supports {}?")
]
COMMAND = "ergo-train embeddings --graph"


@pytest.fixture(scope="module")
def town(tiny, hasty_policy):
    with Server(*tiny, *INFERRING, "--policy", f"town={hasty_policy}") as server:
        yield server.wait_until_ready()


def ask_all(server, **fields):
    return server.ask([{"question": each, "graph": "town", **fields} for each in QUESTIONS])


def inferred(items):
    return [item for item in items if item["inferred"]]


def evidence(reply):
    return [fact for step in reply["steps"] for fact in step["evidence"]]


def test_guesses_come_after_the_proven_answers_and_change_none(town):
    guessed = 0
    for plain, reply in zip(ask_all(town), ask_all(town, infer=True), strict=True):
        assert not inferred(plain["answers"] + evidence(plain))
        guesses = inferred(reply["answers"])
        assert reply["answers"] == plain["answers"] + guesses
        assert not set(labels(guesses)) & set(labels(plain["answers"]))
        scores = [guess["score"] for guess in guesses]
        assert scores == sorted(scores, reverse=True)
        assert all(0 < score < 1 for score in scores)
        guessed += len(guesses)
    assert guessed > 1


def test_an_edge_is_marked_exactly_when_the_graph_lacks_it(town):
    replies = [reply for reply in ask_all(town, infer=True) if inferred(reply["answers"])]
    assert replies
    for reply in replies:
        for fact in evidence(reply):
            triple = tuple(fact[part]["label"] for part in ("subject", "relation", "object"))
            assert fact["inferred"] == (triple not in FACTS) == ("score" in fact)
        best = max(fact["score"] for fact in inferred(evidence(reply)))
        assert inferred(reply["answers"])[0]["score"] <= best


def test_the_released_embeddings_find_what_the_graph_lacks(town):
    reply = town.ask({"question": "Falcons", "graph": "town", "infer": True})
    assert labels(inferred(reply["answers"])) == ["Cleo Lund"]


def test_without_embeddings_the_error_gives_the_command(town):
    graphs = town.get("/v1/graphs").json["graphs"]
    assert {it["name"]: it["can_infer"] for it in graphs} == {"town": True, "staff": False}
    for request in {"question": "Who works in Sales?", "graph": "staff"}, PETS_QUESTION:
        problem = town.post(ASK, request | {"infer": True}).json
        assert (problem["code"], problem["pointer"]) == ("no_embeddings", "/infer")
        assert COMMAND in problem["detail"]


def test_embeddings_of_another_graph_are_refused(staff_file):
    flags = ["--policy", POLICY, "--graph", staff_file, "--embeddings", EMBEDDINGS]
    result = run_ergo("ask", "Who works in Sales?", *flags)
    assert result.returncode == 1
    assert "made for another graph" in result.stderr
    assert f"{COMMAND} {staff_file}" in result.stderr


def test_they_fit_the_same_facts_in_any_order_and_no_others(start_server, tmp_path, hasty_policy):
    path = tmp_path / "town.csv"
    text = "\r\n".join(random.Random(1).sample(LINES, len(LINES))).replace("\t", ",")
    path.write_text(text)
    server = start_server(
        "--model", CHOICE, "--policy", hasty_policy, "--graph", path, "--embeddings", EMBEDDINGS
    )
    request = {"question": "Falcons", "infer": True}
    before = server.ask(request)["answers"]
    assert inferred(before)
    path.write_text(f"{text}\r\nIvo Lund,supports,Falcons")
    server.reload()
    assert "has changed" in server.post(ASK, request).json["detail"]
    assert "Ivo Lund" in labels(server.ask({"question": "Falcons"})["answers"])
    path.write_text(text)
    server.reload()
    assert server.ask(request)["answers"] == before


@pytest.mark.parametrize(
    ("name", "change", "said"),
    [
        ("config.json", {"format_version": 2}, "use a newer ergo"),
        ("config.json", {"filters": 15}, "project.weight"),
        ("names.json", {"entities": ["0Acme"]}, "entities"),
        ("names.json", {"relations": [1]}, "names.json"),
    ],
)
def test_a_damaged_folder_is_refused(tmp_path, name, change, said):
    path = shutil.copytree(EMBEDDINGS, tmp_path / "embeddings") / name
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    flags = ["--policy", POLICY, *INFERRING[:2], "--embeddings", path.parent]
    result = run_ergo("ask", "Falcons", *flags)
    assert (result.returncode, result.stdout) == (1, "")
    assert said in result.stderr


def test_the_terminal_marks_a_guess(hasty_policy):
    printed = run_ergo("ask", "Falcons", "--infer", "--policy", hasty_policy, *INFERRING).stdout
    assert "\nCleo Lund (inferred, 0." in printed


def test_entropy_is_over_the_scores_of_a_steps_answers(town):
    step = town.ask({"question": "Falcons", "graph": "town", "infer": True})["steps"][0]
    scores = [answer["score"] for answer in step["answers"]]
    shares = [score / sum(scores) for score in scores]
    assert step["entropy"] == pytest.approx(-sum(p * math.log(p) for p in shares), abs=1e-3)
