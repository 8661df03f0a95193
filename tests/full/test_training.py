"""`ergo-train`, on the tiny encoders: it learns, it resumes, and ergo serves what it writes."""

import json
import os
import re
import shutil
import signal

import pytest
import tokenizers
import torch
from ergo_train.choice import calibration, passes
from ergo_train.choice.data import Question, read_questions
from ergo_train.choice.network import Logiformer
from ergo_train.choice.train import schedule
from ergo_train.cli import main, parse
from ergo_train.encoder import Linear, Lora
from ergo_train.errors import UserError
from ergo_train.int8 import Frozen
from ergo_train.loop import Trainer
from harness import ROOT, run_ergo
from safetensors.torch import load_file, save_file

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


def test_two_models_are_averaged(tmp_path):
    folders = [tmp_path / name for name in ("first", "second", "mean")]
    first, second = ("--start-from", str(folders[0])), ("--average-with", str(folders[1]))
    main(choice_command(tmp_path, "first", "--epochs", "1"))
    main(choice_command(tmp_path, "second", "--epochs", "1", *first))
    with pytest.raises(SystemExit, match="needs --start-from"):
        main(choice_command(tmp_path, "mean", *second))
    main(choice_command(tmp_path, "mean", "--epochs", "0", *first, *second))
    a, b, mean = (load_file(folder / "model.safetensors") for folder in folders)
    assert not torch.equal(a["score_in.weight"], b["score_in.weight"])
    for name, weight in mean.items():
        torch.testing.assert_close(weight, ((a[name].float() + b[name].float()) / 2).half())


@pytest.mark.parametrize(
    "flags", ["", "--heads-first 0.6 --branch-loss 1 --snapshots 2 --hold-out 2"]
)
def test_a_stopped_run_resumes_to_the_same_weights(tmp_path, monkeypatch, flags):
    main(choice_command(tmp_path, "whole", *flags.split()))
    update = Trainer._update

    def update_then_stop(trainer):
        update(trainer)
        if trainer.step == 5:
            os.kill(os.getpid(), signal.SIGTERM)

    monkeypatch.setattr(Trainer, "_update", update_then_stop)
    with pytest.raises(SystemExit, match="143"):
        main(choice_command(tmp_path, "parts", *flags.split()))
    with pytest.raises(SystemExit, match=r"other settings \(rate\)"):
        main(choice_command(tmp_path, "parts", "--rate", "0.1", *flags.split()))
    main(choice_command(tmp_path, "parts", *flags.split()))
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


def test_every_bad_row_is_listed_before_training(tmp_path):
    write_rows(tmp_path / "rows.jsonl", [{"question": "q", "options": ["a", "b"]}] * 12)
    with pytest.raises(SystemExit, match=r"(?s)jsonl:1: .*jsonl:10: .*and 2 more bad rows"):
        main(choice_command(tmp_path, "model"))
    assert not any((tmp_path / "model").iterdir())


def test_mixed_rows_are_seen_once_and_evenly():
    mixed = [Question({}, label, [], {}) for label in range(1, 6)]
    order = [each.label for each in schedule([Question({}, 0, [], {})] * 4, 2.5, mixed, 1)]
    assert sorted(filter(None, order)) == [1, 2, 3, 4, 5]
    assert [*map(bool, order)] == [False, True, False] * 5


def test_the_questions_of_a_pair_are_learnt_side_by_side():
    def questions(name):
        return [Question({}, 0, [], {}, f"{name} {i // 3}") for i in range(30)]

    order = [each.pair for each in schedule(questions("own"), 2, questions("mixed"), seed=1)]
    assert order[::3] == order[1::3] == order[2::3]
    assert [name for name in order if "own" in name][:30] != [q.pair for q in questions("own")]


def test_a_temperature_scales_the_served_logits(tmp_path):
    main(choice_command(tmp_path, "model", "--hold-out", "2"))
    temperature = json.loads((tmp_path / "model/config.json").read_text())["fitted_temperature"]
    trained = torch.load(tmp_path / "model/checkpoint.pt")["weights"]["score_out.weight"]
    shipped = load_file(tmp_path / "model/model.safetensors")["score_out.weight"]
    assert temperature < 1  # The held-out rows are as easy as the others.
    torch.testing.assert_close(shipped.float(), trained / temperature, rtol=3e-3, atol=1e-4)


def contrary_rows(tmp_path, name):
    """The usual rows, with the other option right."""
    choice_command(tmp_path, "")
    rows = map(json.loads, (tmp_path / "rows.jsonl").read_text().splitlines())
    return str(write_rows(tmp_path / name, [row | {"label": 1 - row["label"]} for row in rows]))


