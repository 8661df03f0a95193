"""`ergo-train`, on the tiny encoders: it learns, it resumes, and ergo serves what it writes."""

import json
import os
import random
import signal

import pytest
from ergo_train.cli import main
from ergo_train.loop import Trainer
from ergo_train.native import Tokenizer
from ergo_train.policy.generate import generate
from ergo_train.policy.phrasebook import read_phrasebook
from ergo_train.policy.trees import demonstrate
from ergo_train.policy.worlds import invent_world
from harness import ROOT, run_ergo

FIXTURES = ROOT / "tests/fixtures/v1"
NAMES = ["Ann", "Bob", "Cyd", "Dov", "Eve", "Fay", "Gus", "Hal"]


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def choice_command(tmp_path, out, *flags):
    rows = [
        {
            "context": f"If it rains, {name} stays in.",
            "question": "Which is right?",
            "options": ["yes it is", "never"] if i % 2 else ["never", "yes it is"],
            "label": 1 - i % 2,
        }
        for i, name in enumerate(NAMES)
    ]
    data = tmp_path / "rows.jsonl"
    if not data.exists():
        write_rows(data, rows)
    fixed = "--shared-layers 1 --graph-width 10 --lora-from 0 --batch 2 --epochs 3 --threads 1"
    paths = ["--train", data, "--encoder", FIXTURES / "roberta", "--out", tmp_path / out]
    return ["choice", *fixed.split(), "--head-rate", "3e-3", *map(str, paths), *flags]


def test_choice_learns_and_is_served(tmp_path):
    main(choice_command(tmp_path, "model"))
    result = run_ergo("eval", "--json", "--model", tmp_path / "model", tmp_path / "rows.jsonl")
    assert json.loads(result.stdout)["multiple_choice"]["accuracy"] == 1


def test_a_stopped_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    main(choice_command(tmp_path, "whole"))
    update = Trainer._update

    def update_then_stop(trainer):
        update(trainer)
        if trainer.step == 5:
            os.kill(os.getpid(), signal.SIGTERM)

    monkeypatch.setattr(Trainer, "_update", update_then_stop)
    with pytest.raises(SystemExit, match="143"):
        main(choice_command(tmp_path, "parts"))
    with pytest.raises(SystemExit, match=r"other settings \(rate\)"):
        main(choice_command(tmp_path, "parts", "--rate", "0.1"))
    main(choice_command(tmp_path, "parts"))
    whole, parts = (
        (tmp_path / out / "model.safetensors").read_bytes() for out in ("whole", "parts")
    )
    assert whole == parts


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"question": "q", "options": ["a", "b"], "label": 2}, '"label" is 2'),
        ({"question": "q", "options": ["a", " "], "label": 0}, "options/1 is blank"),
        ({"options": ["a", "b"], "label": 0}, '"question" must be a string'),
    ],
)
def test_a_bad_row_is_named_by_line(tmp_path, row, message):
    write_rows(tmp_path / "rows.jsonl", [{"question": "q", "options": ["a", "b"], "label": 0}, row])
    with pytest.raises(SystemExit, match=f"rows.jsonl:2: {message}"):
        main(choice_command(tmp_path, "model"))


def test_the_policy_learns_and_is_served(tmp_path):
    rows = [
        {
            "question": f"what {word} has {name}",
            "answers": [f"{relation}{i}"],
            "paths": [[name, relation]],
        }
        for i, name in enumerate(NAMES)
        for word, relation in (("club", "club"), ("town", "town"))
    ]
    questions = write_rows(tmp_path / "wc2014/p1-train.jsonl", rows)
    graph = tmp_path / "wc2014/graph.tsv"
    graph.write_text("".join("\t".join(row["paths"][0] + row["answers"]) + "\n" for row in rows))
    paths = ["--data", tmp_path, "--encoder", FIXTURES / "bert", "--out", tmp_path / "policy"]
    main(["policy", "--steps", "40", "--batch", "4", "--threads", "1", *map(str, paths)])
    result = run_ergo(
        "eval", "--json", "--graph", graph, "--policy", tmp_path / "policy", questions
    )
    assert json.loads(result.stdout)["complex_question"]["hits_at_1"] == 1


def test_generated_trees_can_be_built_from_their_questions(tmp_path):
    book, rng = read_phrasebook(), random.Random(1)
    syllables = ["Bar", "Cel", "Dun", "Fal", "Gor", "Hew", "Lom", "Mur", "Nev", "Pol"]
    words = [a + b.lower() for a in syllables for b in syllables]
    names = {
        kind: [f"{word}{kind[:2]}" for word in words] for kind in ("person", "city", "country")
    }
    tokenizer = Tokenizer(FIXTURES / "bert/tokenizer.json")
    for field in sorted({field for phrases in book for field in phrases.fields}):
        entries = [phrases for phrases in book if field in phrases.fields]
        world = invent_world(tmp_path / "graph.tsv", entries, names, rng)
        built = [demonstrate(generate(world, rng, 1), tokenizer, rng, {}) for _ in range(60)]
        assert sum(demonstration is not None for demonstration in built) >= 42, field
