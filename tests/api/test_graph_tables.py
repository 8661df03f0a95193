"""Tables as graphs: keys, names, links, join tables, and the manifest that overrides them."""

import csv
import re

import pytest
from graph_support import (
    SAMPLE,
    SHOP,
    facts,
    graph_command,
    info,
    links,
    pairs,
    refusal,
    store,
    write,
)

PEOPLE = "id,name,age,manager_id\n1,Ana,3,\n2,Bo,1,1\n3,Cy,2,1\n"
TEAMS = "code,name,founded,size\nRED,Reds,1990,2\nBLU,Blues,1991,3\n"


def test_the_summary_leads_from_every_cell_to_its_triple():
    tables = {table["name"]: table for table in info(SHOP)["tables"]}
    triples, checked = facts(SHOP), 0
    for name, table in tables.items():
        rows = list(csv.DictReader((SHOP / f"{name}.csv").open(encoding="utf-8")))
        for column in table["columns"] if table["class"] else []:
            cells = [(f"{name}/{row[table['key']]}", row[column["name"]]) for row in rows]
            read = float if column["datatype"] == "number" else str
            assert pairs(triples, column["relation"]) == {(s, read(o)) for s, o in cells if o}
            if link := column["link"]:
                expected = {(s, f"{link['table']}/{o}") for s, o in cells}
                assert pairs(triples, link["relation"]) == expected
            checked += 1
    assert checked == 19
    labels = {relation["id"]: relation["label"] for relation in info(SHOP)["relations"]}
    assert labels["orders.qty"] == "quantity"
    assert labels["orders.customer_id->customers"] == "customer"
    assert ("customers/1", "#label", "Maren Okafor") in triples
    assert ("orders/1001", "#label", "order 1001") in triples


def test_equal_rows_both_count(tmp_path):
    folder = write(tmp_path, {"sales.csv": "name,sold\nAna,5\nAna,5\nBo,7\n"})
    query = "SELECT (SUM(?n) AS ?sum) { ?row <urn:ergo:id:sales.sold> ?n }"
    assert next(iter(store(folder).query(query)))["sum"].value == "17"


def test_links_need_agreeing_names_unless_the_values_tell(tmp_path):
    games = "game_id,person_id,goals,side,venue\n1,1,2,RED,500\n2,3,3,RED,731\n3,3,1,BLU,500\n"
    grounds = "ground_id,name\n500,Park\n731,Dock\n"
    files = {"people.csv": PEOPLE, "teams.csv": TEAMS, "games.csv": games, "grounds.csv": grounds}
    assert links(write(tmp_path, files)) == {
        ("games.person_id", "people.id"),
        ("games.side", "teams.code"),
        ("games.venue", "grounds.ground_id"),
        ("people.manager_id", "people.id"),
    }


@pytest.mark.parametrize(
    ("name", "cells", "linked"),
    [
        ("mother_id", ",,1,1,2,3", True),
        ("flows_into_id", ",1,1,2,2,3", True),
        ("sequel_to", ",1,,3,,5", True),
        ("mother_id", "1,1,2,2,3,3", False),  # Nothing is its own mother.
        ("coupon_id", ",,1,1,2,3", False),
    ],
)
def test_an_id_links_to_its_own_table_if_it_relates_like_things(tmp_path, name, cells, linked):
    rows = "".join(f"{i},Item {i},{cell}\n" for i, cell in enumerate(cells.split(","), 1))
    found = links(write(tmp_path, {"items.csv": f"id,name,{name}\n{rows}"}))
    assert found == ({(f"items.{name}", "items.id")} if linked else set())


@pytest.mark.parametrize(("second", "linked"), [("23451", True), ("12121", False)])
def test_two_sides_link_to_the_table_that_they_share(tmp_path, second, linked):
    stags = "id,name\n" + "".join(f"{i},Stag {i}\n" for i in range(1, 7))
    rows = "".join(f"{50 + i},{i},{other}\n" for i, other in enumerate(second, 1))
    folder = write(tmp_path, {"stags.csv": stags, "bouts.csv": f"id,red_id,blue_id\n{rows}"})
    both = {("bouts.red_id", "stags.id"), ("bouts.blue_id", "stags.id")}
    assert links(folder) == (both if linked else set())