def table_of(folder, rows):
    network = Logiformer.load(folder)
    questions = read_questions([rows], network)
    return passes.predict(network, questions), questions


def share_right(folder):
    """Of the usual rows."""
    return passes.count_right(*table_of(folder, folder.parent / "rows.jsonl")) / len(NAMES)


def test_a_student_follows_its_teacher_who_scores_each_question_once(tmp_path, monkeypatch):
    main(choice_command(tmp_path, "teacher", "--train", contrary_rows(tmp_path, "contrary.jsonl")))
    scores, scored, run = tmp_path / "scores.jsonl", [], passes.run
    monkeypatch.setattr(passes, "run", lambda n, qs, pool: scored.extend(qs) or run(n, qs, pool))

    def study(out, teacher="teacher", share="0.99"):
        scored.clear()
        flags = ["--teacher", tmp_path / teacher, "--teacher-scores", scores]
        main(choice_command(tmp_path, out, *map(str, flags), "--teacher-share", share))
        return len(scored), share_right(tmp_path / out)

    assert study("first") == (len(NAMES), 0)
    assert study("deaf", share="0") == (0, 1)
    scores.write_text(scores.read_text()[:-9])  # As a run that was killed leaves it.
    assert study("second") == (1, 0)
    assert study("third", teacher="deaf") == (len(NAMES), 1)


def test_held_out_rows_choose_among_snapshots_and_other_models(tmp_path, capsys):
    """The run unlearns what the held-out rows want, so its first snapshot is the best."""
    main(choice_command(tmp_path, "start"))
    worse = ["--train", contrary_rows(tmp_path, "contrary.jsonl"), "--epochs", "8"]
    worse += ["--start-from", str(tmp_path / "start")]
    held = ["--held-out", str(tmp_path / "rows.jsonl")]
    with pytest.raises(SystemExit, match="need --hold-out or --held-out"):
        main(choice_command(tmp_path, "chosen", *worse, "--snapshots", "15"))
    main(choice_command(tmp_path, "last", *worse))
    main(choice_command(tmp_path, "chosen", *worse, *held, "--snapshots", "15"))
    assert re.search(r"^chose step-2\b", capsys.readouterr().err, re.MULTILINE)
    flags = ["--start-from", tmp_path / "last", "--candidates", tmp_path / "start", "--epochs", 0]
    main(choice_command(tmp_path, "other", *map(str, flags), *held))
    assert [share_right(tmp_path / name) for name in ("last", "chosen", "other")] == [0, 1, 1]


def test_an_average_is_kept_when_it_is_better(tmp_path, capsys):
    """Two models are a good one, with opposite noise added."""
    main(choice_command(tmp_path, "good"))
    good = load_file(tmp_path / "good/model.safetensors")
    noise = torch.randn(good["score_in.weight"].shape, generator=torch.manual_seed(0)).half()
    for name, sign in ("plus", 1), ("minus", -1):
        shutil.copytree(tmp_path / "good", tmp_path / name)
        noisy = good | {"score_in.weight": good["score_in.weight"] + sign * noise}
        save_file(noisy, tmp_path / name / "model.safetensors")
    flags = ["--start-from", tmp_path / "plus", "--candidates", tmp_path / "minus", "--epochs", 0]
    main(
        choice_command(
            tmp_path, "mean", *map(str, flags), "--held-out", str(tmp_path / "rows.jsonl")
        )
    )
    assert re.search(r"^chose .* \+ ", capsys.readouterr().err, re.MULTILINE)
    mean = load_file(tmp_path / "mean/model.safetensors")["score_in.weight"]
    torch.testing.assert_close(mean, good["score_in.weight"], atol=3e-3, rtol=0)


def test_two_kinds_of_question_are_both_calibrated(tmp_path):
    """The model answers both alike. It is always right on one, and 5 times in 8 on the other."""
    main(choice_command(tmp_path, "model", "--epochs", "8"))
    easy, hard = tmp_path / "rows.jsonl", tmp_path / "hard.jsonl"
    rows = [json.loads(line) for line in easy.read_text().splitlines()]
    changes = [{"label": row["label"] ^ (i < 3)} for i, row in enumerate(rows)]
    other = {"context": "Many 42 ships sank; 17 did not!", "question": "Guess."}
    write_rows(hard, [row | other | change for row, change in zip(rows, changes, strict=True)])

    def worst_error(out, *held):
        flags = ["--start-from", tmp_path / "model", "--epochs", 0, "--held-out", *held]
        main(choice_command(tmp_path, out, *map(str, flags)))
        return max(calibration.error(*table_of(tmp_path / out, path)) for path in (easy, hard))

    assert min(worst_error("easy", easy), worst_error("hard", hard)) > 0.15
    assert worst_error("both", easy, hard) < 0.1


