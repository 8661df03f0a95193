"""Untidy layouts, cells, times, links and RDF, each beside a like case that must stay as it is."""

import re

import pytest
from graph_support import facts, graph_command, info, links, pairs, refusal, relation, tables, write


def lines(text):
    return text.replace(" / ", "\n") + "\n"


def load(folder, files):
    return write(folder, {name: lines(t) if isinstance(t, str) else t for name, t in files.items()})


# A file, with " / " between its lines, and one column of the table "t" that it must give.
LAYOUTS = {
    "subtotals": (
        "g,x,n / a,p,5 / a,q,7 / a,Subtotal,12 / b,r,4 / b Total,,4 / Total,,16",
        "n",
        [5, 7, 4],
    ),
    "subtotals first": (
        "x,n / Total West,12 / p,5 / q,7 / Total East,9 / r,4 / s,5",
        "n",
        [5, 7, 4, 5],
    ),
    "subtotals with no label": (
        "g,x,n / a,p,5 / a,q,7 / a,,12 / b,r,4 / b,s,1 / b,,5",
        "n",
        [5, 7, 4, 1],
    ),
    "wrapped names": ("Item,Unit,Units / name,price,sold / p,1,2 / q,3,4", "Unit price", [1, 3]),
    "total first": ("x,n / All,30 / p,10 / q,20", "n", [10, 20]),
    "total with no label": ("x,y,n / p,a,10 / q,b,20 / ,,30", "n", [10, 20]),
    "total and average": ("x,n / p,10 / q,20 / TOTAL:,30 / Average,15", "n", [10, 20]),
    "totals strewn about": (
        "y,sex,n / 1,F,3 / 2,F,4 / 1,M,5 / 2,M,1 / 1,Total,8 / 2,Total,5",
        "n",
        [3, 4, 5, 1],
    ),
    "a whole by its name": (
        "x,n,m / Ruritania,10,14 / a,1,2 / b,2,3 / c,3,4 / d,4,5",
        "n",
        [1, 2, 3, 4],
    ),
    "a company called Total": ("x,land,n / Esso,US,9 / Shell,NL,7 / Total,FR,5", "n", [9, 7, 5]),
    "ids that add up": ("id,x / 1,p / 2,q / 3,National Trust / 4,r", "id", [1, 2, 3, 4]),
    "ranks that add up": (
        "rank,x,land / 1,a,US / 2,b,NL / 3,Total,FR / 4,c,UK",
        "rank",
        [1, 2, 3, 4],
    ),
    "a small sum by chance": ("x,n / a,1 / b,2 / All Bran,3 / c,7 / d,1", "n", [1, 2, 3, 7, 1]),
    "a film called Total": (
        "x,year / Alien,1990 / Total Recall,1990 / Zulu,1964",
        "year",
        [1990, 1990, 1964],
    ),
    "merged labels": ("g,h,x,n / a,u,p,1 / ,,q,2 / ,v,r,3 / b,u,s,4 / ,,t,5", "h", list("uuvuu")),
    "merged, with subtotals": (
        "g,x,n / a,p,1 / ,q,2 / ,Total,3 / b,r,4 / ,s,5 / ,Total,9",
        "g",
        list("aabb"),
    ),
    "blanks that are meant": (
        "team,x,n / a,p,1 / ,q,2 / a,r,3 / ,s,4",
        "team",
        ["a", None, "a", None],
    ),
    "headings": (
        "x,n,m / Fruit,, / p,1,2 / q,3,4 / Nuts,, / r,5,6 / s,7,9",
        "section",
        ["Fruit"] * 2 + ["Nuts"] * 2,
    ),
    "titled blocks": (
        "West / x,n / p,1 / q,2 /  / East / x,n / r,3",
        "section",
        ["West", "West", "East"],
    ),
    "two header rows": (",In,,Out, / x,Car,Van,Car,Van / p,1,2,3,4", "Out Car", [3]),
    "repeated upper header": ("x,In,In,Out,Out / x,Car,Van,Car,Van / p,1,2,3,4", "In Van", [2]),
    "pairs above the header": (
        "Report,Stock / Date,2024-01-01 /  / x,y,n / p,a,1 / q,b,2",
        "n",
        [1, 2],
    ),
    "a gap among the rows": ("x,y,n / p,a,1 /  / q,b,n/a / r,c,3", "n", [1, None, 3]),
    "one column": ("name / Ann / Lee, Bo / Zed", "name", ["Ann", "Lee, Bo", "Zed"]),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(tmp_path, name):
    text, column, expected = LAYOUTS[name]
    found = tables(load(tmp_path, {"t.csv": text}))
    assert list(found) == ["t"]
    assert sorted(found["t"][column], key=str) == sorted(expected, key=str)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("x,n / p,1 / q,2 /  / Boats / hull,mast,tons,crew / a,b,3,4 / c,d,5,6", "Boats"),
        ("x,n,,hull,tons / p,1,,a,3 / q,2,,c,5 / ,,,e,0", "hull"),
    ],
)
def test_a_second_table_is_a_table_of_its_own(tmp_path, text, name):
    found = tables(load(tmp_path, {"t.csv": text}))
    assert (found["t"], found[name]["tons"][:2]) == ({"x": ["p", "q"], "n": [1, 2]}, [3, 5])


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"t.csv": "Oak,tall,Kent,hard / Fir,thin,Fife,soft / Yew,low,Avon,red"},
            ':1: .*"columns"',
        ),
        ({"t.csv": "Oak,Kent / Fir,Fife / Yew,Avon"}, ':1: .*"header": 1'),
        ({"t.csv": "Oak,Kent,9 / Fir,Fife,7 / Yew,Kent,3"}, "t.csv:1: .* no header"),
        ({"t.csv": "id,seen / 1,14/03/28 / 2,15/03/31"}, 't.csv:2: .*"years_from"'),
        ({"t.csv": "id,n / 1,2", "t.json": [{"id": 1, "n": 3}]}, 'both the table "t", and differ'),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cure(tmp_path, files, message):
    assert re.search(message, refusal("info", load(tmp_path, files)))


