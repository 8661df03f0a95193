"""`ergo eval` over several graphs, added up."""

import argparse
import json
import subprocess
from collections import Counter, defaultdict
from pathlib import Path


def everyday(folder):
    for questions in sorted(folder.glob("*/questions.jsonl")):
        [graph] = (path for path in questions.parent.iterdir() if path.stem in ("graph", "tables"))
        yield graph, questions.read_text()


def by_row(questions, folders):
    groups = defaultdict(str)
    for line in questions.read_text().splitlines():
        groups[folders / json.loads(line).get("graph", "")] += line + "\n"
    return groups.items()


def share(part, whole):
    return f"{part / whole:6.1%}  {part:.0f} of {whole}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "questions",
        type=Path,
        help="JSON Lines whose rows name a `graph`, or a folder like bench/everyday",
    )
    parser.add_argument("--graphs", type=Path, help="the folder that holds the rows' graphs")
    parser.add_argument("--ergo", default=Path(__file__).parents[1] / "build/ergo")
    args, flags = parser.parse_known_args()
    counts, kinds = Counter(), defaultdict(Counter)
    sets = by_row(args.questions, args.graphs) if args.graphs else everyday(args.questions)
    for graph, rows in sets:
        command = [args.ergo, "eval", "--json", "--graph", graph, *flags, "-"]
        result = subprocess.run(command, input=rows, capture_output=True, text=True, check=False)
        if result.returncode:
            parser.exit(1, result.stderr)
        report = json.loads(result.stdout)
        for miss in report.get("errors", []):
            print(json.dumps({"graph": graph.name, **miss}))
        section = report["complex_question"]
        for part in "answerable", "unanswerable", "confident":
            counts.update({(part, name): count for name, count in section[part].items()})
        counts.update({("all", name): section[name] for name in ("rows", "wrong", "silent")})
        for kind, own in section["by_kind"].items():
            kinds[kind].update(rows=own["rows"], right=own["set_accuracy"] * own["rows"])
    for kind, own in sorted(kinds.items()):
        print(f"{kind:28}{share(own['right'], own['rows'])}")
    print()
    for part, name in counts:
        if name != "rows" and counts[part, "rows"]:
            print(f"{part + ', ' + name:28}{share(counts[part, name], counts[part, 'rows'])}")


if __name__ == "__main__":
    main()
