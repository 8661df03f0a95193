"""Random plans: SQLite, given `sql`, and Oxigraph, given `sparql`, find the rows that ergo does."""

import json
import os
import random
import re
import sqlite3
from collections import Counter
from itertools import groupby

import pyoxigraph
import pytest
from ergo_train.plans.running import check, run
from ergo_train.policy.graph import Graph
from harness import ROOT, run_ergo
from random_data import write_ontology, write_tables
from random_plans import OPERATORS, Sampler, call

# More seeds search further: ERGO_PLAN_SEEDS=50 pytest tests/full/test_other_engines.py
SEEDS = range(int(os.environ.get("ERGO_PLAN_SEEDS", "3")))
NOT_IN_SPARQL = re.compile(r'"(change|median|week)"|-W01|@some", ("inverse": true, )?"repeat"')
XSD = "http://www.w3.org/2001/XMLSchema#"


def rounded(cell):
    """ergo shows a date as its file spelt it. The nudge makes a last digit 5 round one way."""
    if isinstance(cell, str):
        cell = re.sub(r"(\d-\d\d) (\d\d:)", r"\1T\2", cell)
        return re.sub(r"(?<=:\d\d)\.\d+|(?<=-\d\d-\d\d)\+\d\d:\d\d", "", cell)
    return None if cell is None else float(f"{round(cell * 1.0000000012345, 7):.8g}") + 0.0


def assert_same_rows(reply, rows, query, width=None):
    """Rows that tie may come in any order."""
    ours = [tuple(map(rounded, row[:width])) for row in reply["rows"]]
    theirs = [tuple(map(rounded, row[:width])) for row in rows]
    context = f"{json.dumps(reply['plan']['steps'])}\n{query}\nours {ours}\ntheirs {theirs}"
    assert len(ours) == len(theirs), context
    for _, places in groupby(range(len(ours)), lambda i: reply["ranks"] and reply["ranks"][i]):
        tied = list(places)
        assert Counter(ours[i] for i in tied) == Counter(theirs[i] for i in tied), context


def parts_of(node):
    """The operators and functions of a plan."""
    if isinstance(node, dict):
        own = {node[key] for key in ("op", "function") if key in node}
        return own | parts_of(list(node.values()))
    return set().union(*map(parts_of, node)) if isinstance(node, list) else set()


class Sqlite:
    language = "sql"

    def __init__(self, source, folder):
        assert run_ergo("graph", "export", source, "--sqlite", folder / "out.db").returncode == 0
        self.database = sqlite3.connect(folder / "out.db")

    def compare(self, reply):
        try:
            cursor = self.database.execute(reply["sql"])
        except sqlite3.Error as error:
            raise AssertionError(f"{error}\n{reply['plan']}\n{reply['sql']}") from error
        assert [c[0] for c in cursor.description] == [c["name"] for c in reply["columns"]]
        assert_same_rows(reply, cursor.fetchall(), reply["sql"])


class Oxigraph:
    language = "sparql"

    def __init__(self, source, as_it_is=False):
        export, self.store = run_ergo("graph", "export", source).stdout, pyoxigraph.Store()
        self.labels = {
            triple.subject: triple.object.value
            for triple in pyoxigraph.parse(export, pyoxigraph.RdfFormat.N_TRIPLES)
            if triple.predicate.value.endswith("rdf-schema#label")
        }
        text = source.read_text(encoding="utf-8") if as_it_is else export
        self.store.load(text, pyoxigraph.RdfFormat.TURTLE)

    def cell(self, term):
        if not isinstance(term, pyoxigraph.Literal):
            return None if term is None else self.labels[term]
        datatype = term.datatype.value.removeprefix(XSD)
        if datatype in ("integer", "int", "decimal", "double"):
            return float(term.value)
        if datatype == "time":
            return term.value.removesuffix(":00")
        return term.value == "true" if datatype == "boolean" else term.value

    def compare(self, reply):
        query, last = reply["sparql"], reply["plan"]["steps"][-1]
        try:
            result = self.store.query(query)
        except SyntaxError as error:
            raise AssertionError(f"{error}\n{query}") from error
        if isinstance(result, pyoxigraph.QueryBoolean):
            assert reply["rows"] == [[bool(result)]], query
            return
        assert last["op"] != "exists"
        assert result.variables[0].value == "answer"
        rows = [[self.cell(term) for term in solution] for solution in result]
        if "list" in parts_of(last):  # SPARQL does not say in which order a list's values come.
            reply = reply | {"rows": [unordered(row) for row in reply["rows"]]}
            rows = [unordered(row) for row in rows]
            reply["ranks"] = reply["ranks"] if last["op"] == "project" else None
        assert_same_rows(reply, rows, query)


def unordered(row):
    return [
        *row[:-1],
        "; ".join(sorted(row[-1].split("; "))) if isinstance(row[-1], str) else row[-1],
    ]


