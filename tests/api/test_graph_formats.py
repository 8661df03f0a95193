"""Workbooks, SQLite and JSON give the graph that their CSV files give, alone or in one folder."""

import csv
import datetime as dt
import gzip
import io
import json
import re
import sqlite3
import zipfile

import openpyxl
import pytest
from graph_support import SHOP, facts, info, links, pairs, refusal, relation, tables, write
from harness import ROOT
from openpyxl.utils.datetime import CALENDAR_MAC_1904

FIXTURES = ROOT / "tests/fixtures/graphs"


def typed(cell):
    if re.fullmatch(r"\d{4}-\d\d-\d\d", cell):
        return dt.date.fromisoformat(cell)
    return json.loads(cell) if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", cell) else cell or None


def shop_rows():
    return {
        path.stem: [list(map(typed, row)) for row in csv.reader(path.open(encoding="utf-8"))]
        for path in sorted(SHOP.glob("*.csv"))
    }


def workbook(sheets, change=lambda book: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def database(script="", **rows):
    db = sqlite3.connect(":memory:")
    db.executescript(script)
    for name, (header, *body) in rows.items():
        db.execute(f"create table {name} ({', '.join(map(json.dumps, header))})")
        body = [[str(c) if isinstance(c, dt.date) else c for c in row] for row in body]
        db.executemany(f"insert into {name} values ({', '.join('?' * len(header))})", body)
    db.commit()
    return db.serialize()


def records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def dumps(value, **options):
    return json.dumps(value, default=str, **options)


def json_lines(rows):
    return "".join(dumps(record) + "\r\n" for record in records(rows))


def mixed(shop):
    names = list(shop)
    return {
        f"{names[0]}.xlsx": workbook({"Sheet1": shop[names[0]]}),
        "more/store.db": database(**{names[1]: shop[names[1]]}),
        f"more/deeper/{names[2]}.jsonl": json_lines(shop[names[2]]),
    } | {f"{name}.json": dumps(records(shop[name])) for name in names[3:]}


def untidy_sheets(shop):
    """Each table starts at B4, under a title, and has a note below it."""
    return {
        name: [[None, f"Our {name}"], [], [], *([None, *row] for row in rows), [], [None, "By: us"]]
        for name, rows in shop.items()
    }


SAME_SHOP = {
    "workbook": lambda shop: {"shop.xlsx": workbook(shop)},
    "workbook from 1904": lambda shop: {
        "shop.xlsx": workbook(shop, lambda book: setattr(book, "epoch", CALENDAR_MAC_1904))
    },
    "untidy workbook": lambda shop: {"shop.xlsx": workbook(untidy_sheets(shop))},
    "workbook of text": lambda shop: {
        "shop.xlsx": workbook(
            {
                n: [[c and f" {c} " if c != 0 else "0" for c in r] for r in t]
                for n, t in shop.items()
            }
        )
    },
    "database": lambda shop: {"shop.sqlite": database(**shop)},
    "gzipped database": lambda shop: {"shop.db.gz": gzip.compress(database(**shop))},
    "arrays": lambda shop: {f"{n}.json": dumps(records(t), indent=2) for n, t in shop.items()},
    "lines": lambda shop: {f"{n}.jsonl": json_lines(t).encode("utf-16") for n, t in shop.items()},
    "pasted": lambda shop: {
        f"{n}.json": f"```json\n// {n}\n{dumps(records(t))}\n```" for n, t in shop.items()
    },
    "one object": lambda shop: {"shop.json": dumps({n: records(t) for n, t in shop.items()})},
    "wrapped": lambda shop: {
        f"{n}.json": dumps({"ok": 1, "result": {"data": records(t)}}) for n, t in shop.items()
    },
    "arrays of arrays": lambda shop: {f"{n}.json": dumps(t) for n, t in shop.items()},
    "columns": lambda shop: {
        f"{n}.json": dumps({c[0]: dict(enumerate(c[1:])) for c in zip(*t, strict=True)})
        for n, t in shop.items()
    },
    "mixed folders": mixed,
    "with copies": lambda shop: (
        mixed(shop)
        | {f"old/{n}.jsonl": json_lines(t[:-1]) for n, t in shop.items()}
        | {"orders.csv": (SHOP / "orders.csv").read_bytes(), "export.xlsx": workbook(shop)}
    ),
}


@pytest.fixture(scope="module")
def shop_facts():
    return facts(SHOP)


@pytest.mark.parametrize("form", SAME_SHOP)
def test_each_format_gives_the_graph_of_the_csv_files(tmp_path, shop_facts, form):
    assert facts(write(tmp_path, SAME_SHOP[form](shop_rows()))) == shop_facts


def test_a_workbook_saved_by_libreoffice():
    """It has shared strings, merged cells, formulas with their values, and an error."""
    path = FIXTURES / "harvest.xlsx"
    assert tables(path) == {
        "harvest": {
            "orchard": ["Hill", "Hill", "Vale"],
            "fruit": ["Apple", "Pear", "Plum"],
            "picked": ["2024-09-14", "2024-09-20", "2024-08-02"],
            "crates": [12, 3, 0],
            "price": [0.1, 2.5, 4],
            "takings": [1.2, 7.5, 0],
            "spoiled": [25, 7, None],
            "sold": [True, False, True],
        }
    }
    assert relation(path, "harvest.price")["unit"] == "€"


@pytest.mark.parametrize(
    ("value", "code", "expected"),
    [
        (45292.75, "yyyy-mm-dd hh:mm", "2024-01-01 18:00:00"),
        (45292, "yyyy-mm-dd hh:mm", "2024-01-01"),
        (45292, '[$-409]d "of" mmmm', "2024-01-01"),
        (45292, "mmm-yy", "2024-01"),
        (59, "dd/mm/yyyy", "1900-02-28"),
        (0.3125, "h:mm AM/PM", "07:30"),
        (1.5, "[h]:mm", "P1DT12H"),
        (0.07, "0.0%", 7),
        (1234.5, '#,##0.00 "days";[Red]-0.00', 1234.5),
        (1.234, "General", 1.234),
        (501, "00000", "00501"),
    ],
)
def test_a_cell_reads_as_its_format_says(tmp_path, value, code, expected):
    def change(book):
        book["t"]["B2"].number_format = code

    folder = write(tmp_path, {"t.xlsx": workbook({"t": [["name", "x"], ["a", value]]}, change)})
    (found,) = tables(folder)["t"]["x"]
    assert found in (expected, str(expected).replace(" ", "T"), f"{expected}:00")


def test_a_formula_with_no_saved_value_stops_a_sum(tmp_path):
    rows = [["name", "cost"], ["a", 2], ["b", "=B2*2"], ["c", 1], ["Total", "=SUM(B2:B4)"]]
    folder = write(tmp_path, {"t.xlsx": workbook({"t": rows})})
    cost = relation(folder, "t.cost")
    assert cost["unread_amounts"] == 1
    assert cost["remark"].startswith("t.xlsx[t]:3: the cost is a formula with no saved value")
    assert tables(folder)["t"]["name"] == ["a", "b", "c"]


def test_text_with_decimal_commas_stands_among_a_workbooks_own_numbers(tmp_path):
    rows = [["name", "cost"], ["a", 1.234], ["b", "5.200,5"], ["c", "\uff11\uff12"]]
    assert tables(write(tmp_path, {"t.xlsx": workbook({"t": rows})}))["t"]["cost"] == [
        1.234,
        5200.5,
        12,
    ]


def test_a_merged_amount_counts_once(tmp_path):
    def change(book):
        book["t"].merge_cells("A2:A3")
        book["t"].merge_cells("C2:C3")

    rows = [["buyer", "item", "freight"], ["Ana", "ink", 5], [None, "pen"], ["Bo", "ink", 2]]
    found = tables(write(tmp_path, {"t.xlsx": workbook({"t": rows}, change)}))["t"]
    assert (found["buyer"], found["freight"]) == (["Ana", "Ana", "Bo"], [5, None, 2])


def test_sheets_are_chosen_and_set_one_by_one(tmp_path):
    sheets = {
        "pets": [["name", "age"], ["Rex", 3]],
        "cover": [["Pets", 1], ["Vets", 2]],
        "secret": [["name", "pin"], ["Rex", 7]],
    }
    book = workbook(sheets, lambda book: setattr(book["secret"], "sheet_state", "hidden"))
    folder = write(tmp_path, {"t.xlsx": book})
    assert list(tables(folder)) == ["pets"]
    cover, secret = info(folder)["warnings"]
    assert re.match(r"t.xlsx\[cover\]:1: .* no header.* The sheet is left out", cover)
    assert secret.startswith("t.xlsx[secret] is not read: it is hidden")
    entry = {"path": "t.xlsx", "sheet": "cover", "columns": ["name", "page"]}
    write(folder, {"graph.json": {"files": ["t.xlsx", entry]}})
    assert tables(folder)["cover"]["page"] == [1, 2]


def rezipped(book, change):
    with zipfile.ZipFile(io.BytesIO(book)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "sheet1" in name else old.read(name))
            if "sheet1" in name and not change(b"x"):
                new.getinfo(name).file_size = 3 << 30
    return out.getvalue()


def test_inline_strings_and_cells_that_do_not_say_where_they_are(tmp_path):
    rows = (
        "<x:row><x:c t='inlineStr'><x:is><x:t>name</x:t></x:is></x:c></x:row>"
        "<x:row><x:c t='inlineStr'><x:is><x:r><x:t>Ana_x0026_</x:t></x:r><x:r><x:t>Bo</x:t></x:r>"
        "<x:rPh><x:t>ana</x:t></x:rPh></x:is></x:c></x:row>"
    )
    sheet = f"<x:worksheet xmlns:x='m'><x:sheetData>{rows}</x:sheetData></x:worksheet>"
    book = rezipped(workbook({"t": []}), lambda _: sheet)
    assert tables(write(tmp_path, {"t.xlsx": book})) == {"t": {"name": ["Ana&Bo"]}}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda xml: b"", "unpacks to more than the limit of 2048 MiB"),
        (lambda xml: xml[:-20] + b" ", "a damaged workbook"),
        (lambda xml: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml, "a damaged workbook"),
        (lambda xml: xml.replace(b'r="A2"', b'r="XFD2"'), r"\[t\]:2: there are 16384 columns"),
    ],
)
def test_a_bad_workbook_is_refused(tmp_path, change, message):
    book = rezipped(workbook({"t": [["name"], ["Ana"]]}), change)
    assert re.search(message, refusal("info", write(tmp_path, {"t.xlsx": book})))


