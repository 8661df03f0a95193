"""A manifest's definitions, through plans. SQLite says what each expression should give."""

import csv
import io
import json
import sqlite3

import pytest
from graph_support import facts, graph_command, info, refusal, relation, write
from harness import TINY_MODELS, Server
from plan_support import back, call, key, named, path, plan, scan, step
from vocabulary_support import DEFINE, TABLES, taught

TO_BUYER, TO_PRODUCT = "sales.buyer_id->buyers", "sales.product_id->products"
JOINED = "sales LEFT JOIN products USING (product_id) LEFT JOIN buyers USING (buyer_id)"

# Each is SQLite's too, unless it comes with SQLite's way to say it.
ROW_VALUES = [
    "qty * unit_eur - cost_eur * 2 + -1",
    "-(qty - 3) * 1.5e1",
    ("qty / 8", "qty / 8.0"),
    "CAST(qty AS REAL) / 8",
    '"qty" + [unit_eur] + `cost_eur` + sales.QTY -- all four',
    "products.list_price * qty",
    ("product_id.list_price", "list_price"),
    "round(cost_eur / 7.0, 2) + round(abs(3 - qty))",
    "coalesce(st, buyers.country)",
    "nullif(region, 'North')",
    "CASE st WHEN 'R' THEN 'it''s back' WHEN 'S' THEN 'sold' END",
    "CASE WHEN qty > 10 OR st = 'R' AND qty < 2 THEN qty ELSE 0 END",
    "iif(st <> 'R', 1, 0)",
    "iif(NOT st = 'R', 1, 0)",
    "iif(NOT (st = 'R' OR qty > 15), 1, 0)",
    "iif(st NOT IN ('R', 'X'), 1, 0) + iif(qty IN (1, 2), 2, 0)",
    "iif(st IS NULL, 1, 0) + iif(due_on IS NOT NULL, 2, 0)",
    "iif((st = 'R') IS NOT TRUE, 1, 0)",
    "iif(qty BETWEEN 2 AND 10, 1, 0) + iif(due_on NOT BETWEEN '2024-01-01' AND '2024-06-30', 2, 0)",
    "iif(products.name LIKE 'r%', 1, 0) + iif(products.name NOT LIKE '%ya%', 2, 0)",
    "(st = 'R') * qty",
    "julianday(sold_on) - julianday(due_on)",
    ("due_on - sold_on", "julianday(due_on) - julianday(sold_on)"),
    ("iif(sold_on >= DATE '2024-04-09', 1, 0)", "sold_on >= '2024-04-09'"),
    ("100 * month(sold_on) + day(sold_on)", "0 + strftime('%m%d', sold_on)"),
    ("EXTRACT(YEAR FROM due_on)", "0 + strftime('%Y', due_on)"),
    ("date_trunc('month', sold_on)", "strftime('%Y-%m', sold_on)"),
    ("greatest(qty, unit_eur) - least(qty, 7)", "max(qty, unit_eur) - min(qty, 7)"),
]

MEASURES = [
    "sum(qty * unit_eur) / count(*)",
    "avg(cost_eur) - min(qty) + max(qty)",
    "count(DISTINCT buyer_id) + count(st) + count(1)",
    "sum(st = 'R')",
    "count(*) FILTER (WHERE qty > 4)",
    "sum(CASE WHEN st = 'S' THEN qty ELSE 0 END)",
    "max(sold_on)",
]


def spellings(case):
    return case if isinstance(case, tuple) else (case, case)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    cases = [spellings(it)[0] for it in ROW_VALUES + MEASURES]
    more = {f"sales.case{i}": text for i, text in enumerate(cases)} | {
        "sales.one": "1",
        "sales.clients": "count(DISTINCT buyer_id)",
        "sales.share_of_spend": "turnover / buyers.spend",
        "buyers.heads": "count(*)",
        "buyers.tier": "CASE WHEN spend > 155 THEN 'gold' ELSE 'basic' END",
    }
    return taught(tmp_path_factory.mktemp("taught") / "shop", define=DEFINE | more)


@pytest.fixture(scope="module")
def exported(folder):
    graph_command("export", folder, "--sqlite", folder.parent / "shop.db")
    with sqlite3.connect(folder.parent / "shop.db") as database:
        yield database


