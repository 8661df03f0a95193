"""ergo, SQLite and DuckDB side by side on a star schema: loading, memory and 20 questions.

    PYTHONPATH=tests .venv/bin/python bench/star.py FOLDER --rows 1000 1000000

ergo gets each question in English, and then its plan alone, both over HTTP. The others get its SQL.
It fails if any two of SQLite, DuckDB and ergo's plan give different rows, or if ergo answers the
English wrongly. It needs the sqlite3 program. Each size is written to FOLDER once, and reused.
"""

import argparse
import contextlib
import json
import math
import resource
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
from harness import ERGO, Server, run
from star_questions import COLUMNS, QUESTIONS, Json, rows_of

Clock = Callable[[], float]
Rows = list[Any]

PERIODS = {
    "SQLite": {"YEAR": "substr(sale_date, 1, 4) + 0", "MONTH": "substr(sale_date, 1, 7)"},
    "DuckDB": {"YEAR": "year(sale_date)", "MONTH": "date_trunc('month', sale_date)"},
}


def write_tables(folder: Path, sales: int) -> None:
    folder.mkdir(parents=True)
    for table, select in rows_of(sales).items():
        names = ", ".join(
            column.split()[0] for column in COLUMNS[table].split(", ") if " " in column
        )
        duckdb.sql(f"COPY (FROM ({select}) AS named({names})) TO '{folder}/{table}.csv'")


def best_of(turns: int, clock: Clock, work: Callable[[], Any]) -> tuple[Any, float]:
    """What the work gives, and its least seconds."""
    seconds = []
    for _ in range(turns):
        start = clock()
        result = work()
        seconds.append(clock() - start)
    return result, min(seconds)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_sql(args: argparse.Namespace, engine: str, database: Any) -> list[tuple[Rows, float]]:
    results = []
    for question in QUESTIONS:
        sql = question.sql
        for word, spelt in PERIODS[engine].items():
            sql = sql.replace(word, spelt)
        clock = time.process_time if args.cpu else time.perf_counter
        turns = 1 if engine == "SQLite" else args.turns  # It takes seconds, and varies little.
        results.append(best_of(turns, clock, lambda sql=sql: database.execute(sql).fetchall()))
    return results


def run_sqlite(args: argparse.Namespace, folder: Path) -> tuple[float, list[tuple[Rows, float]]]:
    script = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;\n" + "".join(
        f"CREATE TABLE {table} ({columns});\n"
        f".import --csv --skip 1 '{folder}/{table}.csv' {table}\n"
        for table, columns in COLUMNS.items()
    )
    with tempfile.TemporaryDirectory(dir=args.folder) as scratch:
        command = ["sqlite3", "-bail", f"{scratch}/star.db"]
        load = partial(subprocess.run, command, input=script.encode(), capture_output=True)
        done, seconds = best_of(1, children_seconds if args.cpu else time.perf_counter, load)
        done.check_returncode()
        with contextlib.closing(sqlite3.connect(command[-1])) as database:
            database.executescript("PRAGMA mmap_size = 2000000000; PRAGMA temp_store = MEMORY;")
            return seconds, run_sql(args, "SQLite", database)


def run_duckdb(args: argparse.Namespace, folder: Path) -> tuple[float, list[tuple[Rows, float]]]:
    """With no primary keys, whose indexes would slow its load."""
    script = "".join(
        f"CREATE TABLE {table} ({columns.replace(' PRIMARY KEY', '')});"
        f"COPY {table} FROM '{folder}/{table}.csv' (HEADER);"
        for table, columns in COLUMNS.items()
    )
    with duckdb.connect(config={"threads": args.threads}) as database:
        clock = time.process_time if args.cpu else time.perf_counter
        return best_of(1, clock, partial(database.execute, script))[1], run_sql(
            args, "DuckDB", database
        )


@contextlib.contextmanager
def serve(args: argparse.Namespace, *flags: object) -> Iterator[tuple[Server, Clock]]:
    with Server("--threads", args.threads, *flags) as server:
        server.wait_until_ready()
        own_processor_time = partial(time.clock_gettime, ~server.process.pid << 3 | 2)
        yield server, own_processor_time if args.cpu else time.perf_counter


def post(server: Server, body: Json) -> Json:
    """Without the tests' check against the contract, which takes longer than the reply."""
    with server.connect() as connection:
        connection.send("POST", "/v1/complex-question", body | {"max_answers": 100})
        reply: Json = json.load(connection.http.getresponse())
    return reply


