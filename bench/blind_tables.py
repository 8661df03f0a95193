"""Compute the right rows for the blind questions about tables.

Copies each set's files to OUT/NAME/, runs every question's SQL over them in SQLite, and writes
OUT/questions.jsonl and OUT/follow-ups.jsonl with `rows` added. It prints counts, never a question.
"""

import argparse
import csv
import json
import shutil
import sqlite3
from datetime import datetime
from pathlib import Path

BLIND = Path(__file__).resolve().parent / "blind" / "tables"
QUESTION_FILES = ("questions.jsonl", "follow-ups.jsonl")

# SQLite's date functions read only ISO dates. These (table, column) pairs are written otherwise.
DATE_FORMATS = {
    ("amazon-purchases-sample", "Order Date"): "%m/%d/%Y",
    ("olympic-winners", "date"): "%d/%m/%Y",
    ("raw-polls", "electiondate"): "%m/%d/%Y",
    ("raw-polls", "polldate"): "%m/%d/%Y",
}

Cell = str | int | float | None


def typed_column(texts: list[str], date_format: str | None) -> list[Cell]:
    """Read a column as dates, else as the narrowest type that fits every cell. Blank is NULL."""
    if date_format:
        return [
            datetime.strptime(text, date_format).date().isoformat() if text else None
            for text in texts
        ]
    for number in (int, float):
        try:
            return [number(text) if text else None for text in texts]
        except ValueError:
            continue
    return [text or None for text in texts]


def load_table(database: sqlite3.Connection, path: Path) -> None:
    """Load a CSV file as the table named by its stem, with spaces trimmed from each cell."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *records = csv.reader(file)
    columns = [
        typed_column(
            [record[at].strip() for record in records], DATE_FORMATS.get((path.stem, name))
        )
        for at, name in enumerate(header)
    ]
    names = ", ".join(f'"{name}"' for name in header)
    slots = ", ".join("?" for _ in header)
    database.execute(f'CREATE TABLE "{path.stem}" ({names})')
    database.executemany(f'INSERT INTO "{path.stem}" VALUES ({slots})', zip(*columns, strict=True))


def load_set(files: list[Path], folder: Path) -> sqlite3.Connection:
    """Copy a set's files into the folder, and return a database that holds them."""
    folder.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(":memory:")
    for file in files:
        shutil.copyfile(file, folder / file.name)
        load_table(database, file)
    return database


def write_rows(source: Path, target: Path, databases: dict[str, sqlite3.Connection]) -> int:
    """Write the questions with their `rows`, and return how many there are."""
    lines = source.read_text(encoding="utf-8").splitlines()
    with target.open("w", encoding="utf-8") as file:
        for line in lines:
            question = json.loads(line)
            sql = question["sql"]
            question["rows"] = databases[question["graph"]].execute(sql).fetchall() if sql else None
            file.write(json.dumps(question, ensure_ascii=False) + "\n")
    return len(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder, which holds tables/real")
    parser.add_argument("out", type=Path, help="where to write the tables and the questions")
    arguments = parser.parse_args()

    real = arguments.data / "tables" / "real"
    sets = json.loads((BLIND / "sets.json").read_text(encoding="utf-8"))["sets"]
    missing = [file for files in sets.values() for file in files if not (real / file).is_file()]
    if missing:
        parser.error(f"{real} lacks {', '.join(missing)}")
    if arguments.out.resolve() == BLIND:
        parser.error("the output would overwrite the questions; choose another folder")

    databases = {
        name: load_set([real / file for file in files], arguments.out / name)
        for name, files in sets.items()
    }
    for name in QUESTION_FILES:
        count = write_rows(BLIND / name, arguments.out / name, databases)
        print(f"{arguments.out / name}: {count} questions")


if __name__ == "__main__":
    main()
