"""Time and memory of a generated graph: loading it, opening its built file, and asking over it.

The graph is of people, their companies and cities, with invented names that are nearly all
different. A person has 10 triples. Each size is written to FOLDER once, and reused.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

SYLLABLES = [c + v for c in "bdfghjklmnprstvz" for v in ("a", "e", "i", "o", "u", "an", "el", "or")]
TRADES = ["baker", "pilot", "surgeon", "welder", "teacher", "florist", "chemist", "lawyer"]
NS = "https://example.org/town/"
XSD = "http://www.w3.org/2001/XMLSchema#"
RELATIONS = {
    "label": "http://www.w3.org/2000/01/rdf-schema#label",
    "type": "http://www.w3.org/1999/02/22-rdf-syntax-ns#type",
}


def word(number, syllables):
    digits = (number // len(SYLLABLES) ** i % len(SYLLABLES) for i in range(syllables))
    return "".join(SYLLABLES[digit] for digit in digits).capitalize()


class Town:
    """Every fact follows from a thing's number, so that the answers need no graph in memory."""

    def __init__(self, triples):
        self.people = triples * 100 // 1012
        self.companies, self.cities = self.people // 40, self.people // 100

    @staticmethod
    def mix(number, salt):
        return ((number + salt * 7919) * 0x9E3779B97F4A7C15 % 2**64) >> 24

    def name(self, kind, i):
        if kind == "person":
            return f"{word(self.mix(i, 1), 2)} {word(i * 48271 + 11, 3)}"
        return f"{word(i * 7 + 3, 4)} Works" if kind == "company" else word(i * 13 + 5, 5)

    def facts(self, kind, i):
        """Objects are (kind, number) for a thing, or a class, a text, a number or a date."""
        yield "label", self.name(kind, i)
        yield "type", (kind, None)
        if kind == "company":
            yield "headquarters", ("city", self.mix(i, 2) % self.cities)
            yield "revenue", self.mix(i, 3) % 10**8
        if kind == "person":
            day = self.mix(i, 4) % (60 * 336)
            yield "employer", ("company", i % self.companies)
            yield "birthplace", ("city", self.mix(i, 5) % self.cities)
            yield "residence", ("city", i % self.cities)
            yield "mentor", ("person", self.mix(i, 6) % self.people)
            yield "occupation", TRADES[self.mix(i, 7) % len(TRADES)]
            yield "salary", 20000 + self.mix(i, 8) % 180000
            yield "height", 150 + self.mix(i, 9) % 50
            yield "birth_date", f"{1945 + day // 336}-{day // 28 % 12 + 1:02}-{day % 28 + 1:02}"

    def fact(self, kind, i, relation):
        return dict(self.facts(kind, i))[relation]

    def things(self):
        counts = {"city": self.cities, "company": self.companies, "person": self.people}
        return ((kind, i) for kind, count in counts.items() for i in range(count))


def rdf_term(relation, value):
    if isinstance(value, tuple):
        return f"<{NS}{value[0]}>" if value[1] is None else f"<{NS}{value[0]}/{value[1]}>"
    if isinstance(value, int) or relation == "birth_date":
        return f'"{value}"^^<{XSD}{"integer" if isinstance(value, int) else "date"}>'
    return f'"{value}"'


def cell(value):
    if isinstance(value, tuple):
        return value[0] if value[1] is None else f"{value[0]}{value[1]}"
    return str(value)


def write_triples(town, path):
    with path.open("w") as file:
        for thing in town.things():
            if path.suffix == ".tsv":
                subject = cell(thing)
                file.writelines(f"{subject}\t{r}\t{cell(v)}\n" for r, v in town.facts(*thing))
                continue
            subject = rdf_term(None, thing)
            file.writelines(
                f"{subject} <{RELATIONS.get(r) or NS + r}> {rdf_term(r, v)} .\n"
                for r, v in town.facts(*thing)
            )


def write_tables(town, folder):
    folder.mkdir()
    files = {}
    for kind, i in town.things():
        row = {"id": f"{kind}{i}"} | {r: cell(v) for r, v in town.facts(kind, i) if r != "type"}
        if kind not in files:
            files[kind] = (folder / f"{kind}.csv").open("w")
            print(",".join(row).replace("label", "name"), file=files[kind])
        print(",".join(row.values()), file=files[kind])
    for file in files.values():
        file.close()


def questions(town, rng):
    """One of each kind, about a random person and company."""
    person, company = rng.randrange(town.people), rng.randrange(town.companies)
    who, firm = town.name("person", person), town.name("company", company)
    employer = town.fact("person", person, "employer")
    staff = range(company, town.people, town.companies)
    pay = {town.name("person", i): town.fact("person", i, "salary") for i in staff}
    seat = town.name(*town.fact(*employer, "headquarters"))
    rich = [name for name, salary in pay.items() if salary > 150000]
    best = [name for name, salary in pay.items() if salary == max(pay.values())]
    yield "1-hop", f"What is the employer of {who}?", [town.name(*employer)]
    yield "misspelt", f"What is the employer of {who[:-2]}x{who[-2:]}?", [town.name(*employer)]
    yield "2-hop", f"What is the headquarters of the employer of {who}?", [seat]
    yield "count", f"How many people have the employer {firm}?", [len(staff)]
    yield "filter", f"Who has the employer {firm} and a salary over 150,000?", rich
    yield "best", f"Which person with the employer {firm} has the highest salary?", best


def measure(*command):
    """The output, and the seconds, CPU seconds and peak megabytes of a command."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise SystemExit(f"{command} failed")
        output.seek(0)
        cost = f"{seconds:.2f} s ({usage.ru_utime + usage.ru_stime:.2f} s of CPU)"
        return output.read(), f"{cost}, {usage.ru_maxrss * 1024 / 1e6:.0f} MB"


def run_size(args, triples):
    town = Town(triples)
    source = args.folder / f"town-{triples}.{args.format}"
    if not source.exists():
        (write_tables if args.format == "csv" else write_triples)(town, source)
    if args.write_only:
        return
    built, rows = source.with_suffix(".ergo"), source.with_suffix(".jsonl")
    print(f"{triples:,} triples as {args.format}")
    print("  load and build:", measure(args.ergo, "graph", "build", source, "-o", built)[1])
    cost = measure(args.ergo, "graph", "info", built)[1]
    print(f"  open {built.stat().st_size / 1e6:.0f} MB: {cost}")
    rng = random.Random(1)
    asked = [row for _ in range(args.rounds) for row in questions(town, rng)]
    keys = ("kind", "question", "answers")
    rows.write_text("".join(json.dumps(dict(zip(keys, row, strict=True))) + "\n" for row in asked))
    if asked:
        report = json.loads(measure(args.ergo, "eval", rows, "--graph", built, "--json")[0])
        figures = report["complex_question"]
        print(f"  {len(asked)} questions: {figures['set_accuracy']} right,", figures["latency_ms"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--millions", type=float, nargs="+", default=[1, 3, 10])
    parser.add_argument("--format", choices=["nt", "tsv", "csv"], default="nt")
    parser.add_argument("--rounds", type=int, default=30, help="of six questions")
    parser.add_argument("--write-only", action="store_true", help="make the files, and stop")
    parser.add_argument("--ergo", default="build/ergo")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for millions in args.millions:
        run_size(args, int(millions * 1e6))


if __name__ == "__main__":
    main()
