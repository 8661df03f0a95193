"""Writing graph files, and reading back what ergo made of them."""

import json
from urllib.parse import unquote

import pyoxigraph as ox
from harness import ROOT, run_ergo

SHOP = ROOT / "examples/shop"
SAMPLE = ROOT / "tests/fixtures/v1/graph"


def write(folder, files):
    """Text goes as UTF-8, bytes as they are, and a dict or list as JSON. Returns the folder."""
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        text = json.dumps(content) if isinstance(content, dict | list) else content
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def graph_command(*args):
    result = run_ergo("graph", *args)
    assert result.returncode == 0, result.stderr
    return result.stdout


def refusal(*args):
    result = run_ergo("graph", *args)
    assert result.returncode == 1 and result.stderr.count("\n") == 1, result
    return result.stderr


def info(path):
    return json.loads(graph_command("info", "--json", path))


def store(path):
    loaded = ox.Store()
    loaded.load(graph_command("export", path), ox.RdfFormat.N_TRIPLES)
    return loaded


def plain(term):
    """A node's id, or a literal's value."""
    if isinstance(term, ox.NamedNode):
        own = term.value.startswith("urn:ergo:id:")
        return unquote(term.value.removeprefix("urn:ergo:id:")) if own else term.value
    kind = term.datatype.value.rpartition("#")[2]
    if kind == "boolean":
        return term.value == "true"
    return float(term.value) if kind in ("integer", "decimal", "double") else term.value


def facts(path):
    """The exported triples; RDF's own relations go by their last word, as "#label"."""
    return {
        (plain(s), "#" + p.value.split("#")[1] if "#" in p.value else plain(p), plain(o))
        for s, p, o, _ in store(path)
    }


def pairs(triples, relation):
    return {(s, o) for s, p, o in triples if p == relation}


def tables(path):
    """Each table's columns, as {table: {column: [its cells, by row]}}; an absent cell is None."""
    triples, found = facts(path), {}
    for table in info(path)["tables"]:
        rows = [s for s, o in pairs(triples, "#type") if o == table["class"]]
        rows.sort(key=lambda row: (len(row), row) if row[-1].isdigit() else (0, row))
        cells = {c["name"]: dict(pairs(triples, c["relation"])) for c in table["columns"]}
        found[table["name"]] = {name: [it.get(row) for row in rows] for name, it in cells.items()}
    return found


def links(path):
    return {
        (f"{table['name']}.{column['name']}", f"{link['table']}.{link['column']}")
        for table in info(path)["tables"]
        for column in table["columns"]
        if (link := column["link"])
    }


def relation(path, name):
    return next(it for it in info(path)["relations"] if it["id"] == name)
