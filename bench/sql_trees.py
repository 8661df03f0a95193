"""How many of a set's SQL queries become trees that give the query's answer, over the CSV files."""

import argparse
import json
import math
from collections import Counter, defaultdict
from pathlib import Path

from ergo_train.errors import UserError
from ergo_train.policy.graph import DATE, NUMBER, Graph
from ergo_train.policy.sql.derive import derive
from ergo_train.policy.sql.schema import NoTreeError, Schema
from ergo_train.policy.tree_plans import run


def matches(wanted, term):
    """`term` is its kind, label and value. The sets round their averages to four places."""
    kind, label, value = term
    if kind == NUMBER:
        try:
            return math.isclose(float(wanted), value, rel_tol=1e-6, abs_tol=1e-4)
        except ValueError:
            return False
    if kind == DATE:
        return label.replace("T", " ") in (str(wanted), str(wanted).removesuffix(" 00:00:00"))
    return str(wanted).strip() == label


def outcome(schema, row):
    try:
        result = run(schema.graph, derive(schema, row["sql"]))
    except NoTreeError as error:
        return f"no tree: {error}", []
    terms = (schema.graph.terms[index] for index in result["members"])
    got = [(term.kind, term.label, term.value) for term in terms]
    got += [] if result["number"] is None else [(NUMBER, "", result["number"])]
    complete = all(any(matches(wanted, term) for term in got) for wanted in row["answers"])
    sound = all(any(matches(wanted, term) for wanted in row["answers"]) for term in got)
    return "right" if complete and sound else "another answer", [t[1] or t[2] for t in got]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path, help="JSON Lines of graph, sql, answers and kind")
    parser.add_argument("folders", type=Path, help="holds a folder of CSV files for each graph")
    parser.add_argument("--errors", action="store_true", help="print the rows that are not right")
    args = parser.parse_args()
    by_graph, outcomes = defaultdict(list), Counter()
    for row in map(json.loads, args.questions.read_text().splitlines()):
        by_graph[row["graph"]].append(row)
    for name, rows in by_graph.items():
        try:
            schema = Schema(Graph(args.folders / name))
        except UserError as error:
            outcomes[f"not loaded: {error}"] += len(rows)
            continue
        for row in rows:
            verdict, got = outcome(schema, row)
            outcomes[verdict] += 1
            if args.errors and verdict != "right":
                print(f"{name}: {verdict}: {row['sql']}: {got[:4]}, not {row['answers'][:4]}")
    for verdict, count in outcomes.most_common():
        print(f"{count:5} {count / outcomes.total():6.1%}  {verdict}")


if __name__ == "__main__":
    main()