@pytest.mark.parametrize(
    ("entry", "text", "column", "expected"),
    [
        ({"totals": []}, "x,n / p,1 / q,2 / Total,3", "n", [3, 1, 2]),
        ({"totals": [2]}, "x,n / p,1 / q,2 / r,3", "n", [2, 3]),
        ({"fill": []}, "g,x / a,p / ,q / ,r", "g", ["a", None, None]),
        ({"fill": ["n"]}, "x,n / p,1 / q,", "n", [1, 1]),
        ({"periods": []}, "x,2019,2020 / p,1,2", "2020", [2]),
        (
            {"years_from": 1900},
            "id,seen / 1,14/03/28 / 2,15/03/31",
            "seen",
            ["1928-03-14", "1931-03-15"],
        ),
        ({"units": {"length": "min"}}, "id,length / 1,3:45", "length", ["PT3M45S"]),
        ({"types": {"tags": "string"}}, "id,tags / 1,a|b / 2,b", "tags", ["a|b", "b"]),
        ({"types": {"river": "string"}}, "id,river / 1,NA / 2,Wye", "river", ["NA", "Wye"]),
    ],
)
def test_a_manifest_settles_each_guess(tmp_path, entry, text, column, expected):
    files = {"t.csv": text, "graph.json": {"files": [{"path": "t.csv"} | entry]}}
    assert tables(load(tmp_path, files))["t"][column] == expected


