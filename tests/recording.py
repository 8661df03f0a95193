"""What the shipped policy answers, as recorded in tests/fixtures/answers.

After a change that is meant to alter answers, record them again and read the difference:

    make record-answers [DATA=FOLDER]

spider-dev needs the data folder, and is recorded as hashes alone.
"""

import hashlib
import json
import sys
from pathlib import Path

from harness import CHOICE, ROOT, Server

FOLDER = ROOT / "tests/fixtures/answers"
OWN_SETS = {"films": ROOT / "examples/films", "books": ROOT / "bench/books"}


def digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:8]


def replies(path, folder_of):
    """To a file's questions. In f32, since the default precision depends on the processor."""
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    folders = [folder_of(row) for row in rows]
    graphs = [flag for folder in dict.fromkeys(folders) for flag in ("--graph", folder)]
    with Server("--model", CHOICE, "--precision", "f32", *graphs) as server:
        server.wait_until_ready()
        for row, folder in zip(rows, folders, strict=True):
            request = {"question": row["question"], "graph": folder.name, "explain": "none"}
            yield row["question"], server.ask(request)


def answer_own(name):
    lines = []
    for question, reply in replies(OWN_SETS[name] / "questions.jsonl", lambda _: OWN_SETS[name]):
        rows = reply["table"]["rows"]
        shown = json.dumps(rows[:3], ensure_ascii=False)
        lines.append(f"{question}\t{reply['status']}\t{len(rows)}\t{digest(rows)}\t{shown}")
    return lines


def answer_spider(data):
    tables = data / "tables"
    given = replies(tables / "spider-dev.jsonl", lambda row: tables / "spider" / row["graph"])
    return [
        f"{digest(question)}\t{reply['status']}\t{digest(reply['table']['rows'])}"
        for question, reply in given
    ]


def assert_as_recorded(name, lines):
    recorded = (FOLDER / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    changes = [
        f"line {number}\n  was {old}\n  now {new}"
        for number, (old, new) in enumerate(zip(recorded, lines, strict=True), 1)
        if old != new
    ]
    assert not changes, "\n".join([*changes, "If that is meant, run `make record-answers`."])


if __name__ == "__main__":
    sets = {name: answer_own(name) for name in OWN_SETS}
    if len(sys.argv) > 1:
        sets["spider-dev"] = answer_spider(Path(sys.argv[1]))
    for name, lines in sets.items():
        (FOLDER / f"{name}.tsv").write_text("\n".join([*lines, ""]), encoding="utf-8")
        print(f"{name}: {len(lines)} answers")
