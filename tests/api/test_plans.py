"""Plans sent in place of a question."""

import csv
import io
import json
import re
import sqlite3

import contract
import pytest
from harness import INFERRING, POLICY, ROOT, TINY_MODELS, Server, run_ergo
from plan_support import back, call, key, named, path, plan, scan, step, write_tables
from samples import ASK

SHOP = ROOT / "examples/shop"
STORED = ROOT / "tests/fixtures/v1/plan/share.json"

BUYER, ORDER, BOSS = "orders.person_id->people", "lines.order_id->orders", "people.boss_id->people"
TOWN, FREIGHT, PLACED = path("people.town"), path("orders.freight"), path("orders.placed")
ITEM, QTY = path("lines.item"), path("lines.qty")
PEOPLE, ORDERS, LINES = scan("people"), scan("orders"), scan("lines")
IN_OSLO = step("filter", where=call("=", TOWN, "Oslo"))
SOME = [{"thing": "people/2"}, {"thing": "people/3"}]
N = {"column": "n"}
BY_ITEM = step("aggregate", keys=named(item=ITEM), measures=named(n=call("sum", QTY)))
BY_MONTH = step(
    "aggregate", keys=named(month=call("month", PLACED)), measures=named(n=call("count"))
)


def measure(**values):
    return step("aggregate", measures=named(**values))


def constant(value):
    return [step("scan", things=[1]), step("project", columns=key(value))]


# Steps, and the rows that they give.
TABLES = {
    "scan": ([PEOPLE], [["Ada"], ["Bo"], ["Cy"], ["Di"]]),
    "follow": ([ORDERS, step("follow", to=path(BUYER, "people.town"))], [["Leeds"], ["Oslo"]]),
    "follow, again and again": (
        [
            step("scan", things=SOME[1:]),
            step("follow", to=path({"relation": BOSS, "repeat": True})),
        ],
        [["Ada"], ["Bo"]],
    ),
    "filter": ([PEOPLE, IN_OSLO], [["Ada"], ["Bo"]]),
    "a denial keeps the missing": (
        [PEOPLE, step("filter", where=call("not", IN_OSLO["where"]))],
        [["Cy"], ["Di"]],
    ),
    "!= drops the missing": ([PEOPLE, step("filter", where=call("!=", TOWN, "Oslo"))], [["Cy"]]),
    "union": ([PEOPLE, IN_OSLO, step("union", other=SOME)], [["Ada"], ["Bo"], ["Cy"]]),
    "intersect": ([PEOPLE, IN_OSLO, step("intersect", other=SOME)], [["Bo"]]),
    "subtract": ([PEOPLE, IN_OSLO, step("subtract", other=SOME)], [["Ada"]]),
    "exists": ([PEOPLE, IN_OSLO, step("exists")], [[True]]),
    "aggregate": ([LINES, BY_ITEM], [["Nail", 16], ["Glue", 3], ["Saw", 1]]),
    "a missing key is a group": (
        [PEOPLE, step("aggregate", keys=named(town=TOWN), measures=named(n=call("count")))],
        [["Oslo", 2], ["Leeds", 1], [None, 1]],
    ),
    "project": (
        [
            PEOPLE,
            step(
                "project", keep=True, columns=named(town=TOWN, n=call("count", path(back(BUYER))))
            ),
        ],
        [["Ada", "Oslo", 2], ["Bo", "Oslo", 1], ["Cy", "Leeds", 1], ["Di", None, 0]],
    ),
    "sort": ([LINES, BY_ITEM, step("sort", by=key(N))], [["Saw", 1], ["Glue", 3], ["Nail", 16]]),
    "limit keeps ties": (
        [
            PEOPLE,
            step(
                "limit",
                by=key(call("count", path(back(BUYER))), descending=True, name="n"),
                count=2,
            ),
        ],
        [["Ada", 2], ["Bo", 1], ["Cy", 1]],
    ),
    "share": (
        [LINES, BY_ITEM, step("share", value=N)],
        [["Nail", 16, 80], ["Glue", 3, 15], ["Saw", 1, 5]],
    ),
    "change": (
        [ORDERS, BY_MONTH, step("change", value=N, by=key(path()))],
        [["2024-01", 1, None], ["2024-02", 2, 1], ["2024-04", 1, None]],
    ),
    "running_total": (
        [ORDERS, BY_MONTH, step("running_total", value=N, by=key(path()))],
        [["2024-01", 1, 1], ["2024-02", 2, 3], ["2024-04", 1, 4]],
    ),
    "the median of an even and an odd count": (
        [
            LINES,
            measure(a=call("median", QTY), b=call("median", QTY, where=call("=", ITEM, "Nail"))),
        ],
        [[2.5, 3]],
    ),
    "money is exact": (
        [ORDERS, measure(n=call("sum", FREIGHT, where=call("<", FREIGHT, 1)))],
        [[0.3]],
    ),
    "a join counts a measure once": (
        [LINES, measure(freight=call("sum", path(ORDER, "orders.freight")), lines=call("count"))],
        [[5.3, 6]],
    ),
    "nor does a second join repeat it": (
        [
            PEOPLE,
            step(
                "aggregate",
                keys=named(town=TOWN),
                drop_missing=True,
                measures=named(
                    freight=call("sum", path(back(BUYER), "orders.freight")),
                    qty=call("sum", path(back(BUYER), back(ORDER), "lines.qty")),
                ),
            ),
        ],
        [["Oslo", 5.3, 20], ["Leeds", None, None]],
    ),
    "a date keeps its text": (
        [ORDERS, measure(first=call("min", PLACED))],
        [["2024-01-10 09:30:00"]],
    ),
    "the sum of nothing": (
        [ORDERS, measure(n=call("sum", FREIGHT, where=call(">", FREIGHT, 9)))],
        [],
    ),
}