def parts(*names):
    return {name: f"id,town,fee / {i},T{i},5 / {i + 10},T{i},7" for i, name in enumerate(names)}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (parts("fees_2024_01.csv", "fees_2024_02.csv"), {"fees": 4}),
        (parts("2023/fees.csv", "2024/fees.csv"), {"fees": 4}),
        (parts("fees/Jan.csv", "fees/Feb.csv"), {"fees": 4}),
        (parts("fees_oslo.csv", "fees_rome.csv"), {"fees": 4}),
        (parts("fees_1.csv") | {"fees_2.csv": "id,town,fee / 10,T0,7 / 11,T0,1"}, {"fees": 3}),
        (parts("fees.csv") | {"fees (1).csv": "id,town,fee / 0,T0,5"}, {"fees": 2}),
        (parts("fees.csv", "backup/fees.csv"), {"fees": 2}),
        (parts("buyers.csv", "sellers.csv"), {"buyers": 2, "sellers": 2}),
        (parts("fees_actual.csv", "fees_budget.csv"), {"fees_actual": 2, "fees_budget": 2}),
        ({"a/t.csv": "x,n / p,1", "b/t.csv": "y,m / q,2"}, {"t": 1, "b_t": 1}),
    ],
)
def test_parts_are_joined_and_copies_count_once(tmp_path, files, expected):
    assert {t["name"]: t["rows"] for t in info(load(tmp_path, files))["tables"]} == expected


def test_a_part_keeps_what_its_name_says(tmp_path):
    found = tables(load(tmp_path, parts("fees_2024_01.csv", "fees_2024_02.csv")))
    assert found["fees"]["month"] == ["2024-01", "2024-02"] * 2


@pytest.mark.parametrize(
    ("header", "period", "values"),
    [
        ("Jan,Feb", "month", ["January", "February"]),
        ("Fall 2019,Spring 2020", "season", ["Fall 2019", "Spring 2020"]),
        ("2019,2020", "year", [2019, 2020]),
        ("2019/20,2020/21", "season", ["2019/20", "2020/21"]),
        ("Q4 2019,Q1 2020", "quarter", ["2019-Q4", "2020-Q1"]),
    ],
)
def test_columns_that_are_periods_become_rows(tmp_path, header, period, values):
    found = tables(load(tmp_path, {"sales.csv": f"shop,town,{header} / p,a,1,2 / q,b,,4"}))
    assert found["sales"] == {"shop": ["p", "q"], "town": ["a", "b"]}
    expected = {period: [*values, values[1]], "sales": [1, 2, 4], "shop": ["p", "p", "q"]}
    assert found[f"sales_by_{period}"] == expected


def column(folder, name, cells):
    rows = "".join(f'{i},"{cell}"\n' for i, cell in enumerate(cells.split(" / ")))
    return write(folder, {"t.csv": f"id,{name}\n{rows}"})


# A column's name, its cells, and their values; None where they stay as they are written.
COLUMNS = [
    ("fans", "1.2M / 850 / 3.5k / 2 billion", [1200000, 850, 3500, 2e9]),
    ("budget", "$1.5m / $300k / ($2bn)", [1500000, 300000, -2e9]),
    ("revenue (millions)", "12 / 1.5bn", [12, 1500]),
    ("berth", "12A / 12B / 14K", None),
    ("base", "1B / 2B / 3B", None),
    ("weight", "12 kg / 500 g / 7.5kg", [12, 0.5, 7.5]),
    ("length_m", "800 / 1.2 km / 50m", [800, 1200, 50]),
    ("load", "12 boxes / 1 box", [12, 1]),
    ("height", "5'11 / 6' 2", [71, 74]),
    ("inspected", "45292 / 45293 / 45294", ["2024-01-01", "2024-01-02", "2024-01-03"]),
    ("employed", "45292 / 15293 / 65294", [45292, 15293, 65294]),
    ("era", "1980s / 1990s", None),
    ("amount", "250.00 / 40.00- / (500) / 7-", [250, -40, -500, -7]),
    ("month", "01 / 09 / 12", [1, 9, 12]),
    ("zip", "01 / 09 / 12", None),
    ("version", "2.10 / 2.1 / 3.0", None),
    ("price", "2.10 / 2.1", [2.1, 2.1]),
    ("card", "4111111111111111 / 5500000000000004", None),
    ("river", "Wye / NA / N/A / None", ["Wye", None, None, "None"]),
    ("country", "NA / ZA / BW", None),
    (
        "team",
        "ops / Ops / Web  Team / Ops / web team",
        ["Ops", "Ops", "Web  Team", "Ops", "Web  Team"],
    ),
    ("town", "Akron, OH / Kent, OH / Gary, IN / Paris", None),
    ("joined", "45292 / 45293.5", ["2024-01-01", "2024-01-02 12:00:00"]),
    ("salary", "45292 / 45293", [45292, 45293]),
    ("opened", "20240131 / 20231201 / 20220505", ["2024-01-31", "2023-12-01", "2022-05-05"]),
    ("order_id", "20240131 / 20231201 / 20220505", [20240131, 20231201, 20220505]),
    ("created_at", "1704067200", ["2024-01-01 00:00:00Z"]),
    (
        "date",
        " / ".join(f"01/{m:02}/{y}" for y in (2001, 2002) for m in (1, 4, 7, 10)),
        [f"{y}-{m:02}-01" for y in (2001, 2002) for m in (1, 4, 7, 10)],
    ),
    ("expiry", "14/03/28 / 22/09/34", ["2028-03-14", "2034-09-22"]),
    ("opens", "7:30 / 5:45 pm / 12:05 AM", ["07:30", "17:45", "00:05"]),
    ("spent", "1h 30m / 45m / 2 days 03:00:00", ["PT1H30M", "PT45M", "P2DT3H"]),
    ("lap", "1:02.5 / 0:59.0", ["PT1M2.5S", "PT59S"]),
    ("runtime", "1:30:00 / 26:00:05", ["PT1H30M", "P1DT2H5S"]),
]