@pytest.fixture(scope="module")
def original():
    database = sqlite3.connect(":memory:")
    for name, text in TABLES.items():
        header, *rows = csv.reader(io.StringIO(text))
        table = name.removesuffix(".csv")
        database.execute(f"CREATE TABLE {table} ({', '.join(f'{it} NUMERIC' for it in header)})")
        marks = ", ".join("?" * len(header))
        cells = [[cell or None for cell in row] for row in rows]
        database.executemany(f"INSERT INTO {table} VALUES ({marks})", cells)
    return database


@pytest.fixture(scope="module")
def server(folder):
    graph_command("build", folder, "--output", folder.parent / "built.ergo")
    graphs = ["--graph", f"shop={folder}", "--graph", f"built={folder.parent / 'built.ergo'}"]
    with Server(*TINY_MODELS, *graphs, "--threads", "1") as server:
        yield server.wait_until_ready()


def tidy(rows):
    def cell(value):
        return round(float(value), 6) if isinstance(value, int | float) else value

    return sorted(([cell(value) for value in row] for row in rows), key=repr)


@pytest.fixture
def run(server, exported):
    """A plan's rows, which its SQL, its stored form and the built graph must all agree on."""

    def run(*steps):
        reply = server.ask({"graph": "shop", "plan": plan(*steps)})
        rows = tidy(reply["table"]["rows"])
        assert tidy(exported.execute(reply["sql"])) == rows, reply["sql"]
        again = server.ask({"graph": "built", "plan": reply["plan"]})
        assert (tidy(again["table"]["rows"]), again["plan"]) == (rows, reply["plan"])
        return rows

    return run


def total(value, **members):
    return call("sum", value, **members)


def by(value, /, **measures):
    return step("aggregate", keys=key(value), measures=named(**measures))


def overall(**measures):
    return step("aggregate", measures=named(**measures))


@pytest.mark.parametrize(("index", "case"), list(enumerate(ROW_VALUES)))
def test_a_row_value_is_what_sql_gives(run, original, index, case):
    columns = named(id=path("sales.sale_id"), value=path(f"sales.case{index}"))
    wanted = original.execute(f"SELECT sale_id, {spellings(case)[1]}\nFROM {JOINED}")
    assert run(scan("sales"), step("project", columns=columns)) == tidy(wanted)


@pytest.mark.parametrize(("index", "text"), list(enumerate(MEASURES, len(ROW_VALUES))))
def test_a_measure_is_what_sql_gives_for_each_group(run, original, index, text):
    query = f"SELECT region, {text.replace('/', '* 1.0 /')} FROM sales GROUP BY region"
    found = run(scan("sales"), by(path("sales.region"), value=path(f"sales.case{index}")))
    assert found == tidy(original.execute(query))


MARGIN, SPEND = path("sales.margin"), path(TO_BUYER, "buyers.spend")
IN_2024 = call("=", path("sales.sold_on"), 2024)
NAMES = step("follow", to=path("buyers.name"))


@pytest.mark.parametrize(
    ("steps", "rows"),
    [
        # The sum of a measure is the measure, and its `where` reaches each aggregate inside.
        ([scan("sales"), overall(a=MARGIN, b=total(MARGIN))], [[17800 / 670] * 2]),
        ([scan("sales"), overall(a=call("average", MARGIN, where=IN_2024))], [[58]]),
        ([scan("sales"), overall(a=total(path("sales.takings"), where=IN_2024))], [[150]]),
        ([scan("sales"), overall(a=call("average", path("sales.takings")))], [[90]]),
        # A linked value that is defined as the row's own counts for each row.
        ([scan("sales"), overall(a=total(path("sales.sticker")))], [[118]]),
        ([scan("sales"), overall(a=total(path("sales.one")))], [[6]]),
        ([scan("buyers"), overall(a=total(path(back(TO_BUYER), "sales.sticker")))], [[118]]),
        ([scan("products"), overall(a=total(path(back(TO_PRODUCT), "sales.one")))], [[6]]),
        ([scan("sales"), overall(a=total(path(TO_BUYER, "buyers.heads")))], [[3]]),
        # A buyer's measure, over some sales, is of those sales.
        ([scan("sales"), step("filter", where=IN_2024), overall(a=total(SPEND))], [[250]]),
        ([scan("sales"), overall(a=total(path("sales.share_of_spend")))], [[3]]),
        (
            [scan("buyers"), by(path("buyers.tier"), n=call("count"))],
            [["basic", 1], ["gold", 2]],
        ),
        (
            [scan("sales"), by(path(TO_BUYER, "buyers.nordic"), n=total(path("sales.qty")))],
            [[False, 15], [True, 35]],
        ),
        # Both halves of a test are about one sale: Omar has a large one, and a cheap one.
        (
            [scan("buyers"), step("filter", where=path(back(TO_BUYER), "sales.bulk")), NAMES],
            [["Irene Walsh"], ["Maren Okafor"]],
        ),
        (
            [scan("buyers"), by(path(back(TO_BUYER), "sales.size"), n=call("count"))],
            [["large", 3], ["medium", 1], ["small", 2]],
        ),
        (
            [
                scan("sales"),
                step("filter", where=call("in", path("sales.is_late"), [False])),
                overall(n=call("count")),
            ],
            [[4]],
        ),
    ],
)
def test_a_definition_is_a_column_of_its_own_table(run, steps, rows):
    assert run(*steps) == tidy(rows)


