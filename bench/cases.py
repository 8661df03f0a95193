"""Right, wrong and silent for each kind of fault in a data folder's cases/.

Each case is a folder with case.json: its `graph`, and `questions` that are rows for `ergo eval`.
Further arguments go to that command, such as --errors, --json or --policy DIR.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

ERGO = Path(__file__).resolve().parents[1] / "build/ergo"


def rows_of(ergo, folder):
    case = json.loads((folder / "case.json").read_text(encoding="utf-8"))
    loaded = subprocess.run([ergo, "graph", "info", folder / case["graph"]], capture_output=True)
    if loaded.returncode:
        count, why = len(case["questions"]), loaded.stderr.decode().strip()
        allowed = sum(bool(row.get("may_refuse")) for row in case["questions"])
        said = f"{count} questions are left out, {allowed} of which may be refused"
        print(f"{folder.name}: {said}: {why}", file=sys.stderr)
        return []
    shared = {"kind": folder.name, "graph": f"{folder.name}/{case['graph']}"}
    return [shared | {"today": case.get("today")} | row for row in case["questions"]]


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("data", type=Path, help="holds cases/")
    parser.add_argument("--only", nargs="+", metavar="CASE", help="these cases alone")
    parser.add_argument("--ergo", type=Path, default=ERGO, help="the program (%(default)s)")
    args, flags = parser.parse_known_args()
    cases = args.data / "cases"
    names = args.only or sorted(path.parent.name for path in cases.glob("*/case.json"))
    rows = [row for name in names for row in rows_of(args.ergo, cases / name)]
    command = [args.ergo, "eval", "-", "--graph-folder", cases, *flags]
    lines = "\n".join(map(json.dumps, rows))
    sys.exit(subprocess.run(command, input=lines, encoding="utf-8").returncode)


if __name__ == "__main__":
    main()