@pytest.fixture(scope="module")
def works(tmp_path_factory):
    return write_tables(tmp_path_factory.mktemp("plans") / "works")


@pytest.fixture(scope="module")
def planner(works):
    with Server(*TINY_MODELS, *INFERRING, "--graph", works, "--graph", SHOP) as server:
        yield server.wait_until_ready()


@pytest.fixture(scope="module")
def database(works):
    result = run_ergo("graph", "export", works, "--sqlite", works.parent / "works.db")
    assert result.returncode == 0, result.stderr
    return sqlite3.connect(works.parent / "works.db")


def run_plan(server, steps, **fields):
    return server.ask({"graph": "works", "plan": plan(*steps), **fields})


def rounded(rows):
    return [[round(it, 9) if isinstance(it, float) else it for it in row] for row in rows]


@pytest.mark.parametrize(("steps", "rows"), TABLES.values(), ids=TABLES)
def test_a_plan_gives_its_table(planner, database, steps, rows):
    contract.check_value(plan(*steps), {"$ref": "#/components/schemas/Plan"})
    reply = run_plan(planner, steps)
    assert reply["table"]["rows"] == rows
    assert (reply["status"], reply["confidence"]) == ("answered" if rows else "empty", 1)
    assert [it.get("value", it["label"]) for it in reply["answers"]] == [row[0] for row in rows]
    assert {it["chosen_by"] for it in reply["steps"]} == {"plan"}

    again = planner.ask({"graph": "works", "plan": reply["plan"], "explain": "none"})
    for name in "table", "plan", "reading", "sql":
        assert again[name] == reply[name]
    assert sorted(rounded(database.execute(reply["sql"])), key=str) == sorted(
        ([int(it) if isinstance(it, bool) else it for it in row] for row in rows), key=str
    )


def test_the_contract_lists_the_operators_and_functions_that_there_are():
    schemas = contract.DOCUMENT["components"]["schemas"]
    kinds = [schemas[it["$ref"].rpartition("/")[2]] for it in schemas["PlanStep"]["oneOf"]]
    operators = {name for kind in kinds for name in kind["properties"]["op"]["enum"]}
    assert operators == {it["op"] for steps, _ in TABLES.values() for it in steps}
    assert operators == set(
        re.findall(r'\] = {"(\w+)"', (ROOT / "core/plan/members.c").read_text())
    )
    rows = "".join(
        (ROOT / f"core/plan/{name}.c").read_text() for name in ("functions", "aggregates")
    )
    functions = set(re.findall(r'^    {"([^"]+)", \d', rows, re.MULTILINE))
    assert functions == set(schemas["PlanCall"]["properties"]["function"]["enum"])


@pytest.mark.parametrize(
    ("value", "label", "cell", "datatype"),
    [
        (call("+", 0.1, 0.2), "0.3", 0.3, "number"),
        (call("+", 2**53, 1), str(2**53 + 1), 2**53 + 1, "number"),
        (
            call("*", {"number": "0.123456789012345678"}, 2),
            "0.246913578024691356",
            0.246913578024691,
            "number",
        ),
        (call("round", 2.675, 2), "2.68", 2.68, "number"),
        (call("week", {"date": "2021-01-03"}), "2020-W53", "2020-W53", "date"),
        (
            call(
                "hours_between",
                {"date": "2024-01-01T12:00:00+02:00"},
                {"date": "2024-01-01T12:00:00Z"},
            ),
            "2",
            2,
            "number",
        ),
        ({"time": "08:30"}, "08:30", "08:30", "time"),
        ({"duration": "PT1H30M"}, "PT1H30M", 5400, "duration"),
    ],
)
def test_values_are_exact(planner, value, label, cell, datatype):
    [answer] = run_plan(planner, constant(value))["answers"]
    assert (answer["label"], answer["value"], answer["datatype"]) == (label, cell, datatype)


