"""A multiple-choice model of any size with seeded weights, and questions of about 200 tokens.

It needs PyTorch and nothing else, since it runs where `make gpu-check` does.
"""

import json
import random
import shutil
import struct
from dataclasses import dataclass
from pathlib import Path

import torch

TOKENIZER = Path(__file__).parents[1] / "fixtures/v1/roberta/tokenizer.json"


@dataclass(frozen=True)
class Size:
    width: int
    layers: int
    heads: int
    graph_width: int
    graph_heads: int = 5
    graph_layers: int = 5
    score_width: int = 256


# RoBERTa-base with the shipped model's head, and RoBERTa-large with the paper's.
SIZES = {
    "base": Size(768, 12, 12, 160),
    "large": Size(1024, 24, 16, 1024),
    "toy": Size(64, 2, 2, 16, graph_heads=2, graph_layers=2, score_width=16),
}
UNIT_POSITIONS = 64


class Weights(dict):
    def table(self, name, rows, columns, std):
        self[name] = (torch.randn(rows, columns) * std).half()

    def linear(self, name, outputs, inputs, gain=1.0):
        self.table(f"{name}.weight", outputs, inputs, gain * inputs**-0.5)
        self[f"{name}.bias"] = (0.1 * torch.randn(outputs)).half()

    def norm(self, name, width):
        self[f"{name}.weight"] = (1 + 0.1 * torch.randn(width)).half()
        self[f"{name}.bias"] = (0.1 * torch.randn(width)).half()


def add_encoder(w, size):
    for name, rows in ("word", 1000), ("position", 514), ("token_type", 1):
        w.table(f"encoder.embeddings.{name}_embeddings.weight", rows, size.width, 0.5)
    w.norm("encoder.embeddings.LayerNorm", size.width)
    for i in range(size.layers):
        scope = f"encoder.encoder.layer.{i}"
        for name in "query", "key", "value":
            w.linear(f"{scope}.attention.self.{name}", size.width, size.width, 1.2)
        w.linear(f"{scope}.intermediate.dense", 4 * size.width, size.width)
        # Small updates, or all tokens would be alike after a few layers.
        for name, inputs in ("attention.output", size.width), ("output", 4 * size.width):
            w.linear(f"{scope}.{name}.dense", size.width, inputs, 0.5)
            w.norm(f"{scope}.{name}.LayerNorm", size.width)


def add_head(w, size):
    width, graph = size.width, size.graph_width
    inner = graph // size.graph_heads * size.graph_heads
    for branch in "logical", "syntax":
        w.linear(f"{branch}.down", graph, width)
        w.linear(f"{branch}.up", width, graph, 0.3)
        w.table(f"{branch}.positions", UNIT_POSITIONS, graph, 0.3)
        for i in range(size.graph_layers):
            scope = f"{branch}.layers.{i}"
            w.norm(f"{scope}.attention_norm", graph)
            w.linear(f"{scope}.qkv", 3 * inner, graph)
            w.linear(f"{scope}.attention_out", graph, inner, 0.5)
            w.norm(f"{scope}.feed_norm", graph)
            w.linear(f"{scope}.feed_in", 2 * graph, graph)
            w.linear(f"{scope}.feed_out", graph, 2 * graph, 0.5)
    w.linear("gate", 1, 2 * width)
    w.norm("token_norm", width)
    w.norm("cls_norm", width)
    w.linear("question_query", graph, width)
    w.linear("question_key_value", 2 * graph, width)
    w.linear("score_in", size.score_width, 3 * width + graph)
    w.linear("score_out", 1, size.score_width, 3)


def save(path, weights):
    header, end = {}, 0
    for name, tensor in weights.items():
        span = [end, end := end + 2 * tensor.numel()]
        header[name] = {"dtype": "F16", "shape": list(tensor.shape), "data_offsets": span}
    text = json.dumps(header).encode()
    with path.open("wb") as file:
        file.write(struct.pack("<Q", len(text)) + text)
        for tensor in weights.values():
            data = bytearray(2 * tensor.numel())
            torch.frombuffer(data, dtype=torch.float16).copy_(tensor.flatten())
            file.write(data)


def write_model(folder, size):
    """Every layer is shared, as in the shipped model. Returns the weights."""
    torch.manual_seed(0)
    weights = Weights()
    add_encoder(weights, size)
    add_head(weights, size)
    (folder / "encoder").mkdir(parents=True)
    save(folder / "model.safetensors", weights)
    shutil.copy(TOKENIZER, folder / "encoder")
    encoder = json.loads(TOKENIZER.with_name("config.json").read_text()) | {
        "hidden_size": size.width,
        "intermediate_size": 4 * size.width,
        "num_hidden_layers": size.layers,
        "num_attention_heads": size.heads,
    }
    (folder / "encoder/config.json").write_text(json.dumps(encoder))
    config = {
        "format_version": 1,
        "kind": "choice",
        "encoder": {"name": "encoder"},
        "lora": {"rank": 0},
        "shared_layers": size.layers,
        "graph_width": size.graph_width,
        "graph_heads": size.graph_heads,
        "graph_layers": size.graph_layers,
        "graph_feed_forward": 2 * size.graph_width,
        "unit_positions": UNIT_POSITIONS,
        "score_width": size.score_width,
        "delta": 0.5,
    }
    (folder / "config.json").write_text(json.dumps(config))
    return weights


def questions(count, spread):
    """Four options each. Each text is up to `spread` times longer or shorter than usual."""
    vocabulary = json.loads(TOKENIZER.read_text())["model"]["vocab"]
    words = [token[1:] for token in vocabulary if token[0] == "Ġ" and len(token) > 5]
    chance = random.Random(0)

    def text(usual):
        parts = chance.choices(words, k=max(1, round(usual * spread ** chance.uniform(-1, 1))))
        for i in range(7, len(parts) - 1, 8):
            parts[i] += "." if i % 16 == 15 else chance.choice([" because", " if", " unless", ","])
        return " ".join(parts) + "."

    return [
        {"context": text(90), "question": text(13), "options": [text(15) for _ in range(4)]}
        for _ in range(count)
    ]
