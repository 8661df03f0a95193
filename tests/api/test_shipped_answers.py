"""The shipped models on the examples, and on pairs of questions whose answers must fit together."""

import json

import pytest
import recording
from harness import ROOT, SANITIZER, Server

pytestmark = pytest.mark.skipif(
    bool(SANITIZER), reason="the real encoders are slow under a sanitizer"
)

PRODUCTS = {
    *("Ridge Tent", "Summit Stove", "Drift Kayak", "Willow Paddle", "Merino Jumper"),
    *("Storm Jacket, Long", "Glow Lantern", "Trail Socks"),
}


@pytest.fixture(scope="module")
def shipped():
    with Server("--graph", ROOT / "examples/shop", "--graph", ROOT / "examples/films") as server:
        yield server.wait_until_ready()


def answers(server, graph, question):
    reply = server.ask({"graph": graph, "question": question, "explain": "none"})
    assert reply["status"] == "answered", (question, reply["detail"])
    return {row[0] for row in reply["table"]["rows"]}


@pytest.mark.parametrize("name", recording.OWN_SETS)
def test_the_policy_answers_as_recorded(name):
    recording.assert_as_recorded(name, recording.answer_own(name))


@pytest.mark.parametrize(
    ("graph", "one", "other"),
    [
        ("shop", "What is the cheapest product?", "Which product has the lowest price?"),
        ("shop", "Which products cost over 100?", "Which products have a price above 100?"),
        ("shop", "Which customers live in Porto?", "customers in porto"),
        ("shop", "How many orders are there?", "What is the number of orders?"),
        ("films", "Who directed Jaws?", "Who was the director of Jaws?"),
        ("films", "Which films did Ridley Scott direct?", "List the movies by Ridley Scott."),
    ],
)
def test_another_wording_gives_the_same_answers(shipped, graph, one, other):
    assert answers(shipped, graph, one) == answers(shipped, graph, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Which products are in Camping?", "Which products are not in Camping?"),
        ("Which products cost more than 120?", "Which products cost at most 120?"),
        ("Which products cost less than 120?", "Which products cost at least 120?"),
        ("Which products come from Fjellverk?", "Which products do not come from Fjellverk?"),
    ],
)
def test_a_denial_gives_the_rest(shipped, one, other):
    assert answers(shipped, "shop", other) == PRODUCTS - answers(shipped, "shop", one)


@pytest.mark.parametrize(
    ("graph", "wide", "narrow"),
    [
        ("shop", "Which products are in Camping?", "Which products in Camping cost less than 100?"),
        ("shop", "Which customers live in Porto or Bergen?", "Which customers live in Porto?"),
        (
            "films",
            "Which films did James Cameron direct?",
            "Which films did James Cameron direct before 1990?",
        ),
    ],
)
def test_a_further_condition_gives_a_subset(shipped, graph, wide, narrow):
    assert answers(shipped, graph, narrow) < answers(shipped, graph, wide)


def test_a_count_is_the_size_of_its_list(shipped):
    listed = answers(shipped, "films", "Which films did Ridley Scott direct?")
    assert answers(shipped, "films", "How many films did Ridley Scott direct?") == {len(listed)}


def test_the_opposite_superlative_gives_the_other_end(shipped):
    assert answers(shipped, "shop", "What is the most expensive product?") == {"Drift Kayak"}
    assert answers(shipped, "shop", "What is the least expensive product?") == {"Trail Socks"}


@pytest.mark.parametrize(
    ("context", "question"),
    [
        ("If the pump fails, the cellar floods. The pump failed.", "Did the cellar {}flood?"),
        ("All otters swim. Pip is an otter.", "Is it true that Pip does {}swim?"),
    ],
)
def test_a_denied_claim_gets_the_opposite_option(shipped, context, question):
    request = {"context": context, "options": ["Yes", "No", "Cannot be determined"]}
    plain, denied = (
        shipped.choose(request | {"question": question.format(word)})["answer"]["text"]
        for word in ("", "not ")
    )
    assert (plain, denied) == ("Yes", "No")


def test_the_multiple_choice_examples_are_answered(shipped):
    lines = (ROOT / "examples/choice/questions.jsonl").read_text().splitlines()
    rows = [json.loads(line) | {"explain": "none"} for line in lines]
    right = [
        got["answer"]["index"] == row["label"]
        for got, row in zip(shipped.choose(rows), rows, strict=True)
    ]
    assert sum(right) >= 7  # Of 12. It gets 8, and chance would give 3.


def test_a_class_beside_a_name_settles_a_tie(shipped):
    triples = [[kind, "type", kind.title()] for kind in ("bank", "theatre")]
    triples += [[kind, "label", "Crown"] for kind in ("bank", "theatre")]
    triples += [["bank", "city", "Hull"], ["theatre", "city", "Bath"]]
    request = {"triples": triples, "min_confidence": 0}
    reply = shipped.ask(request | {"question": "Which city is the theatre Crown in?"})
    assert reply["table"]["rows"] == [["Bath"]]
    assert shipped.ask(request | {"question": "Which city is Crown in?"})["status"] == "ambiguous"


@pytest.mark.parametrize("key", ["category", "city"])
def test_readings_that_start_from_different_tables_do_not_compete(shipped, key):
    reply = shipped.ask(
        {"graph": "shop", "question": f"total quantity by {key}", "min_confidence": 0}
    )
    totals = [total for _, total in reply["table"]["rows"]]
    assert all(totals) and sum(totals) == 19
    same = f"quantity for each {key}"
    assert not [
        each
        for each in reply["alternatives"]
        if same in each["reading"].replace("customer's ", "").replace("product's ", "")
        and "wishes" not in each["reading"]
    ]
