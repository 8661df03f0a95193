"""The shipped policy over a live database: its names, its schemas, and its manifest."""

import csv
import io
import json
import os
from pathlib import Path

import pytest
from harness import CHOICE, ROOT, Server, run_ergo

# The sample holds neither the last customers, nor the rows that hold the rare values.
SHOP = """
CREATE TYPE state AS ENUM ('open', 'paid', 'refunded');
CREATE TABLE customers (id int PRIMARY KEY, name text NOT NULL, city text, secret text,
  tags text[]);
INSERT INTO customers SELECT i, 'Buyer ' || md5(i::text), (ARRAY['Oslo', 'Leeds'])[1 + i % 2],
  'hush' FROM generate_series(1, 6000) AS i;
INSERT INTO customers VALUES (6001, 'Zoë Quill', 'Tromsø'), (6002, 'Ann Marsh', 'Oslo'),
  (6003, 'Bob O''Hara', 'Leeds');
UPDATE customers SET name = 'Ann Marsh' WHERE id = 6000;
CREATE TABLE sales (id bigint PRIMARY KEY, customer_id int REFERENCES customers, sold timestamptz,
  status state, amt numeric(9, 2));
INSERT INTO sales SELECT i, 1 + i % 5000, '2023-01-01'::timestamptz + i * interval '15 min',
  'paid', 0.1 FROM generate_series(1, 60000) AS i;
INSERT INTO sales VALUES (60001, 6001, '2025-01-01 10:00+02', 'refunded', 12.5),
  (60002, 6001, '2025-02-01', 'open', 7), (60003, 6003, '2025-02-01', 'open', 1);
CREATE INDEX ON sales (customer_id);
COMMENT ON COLUMN sales.amt IS 'Takings; what the customer was charged, before any tax';
CREATE SCHEMA "HR"; GRANT USAGE ON SCHEMA "HR" TO reader;
CREATE TABLE "HR"."Staff" ("Badge" uuid PRIMARY KEY, "Name" text, "Salary" float8, pin int);
INSERT INTO "HR"."Staff" VALUES (md5('a')::uuid, 'Ada', 0.1, 1), (md5('b')::uuid, 'Bo', 0.2, 2);
REVOKE ALL ON "HR"."Staff" FROM reader;
GRANT SELECT ("Badge", "Name", "Salary") ON "HR"."Staff" TO reader;
CREATE TABLE "HR".customers AS SELECT 'Zed' AS name;
CREATE TABLE locked AS SELECT 1 AS x; REVOKE ALL ON locked FROM reader;
CREATE VIEW visits AS SELECT 'Guest ' || md5(i::text) AS name, i AS minutes
  FROM generate_series(1, 3000) AS i UNION ALL VALUES ('Ivo Lund', 7), ('Ivo Lund', 8);
ANALYZE;
"""
BASED = {
    "version": 1,
    "steps": [
        {"op": "scan", "things": [{"thing": "customers/6003"}]},
        {"op": "follow", "to": {"path": ["customers.city"]}},
    ],
}


@pytest.fixture(scope="module")
def shop(cluster):
    return cluster.create("shop", SHOP)


@pytest.fixture(scope="module")
def manifest(shop, tmp_path_factory):
    path = tmp_path_factory.mktemp("live") / "graph.json"
    settings = {
        "tables": ["sales", {"table": "public.customers", "hidden": ["secret"]}],
        "define": {"sales.levy": "amt * 2"},
        "aliases": {"sales.status=refunded": ["returned"], "customers/6003": ["Bobby"]},
        "examples": [{"question": "Where is Bob O'Hara based?", "plan": BASED}],
    }
    path.write_text(json.dumps({"database": shop} | settings))
    return path


@pytest.fixture(scope="module")
def server(shop, manifest):
    with Server("--model", CHOICE, "--graph", f"shop={shop}", "--graph", f"own={manifest}") as it:
        yield it.wait_until_ready()


def ask(server, question, graph="shop", **more):
    return server.ask({"graph": graph, "question": question, "min_confidence": 0} | more)


def run_plan(server, *steps, graph="shop", **more):
    return server.ask({"graph": graph, "plan": {"version": 1, "steps": list(steps)}} | more)