def spelt(value):
    """RDF has its own spelling of a time."""
    return re.sub(r"(?<=\d)T(?=\d\d:)|^(\d\d:\d\d):00$", lambda m: m[1] or " ", value)


@pytest.mark.parametrize(("name", "cells", "values"), COLUMNS)
def test_cells_read_as_their_column_shows(tmp_path, name, cells, values):
    found = tables(column(tmp_path, name, cells))["t"][name]
    found = [spelt(value) if isinstance(value, str) else value for value in found]
    assert found == (values or cells.split(" / "))


def test_long_numbers_keep_every_digit(tmp_path):
    exported = graph_command("export", column(tmp_path, "count", "9007199254740993 / 12"))
    assert '"9007199254740993"^^' in exported


def test_a_short_year_takes_its_century_from_its_row(tmp_path):
    text = "id,year,signed / 1,1906,14/03/06 / 2,2006,15/03/06"
    assert tables(load(tmp_path, {"t.csv": text}))["t"]["signed"] == ["1906-03-14", "2006-03-15"]


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("length_km", "1 / 2", {"unit": "km"}),
        ("Revenue (£m)", "1 / 2", {"unit": "£", "scale": 6}),
        ("people in thousands", "1 / 2", {"scale": 3}),
        ("share", "1% / 2%", {"unit": "%"}),
        ("temp_min", "1 / 2", {}),
        ("cases per million", "1 / 2", {}),
        ("cost", "$1 / €2 / $3", {"unread_amounts": 3}),
        ("cost", "1 / 2 / 3 / 10-20 / lots", {"unread_amounts": 1}),
        ("length", "3:45 / 4:10", {"unread_amounts": 2}),
    ],
)
def test_a_relation_keeps_its_unit_and_what_was_not_read(tmp_path, name, cells, expected):
    graph_command("build", column(tmp_path / "t", name, cells))
    found = relation(tmp_path / "t.ergo", f"t.{name}")
    assert {
        key: found[key] for key in ("unit", "scale", "unread_amounts") if key in found
    } == expected
    assert ("remark" in found) == ("unread_amounts" in expected)


def test_a_triple_file_reads_measures_and_counts_what_it_cannot(tmp_path):
    text = "a\tmass\t2 kg\nb\tmass\t500 g\nc\tmass\t3 kg\nd\tmass\t1-2 kg\n"
    folder = write(tmp_path, {"t.tsv": text})
    assert {("a", 2), ("b", 0.5)} < pairs(facts(folder), "mass")
    assert relation(folder, "mass")["unread_amounts"] == 1


