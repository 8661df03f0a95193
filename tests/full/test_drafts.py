"""A model that was trained in 8 bits is served in them, and close calls are made again in 16."""

import json

import pytest
import torch
from engine_support import MINILM, Chooser, Device, examples
from ergo_train.cli import main
from ergo_train.errors import UserError
from harness import Server
from safetensors.torch import load_file, save_file

TIE = {"context": "Owls hunt at night.", "question": "When?", "options": ["At night.", "At night."]}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    try:
        with Device("auto", 1, "int8"):
            pass
    except UserError as error:
        pytest.skip(str(error))
    folder = tmp_path_factory.mktemp("drafts")
    rows = [row | {"label": 0} for row in examples()[:4]]
    (folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    flags = f"--encoder {MINILM} --shared-layers 4 --precision int8 --epochs 8 --rate 2e-3"
    main(["choice", "--train", str(folder / "rows.jsonl"), "--out", str(folder), *flags.split()])
    weights = load_file(folder / "model.safetensors")
    weights["score_out.weight"] *= 10  # So that most leads are clear.
    save_file(weights, folder / "model.safetensors")
    return folder


def logits(model, precision, rows):
    with Chooser(model, precision=precision, batch_tokens=4096) as chooser:
        return [torch.tensor([o["logit"] for o in each]) for each in chooser.choose(rows)]


def test_a_clear_lead_stands_and_a_close_one_is_run_again(model):
    rows = [*examples()[:2], TIE, *examples()[2:4]]
    rough, exact = (logits(model, precision, rows) for precision in ("int8", "int16"))
    pairs = list(zip(rough, exact, strict=True))
    assert [torch.equal(a, b) for a, b in pairs] == [False, False, True, False, False]
    assert all((a - b).abs().max() < 0.1 * (b.max() - b.min()) + 1e-9 for a, b in pairs)
    assert torch.equal(logits(model, "int8", rows[3:4])[0], rough[3])


def test_influence_is_measured_without_drafts(model):
    replies = []
    for precision in "int8", "int16":
        with Server("--model", str(model), "--precision", precision) as server:
            asked = examples()[0] | {"influence": True, "prove": False}
            replies.append(server.wait_until_ready().choose(asked)["options"])
    assert replies[0] == replies[1]


def test_a_model_that_describes_no_channels_runs_in_int16(model, tmp_path):
    weights = load_file(model / "model.safetensors")
    kept = {name: each for name, each in weights.items() if not name.startswith("channels.")}
    assert len(weights) - len(kept) == 4 * 12
    save_file(kept, tmp_path / "model.safetensors")
    (tmp_path / "config.json").write_text((model / "config.json").read_text())
    rows = examples()[:1]
    assert torch.equal(logits(tmp_path, "int8", rows)[0], logits(model, "int16", rows)[0])
