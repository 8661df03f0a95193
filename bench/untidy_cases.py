"""Whether untidy data gives the right answers, with each question put as a plan.

DATA holds a folder for each case, with its files and a case.json: the graph, the questions and
their answers. An answer of null means that only a refusal is right; "may_refuse" allows one.
"""

import argparse
import collections
import json
import subprocess
from pathlib import Path

from case_plans import PLANS, Json, Plan


def judge(ergo: str, graph: Path, plan: Plan, question: Json) -> tuple[str, object]:
    run = subprocess.run(
        [ergo, "ask", "--graph", graph, "--plan", "-", "--json"],
        input=json.dumps({"version": 1, "steps": plan}),
        capture_output=True,
        text=True,
    )
    reply = json.loads(run.stdout or "{}")
    if reply.get("status") not in ("answered", "empty"):
        allowed = question["answers"] is None or question.get("may_refuse")
        cause = reply.get("detail") or run.stderr.strip().splitlines()[-1]
        allowed = allowed and (reply.get("status") or str(graph) in cause)  # Not any failure.
        return "rightly refused" if allowed else "refused", cause
    labels = [answer["label"] for answer in reply["answers"]]
    is_right = sorted(labels) == sorted(map(str, question["answers"] or [None]))
    return "right" if is_right else "wrong", labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--ergo", default="build/ergo")
    args = parser.parse_args()
    counts = collections.Counter[str]()
    for name, plans in PLANS.items():
        case = json.loads((args.data / name / "case.json").read_text())
        for plan, question in zip(plans, case["questions"], strict=True):
            verdict, shown = judge(args.ergo, args.data / name / case["graph"], plan, question)
            counts[verdict] += 1
            if verdict != "right":
                print(f"{verdict}: {name}: {question['question']} {shown}")
    print(f"{len(PLANS)} cases, {counts.total()} questions: {dict(counts)}")


if __name__ == "__main__":
    main()
