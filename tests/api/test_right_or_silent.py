"""The shipped policy on analysts' questions: the whole table, or no answer."""

import pytest
from harness import CHOICE, SANITIZER, Server

pytestmark = pytest.mark.skipif(
    bool(SANITIZER), reason="the real encoders are slow under a sanitizer"
)

SALES = """seller,region,channel,units,price,weight_g,sold_on
Daniel Frost,North,web,3,10,400,2024-01-06
Daniel Frost,North,shop,1,40,2500,2024-02-12
Irene Walsh,South,web,2,25,900,2024-04-09
Irene Walsh,South,web,4,5,1800,2024-05-20
Omar Haddad,North,web,5,12,3100,2025-05-14
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    sales = tmp_path_factory.mktemp("tables") / "sales.csv"
    sales.write_text(SALES)
    with Server("--model", CHOICE, "--graph", sales) as server:
        yield server.wait_until_ready()


def ask(server, question, **fields):
    return server.ask({"graph": "sales", "question": question, "explain": "none"} | fields)


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("total units by region", [["North", 9], ["South", 6]]),
        ("total units by region for the web channel", [["North", 8], ["South", 6]]),
        (
            "total units by region and channel",
            [["North", "shop", 1], ["North", "web", 8], ["South", "web", 6]],
        ),
        ("What is the median price?", [[12]]),
        ("What percentage of sales are in the South?", [[40]]),
        ("What is the sum of units times price?", [[200]]),
        ("total units in Q2 2024", [[6]]),
        ("How many sales were on a weekend?", [[1]]),
        ("How many sales have a weight over 2 kg?", [[2]]),
        ("How many different sellers are there?", [[3]]),
        ("Which sellers never used the shop channel?", [["Irene Walsh"], ["Omar Haddad"]]),
        ("Are all North sales web sales?", [[False]]),
        ("How many fewer units did the South sell than the North?", [[3]]),
    ],
)
def test_the_whole_question_is_answered(server, question, rows):
    reply = ask(server, question)
    assert sorted(reply["table"]["rows"]) == rows, reply.get("detail")


@pytest.mark.parametrize(("today", "units"), [("2025-06-02", 5), ("2024-03-31", 1)])
def test_last_month_is_counted_from_today(server, today, units):
    assert ask(server, "total units last month", today=today)["table"]["rows"] == [[units]]


@pytest.mark.parametrize(
    "question",
    [
        "How many units did Daniela Frost sell?",
        "How many sales were refunded?",
        "What is the average discount by region?",
        "Which warehouse has the most sales?",
        "How many repeat sellers are there?",
        "total weight in ounces",
        "Did every seller use the web channel?",
    ],
)
def test_what_the_data_lacks_gets_no_answer(server, question):
    reply = ask(server, question)
    assert reply["status"] in ("unanswerable", "unsure") and not reply["answers"]


def test_a_verb_is_not_turned_round(server):
    triples = [["Ashby", "acquired", "Birch"], ["Birch", "acquired", "Corve"]]
    reply = server.ask({"question": "Did Birch acquire Ashby?", "triples": triples})
    assert reply["table"]["rows"] in ([], [[False]])


def test_a_slip_is_corrected_with_a_warning(server):
    reply = ask(server, "What is the total of units for Omar Hadadd?", min_confidence=0)
    assert reply["table"]["rows"] == [[5]]
    assert reply["warnings"] == ['"Omar Hadadd" was taken for a slip, and read as "Omar Haddad"']


def test_an_unsure_reply_offers_plans_that_run(server):
    question = "average price by region"
    reply, best = ask(server, question, min_confidence=1), ask(server, question, min_confidence=0)
    assert (reply["status"], reply["answers"], reply["table"]["rows"]) == ("unsure", [], [])
    assert reply["detail"] and reply["alternatives"][0]["reading"] == best["reading"]
    chosen = server.ask({"graph": "sales", "plan": reply["alternatives"][0]["plan"]})
    assert chosen["table"] == best["table"]


@pytest.mark.parametrize(
    ("field", "value"),
    [("today", "2024"), ("today", "soon"), ("min_confidence", 1.5), ("min_confidence", "high")],
)
def test_a_bad_setting_is_refused(server, field, value):
    request = {"graph": "sales", "question": "total units", field: value}
    reply = server.post("/v1/complex-question", request)
    assert (reply.status, reply.json["pointer"]) == (422, f"/{field}")
