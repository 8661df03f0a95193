"""Whether real tables load, and whether their columns get the types that DuckDB gives them.

Each FOLDER holds a folder of CSV files for each data set. DuckDB is told that "NA" and the like are
absent, as pandas assumes. Where the two differ, a line shows some of the column's cells.
"""

import argparse
import collections
import json
import subprocess
from pathlib import Path

import duckdb

ABSENT = ["", "NA", "N/A", "n/a", "NULL", "null", "NaN", "nan", "#N/A"]
KINDS = {"BIGINT": "number", "DOUBLE": "number", "DATE": "date", "TIMESTAMP": "date"}
KINDS |= {"TIME": "time", "BOOLEAN": "boolean", "VARCHAR": "string"}


def theirs(path: Path, encoding: str) -> dict[str, tuple[str, list[str]]]:
    """Each column's kind and first distinct cells, by its name in lower case."""
    text = path.read_bytes().decode(encoding.replace("UTF-8", "utf-8-sig"))
    Path(copy := "build/column_types.csv").write_text(
        text.replace("\r\n", "\n").replace("\r", "\n")
    )
    options = {"na_values": ABSENT, "header": True, "sample_size": -1, "strict_mode": False}
    typed = duckdb.read_csv(copy, **options)
    rows = duckdb.read_csv(copy, all_varchar=True, **options).fetchall()
    return {
        name.strip().lower(): (
            KINDS[str(kind).split()[0]],
            list(dict.fromkeys(row[c] for row in rows if row[c]))[:4],
        )
        for c, (name, kind) in enumerate(zip(typed.columns, typed.types, strict=True))
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    parser.add_argument("--ergo", default="build/ergo")
    args = parser.parse_args()
    duckdb.execute("set threads = 1")
    paths = [path for folder in args.folders for path in sorted(folder.glob("*/*.csv"))]
    loaded, counts = 0, collections.Counter[str]()
    for path in paths:
        run = subprocess.run([args.ergo, "graph", "info", "--json", path], capture_output=True)
        if run.returncode:
            print("refused:", run.stderr.decode().strip())
            continue
        loaded += 1
        summary = json.loads(run.stdout)
        other = theirs(path, summary["files"][0]["encoding"])
        for column in summary["tables"][0]["columns"]:
            kind, cells = other.get(column["name"].lower(), ("", []))
            verdict = "agree" if kind == column["datatype"] else f"{column['datatype']} for {kind}"
            if cells and column["relation"]:
                counts[verdict] += 1
                if verdict != "agree":
                    print(f"{verdict}: {path.parent.name}, {column['name']}: {cells!s:.80}")
    print(f"{loaded} of {len(paths)} tables load. Of {counts.total()} columns:")
    for verdict, count in counts.most_common():
        print(f"{count:6} {verdict}")


if __name__ == "__main__":
    main()
