"""The C forward passes against `transformers` and train/, live."""

import shutil

import pytest
import torch
from engine_support import (
    FIXTURES,
    MINILM,
    ROBERTA,
    ROOT,
    Chooser,
    Reader,
    examples,
    results,
    write_seeded,
)
from ergo_train import cli, folder
from ergo_train.choice.network import Logiformer, Sizes
from ergo_train.choice.train import build
from ergo_train.encoder import Base, Encoder, Lora
from ergo_train.errors import UserError
from tokenizers import Tokenizer
from torch import nn
from transformers import AutoConfig, AutoModel

SMALL = {"graph_width": 22, "graph_layers": 2, "graph_feed_forward": 30, "score_width": 9}
TOKENLESS_UNIT = "a\u200bbecause\u200b"  # WordPiece reads a run of these as one unknown word.
AWKWARD = [
    {"context": TOKENLESS_UNIT * 100, "question": "Which?", "options": ["a", "b"]},
    {"context": "", "question": "Which?", "options": ["No", "because"]},
    {
        "context": "If it rains, \u0301, we stay. \u0301\u0301.",
        "question": "So?",
        "options": ["?", "b"],
    },
    {"context": "a; " * 400, "question": "Which?", "options": ["b, so c", "d", "not e"]},
    {"context": "A only if B.", "question": "Which?", "options": [f"{i} holds" for i in range(16)]},
]


def assert_close(got, wanted, tolerance):
    torch.testing.assert_close(got, wanted, atol=tolerance, rtol=0)


def write_encoder_model(path, base, encoder, lora, marks=None):
    network = nn.ModuleDict({"encoder": encoder, "marks": marks or nn.Identity()})
    config = {"encoder": base.describe(), "lora": vars(lora)}
    config |= {"marks": marks.num_embeddings} if marks else {}
    folder.write_model(path, "policy", config, network)
    folder.read_weights(path, network)  # As rounded to 16 bits.


def train_states(encoder, ids, types, extra=None):
    positions = torch.arange(len(ids))[None]
    x = encoder.embed(torch.tensor([ids]), positions, torch.tensor([types]), extra)
    for layer in encoder.layers:
        x = layer(x, torch.ones(1, 1, len(ids), dtype=torch.bool))
    return x[0]


def as_tensor(states, width):
    return torch.frombuffer(states, dtype=torch.float32).view(-1, width)


@pytest.mark.parametrize("name", [ROBERTA, MINILM])
@torch.no_grad()
def test_real_encoders_match_transformers(name, tmp_path):
    base, lora = Base.find(name), Lora(1, 1.0, 0)  # An untrained update is zero.
    encoder = Encoder(base, lora)
    write_encoder_model(tmp_path, base, encoder, lora)
    tokenizer = Tokenizer.from_file(str(base.tokenizer))
    tokenizer.no_padding()
    tokenizer.enable_truncation(512)
    rows = examples()
    pairs = [(rows[0]["context"], rows[0]["question"]), ("Hi",)]
    pairs.append((" ".join(row["context"] for row in rows),))
    texts = [(e.ids, e.type_ids, None) for e in (tokenizer.encode(*pair) for pair in pairs)]
    assert len(texts[-1][0]) == 512

    with Reader(tmp_path, "policy") as reader:
        batch = reader.read(texts, encoder.width)
    reference = AutoModel.from_pretrained(base.folder).eval()
    for (ids, types, _), states in zip(texts, batch, strict=True):
        output = reference(input_ids=torch.tensor([ids]), token_type_ids=torch.tensor([types]))
        assert_close(as_tensor(states, encoder.width), output.last_hidden_state[0], 1e-3)
        assert_close(train_states(encoder, ids, types), output.last_hidden_state[0], 1e-3)


