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
        ("shop", "Which customers wish for the Drift Kayak?", {"Maren Okafor", "Wendell Ibarra"}),
        ("shop", "How many orders does Maren Okafor have?", {"3"}),
        ("shop", "What is the cheapest product?", {"Trail Socks"}),
        (
            "shop",
            "Which customers live in Porto or Bergen?",
            {"Jonas Achterberg", "Maren Okafor", "Noor Castellane", "Tomás Lindqvist"},
        ),
        ("shop", "Who has placed the most orders?", {"Maren Okafor"}),
        (
            "shop",
            "Which customers have fewer than 2 orders?",
            {"Noor Castellane", "Wendell Ibarra"},
        ),
        ("shop", "Which products cost more than the average?", {"Drift Kayak", "Ridge Tent"}),
        ("shop", "Which is heavier, the Ridge Tent or the Drift Kayak?", {"Drift Kayak"}),
        ("shop", "Has Maren Okafor ordered the Ridge Tent?", {"yes"}),
        ("shop", "What is the second most expensive product?", {"Ridge Tent"}),
        ("shop", "What is the average price of products from Norwegian suppliers?", {"719.75"}),
        ("shop", "What colour is the Ridge Tent?", set()),
        ("rivers", "What is the total length of the rivers?", {"715"}),
        ("rivers", "Which rivers are not in Peru?", {"Alda"}),
        ("rivers", "What is the country of Alda?", {"Peru", "Chile"}),
    ],
)
def test_questions_are_answered(server, graph, question, expected):
    reply = server.ask({"question": question, "graph": graph})
    assert {answer["label"] for answer in reply["answers"]} == expected, reply.get("detail")


def test_further_columns_come_as_values(server):
    reply = server.ask(
        {"question": "List the products with their price and weight", "graph": "shop"}
    )
    tent = next(answer for answer in reply["answers"] if answer["label"] == "Ridge Tent")
    assert tent["values"] == {"price": 289.5, "weight kg": 2.4}