SCHOOL = """
    create table staff (name text, badge integer primary key);
    create table rooms (wing text, door integer, seats integer, primary key (wing, door));
    create table talks (title text, led integer references staff, w text, d integer, slides blob,
                        foreign key (w, d) references rooms);
    insert into staff values ('Ana', 1), ('Bo', 2);
    insert into rooms values ('A', 1, 30), ('A', 2, 90), ('B', 1, 12);
    insert into talks values ('Tides', 2, 'B', 1, x'00'), ('Kelp', 2, 'A', 2, null);
    create view big as select wing, seats * 2 as places from rooms where seats > 20;
    create view endless as with recursive n(i) as (select 1 union all select i + 1 from n)
        select max(i) from n;
"""


def test_a_database_declares_its_keys_and_links_and_is_not_changed(tmp_path):
    db = sqlite3.connect(path := tmp_path / "odd?name#.db")
    db.executescript("pragma journal_mode = wal;" + SCHOOL)
    db.close()
    before = path.read_bytes()
    triples, summary = facts(path), info(path)
    assert pairs(triples, "talks.led->staff") == {
        ("talks/Tides", "staff/2"),
        ("talks/Kelp", "staff/2"),
    }
    assert pairs(triples, "talks.w+d->rooms") == {
        ("talks/Tides", "rooms/3"),
        ("talks/Kelp", "rooms/2"),
    }
    assert tables(path)["big"]["places"] == [60, 180]
    assert "1 cells are BLOBs" in summary["warnings"][0]
    assert "[endless] is left out: it takes too long" in summary["warnings"][1]
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_a_database_in_use_is_read_with_its_log(tmp_path):
    db = sqlite3.connect(tmp_path / "t.db")
    db.executescript("pragma journal_mode = wal; create table t (name); insert into t values ('a')")
    assert tables(tmp_path) == {"t": {"name": ["a"]}}
    db.close()