def nested(depth):
    return call("absolute", nested(depth - 1)) if depth else 1


def columns(count):
    return step("project", columns=[{"name": f"c{i}", "value": i} for i in range(count)])


# The steps for a size, the greatest size, and where a greater one is refused.
LIMITS = {
    "steps": (lambda n: [PEOPLE, *[IN_OSLO] * (n - 1)], 64, "/steps"),
    "columns": (lambda n: [PEOPLE, columns(n)], 64, "/steps/1/columns"),
    "parts": (lambda n: [step("scan", things=list(range(n - 1)))], 4096, "/steps/0/things/4095"),
    "depth": (lambda n: constant(nested(n - 1)), 24, "/steps/1/columns/0/value/args/0/args/0"),
    "hops": (lambda n: [PEOPLE, step("follow", to=path(*[BOSS] * n))], 8, "/steps/1/to/path"),
    "arguments": (lambda n: constant(call("or", *[True] * n)), 16, "/steps/1/columns/0/value/args"),
    "text": (lambda n: constant("x" * n), 4096, "/steps/1/columns/0/value"),
}


@pytest.mark.parametrize(("steps", "most", "pointer"), LIMITS.values(), ids=LIMITS)
def test_each_limit_is_as_stated(planner, steps, most, pointer):
    assert run_plan(planner, steps(most))["status"] in ("answered", "empty")
    problem = planner.post(ASK, {"graph": "works", "plan": plan(*steps(most + 1))}).json
    assert (problem["status"], problem["code"]) == (422, "too_long")
    assert problem["pointer"].startswith("/plan" + pointer)


@pytest.mark.parametrize(
    ("given", "pointer", "said"),
    [
        ([], "", "must be an object"),
        ({"version": 2, "steps": [PEOPLE]}, "/version", "must be 1"),
        (plan(), "/steps", "empty"),
        (plan(step("scna")), "/steps/0/op", '"scan"'),
        (plan(scan("peeple")), "/steps/0/class", '"people"'),
        (plan(PEOPLE | {"a/b": 1}), "/steps/0/a~1b", "no member"),
        (plan(step("scan", things=[{"thing": "x"}])), "/steps/0/things/0/thing", "no thing"),
        (plan(PEOPLE, step("filter")), "/steps/1/where", "missing"),
        (plan(PEOPLE, IN_OSLO | {"input": 2}), "/steps/1/input", "earlier step"),
        (plan(PEOPLE, ORDERS), "/steps/0", "no later step"),
        (plan(PEOPLE, step("follow", to=path("people.twon"))), "/steps/1/to/path/0", "people.town"),
        (plan(PEOPLE, step("sort", by=key(N))), "/steps/1/by/0/value/column", "no column"),
        (plan(PEOPLE, measure(n=call("sum", TOWN))), "/steps/1/measures/0/value", "sum"),
        (plan(*constant({"date": "2023-02-30"})), "/steps/1/columns/0/value/date", "no date"),
        (plan(PEOPLE, step("limit", by=key(TOWN), count=0)), "/steps/1/count", "from 1"),
    ],
)
def test_a_bad_plan_is_refused_at_its_fault(planner, given, pointer, said):
    problem = planner.post(ASK, {"graph": "works", "plan": given}).json
    assert (problem["status"], problem["pointer"]) == (422, "/plan" + pointer)
    assert said in problem["detail"]


@pytest.mark.parametrize(
    ("fields", "pointer"),
    [({"question": "Who?"}, "/plan"), ({"pins": [{"text": "a", "id": "b"}]}, "/pins")],
)
def test_a_plan_comes_without_what_is_for_a_question(planner, fields, pointer):
    problem = planner.post(ASK, {"graph": "works", "plan": plan(PEOPLE), **fields}).json
    assert (problem["status"], problem["pointer"]) == (422, pointer)


def test_a_plan_that_reads_too_many_edges_is_too_costly(planner):
    """Each of 5,000 things leads into a knot of 22,500 edges."""
    triples = [[f"a{i}", "knows", f"a{j}"] for i in range(150) for j in range(150)]
    triples += [[f"b{i}", "knows", "a0"] for i in range(5000)]
    reach = call("count", path({"relation": "knows", "repeat": True}))
    steps = [scan("thing"), step("project", columns=key(reach))]
    reply = planner.ask({"triples": triples, "plan": plan(*steps)})
    assert reply["status"] == "too_costly"