def test_the_reading_names_it_and_the_sql_spells_it_out(server):
    steps = [scan("sales"), step("filter", where=call("in", path("sales.bulk"), [True]))]
    steps += [step("aggregate", measures=key(total(path("sales.turnover"))) + key(MARGIN))]
    reply = server.ask({"graph": "shop", "plan": plan(*steps)})
    assert reply["reading"] == (
        "The total turnover and the margin, over the sales where the bulk is yes."
    )
    assert [it["name"] for it in reply["table"]["columns"]] == ["total turnover", "margin"]
    assert "sum(s.qty * s.unit_eur)" in reply["sql"]
    assert "WHERE s.qty >= 10 AND s.unit_eur < 20" in reply["sql"]
    assert "sales.turnover" in json.dumps(reply["plan"]) and "unit_eur" not in str(reply["plan"])


BY_REGION, M = by(path("sales.region"), m=MARGIN), {"column": "m"}


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        ([BY_REGION, overall(a=total(M))], "do not add up"),
        ([BY_REGION, step("share", value=M)], "do not add up"),
        ([overall(a=call("average", path("sales.clients")))], "do not add up"),
        ([step("follow", to=path("sales.turnover"))], "show them with a project"),
        ([step("follow", to=path("sales.size", back("sales.st")))], "a path ends at a definition"),
    ],
)
def test_a_plan_that_misuses_one_is_refused(server, steps, said):
    request = {"graph": "shop", "plan": plan(scan("sales"), *steps)}
    reply = server.post("/v1/complex-question", request)
    assert reply.status == 422 and said in reply.json["detail"]


@pytest.mark.parametrize(
    ("text", "character", "said"),
    [
        ("qty * unit_euro", 7, 'sales has no column "unit_euro"; the nearest is "unit_eur"'),
        ("'é' = 'é' OR qyt > 1", 14, 'the nearest is "qty"'),
        ("list_price", 1, 'the nearest is "products.list_price"'),
        ("1 + product.name", 5, 'there is no table "product"; the nearest is "products"'),
        ("qty *", 6, "it ends where a column or a value should come"),
        ("(qty + 1", 9, '")" should come'),
        ("unit eur", 6, "goes in double quotes"),
        ("st = 'R", 6, "this quote never closes"),
        ("qty % 2", 5, "definitions have no %"),
        ("qty * region", 5, "must be a number, and is a string"),
        ("qty = 'many'", 5, "cannot compare a number with a string"),
        ("region AND qty > 1", 1, "a condition should come here"),
        ("summ(qty)", 1, 'there is no function "summ"; the nearest is "sum"'),
        ("sum(qty) / unit_eur", 12, "must be inside one too"),
        ("1 + sum(max(qty))", 9, "an aggregate cannot go inside another"),
        ("avg(margin)", 5, "has an aggregate already"),
        ("buyers.sales.qty", 1, "put it in an aggregate"),
        ("CASE WHEN qty > 1 THEN 1 ELSE 'x' END", 1, "must be of one kind"),
        ("region LIKE 'N_rth'", 13, "LIKE takes"),
        ("st IN ('R', NULL)", 13, "with no NULL"),
        ("due_on < current_date", 10, "cannot read today's date"),
        ("1 + like()", 5, "a column or a value should come here, and not like"),
        ("EXTRACT(in FROM sold_on)", 9, "YEAR, QUARTER, MONTH, DAY or HOUR should come"),
        ("NULL", 1, "never has a value"),
        ("(" * 99 + "1" + ")" * 99, 65, "deeper than the limit of 64"),
        ("1" + " " * 5000, 1, "the limit is 4096"),
    ],
)
def test_a_mistake_is_reported_by_name_and_position(tmp_path, text, character, said):
    define = {"sales.user": "x"} | DEFINE | {"sales.x": text}
    message = refusal("info", taught(tmp_path, define=define))
    assert f'the definition of "sales.x", at character {character}: ' in message
    assert said in message and "sales.user" not in message