@pytest.mark.parametrize(("strays", "linked"), [(1, True), (2, False)])
def test_a_link_needs_nine_values_in_ten(tmp_path, strays, linked):
    shops = "id,name\n" + "".join(f"{i},Shop {i}\n" for i in range(10 - strays))
    sales = "id,shop_id\n" + "".join(f"{i + 50},{i}\n" for i in range(10))
    folder = write(tmp_path, {"shops.csv": shops, "sales.csv": sales})
    assert bool(links(folder)) == linked
    assert any("sales.csv:11: no row of shops" in note for note in info(folder)["notes"]) == linked


@pytest.mark.parametrize(("more", "has_rows"), [("", False), ("RED,1\n", True), (",2\n", True)])
def test_a_join_table_is_one_hop_and_keeps_rows_that_a_hop_would_lose(tmp_path, more, has_rows):
    joins = "team_code,person_id\nRED,1\nRED,2\nBLU,1\n" + more
    folder = write(tmp_path, {"people.csv": PEOPLE, "teams.csv": TEAMS, "person_plays.csv": joins})
    triples = facts(folder)
    assert pairs(triples, "person_plays->teams") == {
        ("people/1", "teams/RED"),
        ("people/2", "teams/RED"),
        ("people/1", "teams/BLU"),
    }
    assert sum(o == "person_plays" for _, o in pairs(triples, "#type")) == 4 * has_rows


def test_a_manifest_overrides_the_guesses():
    triples = facts(SAMPLE)
    assert {
        ("boats/1", "boats.len", 12.5),
        ("boats/1", "boats.launched", "1999-02-01"),
        ("boats/1", "boats.no", "1"),
        ("boats/2", "boats.afloat", False),
        ("boats/1", "boats.tender->boats", "boats/2"),
        ("boats/1", "#altLabel", "Old Faithful"),
        ("boats.len", "#label", "length"),
        ("https://example.org/kiln", "#type", "https://example.org/Port"),
    } <= triples
    assert "4821" not in graph_command("export", SAMPLE)


def test_a_manifest_refines_one_file_of_a_folder(tmp_path):
    entry = {"path": "raw.csv", "table": "pets", "columns": ["tag", "kind", "person_id"]}
    entry |= {"key": None, "label": ["kind", "tag"], "links": {"person_id": None}}
    entry |= {"encoding": "KOI8-R"}
    files = {"people.csv": PEOPLE, "raw.csv": "7,кот,1\n8,dog,2\n".encode("koi8-r")}
    folder = write(tmp_path, files | {"graph.json": {"files": [".", entry]}})
    assert [table["name"] for table in info(folder)["tables"]] == ["people", "pets"]
    assert ("pets/1", "#label", "кот 7") in facts(folder)
    assert links(folder) == {("people.manager_id", "people.id")}


@pytest.mark.parametrize(
    ("entry", "top", "message"),
    [
        ({"keys": "id"}, {}, 'no setting "keys" here; there are path, '),
        ({"key": 3}, {}, '"key" must be a column, or null'),
        ({"key": "nope"}, {}, '"nope", which people.csv lacks; it has id, name'),
        ({"key": "manager_id"}, {}, "people.csv:2: the key manager_id is empty, or the same"),
        ({"links": {"age": "people.manager_id"}}, {}, "a column with no value twice"),
        ({"types": {"age": "int"}}, {}, "must be number, date"),
        ({"dates": "dmy"}, {}, "must be month-first or day-first"),
        ({"delimiter": ";;"}, {}, "must be one character"),
        ({"header": 9}, {}, '"header" is 9'),
        ({"encoding": "Klingon"}, {}, "cannot read the encoding Klingon"),
        ({"path": "gone.csv"}, {}, "cannot open .*gone.csv"),
        ({}, {"labels": {"people.agee": "years"}}, '"people.agee", which the graph lacks'),
        ({}, {"format_version": 2}, "use a newer ergo"),
    ],
)
def test_a_wrong_manifest_is_explained(tmp_path, entry, top, message):
    manifest = {"files": [{"path": "people.csv"} | entry]} | top
    folder = write(tmp_path, {"people.csv": PEOPLE, "graph.json": manifest})
    assert re.search(message, refusal("info", folder))


def test_info_prints_each_guess_for_people():
    printed = graph_command("info", SHOP)
    for line in (
        "orders.csv: table, comma-separated, UTF-8, 10 rows",
        "customers: key customer_id; rows are named by first_name and last_name",
        "supplier_id links to suppliers.supplier_id",
        "wishes_for: joins two tables in one hop",
        "How many orders are there?",
    ):
        assert line in printed
