"""Precision and recall of the links guessed between tables, against Spider's foreign keys.

DATA holds spider/NAME/*.csv, spider-schemas/NAME.sql, and spider-SPLIT.jsonl, whose rows name the
split's databases. A guess is right when the schema declares that column, table and target column.
"""

import argparse
import json
import re
import subprocess
from pathlib import Path

FOREIGN_KEY = re.compile(r"foreign key \((.*?)\) references `[^`]*`\.`([^`]*)` \((.*?)\)")


def names(columns):
    return re.findall("`([^`]*)`", columns)


def declared_links(schema):
    links = set()
    for statement in schema.lower().split("create table")[1:]:
        table = names(statement)[1]
        for columns, target, targets in FOREIGN_KEY.findall(statement):
            pairs = zip(names(columns), names(targets), strict=True)
            links |= {(table, column, target, other) for column, other in pairs}
    return links


def guessed_links(ergo, folder):
    result = subprocess.run([ergo, "graph", "info", "--json", folder], capture_output=True)
    if result.returncode:
        print("refused:", result.stderr.decode().strip())
        return set()
    links = set()
    files = {path.stem for path in folder.iterdir()}
    for table in json.loads(result.stdout)["tables"]:
        if table["name"] not in files:  # It was made from a column of lists or from periods.
            continue
        for column in table["columns"]:
            link = column["link"] or {"columns": [], "targets": []}
            own = link.get("columns", [column["name"]])
            for name, target in zip(own, link.get("targets", [link.get("column")]), strict=True):
                links.add(tuple(map(str.lower, (table["name"], name, link["table"], target))))
    return links


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="dev", choices=["train", "dev", "test"])
    parser.add_argument("--ergo", default="build/ergo")
    parser.add_argument("--errors", action="store_true", help="list each wrong and missed link")
    args = parser.parse_args()
    rows = (args.data / f"spider-{args.split}.jsonl").read_text().splitlines()
    databases = sorted({json.loads(row)["graph"] for row in rows})
    right = guesses = keys = 0
    for name in databases:
        declared = declared_links((args.data / "spider-schemas" / f"{name}.sql").read_text())
        guessed = guessed_links(args.ergo, args.data / "spider" / name)
        right += len(declared & guessed)
        guesses += len(guessed)
        keys += len(declared)
        for link in sorted(declared ^ guessed) if args.errors else []:
            print("wrong " if link in guessed else "missed", name, "{}.{} -> {}.{}".format(*link))
    print(
        f"{len(databases)} databases: precision {right / guesses:.3f} ({right} of {guesses}), "
        f"recall {right / keys:.3f} ({right} of {keys})"
    )


if __name__ == "__main__":
    main()