@pytest.mark.parametrize(
    ("graph", "question", "rows"),
    [
        ("shop", "How many sales are there?", [[60003]]),
        ("shop", "What is the total takings of all sales?", [[6020.5]]),
        ("shop", "How many sales have the status refunded?", [[1]]),
        ("shop", "How many sales were sold in 2025?", [[3]]),
        ("shop", "What is the city of Zoe Quill?", [["Tromsø"]]),
        ("shop", "What is the total takings of sales to Zoë Quill?", [[19.5]]),
        ("shop", "How many sales does Bob O'Hara have?", [[1]]),
        ("shop", "What is the status of sale 60002?", [["open"]]),
        ("shop", "What is the total salary of the staff?", [[0.3]]),
        ("shop", "What is the salary of Ada?", [[0.1]]),
        ("shop", "What is the total minutes of the visits of Ivo Lund?", [[15]]),
        ("own", "What is the total levy of sales to Zoë Quill?", [[39]]),
        ("own", "How many sales are returned?", [[1]]),
        ("own", "What is the city of Bobby?", [["Leeds"]]),
        ("own", "Where is Zoë Quill based?", [["Tromsø"]]),
    ],
)
def test_answers_are_of_the_whole_database(server, cluster, graph, question, rows):
    reply = ask(server, question, graph)
    assert reply["table"]["rows"] == rows, reply
    printed = list(csv.reader(io.StringIO(cluster.psql("shop", reply["sql"]))))
    assert printed[0] == [column["name"] for column in reply["table"]["columns"]]
    assert [[type(rows[0][0])(float(c)) if c[0].isdigit() else c] for (c,) in printed[1:]] == rows


def test_namesakes_outside_the_sample_are_a_doubt_that_a_pin_settles(server):
    question = "What is the city of Ann Marsh?"
    reply = ask(server, question)
    assert reply["status"] == "ambiguous"
    assert {"customers/6000", "customers/6002"} <= {
        each.get("id") for each in reply["entities"][0]["candidates"]
    }
    pinned = ask(server, question, pins=[{"text": "Ann Marsh", "id": "customers/6002"}])
    assert pinned["table"]["rows"] == [["Oslo"]]
    assert ask(server, "What is the city of Ann Zorblax?")["status"] == "unanswerable"


def test_a_name_means_what_it_does_now(server, cluster):
    question = "What is the salary of Bo?"
    with cluster.owner("shop") as sql:
        sql("""UPDATE "HR"."Staff" SET "Name" = 'Cy' WHERE "Name" = 'Bo'""")
        assert ask(server, question)["status"] == "unanswerable"
        assert ask(server, "What is the salary of Cy?")["table"]["rows"] == [[0.2]]
        sql("""UPDATE "HR"."Staff" SET "Name" = 'Bo' WHERE "Name" = 'Cy'""")
    assert ask(server, question)["table"]["rows"] == [[0.2]]


def test_an_earlier_plan_may_name_a_row_outside_the_sample(server):
    first = ask(server, "What is the total takings of sales to Zoë Quill?")
    assert "customers/6001" in json.dumps(first["plan"])
    assert ask(server, "What is the salary of Ada?", after=first["plan"])["table"]["rows"] == [
        [0.1]
    ]


def test_pages_and_steps_count_every_row(server):
    everyone = {"op": "scan", "class": "customers"}
    in_oslo = {
        "op": "filter",
        "where": {"function": "=", "args": [{"path": ["customers.city"]}, "Oslo"]},
    }
    reply = run_plan(server, everyone, in_oslo, max_answers=2)
    assert [step["total_answers"] for step in reply["steps"]] == [6003, 3001]
    assert [each["id"] for each in reply["answers"]] == ["customers/6000", "customers/6002"]
    for offset, count in (5999, 4), (7000, 0):
        page = run_plan(server, everyone, offset=offset)
        assert (page["total_answers"], len(page["answers"])) == (6003, count)
    large = run_plan(server, {"op": "scan", "class": "sales"})
    assert (large["total_answers"], large["steps"]) == (60003, [])


def test_a_plan_names_any_row_that_has_a_key(server):
    def scan(*ids):
        return {"op": "scan", "things": [{"thing": each} for each in ids]}

    sold = {"op": "project", "columns": [{"value": {"path": ["sales.sold"]}}]}
    assert run_plan(server, scan("sales/60001"), sold)["table"]["rows"] == [
        ["2025-01-01T08:00:00Z"]
    ]
    for missing in "sales/0", "sales/x'y", "Staff/1", "visits/1":
        request = {"graph": "shop", "plan": {"version": 1, "steps": [scan(missing)]}}
        assert server.post("/v1/complex-question", request).status == 422