def test_nested_objects_give_columns_and_nested_arrays_linked_tables(tmp_path):
    text = """[
        {"id": 7, "buyer": {"name": "Ana", "town": "Oslo"}, "tags": ["new", "big"], "tip": NaN,
         "lines": [{"item": "ink", "qty": 2, "lots": [1, 1]}, {"item": "ink", "qty": 2}]},
        {"id": 9007199254740993, "buyer": null, "tags": "big", "tip": 0.1, "lines": []}]"""
    folder = write(tmp_path, {"orders.json": text})
    found, big = tables(folder), "9007199254740993"
    assert list(found["orders"]) == ["id", "buyer.name", "buyer.town", "tip"]
    assert found["orders"]["tip"] == [None, 0.1]
    assert (found["lines"]["qty"], found["lines_lots"]["lots"]) == ([2, 2], [1, 1])
    assert {("lines.order_id", "orders.id"), ("lines_lots.line_row", "lines.row")} < links(folder)
    assert pairs(facts(folder), "orders_tags->tags") == {
        ("orders/7", "tags/new"),
        ("orders/7", "tags/big"),
        (f"orders/{big}", "tags/big"),
    }


def test_json_values_survive_the_ends_of_blocks(tmp_path):
    rows = [{"id": i, "note": f'é\\"{"]" * (i % 97)}'} for i in range(6000)]
    folder = write(tmp_path, {"t.json": json.dumps(rows, ensure_ascii=False)})
    assert tables(folder)["t"]["note"] == [row["note"] for row in rows]


def test_no_file_of_a_folder_is_passed_over_without_a_word(tmp_path):
    files = {"pets.csv": "name,age\nRex,3\n", "setup.json": {"files": ["pets.csv"]}}
    files |= {"package.json": {"name": "x"}, "a/b.parquet": "PAR1", "README.md": "", "x.db": "no"}
    (write(tmp_path, files | {".git/x.csv": "a\n1\n"}) / "a/loop").symlink_to(tmp_path)
    summary = info(tmp_path)
    assert [table["name"] for table in summary["tables"]] == ["pets"]
    said = {text.split()[0] for text in summary["notes"] + summary["warnings"]}
    assert said == set(files) - {"pets.csv"} | {".git/"}
