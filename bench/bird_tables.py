"""Invented rows for a database of BIRD's, whose schemas give only names and descriptions.

Links are the equalities on which its queries join, and types are what its queries take them for.
"""

import csv
import json
import re
from collections import Counter, defaultdict

from ergo_train.plans.schema import NoPlanError
from ergo_train.plans.sql import dates
from ergo_train.plans.sql.reading import parse
from sqlglot import exp

ROWS = 4
CELLS = {"number": "{}", "date": "2020-01-0{}", "string": "text {}"}


def type_in_use(column):
    parent = column.parent
    while isinstance(parent, exp.Cast | exp.Paren):
        parent = parent.parent
    name = parent.name.lower() if isinstance(parent, exp.Anonymous) else ""
    if name in ("strftime", "julianday", "date"):
        return "date"
    if name in ("sum", "avg") or isinstance(parent, exp.Add | exp.Sub | exp.Mul | exp.Div):
        return "number"
    literals = [it for it in parent.iter_expressions() if isinstance(it, exp.Literal)]
    if not isinstance(parent, exp.Predicate) or not literals:
        return None
    text = literals[0].name.strip("%-")
    if re.fullmatch(r"[\d.]+", text):
        return None if isinstance(parent, exp.Like) else "number"
    return "date" if dates.literal(text) else "string"


def survey(columns, queries):
    """Votes for each column's type, and for each pair of columns that are joined."""
    types, joins = defaultdict(Counter), Counter()
    for sql in queries:
        try:
            tree = parse(sql)
        except NoPlanError:
            continue
        tables = {it.alias_or_name.lower(): it.name.lower() for it in tree.find_all(exp.Table)}
        places = {}
        for node in tree.find_all(exp.Column):
            owners = [tables.get(node.table.lower())] if node.table else tables.values()
            found = [place for it in owners if (place := (it, node.name.lower())) in columns]
            if found:
                places[id(node)] = found[0]
                types[found[0]].update(filter(None, [type_in_use(node)]))
        for node in tree.find_all(exp.EQ):
            pair = [places.get(id(side)) for side in (node.this, node.expression)]
            if all(pair) and pair[0][0] != pair[1][0]:
                joins[tuple(sorted(pair))] += 1
    return types, joins


def type_by_name(name):
    if re.search(r"date|birth|dob", name):
        return "date"
    return "string" if re.search(r"name|title|desc|type|city|country", name) else "number"


def invent(folder, described, queries):
    """Write CSV files and their manifest. A table's first column is its key if it is joined to,
    under the table's own name or as `id`, and then what joins it is a link."""
    tables = {
        table.lower(): list(dict.fromkeys(name.strip().lower() for name in columns))
        for table, columns in described.items()
    }
    columns = {(table, name) for table, names in tables.items() for name in names}
    votes, joins = survey(columns, queries)
    types = {it: max(votes[it], key=votes[it].get, default=type_by_name(it[1])) for it in columns}

    def likeness_to_key(place):
        table, name = place
        stem = re.sub(r"[\W_]|(id|code|key|no|number)$", "", name)
        is_own = re.sub(r"[\W_]", "", table).startswith(stem[:-1])
        return (is_own, tables[table][0] == name, -len(table))

    links = {}
    for pair, _ in joins.most_common():
        source, target = sorted(pair, key=likeness_to_key)
        if tables[target[0]][0] == target[1] and source not in links and target not in links:
            links[source] = target
            types[source] = types[target]
    files = []
    for index, (table, names) in enumerate(tables.items()):
        with (folder / f"{index}.csv").open("w", newline="") as file:
            rows = ([CELLS[types[table, it]].format(n + 1) for it in names] for n in range(ROWS))
            csv.writer(file).writerows([names, *rows])
        is_keyed = (table, names[0]) in links.values()
        files.append(
            {
                "path": f"{index}.csv",
                "table": table,
                "delimiter": ",",
                "header": 1,
                "key": names[0] if is_keyed else None,
                "types": {name: types[table, name] for name in names},
                "links": {name: ".".join(links.get((table, name), ())) or None for name in names},
            }
        )
    (folder / "graph.json").write_text(json.dumps({"files": files}))
