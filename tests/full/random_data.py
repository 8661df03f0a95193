"""Small untidy data for random plans: linked tables, and an ontology with several values each."""

import csv
import json

import pyoxigraph

NAMES = [
    'Say "hi"',
    "O'Néil",
    "back\\slash",
    "a<b>{c}",
    "ÉCOLE 🙂",
    "100% _x_",
    "#1 ?x",
    "[a*b]",
    "two\nlines",
    "Robert'); DROP TABLE x;--",
]
PARTS = ['"', "o'né", "\\", "école", "1", "}", "\n", "SAY", "%", "_x", "[a*", "e", ""]
NUMBERS = [1, 2, 2, 3, 7, -4, 0, 2020]
DECIMALS = [0.1, 0.2, 0.3, 2.5, 0.25, 2, -1.5]
DAYS = ["2019-12-30", "2020-01-01", "2020-01-02", "2020-02-29", "2020-04-01", "2021-01-03"]
PERIODS = ["2020", "2020-01", "2020-02", "2020-Q1", "2020-W01"]
INSTANTS = [
    "2020-01-01T23:30:00-02:00",
    "2020-01-02T00:15:00Z",
    "2020-01-02T00:15:01Z",
    "2020-02-29T08:30:00+05:30",
    "2019-12-30 09:00:00",
]
TIMES = ["08:30", "08:30:15", "23:05", "00:15"]
DURATIONS = ["PT1H30M", "PT45S", "P2DT3H", "PT1H30M"]


def write_tables(folder, rng, born=("2020-02", "2020", "soon"), stock=("lots",), instants=INSTANTS):
    """Returns the manifest. Names clash with SQL's words, and with those that the writer makes."""

    def table(name, rows, columns):
        with open(folder / f"{name}.csv", "w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(columns)
            writer.writerows(zip(*(cells[:rows] for cells in columns.values()), strict=True))

    def some(pool, missing=0.2):
        cells = [*pool[:3], *("" if rng.random() < missing else rng.choice(pool) for _ in range(9))]
        return rng.sample(cells[:7], 7) + cells[7:]

    # Keys rise, so that things with one name have the same order in each engine.
    ids, codes = list(range(1, 9)), ["A 1", "b'2", "c3", "d4", "eé5", "f6", "g7"]
    people = {
        "id": ids,
        "first name": some(NAMES),
        'la"st': some(["Ames", "Öst", "Zed"], 0.4),
        "boss": some([1, 2, 3, 4, 5]),
        "größe": some(DECIMALS),
        "true": some(["true", "false", "true"]),
        "born": some([*DAYS[:3], *born], 0.1),
        "secret": [f"hush{i}" for i in ids],
    }
    table("group", 8, people)
    items = {"code": codes, "name": some(NAMES[:5], 0), "price": some(DECIMALS)}
    table("step", 7, items | {"stock": some([*NUMBERS, *stock]), "maker": some([1, 2, 3, 99])})
    sales = {
        "who": some([1, 2, 3, 4, 99]),
        "what": some(codes[:5]),
        "value": some(NUMBERS),
        "order by": some(DAYS),
        "at": some(instants),
        "opens": some(TIMES),
        "took": some(DURATIONS),
        "rowid": some(NAMES[:4]),
    }
    table("sale s", 12, {name: [*cells[:11], cells[0]] for name, cells in sales.items()})
    pairs = rng.sample([(who, what) for who in ids[:5] for what in codes[:4]], 9)
    table("wants", 9, {"who": [p[0] for p in pairs], "what": [p[1] for p in pairs]})
    table("owns", 9, {"who": some([1, 2, 2, 3]), "what": some([*codes[:2], codes[0], "none"])})
    links = {"who": "group", "what": "step"}
    files = [
        {
            "path": "group.csv",
            "key": "id",
            "label": ["first name", 'la"st'],
            "links": {"boss": "group"},
            "hidden": ["secret"],
            "types": {"born": "date"},
        },
        {
            "path": "step.csv",
            "key": "code",
            "label": "name",
            "links": {"maker": "group"},
            "hidden": ["maker"],
        },
        {"path": "sale s.csv", "label": [], "links": links | {"value": None, "rowid": None}},
        {"path": "wants.csv", "links": links},
        {"path": "owns.csv", "links": links},
    ]
    manifest = folder / "tables.json"
    manifest.write_text(json.dumps({"files": files}))
    return manifest


PREFIXES = """
@prefix : <http://example.org/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix foaf: <http://xmlns.com/foaf/0.1/> .
"""


def write_ontology(folder, rng):
    """Types, labels and equal literals are each stated in several ways, as in real files."""

    def quoted(text, tag=""):
        return f"{pyoxigraph.Literal(text)}{tag}"

    nodes = [f":n{i}" for i in range(9)] + [":New_York", "<http://example.org/a(b)'c>"]
    objects = {
        "likes": nodes,
        "owns": [*nodes[:3], '"a thing"'],
        "size": ["1", "2", "2.0", '"02"^^xsd:int', "7e0", "-4", "0.1", "0.2", "0.3", '"n/a"'],
        "born": [
            '"2020"^^xsd:gYear',
            '"2020-01"^^xsd:gYearMonth',
            '"2020-01-02"^^xsd:date',
            '"2020-02-29+02:00"^^xsd:date',
            '"2020-01-02T00:15:00.25Z"^^xsd:dateTime',
            '"2020-01-01T23:30:00-02:00"^^xsd:dateTime',
            "2019",
            '"2020 or so"',
        ],
        "motto": [
            *(quoted(name, tag) for name in NAMES[:4] for tag in ("", "@en", "@fr")),
            '"x"^^:code',
            "true",
        ],
    }
    lines = [
        PREFIXES,
        ":Cub rdfs:subClassOf :Cat . :Cat :P279 :Pet . :Dog rdfs:subClassOf :Pet .",
        ':P31 rdfs:label "instance of"@en . :P279 rdfs:label "subclass of"@en .',
        ":Cub rdfs:subClassOf [ owl:onProperty :eats ; owl:someValuesFrom :n1 ] .",
        ":n2 rdfs:subClassOf [ owl:onProperty :eats ; owl:hasValue :n3 ] .",
        ':n0 rdfs:label "Null"@de, "Zero"@en .',
    ]
    for i, node in enumerate(nodes):
        lines.append(f"{node} {rng.choice(['a', ':P31'])} :{['Cat', 'Cub', 'Dog'][i % 3]} .")
        name = NAMES[i % 6]
        namings = [
            f'rdfs:label "Le {i}"@fr, {quoted(name, "@en-GB")}',
            f"foaf:name {quoted(name)}",
            f"rdfs:label {quoted(name, '@de')}",
            f'rdfs:label {quoted(name)} ; foaf:name "Another {i}"',
            f'foaf:givenName "Ann" ; foaf:familyName {quoted(name)}',
        ]
        lines += [f"{node} {namings[i % 5]} ."] if 0 < i < 9 else []
        for relation, pool in objects.items():
            chosen = rng.sample(pool, rng.choice((0, 1, 1, 1, 2, 3)))
            lines += [f"{node} :{relation} {each} ." for each in chosen]
    path = folder / "pets.ttl"
    path.write_text("\n".join(lines), encoding="utf-8")
    return path
