"""A manifest's examples. The policy here is the seeded one, so every right answer is theirs."""

import pytest
from graph_support import graph_command, refusal
from harness import TINY_MODELS, Server
from plan_support import call, key, named, path, plan, scan, step
from vocabulary_support import taught

SOLD, QTY, REGION = path("sales.sold_on"), path("sales.qty"), path("sales.region")
BUYER = path("sales.buyer_id->buyers")
TURNOVER = call("sum", path("sales.turnover"))
TOTAL = step("aggregate", measures=named(turnover=TURNOVER))


def where(*tests):
    return plan(scan("sales"), *(step("filter", where=test) for test in tests), TOTAL)


def day(text):
    return {"date": text}


EXAMPLES = {
    "How is the shop doing?": where(),
    "How is the shop doing in the North in 2024?": where(
        call("in", REGION, ["North"]), call("=", SOLD, 2024)
    ),
    "How is the shop doing in the South in 2024?": where(call("=", QTY, 2)),  # It overrules.
    "What did Maren Okafor bring in?": where(call("in", BUYER, [{"thing": "buyers/1"}])),
    "Haul from deals over 10": where(call(">", QTY, 10)),
    "Haul for 2023": where(call(">=", SOLD, day("2023-01-01")), call("<", SOLD, day("2024-01-01"))),
    "Haul of the year 2023": where(call("=", call("year", SOLD), 2023)),
    "Haul between 2 and 5": where(call("between", QTY, 2, 5)),
    "Haul in May": where(call("in", call("month_name", SOLD), ["May"])),
    "Haul last month": where(call("=", SOLD, day("2024-02"))),
    "Haul up to last quarter": where(call("<", SOLD, day("2024-01-01"))),
    "Haul this year and last year": where(call("in", call("year", SOLD), [2023, 2022])),
    "Haul around West": where(call("in", REGION, ["West", "South"])),
    "Refunded haul": where(call("in", path("sales.st"), ["R"])),
    "Our 2 star deals": plan(
        scan("sales"),
        step("limit", count=2, by=key(call("round", QTY, 0), descending=True)),
        TOTAL,
    ),
    "Double the haul over 2": plan(
        scan("sales"),
        step("filter", where=call(">", QTY, 2)),
        step("aggregate", measures=named(twice=call("*", TURNOVER, 2))),
    ),
    "Swing in 2024": plan(
        scan("sales"),
        step(
            "aggregate",
            measures=key(
                call("-", *(TURNOVER | {"where": call("=", SOLD, it)} for it in (2024, 2023)))
            ),
        ),
    ),
    "Lead of North over South": plan(
        scan("sales"),
        step(
            "aggregate",
            measures=key(
                call(
                    "-", *(TURNOVER | {"where": call("=", REGION, it)} for it in ("North", "South"))
                )
            ),
        ),
    ),
}
ENTRIES = [{"question": question, "plan": it} for question, it in EXAMPLES.items()]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    aliases = {"sales.st=R": "refunded", "sales.st=S": "kept"}
    taught(folder / "shop", examples=ENTRIES, aliases=aliases)
    graph_command("build", folder / "shop")
    with Server(*TINY_MODELS, "--graph", folder / "shop.ergo", "--threads", "1") as server:
        yield server.wait_until_ready()


def ask(server, question):
    return server.ask({"question": question, "today": "2024-05-03"})


def example_used(reply):
    said = [it for it in reply["warnings"] if it.startswith("the plan is from the example")]
    return said[0].split('"')[1] if said else None


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("How is the shop doing?", 670),
        ("how's our shop doing", 670),
        ("Could you please tell me how the shop is performing?", 670),
        ("How is the shop doing in the North in 2024?", 100),
        ("How was the shop doing in the West in 2023?", 300),
        ("How is the shop doing in north in February 2024?", 40),
        ("In 2023, how was the shop doing in the North?", 120),
        ("How is the shop doing in the North last year?", 120),
        ("How is the shop doing in the South in 2024?", 50),
        ("What did Omar Haddad bring in?", 360),
        ("What did Walsh bring in?", 150),
        ("haul from deals over 4", 580),
        ("Haul from deals of more than 12", 100),
        ("Haul for 2024", 250),
        ("Haul of the year 2024", 250),
        ("Haul between 10 and 12", 420),
        ("Haul in December", 400),
        ("Haul last month", 50),  # Counted from today, and not from when the plan was made.
        ("Haul around West", 450),
        ("kept haul", 270),
        ("Our 3 star deals", 520),
        ("Our 1 star deal", 100),
        ("Double the haul over 2", 1160),
        ("Swing in 2024", -170),
        ("Lead of South over North", -70),
        ("Lead of West over North", 80),
    ],
)
def test_an_example_answers_its_rewordings(server, question, value):
    reply = ask(server, question)
    assert example_used(reply) in EXAMPLES
    assert (reply["status"], reply["table"]["rows"]) == ("answered", [[value]])
    assert server.ask({"plan": reply["plan"]})["table"] == reply["table"]


@pytest.mark.parametrize(
    "question",
    [
        # A condition that the example lacks, or lacks one that it has.
        "How is the shop doing in Norway?",
        "How is the shop doing online?",
        "How is the shop doing by month?",
        "How is the shop not doing?",
        "Is the shop doing?",
        "How is the shop doing in the North?",
        "How is the shop doing in the North in 2024 for bulk sales?",
        "How is the shop doing in the North or the West in 2024?",
        "How is the shop doing outside the North in 2024?",
        "How is the shop doing in the North before 2024?",
        # A value of another sort.
        "How is the shop doing in Spain in 2024?",
        "How is the shop doing in Narnia in 2024?",
        "What did Ridge Tent bring in?",
        "What did Maren Zorblax bring in?",
        "Haul from deals under 10",
        "Haul from deals over 10 kg",
        "Haul from deals over 10%",
        "Haul of the year March 2024",
        "Our 2.5 star deals",
        # The plan has a value that follows from the question's, or that only looks like it.
        "Haul around North",
        "Double the haul over 5",
        "Swing in 2023",
        # Its dates are no longer those that the question means.
        "Haul up to last quarter",
        "Haul this year and last year",
    ],
)
def test_an_example_answers_no_other_question(server, question):
    assert example_used(ask(server, question)) is None


def test_the_reply_is_about_the_values_that_were_asked(server):
    reply = ask(server, "Lead of West over North")
    assert example_used(reply) == "Lead of North over South"
    assert [it["text"] for it in reply["entities"]] == ["West", "North"]
    for text in reply["reading"], reply["table"]["columns"][0]["name"]:
        assert "South" not in text and text.index("West") < text.index("North")


@pytest.mark.parametrize(
    ("example", "said"),
    [
        ({"question": "Why?"}, 'example 2 must be an object with a "question" and a "plan"'),
        (
            {"question": "Why?", "plan": where(call(">", path("sales.qyt"), 1))},
            'example 2, "Why?", at /plan/steps/1/where/args/0/path/0: there is no relation '
            '"sales.qyt"; there is "sales.qty"',
        ),
    ],
)
def test_a_bad_example_stops_the_load(tmp_path, example, said):
    assert said in refusal("info", taught(tmp_path, examples=[ENTRIES[0], example]))
