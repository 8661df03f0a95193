"""The seeded policy picks arbitrary readings, so these hold for any reading that it may pick."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import POLICY, TINY_MODELS
from samples import ASK, PETS_QUESTION, QUESTION, STAFF, labels, without_timing

QUESTIONS = [
    "Who works in Research?",
    "Where is the department of Lin Wei located?",
    "How many people work in Research?",
    "Who in Research has the highest salary?",
    "Who in Research has a salary above 5000?",
    "What is the salary of Zoë Brandt?",
]


def cell(term):
    return term.get("id", term.get("value"))


def trees(reply):
    return [(step["question"], labels(step["answers"])) for step in reply["steps"]]


def test_steps_are_ordered_and_rest_on_the_graphs_own_triples(server):
    replies = server.ask([{"question": question} for question in QUESTIONS])
    evidence = []
    for reply in replies:
        for reading in reply, *reply["alternatives"]:
            for order, step in enumerate(reading["steps"], 1):
                assert step["order"] == order
                assert all(earlier < order for earlier in step["inputs"])
                evidence += step["evidence"]
        tokens = reply["attention"]["tokens"]
        rows = reply["attention"]["steps"]
        assert [len(row) for row in rows] == [len(tokens)] * len(reply["steps"])
        if reply["status"] == "answered":
            assert labels(reply["answers"]) == labels(reply["steps"][-1]["answers"])
    assert evidence
    for fact in evidence:  # An edge that was read backwards would not be among them.
        assert [cell(fact[part]) for part in ("subject", "relation", "object")] in STAFF


def test_entity_offsets_count_code_points(server):
    question = "🎻 What is the salary of Zoë Brandt?"
    entities = server.ask({"question": question})["entities"]
    assert "Zoë Brandt" in [entity.get("id") for entity in entities]
    for entity in entities:
        assert question[entity["start"] : entity["end"]] == entity["text"]


def test_inline_triples_are_read_as_a_file_is(server):
    served = server.ask({"question": QUESTIONS[3]})
    inline = server.ask({"question": QUESTIONS[3], "triples": STAFF})
    assert served["graph"]["name"] == "staff"
    assert inline["graph"] == {"name": "inline", "version": served["graph"]["version"]}
    assert trees(inline) == trees(served)


def test_pages_add_up_to_the_whole(pets_server, listing):
    question, whole = listing
    request = {"question": question, "max_answers": 2}
    pages = pets_server.ask([{**request, "offset": offset} for offset in (0, 2, 4, 6)])
    assert [len(page["answers"]) for page in pages] == [2, 2, whole["total_answers"] - 4, 0]
    assert [answer for page in pages for answer in page["answers"]] == whole["answers"]
    assert [row for page in pages for row in page["table"]["rows"]] == whole["table"]["rows"]
    assert {page["total_answers"] for page in pages} == {whole["total_answers"]}


def test_a_pin_settles_what_a_name_means(server):
    entities = server.ask({**PETS_QUESTION, "pins": [{"text": "Mira", "id": "Otto"}]})["entities"]
    assert [(entity["text"], entity["id"]) for entity in entities] == [("Mira", "Otto")]


def test_a_question_about_nothing_in_the_graph_says_why(server):
    reply = server.ask({"question": "Who painted Guernica?"})
    assert (reply["status"], reply["answers"]) == ("unanswerable", [])
    assert "Guernica" in reply["detail"]


def test_explain_none_leaves_out_only_the_reasoning(server):
    full = without_timing(server.ask(PETS_QUESTION))
    for name in "steps", "sparql", "attention", "alternatives":
        del full[name]
    assert without_timing(server.ask({**PETS_QUESTION, "explain": "none"})) == full


def test_answers_are_the_same_alone_and_among_other_work(server):
    requests = [{"id": i, "question": question} for i, question in enumerate(QUESTIONS)]
    alone = [server.ask(request) for request in requests]
    with ThreadPoolExecutor(1) as other:
        background = other.submit(server.choose, [{**QUESTION, "explain": "none"}] * 16)
        together = server.ask(requests)
        assert len(background.result()) == 16
    for got, wanted in zip(together, alone, strict=True):
        assert (got["id"], trees(got)) == (wanted["id"], trees(wanted))
        assert got["confidence"] == pytest.approx(wanted["confidence"], abs=1e-3)


def test_reranking_is_a_second_pass_that_batching_does_not_change(start_server, staff_file):
    server = start_server(*TINY_MODELS, "--graph", staff_file)
    requests = [{"question": question} for question in QUESTIONS]
    alone = [server.ask(request) for request in requests]
    judged = sum(reply["status"] != "unanswerable" for reply in alone)
    assert judged > 0
    assert server.metrics()['ergo_batch_size_sum{queue="policy"}'] == len(requests) + judged
    for got, wanted in zip(server.ask(requests), alone, strict=True):
        assert trees(got) == trees(wanted)
        assert got["confidence"] == pytest.approx(wanted["confidence"], abs=1e-3)
        assert sum(each["confidence"] for each in (got, *got["alternatives"])) <= 1.001


def test_several_graphs_each_with_its_policy(start_server, tiny, pets_file):
    server = start_server(*tiny, "--graph", pets_file, "--policy", f"pets={POLICY}")
    graphs = server.get("/v1/graphs").json["graphs"]
    assert [(it["name"], it["sizes"]["triples"]) for it in graphs] == [("staff", 10), ("pets", 25)]

    problem = server.post(ASK, {"question": "What does Mira own?"}).json
    assert (problem["code"], problem["pointer"]) == ("missing_field", "/graph")
    assert "staff, pets" in problem["detail"]

    reply = server.ask({"question": "What does Mira own?", "graph": "pets"})
    assert reply["graph"] == {"name": "pets", "version": graphs[1]["version"]}
    metrics = server.metrics()
    assert metrics['ergo_batch_size_sum{queue="policy:pets"}'] == 2  # The search, and the verifier.
    assert metrics[f'ergo_complex_questions_total{{status="{reply["status"]}"}}'] == 1
