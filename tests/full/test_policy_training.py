"""`ergo-train policy`, and the teacher that turns its sources into actions."""

import contextlib
import json
import random
from types import SimpleNamespace

import pytest
from ergo_train.cli import main
from ergo_train.native import Tokenizer
from ergo_train.policy import sources
from ergo_train.policy.examples import Example
from ergo_train.policy.fields import check
from ergo_train.policy.fields.examples import Shelf, every_written
from ergo_train.policy.fields.field import FOLDER, Template, read_field, read_fields
from ergo_train.policy.generate import generate
from ergo_train.policy.goals import UnteachableError
from ergo_train.policy.grammar import Op
from ergo_train.policy.phrasebook import read_phrasebook
from ergo_train.policy.teacher import demonstrate
from ergo_train.policy.tree_plans import run
from ergo_train.policy.worlds import invent_world
from harness import ROOT, run_ergo

BERT = ROOT / "tests/fixtures/v1/bert"
NAMES = ["Ann", "Bob", "Cyd", "Dov", "Eve", "Fay", "Gus", "Hal"]
LIBRARY = FOLDER / "train/library.toml"


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer(BERT / "tokenizer.json")


def taught(examples, tokenizer):
    for example in examples:
        with contextlib.suppress(UnteachableError):
            yield example, demonstrate(example, tokenizer, random.Random(1), {})


def operations(demonstration):
    return [Op(step.state.actions[step.taken, 0]).name for step in demonstration.steps]


def test_the_policy_learns_and_is_served(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "WRITTEN_SHARE", 0.02)
    rows = [
        {
            "question": f"what {word} has {name}",
            "answers": [f"{relation}{i}"],
            "entities": [name],
            "kind": f"movie_to_{relation}",
        }
        for i, name in enumerate(NAMES)
        for word, relation in (("genre", "genre"), ("language", "language"))
    ]
    questions = tmp_path / "metaqa/1hop-train.jsonl"
    questions.parent.mkdir()
    questions.write_text("".join(json.dumps(row) + "\n" for row in rows))
    graph = tmp_path / "metaqa/graph.tsv"
    relations = (sources.METAQA_RELATIONS[row["kind"].split("_")[-1]] for row in rows)
    graph.write_text(
        "".join(
            f"{row['entities'][0]}\t{relation}\t{row['answers'][0]}\n"
            for row, relation in zip(rows, relations, strict=True)
        )
    )
    common = ["policy", "--data", tmp_path, "--encoder", BERT, "--batch", 4, "--threads", 1]
    first = ["--steps", 40, "--calibrate-on", 0, "--out", tmp_path / "first"]
    second = ["--steps", 10, "--calibrate-on", 150, "--out", tmp_path / "policy"]
    second += ["--start-from", tmp_path / "first", "--mistakes-of", tmp_path / "first"]
    for flags in first, second:
        main([*map(str, common + flags)])
    confidence = json.loads((tmp_path / "policy/config.json").read_text())["confidence"]
    assert confidence["far_ahead"] > 0
    assert confidence["judged"]["bias"] != 0
    (tmp_path / "policy/config.json").write_text(
        (tmp_path / "first/config.json").read_text()  # The tiny encoder is sure of nothing else.
    )
    result = run_ergo(
        "eval", "--json", "--graph", graph, "--policy", tmp_path / "policy", questions
    )
    assert json.loads(result.stdout)["complex_question"]["hits_at_1"] == 1


def test_generated_trees_can_be_built_from_their_questions(tmp_path, tokenizer):
    book, rng = read_phrasebook(), random.Random(1)
    syllables = ["Bar", "Cel", "Dun", "Fal", "Gor", "Hew", "Lom", "Mur", "Nev", "Pol"]
    words = [a + b.lower() for a in syllables for b in syllables]
    names = {
        kind: [f"{word}{kind[:2]}" for word in words] for kind in ("person", "city", "country")
    }
    for field in sorted({field for phrases in book for field in phrases.fields}):
        entries = [phrases for phrases in book if field in phrases.fields]
        world = invent_world(tmp_path / "graph.tsv", entries, names, rng)
        examples = [generate(world, rng, 1) for _ in range(60)]
        assert len(list(taught(examples, tokenizer))) >= 42, field


def test_every_written_form_is_sound():
    assert [fault for path in sorted(FOLDER.glob("*/*.toml")) for fault in check.faults(path)] == []


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("Who? => book.colour", "0 relations lead from book by colour"),
        ("Who wrote {Book}? => book.author", "does not use Book"),
        ("Which? => book.max(author)", "one relation to numbers"),
        ("Which? => book[", "cannot be read"),
    ],
)
def test_a_wrong_form_is_reported(tmp_path, line, fault):
    schema = LIBRARY.read_text().rpartition("'''")[2]
    (tmp_path / "bad.toml").write_text(f"questions = '''\n{line}\n'''{schema}")
    assert fault in check.faults(tmp_path / "bad.toml")[0]


def test_no_field_is_in_both_splits():
    train, dev = ({field.name for field in read_fields(split)} for split in ("train", "dev"))
    assert train and dev and not train & dev


@pytest.mark.parametrize("seed", [0, 1])
def test_the_teachers_actions_give_each_forms_answers(tokenizer, seed):
    examples = every_written([Shelf(read_field(LIBRARY), seed)], random.Random(seed))
    shown = list(taught(examples, tokenizer))
    assert len(shown) >= 0.95 * len(examples)
    taken = {name for _, each in shown for name in operations(each)}
    assert taken >= {"FOLLOW", "INTERSECT", "BEST", "GROUP", "QUERY", "IS", "KEY", "TOP", "REFUSE"}
    for example, each in shown:
        wanted = example.tree and run(example.graph, example.tree)
        if wanted and wanted["members"] and not example.graph.is_tables:
            assert each.last.subgraphs[0]["size"] == len(wanted["members"]), example.question


def test_a_question_whose_relation_is_hidden_is_refused(tokenizer):
    template = Template("Where is the author of {Book} from?", "Book.author.nationality")
    example = Shelf(read_field(LIBRARY), 0).example(template, 1, random.Random(0))
    example.hidden = ["nationality relation"]
    assert operations(demonstrate(example, tokenizer, random.Random(0), {})) == ["FOLLOW", "REFUSE"]


def test_a_run_reaches_every_question_in_about_one_pass():
    """Chance would miss a fifth of them."""
    listed = [
        SimpleNamespace(example=Example(None, str(i), None, after={"steps": []}))
        for i in range(900)
    ]
    mix = [sources.Source(1, lambda _: None), sources.Source(3, None, listed)]
    drawn = [each.draw(random.Random(1)) for each in sources.in_turn(mix, range(2000), 7)]
    assert abs(drawn.count(None) - 500) < 5
    assert len({each.question for each in drawn if each}) == len(listed)