def compare_random_plans(source, engines, rng, count, compared):
    """Counts, for each operator and function, the plans that end in it and give some rows."""
    graph = Graph(source)
    sampler = Sampler(graph, rng)
    for reply in (reply for _ in range(count) for reply in sampler.plans()):
        again = check(graph, reply["plan"])
        assert (again["plan"], again["hash"]) == (reply["plan"], reply["hash"])
        for engine in engines:
            if reply[engine.language]:
                engine.compare(reply)
                compared.update(
                    ["plans", *parts_of(reply["plan"]["steps"][-1] if reply["rows"] else [])]
                )
            elif engine.language == "sql" or not NOT_IN_SPARQL.search(json.dumps(reply["plan"])):
                compared["left out"] += 1


def every_function():
    manual = (ROOT / "docs/plans.md").read_text(encoding="utf-8")
    table = manual.split("| Functions |")[1].split("\n\n")[0].splitlines()[2:]
    return {name for row in table for name in row.split(" | ")[0].split("`")[1::2]}


def assert_enough(compared, operators, functions, least):
    assert len(functions) > 20
    assert all(compared[op] >= least for op in operators), compared
    assert not [name for name in functions if not compared[name]], compared
    assert compared["left out"] < compared["plans"] / 50, compared


def test_sql_over_tables(tmp_path_factory):
    compared = Counter()
    for seed in SEEDS:
        rng, folder = random.Random(seed), tmp_path_factory.mktemp("tables")
        source = write_tables(folder, rng)
        compare_random_plans(source, [Sqlite(source, folder)], rng, 200, compared)
    assert_enough(compared, ["scan", *OPERATORS], every_function(), 50)
    assert not compared["left out"]


IN_SPARQL = {"scan", *OPERATORS} - {"change"}


def test_sparql_over_tables(tmp_path_factory):
    compared = Counter()
    for seed in SEEDS:
        rng = random.Random(seed)
        source = write_tables(tmp_path_factory.mktemp("tables"), rng)
        compare_random_plans(source, [Oxigraph(source)], rng, 90, compared)
    assert_enough(compared, IN_SPARQL, every_function() - {"week", "median"}, 20)


def test_sparql_over_an_ontology_and_over_its_export(tmp_path_factory):
    compared = Counter()
    for seed in SEEDS:
        rng = random.Random(seed)
        source = write_ontology(tmp_path_factory.mktemp("ontology"), rng)
        engines = [Oxigraph(source, as_it_is=True), Oxigraph(source)]
        compare_random_plans(source, engines, rng, 25, compared)
    assert all(compared[op] >= 6 for op in IN_SPARQL), compared
    assert compared["left out"] < compared["plans"] / 20, compared


def test_sparql_compares_dates_before_the_year_0(tmp_path):
    dates = ["-0100-07-12", "-0044-03-15", "-0044-11-01", "0014-08-19", "-0044", "0037-12"]
    types = ["gYear", "gYearMonth", "date"]
    source, died = tmp_path / "rome.ttl", {"path": ["urn:died"]}
    source.write_text(
        "".join(
            f"<urn:n{i % 5}> a <urn:Roman> ; <urn:died> "
            f'"{date}"^^<{XSD}{types[date[1:].count("-")]}> .'
            for i, date in enumerate(dates)
        )
    )
    bounds = [{"date": "-0044-06"}, {"date": "0014-08-19"}, -44]
    steps = [{"op": "filter", "where": call(f, died, to)} for f in "<=>" for to in bounds]
    steps += [
        {"op": "limit", "by": [{"value": died, "descending": way}], "count": 3}
        for way in (True, False)
    ]
    engines = [Oxigraph(source, as_it_is=True), Oxigraph(source)]
    for step in steps:
        reply = reply_to(source, {"op": "scan", "class": "urn:Roman"}, step)
        for engine in engines:
            engine.compare(reply)


def reply_to(source, *steps):
    return run(Graph(source), {"version": 1, "steps": list(steps)})


def test_equal_values_both_count_and_sums_tie_as_decimals_do(tmp_path):
    source = tmp_path / "staff.csv"
    source.write_text(
        "name,team,bonus\nAl,red,0.1\nBo,red,0.2\nCy,blue,0.15\nDi,blue,0.15\nEd,green,\n"
    )
    everyone, bonus = {"op": "scan", "class": "staff"}, {"path": ["staff.bonus"]}
    measures = [{"value": call(f, bonus)} for f in ("count", "count_distinct", "sum", "average")]
    overall = reply_to(source, everyone, {"op": "aggregate", "measures": measures})
    assert overall["rows"] == [[4, 3, 0.6, 0.15]]
    total = {"name": "total", "value": call("sum", bonus)}
    best = reply_to(
        source,
        everyone,
        {"op": "aggregate", "keys": [{"value": {"path": ["staff.team"]}}], "measures": [total]},
        {"op": "limit", "by": [{"value": {"column": "total"}, "descending": True}]},
    )
    assert best["rows"] == [["blue", 0.3], ["red", 0.3]]
    for engine in (Sqlite(source, tmp_path), Oxigraph(source)):
        engine.compare(overall)
        engine.compare(best)