def plain(cell: Any) -> str | float:
    if hasattr(cell, "strftime"):
        return str(cell.strftime("%Y-%m"))
    return cell if isinstance(cell, str) else float(cell)


def agree(ours: Rows, theirs: Rows) -> bool:
    """In any order of rows and of columns. SQLite adds in floating point."""
    a, b = (
        sorted(sorted((isinstance(cell, str), cell) for cell in map(plain, row)) for row in rows)
        for rows in (ours, theirs)
    )
    a, b = (sorted(rows, key=lambda row: [cell for cell in row if cell[0]]) for rows in (a, b))
    return [*map(len, a)] == [*map(len, b)] and all(
        x == y or (not x[0] and not y[0] and math.isclose(x[1], y[1], rel_tol=1e-9))
        for row, other in zip(a, b, strict=True)
        for x, y in zip(row, other, strict=True)
    )


def verdict(reply: Json, expected: Rows) -> str:
    """The answer to "which" need not show the measure that it was chosen by."""
    if reply["status"] != "answered":
        return str(reply["status"])
    rows = [row[: len(expected[0])] for row in reply["table"]["rows"]]  # More columns do no harm.
    names_only = [row[:1] for row in expected]
    is_ranked = any(step["op"] == "limit" for step in reply["plan"]["steps"])
    return "right" if agree(rows, expected) or (is_ranked and agree(rows, names_only)) else "WRONG"


def run_size(args: argparse.Namespace, sales: int, idle: int) -> bool:
    folder = args.folder / f"star-{sales}"
    if not folder.exists():
        write_tables(folder, sales)
    size = sum(path.stat().st_size for path in folder.iterdir())
    child_clock = children_seconds if args.cpu else time.perf_counter
    load = best_of(1, child_clock, partial(run, ERGO, "graph", "info", folder))[1]
    sqlite_load, in_sqlite = run_sqlite(args, folder)
    duckdb_load, in_duckdb = run_duckdb(args, folder)
    print(f"\n{sales:,} sales, {size / 1e6:.1f} MB of CSV. Milliseconds for each question:")
    print(f"{'question':>9}{'plan':>9}{'SQLite':>9}{'DuckDB':>9}")
    times, verdicts, are_same = [], [], []
    with serve(args, "--graph", f"star={folder}") as (server, clock):
        # The models load after the graph, and then hide most of what reading it took.
        loaded, peak = server.memory("VmRSS"), server.memory("VmHWM")
        for it, (rows, slow), (other, fast) in zip(QUESTIONS, in_sqlite, in_duckdb, strict=True):
            asked, whole = best_of(
                args.turns, clock, partial(post, server, {"question": it.english})
            )
            planned, alone = best_of(args.turns, clock, partial(post, server, {"plan": it.plan}))
            are_same.append(agree(rows, other) and verdict(planned, other) == "right")
            verdicts.append(verdict(asked, other))
            times.append((whole, alone, slow, fast))
            print(
                *(f"{1000 * seconds:8.1f}" for seconds in times[-1]),
                f" {verdicts[-1]:13}{it.english}{'' if are_same[-1] else '  THE ENGINES DIFFER'}",
            )
        used = server.memory("VmRSS")
    print(
        *(f"{1000 * statistics.median(side):8.1f}" for side in zip(*times, strict=True)), " median"
    )
    ratios = [alone / fast for _, alone, _, fast in times]
    print(f"In English: {verdicts.count('right')} right, {verdicts.count('WRONG')} wrong")
    print(f"A plan over DuckDB: median {statistics.median(ratios):.2f}, worst {max(ratios):.2f}")
    print(f"Load: ergo {load:.2f} s, SQLite {sqlite_load:.2f}, DuckDB {duckdb_load:.2f}")
    for name, held in (("loaded", loaded), ("after the questions", used), ("at its peak", peak)):
        above = held - idle
        print(f"Memory above idle, {name}: {above / 1e6:.0f} MB, {above / size:.2f} of the CSV")
    return all(are_same) and "WRONG" not in verdicts


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", type=int, nargs="+", default=[1000, 1_000_000, 10_000_000])
    parser.add_argument("--threads", type=int, default=1, help="for ergo and DuckDB")
    parser.add_argument("--turns", type=int, default=3, help="of which the quickest counts")
    parser.add_argument(
        "--cpu", action="store_true", help="count processor time, on a busy machine"
    )
    args = parser.parse_args()
    with serve(args) as (server, _):
        idle = server.memory("VmRSS")
    passed = [run_size(args, sales, idle) for sales in args.rows]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
