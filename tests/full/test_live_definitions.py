"""Each kind of definition gives the same rows from PostgreSQL as from files."""

import csv
import json

import pytest
from harness import ROOT, TINY_MODELS, Server
from postgres import literal

MANIFEST = ROOT / "tests/fixtures/taught_shop.json"
TAUGHT = json.loads(MANIFEST.read_text())
COLUMNS = {
    "customers": "customer_id int PRIMARY KEY, first_name text, last_name text, city text, "
    "joined date",
    "products": "product_id int PRIMARY KEY, name text, category text, price numeric, "
    "weight_kg numeric, supplier_id int",
    "orders": "order_id int PRIMARY KEY, customer_id int REFERENCES customers, "
    "product_id int REFERENCES products, qty int, order_date date",
}


def script():
    for table, columns in COLUMNS.items():
        with open(ROOT / f"examples/shop/{table}.csv", newline="", encoding="utf-8") as file:
            _, *rows = csv.reader(file)
        values = (f"({', '.join(literal(cell or None) for cell in row)})" for row in rows)
        yield f"CREATE TABLE {table} ({columns}); INSERT INTO {table} VALUES {', '.join(values)};"


@pytest.fixture(scope="module")
def server(cluster, tmp_path_factory):
    live = tmp_path_factory.mktemp("live") / "graph.json"
    uri = cluster.create("taught_shop", "\n".join(script()))
    live.write_text(json.dumps({"database": uri, "define": TAUGHT["define"]}))
    with Server(*TINY_MODELS, "--graph", f"files={MANIFEST}", "--graph", f"live={live}") as it:
        yield it.wait_until_ready()


@pytest.mark.parametrize("term", TAUGHT["define"])
def test_a_term_has_the_same_values(server, term):
    table, value = term.split(".")[0], {"value": {"path": [term]}}
    step = {"op": "project", "columns": [{"value": {"path": []}}, value]}
    plan = {"version": 1, "steps": [{"op": "scan", "class": table}, step]}
    files, live = (
        dict(server.ask({"graph": graph, "plan": plan, "max_answers": 100})["table"]["rows"])
        for graph in ("files", "live")
    )
    assert any(files.values())
    assert live == pytest.approx(files)
