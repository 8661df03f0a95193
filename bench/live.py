"""What ergo adds to PostgreSQL's own time, and its memory, on a star schema of any size.

    PYTHONPATH=tests .venv/bin/python bench/live.py --rows 100000 20000000

It starts a cluster of its own. The database's own time is that of a question's longest statement,
by the server's log. All else counts as ergo's: its search, look-ups, and any further statement.
"""

import argparse
import os
import re
import statistics
import time
from pathlib import Path

from harness import CHOICE, Server
from postgres import SETTINGS, Cluster
from star_questions import COLUMNS, QUESTIONS


def number(salt: int, count: int) -> str:
    return f"(hashint4extended(i, {salt}) & 2147483647) % {count}"


def one_of(salt: int, words: str) -> str:
    return f"(ARRAY{words.split()})[1 + {number(salt, len(words.split()))}]"


def tables_sql(sales: int) -> str:
    customers, name = (
        max(sales // 100, 50),
        "initcap(translate(i::text, '0123456789', 'bakelimotu'))",
    )
    cells = {
        "stores": (50, name, one_of(1, "North South East West Central")),
        "products": (
            1000,
            name,
            one_of(2, "Toys Garden Kitchen Books Sports Music Office Beauty"),
            f"(100 + {number(3, 20000)}) * 0.01",
        ),
        "customers": (
            customers,
            f"'Ada ' || {name}",
            one_of(5, "Consumer Corporate Government"),
            one_of(6, "France Germany Spain Italy Norway Japan Brazil Canada"),
        ),
        "sales": (
            sales,
            f"DATE '2022-01-01' + ({number(7, 1096)})::int",
            *(f"1 + {number(8 + i, count)}" for i, count in enumerate((customers, 1000, 50))),
            one_of(11, "online retail phone"),
            f"1 + {number(12, 10)}",
            f"(100 + {number(13, 100000)}) * 0.01",
        ),
    }
    return "".join(
        f"CREATE UNLOGGED TABLE {table} ({COLUMNS[table].replace(' PRIMARY KEY', '')});"
        f"INSERT INTO {table} SELECT i, {', '.join(rest)} FROM generate_series(1, {count}) AS i;"
        f"ALTER TABLE {table} ADD PRIMARY KEY ({table[:-1]}_id); ANALYZE {table};"
        for table, (count, *rest) in cells.items()
    )


def processor_seconds(server: Server) -> float:
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def measure(cluster: Cluster, sales: int, stride: int) -> None:
    uri, log = cluster.create(f"star_{sales}", tables_sql(sales)), cluster.folder / "log"
    own, added, statuses = [], [], []
    with Server("--model", CHOICE, "--graph", f"star={uri}", "--request-timeout", 3600) as server:
        start = time.perf_counter()
        server.wait_until_ready()
        print(f"{sales:,} rows: ready in {time.perf_counter() - start:.1f} s")
        before = processor_seconds(server)
        for question in QUESTIONS[::stride]:
            logged, start = log.stat().st_size, time.perf_counter()
            statuses.append(server.ask({"question": question.english})["status"])
            whole = 1000 * (time.perf_counter() - start)
            spans = re.findall(rb"duration: ([\d.]+) ms", log.read_bytes()[logged:])
            own.append(max(map(float, spans), default=0))
            added.append(whole - own[-1])
            print(f"  {own[-1]:8.0f} ms + {added[-1]:6.0f}  {statuses[-1]:12} {question.english}")
        spent = 1000 * (processor_seconds(server) - before) / len(own)
        for status in sorted(set(statuses)):
            chosen = [i for i, each in enumerate(statuses) if each == status]
            medians = [statistics.median(spans[i] for i in chosen) for spans in (own, added)]
            print(f"  {len(chosen)} {status}: at the median {medians[0]:.0f} ms + {medians[1]:.0f}")
        peak = server.memory("VmHWM") >> 20
        print(f"  ergo's processor time: {spent:.0f} ms each; its peak memory: {peak} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100000])
    parser.add_argument("--stride", type=int, default=1, help="ask every so many of the questions")
    args = parser.parse_args()
    settings = "log_duration=on maintenance_work_mem=512MB max_parallel_workers_per_gather=0"
    with Cluster(f"{SETTINGS} {settings}") as cluster:
        for sales in args.rows:
            measure(cluster, sales, args.stride)


if __name__ == "__main__":
    main()
