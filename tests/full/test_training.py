"""`ergo-train`, on the tiny encoders: it learns, it resumes, and ergo serves what it writes."""

import json
import os
import signal

import pytest
import tokenizers
import torch
from ergo_train.choice.data import read_questions
from ergo_train.choice.network import Logiformer
from ergo_train.choice.train import schedule
from ergo_train.cli import main, parse
from ergo_train.encoder import Linear, Lora
from ergo_train.errors import UserError
from ergo_train.int8 import Frozen
from ergo_train.loop import Trainer
from harness import ROOT, run_ergo
from safetensors.torch import load_file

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


def test_every_bad_row_is_listed_before_training(tmp_path):
    write_rows(tmp_path / "rows.jsonl", [{"question": "q", "options": ["a", "b"]}] * 12)
    with pytest.raises(SystemExit, match=r"(?s)jsonl:1: .*jsonl:10: .*and 2 more bad rows"):
        main(choice_command(tmp_path, "model"))
    assert not any((tmp_path / "model").iterdir())


def test_mixed_rows_are_seen_once_and_evenly():
    order = schedule(list("abcd"), 2.5, [1, 2, 3, 4, 5], 1)
    assert sorted(item for item in order if isinstance(item, int)) == [1, 2, 3, 4, 5]
    assert [isinstance(item, int) for item in order] == [False, True, False] * 5


def test_a_temperature_scales_the_served_logits(tmp_path):
    main(choice_command(tmp_path, "model", "--hold-out", "2"))
    temperature = json.loads((tmp_path / "model/config.json").read_text())["fitted_temperature"]
    trained = torch.load(tmp_path / "model/checkpoint.pt")["weights"]["score_out.weight"]
    shipped = load_file(tmp_path / "model/model.safetensors")["score_out.weight"]
    assert temperature < 1  # The held-out rows are as easy as the others.
    torch.testing.assert_close(shipped.float(), trained / temperature, rtol=3e-3, atol=1e-4)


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
