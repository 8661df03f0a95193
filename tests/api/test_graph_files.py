"""Graph files as people have them: formats, encodings, and untidy tables."""

import gzip
import re
import unicodedata

import pytest
from graph_support import facts, graph_command, info, pairs, refusal, write

STAFF = """\
id,name,team,salary,hired
1,Zoë Brandt,Research,5200.5,2019-03-14
2,"O'Neil, Pat",Sales,4800,2020-11-02
3,Lin Wei,Sales,,2021-06-21
"""
HEADER, *ROWS = STAFF.splitlines(keepends=True)
EUROPEAN = """\
id;name;team;salary;hired
1;Zoë Brandt;Research;5.200,50;14.03.2019
2;O'Neil, Pat;Sales;4.800;02.11.2020
3;Lin Wei;Sales;;21.06.2021
"""
TRIPLES = (
    "Zoë\tworks in\tSales\nZoë\tsalary\t5200.5\nLin\tworks in\tSales\nLin\thired\t2021-06-21\n"
)


def dated(*dates):
    spellings = iter(dates)
    return re.sub(r"\d{4}-\d\d-\d\d", lambda _: next(spellings), STAFF)


# Each has the warning that it must give, if it must give one.
UNTIDY_TABLES = {
    "bom": (STAFF.encode("utf-8-sig"), None),
    "utf-16": (STAFF.encode("utf-16"), None),
    "utf-16-be with no mark": (STAFF.encode("utf-16-be"), None),
    "windows-1252": (STAFF.encode("cp1252"), None),
    "gzip": (gzip.compress(STAFF.encode("utf-16")), None),
    "decomposed": (unicodedata.normalize("NFD", STAFF).replace("n W", "n\u00a0W"), None),
    "crlf": (STAFF.replace("\n", "\r\n"), None),
    "cr": (STAFF.replace("\n", "\r"), None),
    "blank rows": ("\n" + STAFF.replace("\n", "\n,,,,\n \n"), None),
    "trailing commas": (STAFF.replace("\n", ",,\n"), None),
    "spaces": (STAFF.replace(",S", " , S").replace(',"', ', "'), None),
    "semicolons": (EUROPEAN, None),
    "sep line": ("sep=;\n" + EUROPEAN, None),
    "tabs": (EUROPEAN.replace(";", "\t"), None),
    "bars": (EUROPEAN.replace(";", "|"), None),
    "fenced": (f"```csv\n{STAFF}```\n", None),
    "money": (STAFF.replace("5200.5", '"$5,200.50"').replace("4800", '"$4,800"'), None),
    "null": (STAFF.replace(",,", ",NULL,"), None),
    "n/a": (STAFF.replace(",,", ",N/A,"), None),
    "month first": (dated("3/14/2019", "11/2/2020", "6/21/2021"), None),
    "day first": (dated("14/03/2019", "02/11/2020", "21/06/2021"), None),
    "month names": (dated("14 March 2019", '"Nov 2, 2020"', "21-Jun-2021"), None),
    "short years": (dated("14-Mar-19", "2-Nov-20", "21-Jun-21"), "years of two digits"),
    "serial dates": (dated("2019-03-14", "44137", "44368"), "a spreadsheet's dates"),
    "title": ("Staff list\n\n" + STAFF, "staff.csv:1: read as a title"),
    "wide title": ("Staff list,,,,\nMade:,2024-01-01,,,\n" + STAFF, "staff.csv:2: read as a title"),
    "units": (HEADER + ",,,EUR,\n" + "".join(ROWS), "staff.csv:2: read as the columns' units"),
    "header again": (HEADER + ROWS[0] + HEADER + ROWS[1] + ROWS[2], "staff.csv:3: a comment or"),
    "total": (STAFF + "Total,,,10000.5,\n", "staff.csv:5: read as the total"),
    "footnote": (STAFF + "\nSource: the payroll\n", "staff.csv:6: read as a footnote"),
}


@pytest.fixture(scope="module")
def clean_table(tmp_path_factory):
    return facts(write(tmp_path_factory.mktemp("clean"), {"staff.csv": STAFF}))


def test_a_table_gives_typed_values_and_names(clean_table):
    assert pairs(clean_table, "staff.salary") == {("staff/1", 5200.5), ("staff/2", 4800)}
    assert ("staff/2", "#label", "O'Neil, Pat") in clean_table
    assert ("staff/3", "staff.hired", "2021-06-21") in clean_table
    assert pairs(clean_table, "#type") == {(f"staff/{i}", "staff") for i in (1, 2, 3)}