def test_quotients_that_agree_to_15_digits_are_equal():
    same = call("=", call("*", call("/", {"path": []}, 49), 49), {"path": []})
    steps = [{"op": "scan", "things": [1, 2, 4]}, {"op": "filter", "where": same}]
    assert reply_to(ROOT / "examples/shop", *steps)["rows"] == [[1], [2], [4]]


def test_the_usual_shapes_are_one_plain_select():
    customer = {"path": ["orders.customer_id->customers", "customers.city"]}
    items = {"name": "items", "value": call("sum", {"path": ["orders.qty"]})}
    reply = reply_to(
        ROOT / "examples/shop",
        {"op": "scan", "class": "orders"},
        {"op": "filter", "where": call("=", {"path": ["orders.order_date"]}, {"date": "2024-03"})},
        {"op": "aggregate", "keys": [{"name": "city", "value": customer}], "measures": [items]},
        {"op": "filter", "where": call(">", {"column": "items"}, 2)},
    )
    assert reply["sql"].splitlines() == [
        "SELECT c.city AS city, sum(o.qty) AS items",
        "FROM orders AS o",
        "JOIN customers AS c ON c.customer_id = o.customer_id",
        "WHERE substr(o.order_date, 1, 7) = '2024-03'",
        "GROUP BY c.city",
        "HAVING sum(o.qty) > 2",
        "ORDER BY items DESC",
    ]


def test_sql_shows_instants_as_the_table_does(tmp_path):
    source = tmp_path / "calls.csv"
    source.write_text("id,at\n1,2024-03-01 09:30:00\n2,2024-03-02 10:00:15\n")
    last = {"op": "aggregate", "measures": [{"value": call("max", {"path": ["calls.at"]})}]}
    reply = reply_to(source, {"op": "scan", "class": "calls"}, last)
    found = Sqlite(source, tmp_path).database.execute(reply["sql"]).fetchall()
    assert list(map(list, found)) == reply["rows"] == [["2024-03-02 10:00:15"]]


ODD_TABLES = {
    "a link over two columns": {
        "offices.csv": "country,city,floors\nNO,Bergen,2\nUS,Bergen,5\nNO,Oslo,3\nUS,Troy,4\n",
        "staff.csv": "name,country,city\nAl,NO,Bergen\nBo,US,Bergen\nCy,US,Troy\nDi,NO,Oslo\n",
    },
    "a manifest's labels, a hidden key and a reserved name": {
        "sqlite_x.csv": "id,size\n7,2\n8,3\n9,3\n",
        "pets.csv": "id,name,home\n1,Rex,7\n2,Tom,8\n3,Kit,8\n",
        "graph.json": json.dumps(
            {
                "files": [
                    {"path": "sqlite_x.csv", "key": "id", "hidden": ["id"]},
                    {"path": "pets.csv", "links": {"home": "sqlite_x"}},
                ],
                "labels": {"pets/2": "Thomas", "sqlite_x": "home"},
            }
        ),
    },
    "nested records and lists in cells": {
        "orders.json": json.dumps(
            [
                {"ref": f"r{i}", "tags": ["a", "b", "c"][i:], "lines": [{"qty": i}, {"qty": 2}]}
                for i in range(3)
            ]
        ),
    },
}


@pytest.mark.parametrize("files", ODD_TABLES.values(), ids=ODD_TABLES)
def test_sql_where_the_columns_do_not_say_it_all(tmp_path, files):
    source, compared = tmp_path / "data", Counter()
    source.mkdir()
    for name, text in files.items():
        (source / name).write_text(text)
    assert any("->" in relation["id"] for relation in Graph(source).relations)
    compare_random_plans(source, [Sqlite(source, tmp_path)], random.Random(0), 30, compared)
    assert compared["plans"] > 100
    assert not compared["left out"]


def test_there_is_no_sql_for_what_is_not_a_table(tmp_path):
    (tmp_path / "pets.csv").write_text("name,age\nRex,3\nTom,4\n")
    (tmp_path / "more.ttl").write_text("<urn:a> a <urn:Town> ; <urn:size> 3 .")
    assert reply_to(tmp_path, {"op": "scan", "class": "pets"})["sql"]
    assert not reply_to(tmp_path, {"op": "scan", "class": "urn:Town"})["sql"]
    to_size = {"op": "follow", "to": {"path": [{"relation": "urn:size", "inverse": True}]}}
    assert not reply_to(tmp_path, {"op": "scan", "things": [3]}, to_size)["sql"]
