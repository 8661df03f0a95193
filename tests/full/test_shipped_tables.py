"""The shipped policy, over a folder of tables that it has never seen."""

import pytest
from harness import CHOICE, ROOT, Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    rivers = tmp_path_factory.mktemp("tables") / "rivers.csv"
    rivers.write_text("name,length,country\nAlda,310,Peru\nAlda,310,Chile\nBrenn,95,Peru\n")
    with Server("--model", CHOICE, "--graph", ROOT / "examples/shop", "--graph", rivers) as server:
        yield server.wait_until_ready()


@pytest.mark.parametrize(
    ("graph", "question", "expected"),
    [
        ("shop", "What is the price of the Ridge Tent?", {"289.5"}),
        ("shop", "Which customers live in Porto?", {"Tomás Lindqvist", "Noor Castellane"}),
        ("shop", "Which products come from a supplier in Norway?", {"Ridge Tent", "Drift Kayak"}),
        ("shop", "Who wishes for the Drift Kayak?", {"Maren Okafor", "Wendell Ibarra"}),
        ("shop", "How many orders does Maren Okafor have?", {"3"}),
        ("shop", "What is the cheapest product?", {"Trail Socks"}),
        ("rivers", "What is the country of Alda?", {"Peru", "Chile"}),
    ],
)
def test_simple_questions_are_answered(server, graph, question, expected):
    reply = server.ask({"question": question, "graph": graph})
    assert {answer["label"] for answer in reply["answers"]} == expected, reply.get("detail")
