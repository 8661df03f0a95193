"""Random plans give the same rows from PostgreSQL as from files, and so does each reply's `sql`."""

import csv
import json
import random
import re
from collections import Counter

import random_plans
from ergo_train.policy.graph import Graph
from harness import TINY_MODELS
from postgres import literal, name
from random_data import DAYS, PERIODS, write_tables
from random_plans import OPERATORS, Sampler, call
from test_other_engines import SEEDS, assert_enough, assert_same_rows, every_function, parts_of

# A database has one type for a column, and keeps no instant's own offset.
INSTANTS = [
    "2020-01-01T23:30:00",
    "2020-01-02T00:15:00",
    "2020-01-02T00:15:01",
    "2019-12-30T09:00:00",
]
TYPES = {
    "group": "int PRIMARY KEY,text,varchar(9),int2,float8,boolean,date,text",
    "step": "text,text NOT NULL,numeric(6 , 2),int8,int",
    "sale s": "int,text,numeric,date,timestamp,time,interval,text",
    "wants": "int NOT NULL,text NOT NULL",
    "owns": "int,text",
}
# An order of text that is not that of its code points.
ENGLISH = "TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'"


def make_database(cluster, database, folder, rng):
    """Returns the manifests of the files, and of the database."""
    source, script = write_tables(folder, rng, born=DAYS, stock=[], instants=INSTANTS), []
    for table, types in TYPES.items():
        with open(folder / f"{table}.csv", newline="", encoding="utf-8") as file:
            header, *rows = csv.reader(file)
        columns = zip(map(name, header), re.split(r"(?<! ),", types), strict=True)
        values = (f"({', '.join(literal(cell or None) for cell in row)})" for row in rows)
        script.append(f"CREATE TABLE {name(table)} ({', '.join(map(' '.join, columns))});")
        script.append(f"INSERT INTO {name(table)} VALUES {', '.join(values)};")
    tables = [
        {"table": entry.pop("path").removesuffix(".csv")} | entry
        for entry in json.loads(source.read_text())["files"]
    ]
    for table in tables:
        table.pop("types", None)
    uri, live = cluster.create(database, "\n".join(script), ENGLISH), folder / "live.json"
    live.write_text(json.dumps({"database": uri, "tables": tables}))
    return source, live


def as_printed(rows):
    """psql gives a time its seconds; and in a column of several kinds, each value is text."""

    def cell(value):
        value = {"true": True, "false": False}.get(value, value)
        if isinstance(value, str) and re.fullmatch(r"-?\d+(\.\d+)?", value):
            return float(value)
        return re.sub(r"^(\d\d:\d\d):00$", r"\1", value) if isinstance(value, str) else value

    return [list(map(cell, row)) for row in rows]


def test_random_plans(cluster, start_server, tmp_path_factory, monkeypatch):
    dates = [{"date": each} for each in DAYS + PERIODS + INSTANTS]
    monkeypatch.setitem(random_plans.CONSTANTS, "date", dates)
    compared = Counter()
    for seed in SEEDS:
        rng, database = random.Random(seed), f"random_{seed}"
        source, live = make_database(cluster, database, tmp_path_factory.mktemp("tables"), rng)
        graph, server = Graph(source), start_server(*TINY_MODELS, "--graph", live)
        sampler = Sampler(graph, rng)
        sampler.things = [t for t in sampler.things if re.match("(group|step)/", graph.terms[t].id)]
        with server.connect() as connection, cluster.owner(database) as sql:
            for ours in (reply for _ in range(50) for reply in sampler.plans()):
                request = {"plan": ours["plan"], "explain": "none"}
                reply = connection.request("POST", "/v1/complex-question", request)
                assert reply.status == 200, (reply.text, json.dumps(ours["plan"]))
                rows, statement = reply.json["table"]["rows"], reply.json["sql"]
                if not rows and ours["rows"] == [[None] * len(ours["columns"])]:
                    ours["rows"] = []  # A lone row with nothing in it is no answer.
                assert_same_rows(ours, rows, statement)
                assert_same_rows(
                    ours | {"rows": as_printed(rows)}, as_printed(sql(statement)), statement
                )
                compared.update(["plans", *parts_of(ours["plan"]["steps"][-1] if rows else [])])
    assert_enough(compared, ["scan", *OPERATORS], every_function(), 12)


ODD = """
CREATE TABLE offices (country text, city text, floors int, PRIMARY KEY (country, city));
INSERT INTO offices VALUES ('NO', 'Bergen', 2), ('US', 'Bergen', 5);
CREATE DOMAIN badge AS uuid;
CREATE TABLE staff (id badge PRIMARY KEY, name char(5), country text, city text,
  boss uuid REFERENCES staff, pay money, FOREIGN KEY (country, city) REFERENCES offices);
INSERT INTO staff VALUES (md5('a')::uuid, 'Al', 'NO', 'Bergen', NULL, 1.5),
  (md5('b')::uuid, 'Bo', 'US', 'Bergen', md5('a')::uuid, 2);
CREATE TABLE readings (at date, level float8, note text, "NOTE" text, nothing int) PARTITION BY
  RANGE (at);
CREATE TABLE readings_rest PARTITION OF readings DEFAULT;
INSERT INTO readings VALUES ('2020-01-01', 1, '', 'x'), ('infinity', 'NaN', ' NA ', '$1');
CREATE TABLE parents (id int PRIMARY KEY, size int); CREATE TABLE heirs () INHERITS (parents);
INSERT INTO parents VALUES (1, 2147483647); INSERT INTO heirs VALUES (1, 2147483647);
CREATE TABLE vacant (id int); CREATE TABLE shapes AS SELECT point(1, 2);
CREATE VIEW broken AS SELECT 1 / (id - 1) AS quotient FROM parents;
"""


def test_odd_tables(cluster, start_server):
    server = start_server(*TINY_MODELS, "--graph", cluster.create("odd", ODD))
    assert "broken is left out" in server.log

    def rows(table, *values):
        columns = [{"value": v if isinstance(v, dict) else {"path": v}} for v in values]
        steps = [{"op": "scan", "class": table}, {"op": "project", "columns": columns}]
        return server.ask({"plan": {"version": 1, "steps": steps}})["table"]["rows"]

    office, boss = ["staff.country+city->offices", "offices.floors"], ["staff.boss->staff"]
    assert rows("staff", [], office, boss, ["staff.pay"]) == [
        ["Al", 2, None, 1.5],
        ["Bo", 5, "Al", 2],
    ]
    cells = (["readings." + column] for column in ("at", "level", "note", "NOTE 4"))
    assert rows("readings", *cells) == [
        ["2020-01-01", 1, "", "x"],
        ["infinity", "NaN", " NA ", "$1"],
    ]
    size = {"path": ["parents.size"]}
    assert rows("parents", call("+", size, size)) == [[2**32 - 2]] * 2
