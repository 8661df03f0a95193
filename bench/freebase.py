"""FB15k-237 with relations that can be put into words: graph.tsv, valid.tsv and test.tsv.

A relation is named by as few of the last parts of its path as tell it from the others, so
/film/film/genre is "film genre". No triple is added, dropped or merged.
"""

import argparse
import gzip
import re
from collections import Counter
from pathlib import Path


def tail(path, count):
    words = [word for part in re.split(r"[/.]+", path)[-count:] for word in part.split("_")]
    return "_".join(reversed(dict.fromkeys(filter(None, reversed(words)))))


def short_names(paths):
    names = {}
    for count in range(1, 8):
        uses = Counter(tail(path, count) for path in paths)
        for path in sorted(paths - names.keys()):
            if uses[name := tail(path, count)] == 1 and name not in names.values():
                names[path] = name
    return {path: names.get(path, re.sub(r"\W+", "_", path).strip("_")) for path in paths}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with {train,valid,test}.tsv.gz and labels.tsv")
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    splits = {}
    for source, name in ("train", "graph"), ("valid", "valid"), ("test", "test"):
        with gzip.open(args.folder / f"{source}.tsv.gz", "rt") as file:
            splits[name] = [line.split() for line in file]
    names = short_names({relation for _, relation, _ in splits["graph"]})
    for name, triples in splits.items():
        labels = (args.folder / "labels.tsv").read_text() if name == "graph" else ""
        lines = (f"{s}\t{names[relation]}\t{o}\n" for s, relation, o in triples)
        (args.out / f"{name}.tsv").write_text("".join(lines) + labels)


if __name__ == "__main__":
    main()
