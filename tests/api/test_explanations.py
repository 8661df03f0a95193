"""The logical graph against labelled sentences, and each unit's influence."""

import pytest
import sentences
from harness import ROOT
from samples import ANALYZE, CHOOSE

QUESTION = {
    "context": "If the café 🙂 opens, Zoë goes. She didn't go. Tea is hot.",
    "question": "What follows?",
    "options": ["It opened.", "It did not open, so she stayed.", "Nothing."],
}


def test_the_development_sentences_are_right(server):
    checked = sentences.check(server, ROOT / "tests/fixtures/sentences/dev.jsonl")
    assert len(checked) >= 150
    assert [(row["text"], faults) for row, _, faults in checked if faults] == []


def test_co_occurrence_ignores_case_and_inflection(server):
    text = "The DOGS barked. A dog is barking. Tea is hot."
    edges = server.answer(ANALYZE, {"text": text})["syntax"]["edges"]
    assert edges == [{"from": 0, "to": 1, "overlap": 1}]


def test_influence_is_the_fall_when_a_caller_deletes_the_unit(server):
    reply = server.choose({**QUESTION, "influence": True, "explain": "all"})
    seen = []
    for option in reply["options"]:
        for unit in option["explanation"]["logical"]["units"]:
            if unit["source"] == "option":
                assert "influence" not in unit
                continue
            context = QUESTION["context"][: unit["start"]] + QUESTION["context"][unit["end"] :]
            without = server.choose({**QUESTION, "context": context})["options"][option["index"]]
            fall = option["probability"] - without["probability"]
            assert unit["influence"] == pytest.approx(fall, abs=1e-5)
            seen.append(fall)
    assert len(seen) == 4 * 3
    assert max(map(abs, seen)) > 1e-3


def test_influence_changes_nothing_else(server):
    plain, measured = (server.choose({**QUESTION, "influence": on}) for on in (False, True))
    for unit in measured["options"][measured["answer"]["index"]]["explanation"]["logical"]["units"]:
        unit.pop("influence", None)
    assert plain["options"] == measured["options"]


def test_influence_needs_no_passage_and_works_in_an_array(server):
    bare, full = server.choose([{**QUESTION, "context": "", "influence": True}, QUESTION])
    assert "influence" not in str(bare) + str(full)
    assert len(bare["options"]) == len(full["options"]) == 3


@pytest.mark.parametrize(
    ("change", "pointer", "detail"),
    [
        ({"explain": "none"}, "/influence", 'explain is "none"'),
        ({"influence": "yes"}, "/influence", "string"),
        ({"context": "Go! " * 65}, "/context", '65 units; with "influence" the limit is 64'),
    ],
)
def test_influence_is_refused_clearly(server, change, pointer, detail):
    reply = server.post(CHOOSE, {**QUESTION, "influence": True, **change})
    assert (reply.status, reply.json["pointer"]) == (422, pointer)
    assert detail in reply.json["detail"]