def test_the_catalogue_has_what_the_role_and_the_manifest_allow(server, shop):
    whole, own = (server.get(f"/v1/graphs/{name}").json for name in ("shop", "own"))
    assert whole["live"]
    assert {t["name"] for t in whole["tables"]} == {
        "customers",
        "HR.customers",
        "sales",
        "Staff",
        "visits",
    }
    assert "customers.tags is left out, since its type is text[]" in whole["notes"]
    assert "Staff.pin" not in json.dumps(whole)
    assert {t["name"] for t in own["tables"]} == {"customers", "sales"}
    assert "customers.secret" not in json.dumps(own["relations"])
    assert ask(server, "Which customers are hush?", "own").get("sql", "").count("secret") == 0
    assert "sales: key id" in run_ergo("graph", "info", shop).stdout


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"tables": ["locked"]}, "the role may not read"),
        ({"tables": [{"table": "sales", "hidden": ["amount"]}]}, 'names the column "amount"'),
        ({"tables": [{"table": "customers", "key": "city"}]}, "the same in two rows"),
        ({"tables": [{"table": "sales", "decimal": ","}]}, 'there is no setting "decimal"'),
        ({"files": ["a.csv"]}, 'in place of "files"'),
    ],
)
def test_a_mistaken_manifest_is_refused(shop, tmp_path, settings, message):
    (tmp_path / "graph.json").write_text(json.dumps({"database": shop} | settings))
    result = run_ergo("graph", "info", tmp_path)
    assert (result.returncode, message in result.stderr) == (1, True), result.stderr


def test_the_commands_give_every_row_and_never_the_sample(shop, tmp_path):
    steps = [{"op": "scan", "class": "customers"}]
    (tmp_path / "plan.json").write_text(json.dumps({"version": 1, "steps": steps}))
    printed = run_ergo("ask", "--graph", shop, "--plan", tmp_path / "plan.json", "--csv").stdout
    assert len(printed.splitlines()) == 1 + 6003
    for command in ["build"], ["export"], ["export", "--sqlite", "out.db"]:
        result = run_ergo("graph", *command, shop, cwd=tmp_path)
        assert (result.returncode, result.stdout) == (1, "")
        assert "needs all of a graph's data" in result.stderr


def test_eval_scores_a_database(shop, tmp_path):
    row = {"question": "How many sales are there?", "rows": [[60003]]}
    (tmp_path / "rows.jsonl").write_text(json.dumps(row))
    result = run_ergo("eval", "--graph", shop, "--errors", "--json", tmp_path / "rows.jsonl")
    assert json.loads(result.stdout)["errors"] == [], result


def compare_with_files(cluster, start_server, sources, rows):
    """The questions that are answered otherwise from a database with no constraints."""
    flags = ["--model", CHOICE]
    for name, source in sources.items():
        flags += [
            "--graph",
            f"{name}={source}",
            "--graph",
            f"live-{name}={cluster.copy(name, source)}",
        ]
    server, differing = start_server(*flags), []
    for row in rows:
        request = {"question": row["question"], "explain": "none", "max_answers": 10000}
        replies = [server.ask(request | {"graph": way + row["graph"]}) for way in ("", "live-")]
        seen = [
            (it["status"], sorted(json.dumps(row).replace("T", " ") for row in it["table"]["rows"]))
            for it in replies
        ]
        if seen[0] != seen[1]:
            differing.append(
                (row["question"], *[(it["status"], it.get("reading")) for it in replies])
            )
    return differing


def test_the_example_shop_answers_as_from_its_files(cluster, start_server):
    source = ROOT / "examples/shop"
    questions = json.loads(run_ergo("graph", "info", source, "--json").stdout)["sample_questions"]
    rows = [{"graph": "example", "question": each} for each in questions]
    assert len(rows) >= 4
    assert not compare_with_files(cluster, start_server, {"example": source}, rows)


@pytest.mark.skipif("ERGO_DATA" not in os.environ, reason="ERGO_DATA names no data folder")
def test_the_analysts_tables_answer_as_from_their_files(cluster, start_server):
    """ERGO_LIVE_STRIDE=1 asks every question."""
    folder = Path(os.environ["ERGO_DATA"]) / "tables"
    rows = list(map(json.loads, (folder / "analyst-dev.jsonl").read_text().splitlines()))
    sources = {row["graph"]: folder / "analyst" / row["graph"] for row in rows}
    stride = int(os.environ.get("ERGO_LIVE_STRIDE", "10"))
    differing = compare_with_files(cluster, start_server, sources, rows[::stride])
    # The sample moves confidence a little, so one side may be silent. Other rows are never right.
    answered = [each for each in differing if each[1][1] and each[2][1]]
    assert not answered and len(differing) <= 1 + len(rows) // stride // 100, differing