@pytest.mark.parametrize("name", UNTIDY_TABLES)
def test_an_untidy_table_reads_like_the_clean_one(tmp_path, clean_table, name):
    content, warning = UNTIDY_TABLES[name]
    path = write(tmp_path, {"staff.csv": content}) / "staff.csv"
    assert facts(path) == clean_table
    warnings = info(path)["warnings"]
    assert any(warning in text for text in warnings) if warning else not warnings


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", TRIPLES.replace("\t", ",")),
        ("a.csv", "Subject,Predicate,Object\n" + TRIPLES.replace("\t", ",")),
        ("a.csv", TRIPLES.replace("\t", ";").replace(".", ",")),
        ("a.txt", TRIPLES.replace("\t", "|")),
        ("a.txt", TRIPLES.encode("utf-16")),
        ("a.tsv", TRIPLES.replace("2021-06-21", "June 21, 2021").encode("cp1252")),
        ("a.tsv", "head\ttail\trelation\n" + re.sub(r"\t(.*)\t(.*)", r"\t\2\t\1", TRIPLES)),
        ("a.tsv", "Our facts\n" + TRIPLES),
    ],
)
def test_triples_read_alike_in_every_form(tmp_path, name, content):
    write(tmp_path, {"clean.tsv": TRIPLES, name: content})
    assert facts(tmp_path / name) == facts(tmp_path / "clean.tsv")
    assert ("Zoë", "salary", 5200.5) in facts(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "player,team,town\nAna,Reds,Oslo\nBo,Reds,Rome\n", "table"),
        ("a.tsv", "name\tteam\ttown\nAna\tReds\tOslo\n", "table"),
        ("a.tsv", "player\tgoals\ttown\nAna\t3\tOslo\n", "table"),
        ("a.csv", "source,weight,target\nAna,3,Bo\nBo,4,Cy\n", "table"),
        ("a.csv", "Ana,likes,Bo\nCy,knows,Di\n", "triples"),
        ("a.tsv", "ana\tlikes\tbo\ncy\tknows\tdi\n", "triples"),
        ("a.tsv", "0\t1\t2\n3\t4\t5\n", "triples"),
    ],
)
def test_three_columns_are_told_apart_and_the_guess_is_shown(tmp_path, name, content, expected):
    summary = info(write(tmp_path, {name: content}) / name)
    assert summary["files"][0]["format"] == expected
    assert re.search(f"three columns, read as (a )?{expected}, since", summary["notes"][0])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "t.csv",
            dated("1/2/2019", "3/4/2020", "5/6/2021"),
            r"t.csv:2: .*2019-01-02 or 2019-02-01",
        ),
        ("t.csv", dated("13/2/2019", "2/13/2020", "5/6/2021"), r"t.csv:4: .* is ambiguous"),
        ("t.csv", "name;mass\nAna;7\nBo;1.250\n", r"t.csv:3: .*1.25 or 1250.*\"decimal\""),
        ("t.csv", STAFF.replace('"', ""), "t.csv:3: the row has 6 cells, and the header 5"),
        ("t.csv", STAFF.replace("Lin", '"Lin'), "t.csv:4: a quote opens a cell"),
        ("t.csv", STAFF.replace("Zoë", '"Zoë'), "t.csv:2: a quote opens a cell"),
        ("t.csv", "".join(ROWS), "t.csv:1: the row holds the value"),
        ("t.tsv", "a\tis\tb\tok\nc\tis\td\tok\n", "t.tsv:1: .* so it is no header"),
        ("t.txt", "a likes b\nb likes c\n", "t.txt:1: the line has 1 tab-separated cell"),
        ("t.csv", HEADER, "holds no triples, and no rows"),
        ("t.csv", STAFF.encode() + b"4,Ren\xe9,,,\n", "t.csv:5: not UTF-8"),
        ("t.csv", STAFF.encode("utf-16")[:-1], "t.csv:4: not UTF-16LE"),
        ("t.csv", STAFF.replace("Lin", "L\0n"), "t.csv:4: a NUL byte"),
        ("t.csv.gz", gzip.compress(STAFF.encode())[:-9], "damaged or cut gzip"),
        ("t.xlsx", b"PK\x03\x04", "a damaged workbook"),
        ("t.xls", b"\xd0\xcf\x11\xe0", "an Excel workbook.* save it as .xlsx"),
        ("t.ods", b"PK\x03\x04\0\0", "a spreadsheet.* save it as .xlsx"),
        ("t.data", b"SQLite format 3\0", "cannot be read as a SQLite database"),
        ("t.rdf", "<rdf:RDF/>", "RDF/XML.* save it as Turtle"),
        ("t.json", '[{"a": 1},\n {"a": 2,}]', "t.json:2: not valid JSON"),
        ("t.json", '[{"a": 1},\n {"a": 2}', "t.json:2: .* may be cut short"),
        ("t.jsonl", '{"a": 1}\n{"a": 1, "a": 2}', "t.jsonl:2: .*duplicate"),
        ("t.json", '{"@context": {}, "@graph": [{"@id": "a"}]}', "JSON-LD.* save it as Turtle"),
    ],
)
def test_what_cannot_be_read_is_named_with_its_cause(tmp_path, name, content, message):
    assert re.search(message, refusal("info", write(tmp_path, {name: content}) / name))


def test_a_triple_file_in_doubt_still_loads_and_says_so(tmp_path):
    path = write(tmp_path, {"t.tsv": "a\tage\t3\na\tborn\t01/02/2024\n"}) / "t.tsv"
    assert ("a", "born", "01/02/2024") in facts(path)
    assert re.match(r"t.tsv:2: .* is ambiguous", info(path)["warnings"][0])