def test_a_plan_may_infer(planner):
    steps = [step("scan", things=[{"thing": "Falcons"}]), step("follow", to=path(back("supports")))]
    plain, reply = (run_plan(planner, steps, graph="town", infer=it) for it in (False, True))
    *proven, guess = reply["answers"]
    assert proven == plain["answers"]
    assert (guess["label"], guess["inferred"]) == ("Cleo Lund", True)
    assert reply["table"]["rows"] == [*plain["table"]["rows"], ["Cleo Lund"]]


def test_a_questions_plan_gives_the_same_table(pets_server, listing):
    _, reply = listing
    again = pets_server.ask({"plan": reply["plan"]})
    for name in "table", "answers", "reading", "sparql":
        assert again[name] == reply[name]
    assert "sql" not in again  # These are triples.


def test_the_manuals_plan_is_stored_and_gives_sqlites_rows(planner):
    shown = re.search(r"```json\n(.*?)```", (ROOT / "docs/plans.md").read_text(), re.DOTALL)[1]
    database = sqlite3.connect(":memory:")
    for table in "orders", "products":
        header, *rows = csv.reader((SHOP / f"{table}.csv").read_text().splitlines())
        database.execute(f"CREATE TABLE {table} ({', '.join(f'{it} NUMERIC' for it in header)})")
        database.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(header))})", rows)
    wanted = database.execute("""
        SELECT *, 100.0 * revenue / sum(revenue) OVER (PARTITION BY quarter) FROM (
          SELECT strftime('%Y-Q', order_date) || ((strftime('%m', order_date) + 2) / 3) AS quarter,
                 category, sum(qty * price) AS revenue
          FROM orders JOIN products USING (product_id) GROUP BY 1, 2) ORDER BY 1, 2""").fetchall()
    for text in shown, STORED.read_text():
        table = planner.ask({"graph": "shop", "plan": json.loads(text)})["table"]
        assert [it["name"] for it in table["columns"]] == [
            "quarter",
            "category",
            "revenue",
            "share",
        ]
        assert rounded(table["rows"]) == rounded(wanted)


def ask(graph, steps, *flags):
    command = ["ask", "--policy", POLICY, "--graph", graph, "--plan", "-", *flags]
    return run_ergo(*command, input=json.dumps(plan(*steps), indent=1))


def test_the_command_prints_a_table_and_its_reading(planner, works):
    printed = ask(works, [LINES, BY_ITEM], "--max-answers", 2).stdout
    assert printed.startswith("item   n\nNail  16\nGlue   3\nand 1 more")
    assert f"Read as: {run_plan(planner, [LINES, BY_ITEM])['reading']}\n" in printed


def test_the_command_runs_a_replys_plan(works, tmp_path):
    (saved := tmp_path / "reply.json").write_text(ask(works, [LINES, BY_ITEM], "--json").stdout)
    result = run_ergo("ask", "--policy", POLICY, "--graph", works, "--plan", saved, "--csv")
    assert result.stdout == '"item","n"\n"Nail",16\n"Glue",3\n"Saw",1\n'


def test_the_command_shows_warnings(tmp_path):
    rows = "".join(f"{i},{'broken' if i == 5 else i * 3}\n" for i in range(1, 40))
    (table := tmp_path / "t.csv").write_text("id,size\n" + rows)
    assert "\nWarning: " in ask(table, [scan("t"), measure(n=call("sum", path("t.size")))]).stdout


def test_the_command_names_a_plans_fault(works):
    result = ask(works, [scan("peeple")])
    assert (result.returncode, result.stdout) == (1, "")
    assert "the plan, at /steps/0/class: " in result.stderr


def test_csv_holds_every_row(tmp_path):
    (table := tmp_path / "t.csv").write_text(
        "id,n\n" + "".join(f"{i},-{i}\n" for i in range(1, 10002))
    )
    printed = ask(table, [scan("t"), step("follow", to=path("t.n"))], "--csv").stdout
    assert printed.split()[1:] == [str(n) for n in range(-10001, 0)]


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-A1", "@A1", "\t=A1", "\r=A1", " =A1", "\uff1dA1"]
)
def test_no_csv_cell_is_a_formula(works, text):
    cells = [{"name": text, "value": text}, *named(plain='a,"b"\n=c', missing=call("/", 1, 0))]
    printed = ask(works, [step("scan", things=[1]), step("project", columns=cells)], "--csv").stdout
    safe = "'" + text.replace("\r", "\n")  # As a pipe of text gives it.
    assert list(csv.reader(io.StringIO(printed))) == [
        [safe, "plain", "missing"],
        [safe, 'a,"b"\n=c', ""],
    ]


def test_csv_of_no_answer_is_a_failure(works):
    result = run_ergo("ask", "--policy", POLICY, "--graph", works, "--csv", "Who painted Guernica?")
    assert (result.returncode, result.stdout) == (1, "")
    assert "no answer (unanswerable)" in result.stderr
