"""Runs the W3C's positive Turtle and N-Triples tests through `ergo graph export`.

DATA holds rdf-turtle/ and rdf-n-triples/ of w3c/rdf-tests, each with an INDEX.tsv of test type,
file and expected file. Every file must load, and its export must be valid N-Triples. Where there is
an expected file, its triples as pyoxigraph reads them must give the same export, but for the names
of blank nodes.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pyoxigraph as ox

BASE = "https://w3c.github.io/rdf-tests/rdf/rdf11/rdf-turtle/"
BLANK = re.compile(r"<urn:ergo:id:_%3A([^>]*)>")


def blank_node(match):
    return f"_:b{match[1].encode().hex()}"


def exported(ergo, path, scratch):
    manifest = scratch / "graph.json"
    manifest.write_text(json.dumps({"files": [{"path": str(path), "base": BASE + path.name}]}))
    result = subprocess.run([ergo, "graph", "export", manifest], capture_output=True)
    if result.returncode:
        raise ValueError(result.stderr.decode().strip())
    lines = result.stdout.decode().split("\n")
    text = "\n".join(BLANK.sub(blank_node, line) for line in lines if '#label> "_:' not in line)
    dataset = ox.Dataset(ox.parse(text, ox.RdfFormat.N_TRIPLES))
    dataset.canonicalize(ox.CanonicalizationAlgorithm.UNSTABLE)
    return set(dataset)


def run_test(ergo, path, expected, scratch):
    triples = exported(ergo, path, scratch)
    if expected:
        plain = scratch / "expected.nt"
        ox.serialize(ox.parse(path=expected, lenient=True), plain, ox.RdfFormat.N_TRIPLES)
        if difference := triples ^ exported(ergo, plain, scratch):
            raise ValueError(
                f"{len(difference)} triples differ, such as {min(map(str, difference))}"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--ergo", default="build/ergo")
    args = parser.parse_args()
    tests = failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        for index in sorted(args.data.resolve().glob("*/INDEX.tsv")):
            for line in index.read_text().splitlines():
                _, name, expected = line.split("\t")
                tests += 1
                try:
                    expected = expected and index.parent / expected
                    run_test(args.ergo, index.parent / name, expected, Path(scratch))
                except (ValueError, SyntaxError) as error:
                    failures += 1
                    print(f"{name}: {error}")
    print(f"{tests - failures} of {tests} tests pass")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
