"""A table with enough rows to be packed into columns, and to be read on several threads."""

import csv
import json
import random
import shutil
import sqlite3

import pytest
from graph_support import info
from harness import TINY_MODELS, Server, run_ergo
from plan_support import back, call, path, plan, scan, step
from test_terminal import read, terminal

ROWS = 70_000
AMOUNT, UNITS, DAY = path("sales.amount"), path("sales.units"), path("sales.day")
SHOP, TOWN = path("sales.shop_id->shops"), path("sales.shop_id->shops", "shops.town")
SALES_OF_SHOP = back("sales.shop_id->shops")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("large"), random.Random(0)
    shops = [(i, f"Shop {i}", rng.choice(["Ayr", "Bath", "Cork"]), i % 7) for i in range(1, 41)]
    sales = [
        (
            i,
            rng.randint(1, 41),
            f"2024-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
            rng.randint(1, 9),
            rng.randint(-500, 99999) / 100 if i % 50 else "",
        )
        for i in range(1, ROWS + 1)
    ]
    for name, header, rows in (
        ("shops", "shop_id name town rent", shops),
        ("sales", "sale_id shop_id day units amount", sales),
    ):
        with open(folder / f"{name}.csv", "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header.split(), *rows])
    return folder


@pytest.fixture(scope="module")
def server(folder, tmp_path_factory):
    built = tmp_path_factory.mktemp("built") / "large.ergo"
    assert run_ergo("graph", "build", folder, "-o", built).returncode == 0
    graphs = ["--graph", f"read={folder}", "--graph", f"built={built}"]
    with Server(*TINY_MODELS, "--threads", 3, *graphs) as started:
        yield started.wait_until_ready()


@pytest.fixture(scope="module")
def database(folder):
    """From the files themselves, so that nothing of ergo's is between them and the answer."""
    database = sqlite3.connect(":memory:")
    for name in "shops", "sales":
        with open(folder / f"{name}.csv", encoding="utf-8") as file:
            header, *rows = csv.reader(file)
        database.execute(f"CREATE TABLE {name} ({', '.join(f'{c} NUMERIC' for c in header)})")
        cells = ", ".join(["nullif(?, '')"] * len(header))
        database.executemany(f"INSERT INTO {name} VALUES ({cells})", rows)
    database.execute("CREATE VIEW both AS SELECT * FROM sales LEFT JOIN shops USING (shop_id)")
    yield database
    database.close()


def measured(*measures, keys=()):
    members = {"keys": [{"value": key} for key in keys]} if keys else {}
    return step("aggregate", measures=[{"value": it} for it in measures], **members)


PLANS = {
    "SELECT town, sum(amount), avg(units), count(amount), min(amount), max(day) "
    "FROM both GROUP BY 1": [
        measured(
            call("sum", AMOUNT),
            call("average", UNITS),
            call("count", AMOUNT),
            call("min", AMOUNT),
            call("max", DAY),
            keys=[TOWN],
        )
    ],
    "SELECT substr(day, 1, 7), units, count(DISTINCT amount) "
    "FROM sales WHERE units < 3 GROUP BY 1, 2": [
        step("filter", where=call("<", UNITS, 3)),
        measured(call("count_distinct", AMOUNT), keys=[call("month", DAY), UNITS]),
    ],
    "SELECT sum(iif(town = 'Ayr', units * amount, amount - rent)) FROM both": [
        measured(
            call(
                "sum",
                call(
                    "if",
                    call("=", TOWN, "Ayr"),
                    call("*", UNITS, AMOUNT),
                    call("-", AMOUNT, path("sales.shop_id->shops", "shops.rent")),
                ),
            )
        )
    ],
    "SELECT town, sum(amount / (1.0 * units)), avg(amount / (units - 1.0)) FROM both GROUP BY 1": [
        measured(
            call("sum", call("/", AMOUNT, UNITS)),
            call("average", call("/", AMOUNT, call("-", UNITS, 1))),
            keys=[TOWN],
        )
    ],
    "SELECT sum(rent) FROM shops": [
        measured(call("sum", path("sales.shop_id->shops", "shops.rent")))
    ],
    "SELECT avg(amount) FROM (SELECT amount FROM sales WHERE amount NOT NULL ORDER BY 1 "
    "LIMIT 2 OFFSET 34299)": [measured(call("median", AMOUNT))],
    "SELECT 'sale ' || sale_id, amount FROM sales "
    "WHERE amount <= (SELECT amount FROM sales WHERE amount NOT NULL "
    "ORDER BY 1 LIMIT 1 OFFSET 4)": [
        step("limit", count=5, by=[{"value": AMOUNT, "name": "amount"}])
    ],
    "SELECT count(*) FROM sales WHERE amount > (SELECT avg(amount) FROM sales)": [
        step("filter", where=call(">", AMOUNT, call("average", AMOUNT, over={"class": "sales"}))),
        measured(call("count")),
    ],
    "SELECT name FROM shops WHERE shop_id NOT IN "
    "(SELECT shop_id FROM sales WHERE amount > 999.7)": [
        step("follow", to=SHOP),
        step("filter", where=call("not", call(">", path(SALES_OF_SHOP, "sales.amount"), 999.7))),
    ],
    "SELECT town, avg(amount) FILTER (WHERE units > 4), max(day) FROM both "
    "WHERE town NOT NULL GROUP BY 1": [
        step("follow", to=SHOP),
        measured(
            call(
                "average",
                path(SALES_OF_SHOP, "sales.amount"),
                where=call(">", path(SALES_OF_SHOP, "sales.units"), 4),
            ),
            call("max", path(SALES_OF_SHOP, "sales.day")),
            keys=[path("shops.town")],
        ),
    ],
    "SELECT count(*) FROM sales WHERE amount / (1.0 * units) > 200": [
        step("filter", where=call(">", call("/", AMOUNT, UNITS), 200)),
        measured(call("count")),
    ],
    "SELECT name, sum(amount) FROM both WHERE name NOT NULL GROUP BY 1": [
        step("follow", to=SHOP),
        step(
            "project",
            keep=True,
            columns=[{"value": call("sum", path(SALES_OF_SHOP, "sales.amount"))}],
        ),
    ],
}


def tidy(rows):
    cells = ([f"{c:.11g}" if isinstance(c, int | float) else str(c) for c in row] for row in rows)
    return sorted(cells)


@pytest.mark.parametrize("graph", ["read", "built"])
@pytest.mark.parametrize("sql", PLANS, ids=range(len(PLANS)))
def test_plans_give_sqlites_rows(server, database, graph, sql):
    reply = server.ask({"graph": graph, "plan": plan(scan("sales"), *PLANS[sql])})
    assert reply["status"] == "answered"
    assert tidy(reply["table"]["rows"]) == tidy(database.execute(sql))


def test_rows_are_paged_by_their_labels(server):
    body = {"graph": "read", "plan": plan(scan("sales")), "offset": 30_000, "max_answers": 50}
    labels = sorted(f"sale {i}" for i in range(1, ROWS + 1))
    assert server.ask(body)["table"]["rows"] == [[it] for it in labels[30_000:30_050]]


@pytest.mark.parametrize("graph", ["read", "built"])
def test_a_row_is_found_by_its_id_and_by_its_label(server, database, graph):
    steps = [step("scan", things=[{"thing": "sales/69999"}]), step("follow", to=AMOUNT)]
    reply = server.ask({"graph": graph, "plan": plan(*steps)})
    expected = database.execute("SELECT amount FROM sales WHERE sale_id = 69999")
    assert tidy(reply["table"]["rows"]) == tidy(expected)
    (last,) = (it for it in reply["steps"] if it["operation"] == "follow")
    assert (len(last["evidence"]), last["sampled"]) == (1, False)
    body = {"graph": graph, "question": "Is Sale 69999 or Sale 70001 from Zorblax?"}
    found = [it["id"] for entity in server.ask(body)["entities"] for it in entity["candidates"]]
    assert found == ["sales/69999"]


def test_evidence_says_that_it_is_a_sample(server):
    reply = server.ask(
        {"graph": "read", "plan": plan(scan("sales"), measured(call("sum", AMOUNT)))}
    )
    assert [(len(it["evidence"]), it["sampled"]) for it in reply["steps"]] == [(20, True)] * 2


def test_a_table_has_one_version_in_any_format(folder, tmp_path):
    with open(folder / "sales.csv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    (tmp_path / "sales.json").write_text(
        json.dumps({name: [it[name] for it in rows] for name in rows[0]})
    )
    assert info(tmp_path / "sales.json")["version"] == info(folder / "sales.csv")["version"]


def test_a_table_whose_row_a_manifest_names_is_not_packed(folder, tmp_path):
    shutil.copytree(folder, tmp_path / "copy")
    manifest = {"files": ["."], "aliases": {"sales/3": ["the big one"]}}
    (tmp_path / "copy/graph.json").write_text(json.dumps(manifest))
    listed, packed = info(tmp_path / "copy"), info(folder)
    assert any("kept as triples" in note for note in listed["notes"])
    assert not any("kept as triples" in note for note in packed["notes"])
    assert [listed[it] for it in ("relations", "classes")] == [
        packed[it] for it in ("relations", "classes")
    ]


def test_a_long_load_says_how_far_it_has_come(folder):
    text = (folder / "sales.csv").read_bytes()
    with terminal("graph", "info", "-", streams=["stderr"]) as (process, screen):
        process.stdin.write(text[:1_500_000])
        process.stdin.flush()
        assert " s: read 1 MB of -" in read(screen, "1 MB of -")
        assert str(ROWS).encode() in process.communicate(text[1_500_000:])[0]