def test_odd_quotes_and_stray_cells_lose_nothing(tmp_path):
    text = 'id,name,size,zip\n1,5" disk,5,02134\n2,"Weird" Al,big,90210\n'
    text += '3,"two\nlines",7,00501\n4,="x",8\n'
    folder = write(tmp_path, {"t.csv": text})
    triples = facts(folder)
    assert {o for _, o in pairs(triples, "t.name")} == {'5" disk', '"Weird" Al', "two\nlines", "x"}
    assert {o for _, o in pairs(triples, "t.size")} == {5, "big", 7, 8}
    assert {o for _, o in pairs(triples, "t.zip")} == {"02134", "90210", "00501"}
    short, stray = info(folder)["warnings"]
    assert short.startswith("t.csv:6: the row has fewer cells")
    assert stray.startswith('t.csv:3: the size "big" is no number')


@pytest.mark.parametrize(
    ("encoding", "shift"), [("utf-8", 0), ("utf-8", 1), ("utf-8", 2), ("utf-16", 0), ("cp1252", 2)]
)
def test_characters_and_line_ends_survive_the_ends_of_blocks(tmp_path, encoding, shift):
    """The reader takes 256 KiB at a time; the first character outside ASCII lies on that edge."""
    start = "#" * (2**18 - 3 + shift - len("\r\n")) + "\r\n"
    text = start + "".join(f"€{i}x\tis\té\r\n" for i in range(30000)) + "broken\r\n"
    path = write(tmp_path, {"t.tsv": text.encode(encoding)}) / "t.tsv"
    assert "t.tsv:30002: the line has 1" in refusal("info", path)
    path.write_bytes(text.removesuffix("broken\r\n").encode(encoding))
    assert pairs(facts(path), "is") == {(f"€{i}x", "é") for i in range(30000)}


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Молоко", "Хлеб белый", "Стиральный порошок", "Товары для дома"]),
        ("koi8-r", ["Иван Петров", "Ольга Смирнова", "Новости дня", "Товары для дома"]),
        ("cp1253", ["Γιώργος Παπαδόπουλος", "Μαρία", "Θεσσαλονίκη"]),
        ("cp932", ["山田太郎", "佐藤花子", "すずき", "名古屋", "とうきょう"]),
        ("cp1252", ["José García", "Iñaki Muñoz", "João Conceição", "Pat\u2019s £5", "€€€"]),
    ],
)
def test_an_unstated_encoding_is_detected(tmp_path, encoding, names):
    text = "id,name\n" + "".join(f"{i},{name}\n" for i, name in enumerate(names))
    folder = write(tmp_path, {"t.csv": text.encode(encoding)})
    assert {o for _, o in pairs(facts(folder), "t.name")} == set(names)


def test_too_little_text_to_tell_the_encoding_is_refused(tmp_path):
    folder = write(tmp_path, {"t.csv": "id,name,town\n1,Иван,Москва\n".encode("cp1251")})
    assert re.search('too little .* set "encoding"', refusal("info", folder))


def test_turtle_in_its_odd_corners(tmp_path):
    text = r"""@base <http://e/a/b> .
        <s> <age> 42. <s> <code> "42". <s> <tag> "7"@en. <s> <knows> _:x. _:x <near> <g/../h>.
        <s> <note> "a\u0000b"."""
    triples = facts(write(tmp_path, {"t.txt": text}) / "t.txt")
    objects = {p.rpartition("/")[2]: o for _, p, o in triples}
    assert (objects["age"], objects["code"], objects["tag"]) == (42, "42", "7")
    assert objects["note"] == "a\ufffdb"
    assert (objects["knows"], "http://e/a/near", "http://e/a/h") in triples


def test_an_empty_turtle_file_is_an_empty_graph(tmp_path):
    path = write(tmp_path, {"t.ttl": "# nothing yet\n"}) / "t.ttl"
    graph_command("build", path)
    summary = info(tmp_path / "t.ergo")
    assert (summary["sizes"]["triples"], summary["warnings"]) == (0, ["t.ttl holds no triples"])


def test_a_folder_is_one_graph_and_says_what_it_leaves_out(tmp_path):
    files = {
        "staff.csv.gz": gzip.compress(STAFF.encode()),
        "more.tsv": "staff/1\tmentor\tstaff/2\n",
    }
    files |= {"old.xls": "PK", "notes.txt": "hello", "~$staff.csv": "lock", ".hidden.csv": "x"}
    folder = write(tmp_path, files)
    assert ("staff/1", "mentor", "staff/2") in facts(folder)
    assert facts(folder) == facts(f"{folder}/more.tsv,{folder}/staff.csv.gz")
    summary = info(folder)
    assert [file["name"] for file in summary["files"]] == ["more.tsv", "staff.csv.gz"]
    assert summary["warnings"][0].startswith("old.xls is not read: it is an Excel workbook")
    assert any(note.startswith("notes.txt is not read") for note in summary["notes"])
    assert "an Excel workbook" in refusal("info", write(tmp_path / "only", {"old.xls": "PK"}))