DOUBLING = {f"sales.d{i + 1}": f"d{i} + d{i}" for i in range(12)}


@pytest.mark.parametrize(
    ("members", "said"),
    [
        (
            {"define": {"sales.a": "b + 1", "sales.b": "c", "sales.c": "2 * b"}},
            "a circle: sales.b -> sales.c -> sales.b",
        ),
        ({"define": {"sales.a": "a"}}, "a circle: sales.a -> sales.a"),
        ({"define": {"sales.d0": "qty"} | DOUBLING}, "the limit of 1000 parts"),
        ({"define": {"sales.a": "(" * 30 + "qty" + " IS TRUE) * 1" * 30}}, "limit of 1000 parts"),
        ({"define": {"sale.a": "1"}}, 'such as "sales.a"'),
        ({"define": {"sales.qty": "1"}}, "is a column already"),
        ({"define": {"sales.a": 1}}, '"define" must be'),
        ({"aliases": {"sales.st=Rx": "back"}}, 'has no such value; the nearest is "R"'),
        ({"aliases": {"sales.sx=R": "back"}}, 'no column "sales.sx"; the nearest is "sales.st"'),
        ({"aliases": {"sales.region=R": "back"}}, "sales.region has no such value"),
        (
            {"files": [{"path": "sales.csv", "hidden": ["qty"]}], "define": {"sales.a": "qty"}},
            '"qty" of sales is hidden',
        ),
    ],
)
def test_a_bad_vocabulary_stops_the_load(tmp_path, members, said):
    assert said in refusal("info", taught(tmp_path, **({"aliases": {}} | members)))


def test_two_ways_to_a_table_need_the_linking_column(tmp_path):
    links = {"origin": "ports", "target": "ports"}
    files = [{"path": "trips.csv", "links": links}, "ports.csv"]
    tables = {
        "trips.csv": "trip_id,origin,target,km\n1,1,2,5\n2,2,1,6\n",
        "ports.csv": "port_id,name,fee\n1,Oslo,3\n2,Kiel,4\n",
    }
    write(tmp_path, tables | {"graph.json": {"files": files, "define": {"trips.x": "ports.fee"}}})
    assert "there are two ways from trips to ports" in refusal("info", tmp_path)
    write(tmp_path, {"graph.json": {"files": files, "define": {"trips.x": "origin.fee"}}})
    assert relation(tmp_path, "trips.x")["definition"] == "origin.fee"


def test_the_exports_spell_it_out(folder, exported):
    turnover = exported.execute('SELECT sale_id, turnover FROM "sales.turnover" WHERE sale_id < 3')
    assert sorted(turnover) == [(1, 120), (2, 40)]
    assert tidy(exported.execute('SELECT margin FROM "sales.margin"')) == tidy([[17800 / 670]])
    assert ("sales.turnover", "#isDefinedBy", "qty * unit_eur") in facts(folder)


def test_a_definition_stores_nothing_for_each_row(tmp_path, folder):
    plain = taught(tmp_path, define={}, aliases={})
    assert info(plain)["sizes"]["triples"] == info(folder)["sizes"]["triples"]


def test_sighup_picks_up_a_changed_definition(start_server, tmp_path):
    server = start_server(*TINY_MODELS, "--graph", taught(tmp_path / "shop"), "--threads", 1)
    request = {"plan": plan(scan("sales"), overall(a=total(path("sales.turnover"))))}
    before = server.ask(request)
    taught(tmp_path / "shop", define=DEFINE | {"sales.turnover": "qty * unit_eur * 2"})
    assert "reloaded the graphs" in server.reload()
    after = server.ask(request)
    assert (before["table"]["rows"], after["table"]["rows"]) == ([[670]], [[1340]])
    assert before["graph"]["version"] != after["graph"]["version"]
    taught(tmp_path / "shop", define=DEFINE | {"sales.turnover": "qty *"})
    assert "sales.turnover" in server.reload()
    assert server.ask(request)["table"] == after["table"]
