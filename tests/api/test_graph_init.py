"""`ergo graph init` writes a manifest that changes nothing until it is edited."""

import json
import shutil
import sqlite3

import pytest
from graph_support import SHOP, facts, graph_command, info, refusal, relation, write


def described(path):
    summary = info(path)
    return summary["relations"], summary["tables"], summary["warnings"]


def test_it_states_what_was_guessed(tmp_path):
    folder = shutil.copytree(SHOP, tmp_path / "shop")
    assert str(folder / "graph.json") in graph_command("init", folder)
    manifest = json.loads((folder / "graph.json").read_text())
    assert manifest["files"][1] == {
        "path": "orders.csv",
        "encoding": "UTF-8",
        "delimiter": ",",
        "key": "order_id",
        "links": {"customer_id": "customers.customer_id", "product_id": "products.product_id"},
        "types": dict.fromkeys(["order_id", "customer_id", "product_id", "qty"], "number")
        | {"order_date": "date"},
    }
    assert manifest["files"][0]["label"] == ["first_name", "last_name"]
    assert manifest["files"][2]["units"] == {"weight_kg": "kg"}
    assert manifest["labels"]["orders.qty"] == "quantity"
    assert (described(folder), facts(folder)) == (described(SHOP), facts(SHOP))

    manifest["define"]["orders.revenue"] = "qty * products.price"
    write(folder, {"graph.json": manifest, "more.csv": "name,size\nA,1\nB,2\n"})
    assert relation(folder, "orders.revenue")["objects"] == "number"
    assert relation(folder, "more.size")["triples"] == 2


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": "name,price\nA,1\nB,2\nC,3\nD,10-20\n"},
        {"a.csv": "name;price\nÅsa;1,5\nBjörn;2,25\n".encode("windows-1252")},
        {"2023/sales.csv": "item,qty\nA,1\nB,2\n", "2024/sales.csv": "item,qty\nA,3\nC,4\n"},
        {"a.csv": "town,Jan,Feb,Mar\nOslo,1,2,3\nKiel,4,5,6\n"},
        {"a.json": [{"name": "A", "tags": [{"tag": "x"}]}, {"name": "B", "tags": [{"tag": "y"}]}]},
        {"a.tsv": "Ada\tworks in\tResearch\nOmar\tworks in\tSales\n"},
        {"graph.ttl": "<urn:a> <urn:b> <urn:c> .\n", "other.csv": "name,size\nA,1\nB,2\n"},
    ],
)
def test_the_graph_stays_the_same(tmp_path, files):
    folder = write(tmp_path / "data", files)
    graph_command("init", folder, "--output", tmp_path / "m.json")
    assert described(tmp_path / "m.json")[0] == described(folder)[0]
    assert facts(tmp_path / "m.json") == facts(folder)


def test_each_table_of_a_file_has_its_own_entry(tmp_path):
    with sqlite3.connect(tmp_path / "crew.db") as database:
        database.executescript(
            """CREATE TABLE ships (id INTEGER PRIMARY KEY, name TEXT);
            CREATE TABLE hands (id INTEGER PRIMARY KEY, name TEXT, aboard REFERENCES ships);
            INSERT INTO ships VALUES (1, 'Fram'), (2, 'Gjoa');
            INSERT INTO hands VALUES (1, 'Ada', 2), (2, 'Bo', 2);"""
        )
    graph_command("init", tmp_path / "crew.db")
    entries = json.loads((tmp_path / "crew.graph.json").read_text())["files"]
    links = {(it["path"], it["sheet"]): it.get("links") for it in entries}
    assert links == {("crew.db", "ships"): None, ("crew.db", "hands"): {"aboard": "ships.id"}}
    assert facts(tmp_path / "crew.graph.json") == facts(tmp_path / "crew.db")


def test_it_never_takes_a_manifests_place(tmp_path):
    manifest = {"files": [{"path": "a.csv", "hidden": ["pin"]}]}
    folder = write(tmp_path / "data", {"a.csv": "name,pin\nA,1\nB,2\n", "graph.json": manifest})
    assert "is there already" in refusal("init", folder)
    assert "is a manifest already" in refusal("init", folder, "--output", tmp_path / "m.json")
    assert json.loads((folder / "graph.json").read_text()) == manifest
    assert not (tmp_path / "m.json").exists()
