"""A table reads the same, and plans over it give the same rows, whether or not it is packed."""

import contextlib
import csv
import ctypes
import os
import random
from collections import Counter

import pytest
from ergo_train.native import call
from ergo_train.plans.running import run
from ergo_train.policy.graph import Graph
from harness import ROOT
from random_data import write_tables
from random_plans import Sampler
from test_other_engines import SEEDS, assert_same_rows


@contextlib.contextmanager
def packing(rows):
    """While it lasts, a table of so many rows is packed."""
    library = ctypes.CDLL(os.environ.get("ERGO_LIBRARY", ROOT / "build/libergo.so"))
    least = ctypes.c_size_t.in_dll(library, "ergo_least_packed_rows")
    usual, least.value = least.value, rows
    try:
        yield
    finally:
        least.value = usual


def described(graph):
    """All that the graph holds, apart from how its terms are numbered."""
    terms = graph.terms
    summary = call("graph_summary", graph.pointer)
    return {
        "edges": {r: Counter((terms[a], terms[b]) for a, b in it) for r, it in graph.pairs.items()},
        "aliases": {terms[term]: sorted(texts) for term, texts in graph.aliases.items()},
        "classes": [it | {"members": [terms[m] for m in it["members"]]} for it in graph.classes],
        "relations": graph.relations,
        "summary": {key: summary[key] for key in summary if key not in ("version", "notes")},
    }


@pytest.mark.parametrize("rows", [1, 8])
def test_tables_read_the_same(tmp_path, rows):
    for source in write_tables(tmp_path, random.Random(rows)), ROOT / "examples/shop":
        listed = Graph(source)
        with packing(rows):
            packed = Graph(source)
        assert packed.terms != listed.terms
        assert described(packed) == described(listed)


def write_orders(folder, rng):
    """Enough rows for several blocks, and enough values for numbers to be compared as such."""

    def some(make):
        return lambda _: "" if rng.random() < 0.1 else make()

    def day():
        return f"{rng.randint(2020, 2021)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"

    tables = {
        "buyers": (
            300,
            {
                "id": lambda row: row + 1,
                "town": some(lambda: rng.choice(["Ayr", "Bath", "Cork"])),
                "credit": some(lambda: rng.randint(0, 999)),
            },
        ),
        "orders": (
            700,
            {
                "id": lambda row: 5 + row * 3 % 700,
                "buyer_id": some(lambda: rng.randint(1, 310)),
                "weight": some(lambda: rng.randint(-500, 500)),
                "price": some(
                    lambda: rng.randint(0, 9999) / 100 if rng.random() < 0.98 else "free"
                ),
                "huge": some(lambda: rng.randint(-(10**14), 10**14)),
                "placed": some(day),
                "shipped": some(day),
            },
        ),
    }
    for name, (rows, columns) in tables.items():
        with open(folder / f"{name}.csv", "w", newline="", encoding="utf-8") as file:
            cells = ([make(row) for make in columns.values()] for row in range(rows))
            csv.writer(file).writerows([columns, *cells])
    return folder


@pytest.mark.parametrize(
    ("write", "rows", "plans"),
    [(write_tables, 1, 100), (write_tables, 8, 50), (write_orders, 200, 50)],
)
def test_random_plans_give_the_same_rows(tmp_path_factory, write, rows, plans):
    """test_other_engines.py holds the plans over tables that are not packed to SQLite's rows."""
    compared = Counter()
    for seed in SEEDS:
        rng = random.Random(f"{rows} {seed}")
        source = write(tmp_path_factory.mktemp("tables"), rng)
        listed = Graph(source)
        with packing(rows):
            packed = Graph(source)
        sampler = Sampler(listed, rng)
        for reply in (reply for _ in range(plans) for reply in sampler.plans()):
            again = run(packed, reply["plan"])
            assert again["ranks"] == reply["ranks"], reply["plan"]
            assert_same_rows(reply, again["rows"], "")
            compared[reply["plan"]["steps"][-1]["op"]] += bool(reply["rows"])
    assert min(compared[op] for op in ("filter", "aggregate", "limit")) >= 10, compared


def test_definitions_give_the_same_rows():
    source = ROOT / "tests/fixtures/taught_shop.json"
    listed = Graph(source)
    with packing(1):
        packed = Graph(source)
    buyer, product = "orders.customer_id->customers", "orders.product_id->products"
    keys = [
        ["orders.bulk"],
        ["orders.town"],
        [product, "products.band"],
        [buyer, "customers.loyal"],
    ]
    amounts = [["orders.revenue"], ["orders.vat"], ["orders.basket"], [buyer, "customers.spend"]]
    measures = [{"value": {"function": "sum", "args": [{"path": it}]}} for it in amounts]
    for key in keys:
        for measure in measures:
            groups = {"op": "aggregate", "keys": [{"value": {"path": key}}], "measures": [measure]}
            plan = {"version": 1, "steps": [{"op": "scan", "class": "orders"}, groups]}
            reply = run(listed, plan)
            assert len(reply["rows"]) > 1
            assert_same_rows(reply, run(packed, plan)["rows"], "")
