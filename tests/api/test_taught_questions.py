"""The shipped policy on questions that use a manifest's words, which it was never trained on."""

import json
import re

import pytest
from graph_support import SHOP, write
from harness import CHOICE, ROOT, SANITIZER, Server
from vocabulary_support import ALIASES, taught

pytestmark = pytest.mark.skipif(
    bool(SANITIZER), reason="the real encoders are slow under a sanitizer"
)

MANUAL = (ROOT / "docs/vocabulary.md").read_text()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("taught")
    aliases = {id: names for id, names in ALIASES.items() if id != "sales.profit"}
    graphs = [taught(folder / "shop"), taught(folder / "aliases", define={}, aliases=aliases)]
    manual = json.loads(re.search(r"```json(.*?)```", MANUAL, re.DOTALL)[1])
    graphs.append(write(folder / "manual", {"graph.json": manual | {"files": [str(SHOP)]}}))
    header = ["name", *(f"reading_{a}{b}" for a in "abcdefgh" for b in "stuvwxyz")]
    lines = [header, ["Ayr", *"1" * 64], ["Bath", *"2" * 64], ["Cork", *"4" * 64]]
    band = "CASE WHEN reading_as > 1 THEN 'stormy' ELSE 'calm' END"
    wide = {"files": ["sites.csv"], "define": {"sites.band": band}}
    text = "".join(",".join(line) + "\n" for line in lines)
    graphs.append(write(folder / "wide", {"sites.csv": text, "graph.json": wide}))
    with Server("--model", CHOICE, *(f"--graph={it}" for it in graphs)) as server:
        yield server.wait_until_ready()


def ask(server, question, **fields):
    return server.ask({"graph": "shop", "question": question, "explain": "none"} | fields)


def rows_of(reply):
    rounded = [
        [round(c, 1) if isinstance(c, float) else c for c in r] for r in reply["table"]["rows"]
    ]
    return sorted(rounded)


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("What is the total turnover?", [[670]]),  # And not the turnover tax.
        ("What is the total turnover tax?", [[21]]),
        ("total turnover by region", [["North", 220], ["South", 150], ["West", 300]]),
        ("total turnover of bulk sales", [[220]]),
        ("total turnover of late sales", [[140]]),
        ("total turnover of small sales", [[90]]),
        ("total turnover by size", [["large", 520], ["medium", 60], ["small", 90]]),
        ("total turnover of refunded sales", [[100]]),  # And not of the grade R.
        ("total turnover for nordic buyers", [[310]]),
        ("total earnings by region", [["North", 90], ["South", 85], ["West", 3]]),
        ("total outlay by region", [["North", 130], ["South", 65], ["West", 297]]),
        ("margin by region", [["North", 40.9], ["South", 56.7], ["West", 1]]),
        ("average margin by region", [["North", 40.9], ["South", 56.7], ["West", 1]]),
        ("What is the margin in the North?", [[40.9]]),
        ("Which region has the highest margin?", [["South", 56.7]]),
        ("Which sale has the highest margin?", [["sale 4", 80, 4]]),
        ("What is the total takings in 2024?", [[150]]),
    ],
)
def test_a_term_is_asked_about_like_a_column(server, question, rows):
    reply = ask(server, question, min_confidence=0)
    assert rows_of(reply) == rows, reply.get("reading") or reply["detail"]


@pytest.mark.parametrize("question", ["What is the highest margin?", "What is the median margin?"])
def test_a_measure_is_not_given_for_another_aggregate_of_it(server, question):
    assert not ask(server, question)["answers"]


def test_aliases_need_no_definitions(server):
    reply = ask(server, "total qty of refunded sales", graph="aliases", min_confidence=0)
    assert rows_of(reply) == [[6]] and "the st is refunded (R)" in reply["reading"]
    assert rows_of(ask(server, "total outlay", graph="aliases")) in ([[492]], [])


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("total revenue by band", "total revenue for each product's band"),
        ("total turnover of bulk orders", "total revenue, over the orders where the bulk is yes"),
        ("basket by month", "basket for each month"),
    ],
)
def test_the_manuals_questions_can_be_asked(server, question, said):
    assert f'"{question}"' in MANUAL
    assert said in ask(server, question, graph="manual", min_confidence=0)["reading"]


def test_a_term_is_shown_among_many_columns(server):
    assert rows_of(
        ask(server, "How many stormy sites are there?", graph="wide", min_confidence=0)
    ) == [[2]]


def test_a_word_that_is_not_known_is_named(server):
    reply = ask(server, "What is the total freight of the sales?", min_confidence=1)
    assert '"freight"' in reply["detail"] and '"define"' in reply["detail"]
