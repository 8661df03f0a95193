"""The shipped models, as `make run` serves them."""

import json

import pytest
from harness import ROOT, run_ergo

FIRST_FILM = (
    "What is the first film that the 38th Governor of California and Linda Hamilton co-starred in?"
)


def labels(items):
    return [item["label"] for item in items]


def test_the_papers_question_is_answered_in_order(shipped_server):
    reply = shipped_server.ask({"question": FIRST_FILM})
    assert labels(reply["answers"]) == ["The Terminator"]
    assert reply["answers"][0]["values"] == {"release year": 1984}
    assert [entity["text"] for entity in reply["entities"]] == [
        "38th Governor of California",
        "Linda Hamilton",
    ]
    steps = reply["steps"]
    assert [step["operation"] for step in steps] == ["follow", "follow", "intersect", "best"]
    governor = next(step for step in steps if step["relation"]["label"] == "position held")
    assert governor["question"] == "Who held the position 38th Governor of California?"
    assert labels(governor["answers"]) == ["Arnold Schwarzenegger"]
    for step in steps:
        assert step["evidence"]
        assert all(order < step["order"] for order in step["inputs"])


@pytest.mark.parametrize(
    ("question", "status", "detail"),
    [
        ("Who directed Zorblax Returns?", "unanswerable", "Zorblax"),
        ("who directed zorblax", "unanswerable", "zorblax"),
        ("which directors are from peru", "unanswerable", "peru"),
        ("hello", "unanswerable", "hello"),
        ("What is the median running time of all films?", "unanswerable", '"median"'),
        ("What is the shoe size of James Cameron?", "unanswerable", "shoe size"),
        ("Which films did James Cameron direct before 1950?", "empty", "step 2"),
        ("Who was the Governor of California?", "ambiguous", "Governor of California"),
    ],
)
def test_no_answer_is_explained(shipped_server, question, status, detail):
    reply = shipped_server.ask({"question": question})
    assert (reply["status"], reply["answers"]) == (status, [])
    assert detail in reply["detail"]


def test_a_pin_settles_an_ambiguous_name(shipped_server):
    question = "Who was the Governor of California?"
    entity = shipped_server.ask({"question": question})["entities"][0]
    office = next(c for c in entity["candidates"] if c["label"].startswith("33rd"))
    pins = [{"text": entity["text"], "id": office["id"]}]
    assert labels(shipped_server.ask({"question": question, "pins": pins})["answers"]) == [
        "Ronald Reagan"
    ]


def test_a_graph_sent_with_the_request_needs_no_training(shipped_server):
    triples = [
        ["Aurora", "captain", "Ines Castellano"],
        ["Petrel", "captain", "Tom Whitlock"],
        ["Aurora", "home port", "Bergen"],
        ["Petrel", "home port", "Leith"],
    ]
    question = "Who is the captain of the ship whose home port is Leith?"
    assert labels(shipped_server.ask({"question": question, "triples": triples})["answers"]) == [
        "Tom Whitlock"
    ]


def test_the_policy_keeps_its_score_on_the_development_graph():
    books = ROOT / "bench/books"
    result = run_ergo("eval", "--json", "--graph", books, books / "questions.jsonl")
    assert json.loads(result.stdout)["complex_question"]["hits_at_1"] >= 0.7


def test_the_order_of_options_does_not_matter(shipped_server):
    row = json.loads((ROOT / "examples/choice/questions.jsonl").read_text().splitlines()[0])
    forward, backward = (
        [
            option["logit"]
            for option in shipped_server.choose({**row, "options": options})["options"]
        ]
        for options in (row["options"], row["options"][::-1])
    )
    assert forward == pytest.approx(backward[::-1], abs=1e-3)
    assert max(forward) - min(forward) > 0.01


def test_the_deduction_model_tells_a_valid_step_from_a_fallacy():
    options = ["Yes", "No", "Cannot be determined"]
    rule = "If the pump fails, the cellar floods."
    wanted = {
        (f"{rule} The pump failed.", "Did the cellar flood?"): "Yes",
        (f"{rule} The cellar did not flood.", "Did the pump fail?"): "No",
        (f"{rule} The cellar flooded.", "Did the pump fail?"): "Cannot be determined",
        ("All otters swim. Pip is an otter.", "Does Pip swim?"): "Yes",
    }
    rows = [{"context": c, "question": q, "options": options} for c, q in wanted]
    result = run_ergo("choose", "--json", "--model", "deduction", "-", input=json.dumps(rows))
    assert [reply["answer"]["text"] for reply in json.loads(result.stdout)] == [*wanted.values()]
