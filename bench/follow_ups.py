"""Follow-ups as rows for `ergo eval`, each with the right earlier plan as its `after`.

A row has a `graph`, and the earlier query as `before_sql` or as the last of its `history`. One
whose earlier query makes no plan is left out, and counted. No question is printed.
"""

import argparse
import functools
import json
import sys
from datetime import date
from pathlib import Path

from ergo_train.errors import UserError
from ergo_train.plans.derive import derive
from ergo_train.plans.running import Json, check
from ergo_train.plans.schema import NoPlanError, Schema
from ergo_train.policy.graph import Graph
from ergo_train.rows import read_rows


@functools.cache
def schema_of(folder: Path) -> Schema:
    return Schema(Graph(folder))


def earlier_plan(folder: Path, sql: str, today: str | None) -> Json | None:
    try:
        schema = schema_of(folder)
        plan = derive(sql, schema, date.fromisoformat(today) if today else None)
        check(schema.graph, plan)
    except (NoPlanError, UserError):
        return None
    return plan


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("folder", type=Path, help="holds a folder for each `graph`")
    parser.add_argument("out", type=Path, help="the file to write")
    args = parser.parse_args()
    rows = []
    for _, row in read_rows(args.questions):
        if sql := row.get("before_sql") or (row.get("history") or [{}])[-1].get("sql"):
            after = earlier_plan(args.folder / row["graph"], sql, row.get("today"))
            rows.append(row | {"after": after})
    kept = [json.dumps(row) + "\n" for row in rows if row["after"]]
    args.out.write_text("".join(kept), encoding="utf-8")
    print(f"{len(kept)} follow-ups; {len(rows) - len(kept)} are left out", file=sys.stderr)


if __name__ == "__main__":
    main()
