from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import CHOICE
from samples import ANALYZE, CHOOSE, QUESTION, TABLE_1, logits, numbered_question


def explained(reply):
    return [option["index"] for option in reply["options"] if "explanation" in option]


def test_the_answer_is_the_most_probable_option(server):
    reply = server.choose({**QUESTION, "id": "q1"})
    probabilities = [option["probability"] for option in reply["options"]]
    best = probabilities.index(max(probabilities))
    assert sum(probabilities) == pytest.approx(1, abs=1e-5)
    assert reply["answer"] == {
        "index": best,
        "text": QUESTION["options"][best],
        "probability": probabilities[best],
    }
    assert (reply["id"], reply["model"], explained(reply)) == ("q1", "choice", [best])


def test_table_1_has_five_units_two_edges_and_two_negations(server):
    logical = server.answer(ANALYZE, {"text": TABLE_1})["logical"]
    units = logical["units"]
    assert [unit["name"] for unit in units] == ["U1", "U2", "U3", "U4", "U5"]
    assert [unit["name"] for unit in units if unit["negated"]] == ["U3", "U5"]
    assert [unit["name"] for unit in units if unit["role"] == "condition"] == ["U2", "U4"]
    assert logical["edges"] == [
        {
            "from": 1,
            "to": 0,
            "connective": "only if",
            "kind": "necessary",
            "implies": {"if": 0, "then": 1, "if_negated": False, "then_negated": False},
        },
        {
            "from": 3,
            "to": 2,
            "connective": "unless",
            "kind": "unless",
            "implies": {"if": 3, "then": 2, "if_negated": True, "then_negated": True},
        },
    ]
    assert logical["expression"] == "(U1 → U2) ∧ (¬U4 → ¬U3) ∧ ¬U5"


def test_table_1_is_explained_with_attention_maps(server):
    passage = server.answer(ANALYZE, {"text": TABLE_1})["logical"]
    for option in server.choose({**QUESTION, "explain": "all"})["options"]:
        explanation = option["explanation"]
        logical = explanation["logical"]
        assert logical["units"][:5] == passage["units"]
        assert [unit["source"] for unit in logical["units"][5:]] == ["option"]
        assert logical["edges"] == passage["edges"]
        assert logical["expression"] == passage["expression"]
        for graph in logical, explanation["syntax"]:
            size = len(graph["units"])
            assert [len(row) for row in graph["attention"]] == [size] * size
            assert [sum(row) for row in graph["attention"]] == pytest.approx([1] * size, abs=1e-4)
        assert len(explanation["question_attention"]) == 6
        assert sum(explanation["question_attention"]) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    ("fields", "wanted"),
    [
        ({"explain": "none"}, []),
        ({"explain": "all"}, [0, 1, 2]),
        ({"target": 0}, [0]),
        ({"target": 2.0}, [2]),
        ({"target": 1, "explain": "none"}, []),
    ],
)
def test_explain_and_target_choose_what_is_explained(server, fields, wanted):
    assert explained(server.choose({**QUESTION, **fields})) == wanted


def test_offsets_count_code_points(server):
    request = {
        "context": "  Zoë 🎻 plays only if 李 sings. 🎺 José will not dance.",
        "question": "Who?",
        "options": ["😀 Zoë plays because Åsa sings.", "Nobody."],
        "target": 0,
    }
    explanation = server.choose(request)["options"][0]["explanation"]
    texts = {"context": request["context"], "option": request["options"][0]}
    for graph in "logical", "syntax":
        units = explanation[graph]["units"]
        assert {unit["source"] for unit in units} == {"context", "option"}
        for unit in units:
            assert texts[unit["source"]][unit["start"] : unit["end"]] == unit["text"]


def test_the_context_is_optional_and_null_is_left_out(server):
    bare = {"question": "Which is larger?", "options": ["a whale", "a wren"]}
    nulls = dict.fromkeys(["context", "explain", "target", "model", "truncate", "id"])
    assert logits(server.choose(bare)) == logits(server.choose(bare | nulls))


def test_a_rows_label_and_kind_change_nothing(server):
    row = {**QUESTION, "label": 1, "kind": "must be true"}
    assert logits(server.choose(row)) == logits(server.choose(QUESTION))


def test_truncation_never_cuts_inside_a_character(server):
    request = {**QUESTION, "context": "鐘が鳴る🔔" * 400, "target": 0}
    assert server.post(CHOOSE, request).json["code"] == "too_long"
    reply = server.choose({**request, "truncate": True})
    assert reply["usage"]["truncated"]
    unit = reply["options"][0]["explanation"]["logical"]["units"][0]
    assert request["context"][unit["start"] : unit["end"]] == unit["text"]


def test_scores_are_the_same_alone_in_an_array_and_among_other_clients(start_server, tiny):
    server = start_server(*tiny)
    questions = [numbered_question(number) for number in range(24)]
    alone = [logits(server.choose(question)) for question in questions]
    with ThreadPoolExecutor(8) as clients:
        concurrent = list(clients.map(server.choose, questions))
    for replies in server.choose(questions), concurrent:
        assert [reply["id"] for reply in replies] == list(range(24))
        for reply, wanted in zip(replies, alone, strict=True):
            assert logits(reply) == pytest.approx(wanted, abs=1e-4)
    metrics = server.metrics()
    assert metrics['ergo_batch_size_sum{queue="model:choice"}'] == 72
    assert metrics['ergo_batch_size_count{queue="model:choice"}'] < 72, "nothing was batched"


def test_a_question_past_the_batch_budget_runs_alone(server, start_server, tiny):
    narrow = start_server(*tiny, "--max-batch-tokens", 8)
    for reply in narrow.choose([QUESTION, QUESTION]):
        assert logits(reply) == pytest.approx(logits(server.choose(QUESTION)), abs=1e-4)


def test_the_largest_question_is_answered(server):
    request = {
        "context": "If it rains, we stay. " * 200,
        "question": "So?",
        "options": [f"Option {i}." for i in range(16)],
        "truncate": True,
        "explain": "none",
    }
    assert len(server.choose(request)["options"]) == 16


def test_model_chooses_among_several(start_server, tiny):
    server = start_server(*tiny, "--model", f"second={CHOICE}")
    replies = server.choose([QUESTION, {**QUESTION, "model": "second"}])
    assert [reply["model"] for reply in replies] == ["choice", "second"]
    assert server.metrics()['ergo_batch_size_sum{queue="model:second"}'] == 1
