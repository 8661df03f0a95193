"""The written training questions, as plans: `python -m ergo_train.plans.written TABLES`.

A file of questions has a line `# files: PATH ...` that names its tables or their folder, and then
lines of `question | SQL`, or `question | -` where the tables cannot answer. The tables under
`invented/` lie beside the questions.
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from ergo_train.errors import UserError
from ergo_train.native import Handle
from ergo_train.plans.derive import derive
from ergo_train.plans.running import Json, run
from ergo_train.plans.schema import NoPlanError, Schema

QUESTIONS = Path(__file__).parents[1] / "policy" / "questions"
TODAY = date(2025, 6, 18)  # What today() stands for, unless the caller says otherwise.

Opened = TypeVar("Opened", bound=Handle)


class Written(NamedTuple):
    files: tuple[str, ...]
    question: str
    plan: Json | None  # None where the tables cannot answer.


@dataclass
class Tally:
    outcomes: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)


def load(tables: Path, files: tuple[str, ...], opener: Callable[[Path], Opened]) -> Opened:
    """One graph of all the files, or of a folder."""
    paths = [(QUESTIONS if file.startswith("invented/") else tables) / file for file in files]
    if paths[0].is_dir():
        return opener(paths[0])
    with tempfile.NamedTemporaryFile("w", suffix=".json") as manifest:
        json.dump({"files": [str(path.resolve()) for path in paths]}, manifest)
        manifest.flush()
        return opener(Path(manifest.name))


def lines(path: Path) -> Iterator[tuple[tuple[str, ...], str, str]]:
    """The files, the question and the SQL of each line."""
    files: tuple[str, ...] = ()
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if line.startswith("# files:"):
            named = line.removeprefix("# files:").strip()
            files = tuple(re.findall(r"[^\s,].*?\.[ct]sv\b", named)) or (named,)
        elif line.strip() and not line.startswith("#"):
            found = re.fullmatch(r"(.+?) \| (-|(?:SELECT|WITH)\b.*?)\s*", line, re.IGNORECASE)
            if not found or not files:
                raise UserError(f"{path}:{number}: expected `question | SQL` after `# files: ...`")
            yield files, found[1].strip(), found[2]


def read(
    tables: Path, tally: Tally, questions: Path = QUESTIONS, today: date = TODAY
) -> Iterator[Written]:
    """Each question that has no answer, or whose SQL becomes a plan that runs."""
    for path in sorted(questions.glob("*.txt")):
        schemas: dict[tuple[str, ...], Schema] = {}
        for files, question, sql in lines(path):
            try:
                if files not in schemas:
                    schemas[files] = Schema(load(tables, files, partial(Handle, "graph")))
                plan = None if sql == "-" else derive(sql, schemas[files], today)
                if plan:
                    run(schemas[files].graph, plan)
            except (NoPlanError, UserError) as error:
                outcome = "not derived" if isinstance(error, NoPlanError) else "not run"
                outcome = outcome if files in schemas else "not loaded"
                tally.outcomes[outcome] += 1
                tally.failures.append(f"{path.name}: {outcome}: {error}: {sql}")
                continue
            tally.outcomes["with a plan" if plan else "unanswerable"] += 1
            yield Written(files, question, plan)


def main() -> None:
    parser = argparse.ArgumentParser(description="Count the written questions that become plans.")
    parser.add_argument("tables", type=Path, help="the folder that `# files:` is relative to")
    parser.add_argument("--questions", type=Path, default=QUESTIONS)
    args = parser.parse_args()
    tally = Tally()
    for _ in read(args.tables, tally, args.questions):
        pass
    print(*tally.failures, sep="\n")
    for outcome, count in tally.outcomes.most_common():
        print(f"{count:6}  {outcome}")


if __name__ == "__main__":
    main()