@pytest.mark.parametrize("cells", ["a|b / b", "a; b / b", "a, b / b", "['a', 'b'] / ['b']"])
def test_a_list_in_a_cell_is_one_hop_to_each_item(tmp_path, cells):
    found = pairs(facts(column(tmp_path, "tags", cells)), "t_tags->tags")
    assert found == {("t/0", "tags/a"), ("t/0", "tags/b"), ("t/1", "tags/b")}


STAFF = "id,name / 1,Ana / 2,Bo / 3,Cy"
LINKS = {
    "a role": (
        {"staff.csv": STAFF, "jobs.csv": "id,owner_id / 7,2 / 8,3"},
        {("jobs.owner_id", "staff.id")},
    ),
    "a table that is absent": ({"staff.csv": STAFF, "jobs.csv": "id,site_id / 7,2 / 8,3"}, set()),
    "a measure": (
        {"pegs.csv": "peg,name / 101,a / 102,b", "jobs.csv": "id,bpm / 7,101 / 8,102"},
        set(),
    ),
    "numbered ids": (
        {"staff.csv": STAFF, "jobs.csv": "id,staff_id_1 / 7,2"},
        {("jobs.staff_id_1", "staff.id")},
    ),
    "another case": (
        {"firms.csv": "name,n / Acme,1 / Bolt,2", "jobs.csv": "id,firm / 7,ACME / 8,bolt"},
        {("jobs.firm", "firms.name")},
    ),
    "a repeated row": (
        {"staff.csv": STAFF + " / 3,Cy", "jobs.csv": "id,staff_id / 7,3"},
        {("jobs.staff_id", "staff.id")},
    ),
    "an unused clash": (
        {"staff.csv": STAFF + " / 3,Di", "jobs.csv": "id,staff_id / 7,2"},
        {("jobs.staff_id", "staff.id")},
    ),
    "a used clash": ({"staff.csv": STAFF + " / 3,Di", "jobs.csv": "id,staff_id / 7,3"}, set()),
    "further details": (
        {"folk.csv": "cust_id,name / 1,a / 2,b", "debts.csv": "cust_id,sum / 2,5"},
        {("debts.cust_id", "folk.cust_id")},
    ),
}


@pytest.mark.parametrize("name", LINKS)
def test_links(tmp_path, name):
    files, expected = LINKS[name]
    assert links(load(tmp_path, files)) == expected


def test_a_link_over_two_columns(tmp_path):
    files = {"bins.csv": "aisle,shelf,size / A,1,5 / A,2,6 / B,1,7"}
    folder = load(
        tmp_path, files | {"items.csv": "name,shelf,aisle / p,1,B / q,2,A / r,2,A / s,1,A"}
    )
    assert ("items/p", "items.aisle+shelf->bins", "bins/3") in facts(folder)
    link = info(folder)["tables"][1]["columns"][1]["link"]
    assert link["columns"] == link["targets"] == ["aisle", "shelf"]


def test_rdf_that_says_things_in_a_roundabout_way(tmp_path):
    text = """@prefix : <http://e/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
        @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        :P6 rdfs:label "mayor"@en ; <http://wikiba.se/ontology#directClaim> :d6 .
        :town rdfs:label "Vienna"@en, "Wien"@de ; :d6 :p1 ; :hall [ :street "1 Ring" ; :floor 2 ] .
        :p1 :firstName "Ida" ; :lastName "Roth" .
        :Leaf rdfs:subClassOf [ owl:onProperty :growsOn ; owl:someValuesFrom :Tree ] ,
                              [ owl:onProperty :growsOn ; owl:allValuesFrom :Plant ] ."""
    folder = write(tmp_path, {"t.ttl": text})
    triples = facts(folder)
    labels = dict(pairs(triples, "#label"))
    assert (labels["http://e/d6"], labels["http://e/p1"]) == ("mayor", "Ida Roth")
    assert labels[dict(pairs(triples, "http://e/hall"))["http://e/town"]] == "1 Ring, 2"
    assert pairs(triples, "#label@de") == {("http://e/town", "Wien")}
    assert pairs(triples, "http://e/growsOn@some") == {("http://e/Leaf", "http://e/Tree")}
    assert {"German label", "grows on"} < {it["label"] for it in info(folder)["relations"]}