def test_the_heads_can_learn_before_the_encoder(tmp_path):
    flags = ["--heads-first", "0.5", "--snapshots", "1", "--held-out", tmp_path / "rows.jsonl"]
    main(choice_command(tmp_path, "model", *map(str, flags)))
    halfway = load_file(tmp_path / "model/step-6/model.safetensors")
    last = torch.load(tmp_path / "model/checkpoint.pt")["weights"]
    updates = [name for name in last if name.endswith("lora_b")]  # They start at zero.
    assert halfway["logical.up.weight"].any() and not any(halfway[name].any() for name in updates)
    assert updates and all(last[name].any() for name in updates)


def test_a_branch_s_own_loss_teaches_it_the_answer(tmp_path):
    main(choice_command(tmp_path, "model", "--branch-loss", "1", "--epochs", "8"))
    network = Logiformer.load(tmp_path / "model")
    questions = read_questions([tmp_path / "rows.jsonl"], network)
    weights = torch.load(tmp_path / "model/checkpoint.pt")["weights"]
    result = network([question.layout for question in questions])
    for name, features in zip(("logical", "syntax"), result.branches, strict=True):
        table = passes.as_table(features @ weights[f"probes.{name}.weight"][0], questions)
        assert passes.summed_loss(table, questions) / len(questions) < 0.4  # Chance is 0.69.


def test_parts_that_are_switched_off_stay_zero(tmp_path):
    main(choice_command(tmp_path, "model", "--without", "gate", "logical"))
    weights = load_file(tmp_path / "model/model.safetensors")
    zero = {name for name, weight in weights.items() if not weight.any()}
    assert zero >= {"gate.weight", "gate.bias", "logical.up.weight", "logical.up.bias"}
    assert "syntax.up.weight" not in zero and share_right(tmp_path / "model") == 1


def test_hints_mark_the_same_words_in_tokens_as_in_text(tmp_path):
    main(["deductions", "--count", "30", "--out", str(tmp_path / "rows.jsonl")])
    main(choice_command(tmp_path, "model", "--epochs", "0.2"))
    questions = read_questions([tmp_path / "rows.jsonl"], Logiformer.load(tmp_path / "model"))
    decode = tokenizers.Tokenizer.from_file(str(FIXTURES / "roberta/tokenizer.json")).decode
    rows = map(json.loads, (tmp_path / "rows.jsonl").read_text().splitlines())
    for row, question in zip(rows, questions, strict=True):
        texts = row | {f"options/{i}": text for i, text in enumerate(row["options"])}
        ids, prefix = question.layout["ids"], question.layout["prefix"]
        for span, hint in zip(row["hints"], question.hints, strict=True):
            seen = ids[:prefix] + ids[question.layout["options"][hint.option]["tokens"][0] :]
            wanted = texts[span["field"]][span["start"] : span["end"]]
            assert decode(seen[hint.first : hint.end]).strip() == wanted


def test_8_bit_products_give_nearly_the_same_values_and_gradients():
    torch.manual_seed(0)
    linear = Linear(256, 128, Lora(4, 8.0))
    for parameter in linear.parameters():
        torch.nn.init.normal_(parameter, std=0.05)
    x, towards = torch.randn(50, 256), torch.randn(50, 128)
    x[:, 7] += 40  # As RoBERTa's outlier channels are.
    inputs = (x.requires_grad_(), linear.lora_a, linear.lora_b)

    def results():
        y = linear(x)
        return y - linear(x.mean(0, keepdim=True)), *torch.autograd.grad(y, inputs, towards)

    exact = results()
    try:
        linear.narrow = Frozen(linear.weight.detach(), linear.bias.detach())
    except UserError as error:
        pytest.skip(str(error))
    errors = [(a - b).norm() / b.norm() for a, b in zip(results(), exact, strict=True)]
    assert 1e-3 < max(errors) < 0.03


def test_the_paper_preset_yields_to_flags():
    args = parse(["choice", "--epochs", "2", "--preset", "paper", "--train", "a", "--out", "b"])
    assert (args.encoder, args.shared_layers, args.lora_rank, args.graph_width, args.epochs) == (
        "FacebookAI/roberta-large", 0, 0, 1024, 2,
    )  # fmt: skip