@torch.no_grad()
def test_the_reader_adds_marks_and_checks_its_input(tmp_path):
    torch.manual_seed(0)
    base, lora = Base.find(str(FIXTURES / "bert")), Lora(2, 3.0, 1)
    encoder, marks = Encoder(base, lora), nn.Embedding(3, 24)
    for name, parameter in encoder.named_parameters():
        if "lora_b" in name:
            parameter.normal_()
    write_encoder_model(tmp_path, base, encoder, lora, marks)
    ids, types, marked = [2, 40, 41, 3], [0, 0, 1, 1], [0, 2, 1, 0]
    with Reader(tmp_path, "policy") as reader:
        first, _, last = reader.read([(ids, types, marked), ([], [], None), (ids, types, None)], 24)
        for text in (([9999], [0], None), ([2], [2], None), ([2], [0], [3])):
            with pytest.raises(UserError, match="that the model lacks"):
                reader.read([text], 24)
        with pytest.raises(UserError, match="513 tokens"):
            reader.read([([2] * 513, [0] * 513, None)], 24)
    extra = marks(torch.tensor([marked]))
    assert_close(as_tensor(first, 24), train_states(encoder, ids, types, extra), 1e-4)
    assert_close(as_tensor(last, 24), train_states(encoder, ids, types), 1e-4)


def assert_matches_train(path, rows, tolerance):
    network = Logiformer.load(path)
    with Chooser(path) as chooser:
        batch = chooser.choose(rows)
        assert chooser.choose(rows[1:2]) == batch[1:2]
    for row, got in zip(rows, batch, strict=True):
        for ours, theirs in zip(got, results(network, row), strict=True):
            for key, wanted in theirs.items():
                assert_close(torch.tensor(ours[key]), torch.tensor(wanted), tolerance)


@pytest.mark.parametrize("name", ["choice", "deduction"])
def test_the_shipped_models_match_train(name):
    assert_matches_train(ROOT / "models" / name, examples(), 1e-3)


@pytest.mark.parametrize(
    ("encoder", "lora", "sizes"),
    [
        *(("roberta", Lora(2, 4.0, 1), Sizes(shared, **SMALL)) for shared in (0, 1, 2, 3, 12)),
        *(("bert", Lora(3, 1.0, 0), Sizes(shared, **SMALL)) for shared in (0, 3)),
        ("roberta", Lora(), Sizes(2, **SMALL)),
        ("bert", Lora(), Sizes(3, graph_width=8, graph_heads=1, graph_layers=1)),
        ("roberta", Lora(1, 1.0, 0), Sizes(0, graph_width=1024, graph_layers=1)),
    ],
    ids=str,
)
def test_seeded_models_match_train(encoder, lora, sizes, tmp_path):
    torch.manual_seed(0)
    base = Base.find(str(FIXTURES / encoder))
    write_seeded(tmp_path, base, base.name, lora, sizes)
    assert_matches_train(tmp_path, examples()[:2] + AWKWARD, 1e-4)


def test_a_model_of_the_papers_shape_matches_train(tmp_path):
    """RoBERTa-large's widths with 2 of its 24 layers, every weight in the model's own file."""
    torch.manual_seed(0)
    args = cli.parse(["choice", "--preset", "paper", "--train", "none", "--out", "none"])
    config = AutoConfig.from_pretrained(FIXTURES / "roberta")
    config.update({"hidden_size": 1024, "intermediate_size": 4096, "num_attention_heads": 16})
    config.num_hidden_layers = 2
    AutoModel.from_config(config).save_pretrained(tmp_path / "encoder")
    shutil.copy(FIXTURES / "roberta/tokenizer.json", tmp_path / "encoder")
    args.encoder = str(tmp_path / "encoder")
    network = build(args)
    for branch in network.logical, network.syntax:
        nn.init.normal_(branch.up.weight, std=0.02)
    folder.write_model(tmp_path / "model", "choice", network.config(), network)
    assert network.logical.layers[4].qkv.out_features == 3 * 5 * 204
    assert_matches_train(tmp_path / "model", examples()[:1] + AWKWARD[1:2], 1e-3)


def test_too_many_units_without_tokens_are_refused(tmp_path):
    base = Base.find(str(FIXTURES / "bert"))
    write_seeded(tmp_path, base, base.name, Lora(1, 1.0, 0), Sizes(3, **SMALL))
    row = {"context": TOKENLESS_UNIT * 600, "question": "Which?", "options": ["a", "b"]}
    with Chooser(tmp_path) as chooser, pytest.raises(UserError, match="units; the limit is 512"):
        chooser.choose([row])
