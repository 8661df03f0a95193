"""How many of each set's SQL queries become plans that give the right rows."""

import argparse
import json
from collections import Counter, defaultdict
from datetime import date
from functools import partial
from pathlib import Path

from ergo_train.errors import UserError
from ergo_train.native import Handle
from ergo_train.plans import running
from ergo_train.plans.derive import derive
from ergo_train.plans.judging import is_right
from ergo_train.plans.schema import NoPlanError, Schema
from ergo_train.plans.sql.dates import NAMES
from ergo_train.policy.public.bird_tables import invent

SETS = ["spider-rows-train", "analyst-dev", "bird-train"]
TODAY = date(2024, 1, 1)


def is_scored(row):
    is_doubtful = any(
        row.get(mark) or mark in row.get("tags", ()) for mark in ("disputed", "cuts_tie")
    )
    is_hypothetical = "H" in row.get("reasoning", "")
    return (
        row.get("sql") and row.get("rows", []) is not None and not (is_doubtful or is_hypothetical)
    )


def wanted_rows(row):
    """nvBench numbers the weekdays and months that ergo names."""
    names = NAMES.get({"month": "month_name"}.get(row.get("bucket"), row.get("bucket")))
    if not names:
        return row["rows"]
    return [[names[int(key)] if str(key).isdigit() else key, *rest] for key, *rest in row["rows"]]


def outcome(schema, row):
    """The verdict, and what more there is to say. With no rows, a plan need only check."""
    try:
        plan = derive(row.get("original_sql", row["sql"]), schema, TODAY, keep_round=True)
        result = (running.run if "rows" in row else running.check)(schema.graph, plan)
    except NoPlanError as error:
        return f"no plan: {str(error).split(':')[0]}", str(error)
    except UserError as error:
        return "the plan does not check", str(error)
    if "rows" not in row or is_right(result, wanted_rows(row), row.get("ordered", False)):
        return "right", ""
    got, wanted = result["rows"], row["rows"]
    return "other rows", f"{len(got)} {got[:3]}, not {len(wanted)} {wanted[:3]}"


def load(tables, name, graph, rows):
    if not name.startswith("bird"):
        return Handle(
            "graph", tables / ("analyst" if name.startswith("analyst") else "spider") / graph
        )
    schema = tables / "bird-schemas" / f"{graph}.json"
    return invent(schema, [row["sql"] for row in rows], partial(Handle, "graph"))


def measure(tables, name, errors):
    by_graph, outcomes = defaultdict(list), Counter()
    for row in filter(is_scored, map(json.loads, (tables / f"{name}.jsonl").open())):
        by_graph[row["graph"]].append(row)
    for graph, rows in by_graph.items():
        try:
            schema = Schema(load(tables, name, graph, rows))
        except UserError as error:
            outcomes[f"not loaded: {graph}: {error}"] += len(rows)
            continue
        for row in rows:
            verdict, detail = outcome(schema, row)
            outcomes[verdict] += 1
            if errors and verdict != "right":
                print(graph, verdict, row.get("original_sql", row["sql"]), detail, sep=" | ")
    print(f"{name}: {outcomes.total()} queries")
    for verdict, count in outcomes.most_common():
        print(f"{count:7} {count / outcomes.total():6.1%}  {verdict}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds tables/")
    parser.add_argument("sets", nargs="*", default=SETS, help=f"default: {' '.join(SETS)}")
    parser.add_argument("--errors", action="store_true", help="print the rows that are not right")
    args = parser.parse_args()
    for name in args.sets:
        measure(args.data / "tables", name, args.errors)


if __name__ == "__main__":
    main()
