"""ergo graph export --sqlite"""

import json
import sqlite3
import stat
from contextlib import closing

import pytest
from harness import ROOT, run_ergo

SHOP = ROOT / "examples/shop"


def export(source, path):
    return run_ergo("graph", "export", source, "--sqlite", path)


def query(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def test_it_holds_the_tables_as_they_were_read(tmp_path):
    (tmp_path / "pay roll.csv").write_text(
        'name,pay,since,code,"a ""b"""\n'
        'O\'Neil,"$1,200.50",17 May 2001,007,true\nBo,30,,010,false\n'
    )
    assert export(tmp_path / "pay roll.csv", tmp_path / "out.db").returncode == 0
    assert query(
        tmp_path / "out.db", 'SELECT name, pay, since, code, "a ""b""" FROM "pay roll"'
    ) == [
        ("O'Neil", 1200.5, "2001-05-17", "007", 1),
        ("Bo", 30, None, "010", 0),
    ]
    assert query(tmp_path / "out.db", "PRAGMA integrity_check") == [("ok",)]


def test_a_built_graph_gives_the_same_file(tmp_path):
    assert run_ergo("graph", "build", SHOP, "--output", tmp_path / "shop.ergo").returncode == 0
    export(SHOP, tmp_path / "a.db")
    export(tmp_path / "shop.ergo", tmp_path / "b.db")
    assert (tmp_path / "a.db").read_bytes() == (tmp_path / "b.db").read_bytes()
    lines = (SHOP / "wishes_for.csv").read_text().split()[1:]
    pairs = {tuple(map(int, line.split(","))) for line in lines}
    assert set(query(tmp_path / "a.db", "SELECT customer_id, product_id FROM wishes_for")) == pairs


def test_hidden_cells_stay_out_and_still_link(tmp_path):
    (tmp_path / "people.csv").write_text("id,name,card\n1,Al,hush-1\n2,Bo,hush-2\n")
    (tmp_path / "bills.csv").write_text("id,card,amount\n1,hush-2,5\n2,hush-2,6\n")
    files = [
        {"path": "people.csv", "hidden": ["card"]},
        {"path": "bills.csv", "hidden": ["card"], "links": {"card": "people.card"}},
    ]
    (tmp_path / "graph.json").write_text(json.dumps({"files": files}))
    assert export(tmp_path, tmp_path / "out").returncode == 0
    assert b"hush" not in (tmp_path / "out").read_bytes()
    joined = 'SELECT name, amount FROM bills JOIN people ON people.id = "card->people" ORDER BY 2'
    assert query(tmp_path / "out", joined) == [("Bo", 5), ("Bo", 6)]


def test_it_is_no_more_open_than_its_source(tmp_path):
    (tmp_path / "pay.csv").write_text("name,pay\nAl,1\nBo,2\n")
    (tmp_path / "pay.csv").chmod(0o600)
    export(tmp_path / "pay.csv", tmp_path / "out.db")
    assert stat.S_IMODE((tmp_path / "out.db").stat().st_mode) == 0o600


@pytest.mark.parametrize("kind", ["text", "database", "changed export", "export with a log"])
def test_only_an_untouched_export_is_replaced(tmp_path, kind):
    path = tmp_path / "out.db"
    if kind == "text":
        path.write_text("notes")
    elif kind != "database":
        export(SHOP, path)
        query(path, "SELECT count(*) FROM orders")
        assert export(SHOP, path).returncode == 0
    if kind != "text":
        query(path, "PRAGMA journal_mode = WAL" if "log" in kind else "CREATE TABLE mine (a)")
    before, result = path.read_bytes(), export(SHOP, path)
    assert result.returncode == 1
    assert "is there already" in result.stderr
    assert path.read_bytes() == before


def test_a_failure_leaves_nothing(tmp_path):
    assert "has no tables" in export(ROOT / "examples/films", tmp_path / "out.db").stderr
    assert "cannot write" in export(SHOP, tmp_path / "absent/out.db").stderr
    assert not list(tmp_path.iterdir())
