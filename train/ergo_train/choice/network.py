"""Logiformer (Xu et al. 2022), Eq. 3 to 15. The C forward pass must match this one."""

import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ergo_train import folder
from ergo_train.encoder import Base, Encoder, Lora, masked_mean

Layout = dict[str, Any]  # From libergo: see core/choice/layout.h.


@dataclass(frozen=True)
class Sizes:
    shared_layers: int = 12
    graph_width: int = 160
    graph_heads: int = 5
    graph_layers: int = 5
    graph_feed_forward: int = 320
    unit_positions: int = 64  # Later units share the last position.
    score_width: int = 256
    delta: float = 0.5


@dataclass
class Encoded:
    states: Tensor  # [tokens, width]
    rows: list[Tensor]  # For each option, where its prefix and then its own tokens are in `states`.


@dataclass
class Result:
    """One row per option of each question; units and tokens are padded."""

    logits: Tensor
    logical_attention: Tensor
    syntax_attention: Tensor
    gate: Tensor
    question_attention: Tensor  # Over the logical units; rows sum to 1.
    pooled: Tensor  # What the scorer reads.
    branches: list[Tensor]  # Each one's mean output over the passage, and then over the option.


def _gather(states: Tensor, rows: list[Tensor]) -> tuple[Tensor, Tensor]:
    """Padded sequences, and which of their places are real."""
    padded = pad_sequence(rows, batch_first=True, padding_value=-1)
    return functional.embedding(padded.clamp(min=0), states), padded >= 0


class GraphLayer(nn.Module):
    """A pre-norm layer whose attention is biased by the adjacency matrix (Eq. 6 to 9)."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        width, self.heads = sizes.graph_width, sizes.graph_heads
        inner = width // self.heads * self.heads
        self.attention_norm = nn.LayerNorm(width)
        self.qkv = nn.Linear(width, 3 * inner)
        self.attention_out = nn.Linear(inner, width)
        self.feed_norm = nn.LayerNorm(width)
        self.feed_in = nn.Linear(width, sizes.graph_feed_forward)
        self.feed_out = nn.Linear(sizes.graph_feed_forward, width)

    def forward(self, x: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
        qkv = self.qkv(self.attention_norm(x)).unflatten(-1, (3, self.heads, -1))
        q, k, v = qkv.permute(2, 0, 3, 1, 4)
        weights = (q @ k.mT / math.sqrt(q.shape[-1]) + bias[:, None]).softmax(-1)
        x = x + self.attention_out((weights @ v).transpose(1, 2).flatten(2))
        x = x + self.feed_out(functional.gelu(self.feed_in(self.feed_norm(x))))
        return x, weights.mean(1)


class Branch(nn.Module):
    def __init__(self, width: int, sizes: Sizes) -> None:
        super().__init__()
        self.down = nn.Linear(width, sizes.graph_width)
        self.positions = nn.Parameter(0.02 * torch.randn(sizes.unit_positions, sizes.graph_width))
        self.layers = nn.ModuleList(GraphLayer(sizes) for _ in range(sizes.graph_layers))
        self.up = nn.Linear(sizes.graph_width, width)
        nn.init.zeros_(self.up.weight)  # Training begins from the plain encoder.
        nn.init.zeros_(self.up.bias)

    def forward(self, tokens: Tensor, graphs: list[Layout]) -> tuple[Tensor, Tensor, Tensor]:
        """Each token's unit feature, the last attention map, and which tokens each unit has."""
        size = max(len(graph["units"]) for graph in graphs)
        marks = np.zeros((len(graphs), size, tokens.shape[1]), np.float32)
        biases = np.full((len(graphs), size, size), -math.inf, np.float32)
        for i, graph in enumerate(graphs):
            n = len(graph["units"])
            biases[i, :, :n] = 0
            biases[i, :n, :n] = np.reshape(graph["bias"], (n, n))
            for u, (first, count) in enumerate(graph["units"]):
                marks[i, u, first : first + count] = 1
        members, bias = torch.from_numpy(marks).to(tokens), torch.from_numpy(biases).to(tokens)

        nodes = members / members.sum(2, keepdim=True).clamp(min=1) @ tokens  # Eq. 4
        order = torch.arange(size, device=tokens.device).clamp(max=len(self.positions) - 1)
        x = previous = self.down(nodes) + self.positions[order]  # Eq. 5
        for layer in self.layers:
            previous = x
            x, attention = layer(x, bias)
        return members.mT @ self.up(previous + x), attention, members  # Eq. 10


class Logiformer(nn.Module):
    def __init__(self, base: Base, lora: Lora, sizes: Sizes) -> None:
        super().__init__()
        self.base, self.lora, self.sizes = base, lora, sizes
        self.encoder = Encoder(base, lora)
        width = self.encoder.width
        self.logical = Branch(width, sizes)
        self.syntax = Branch(width, sizes)
        self.gate = nn.Linear(2 * width, 1)
        self.token_norm = nn.LayerNorm(width)
        self.cls_norm = nn.LayerNorm(width)
        self.question_query = nn.Linear(width, sizes.graph_width)
        self.question_key_value = nn.Linear(width, 2 * sizes.graph_width)
        self.score_in = nn.Linear(3 * width + sizes.graph_width, sizes.score_width)
        self.score_out = nn.Linear(sizes.score_width, 1)
        self.dropout = nn.Dropout(0.0)

    def set_dropout(self, share: float) -> None:
        self.encoder.set_dropout(share)
        self.dropout.p = share

    def config(self) -> dict[str, Any]:
        return {"encoder": self.base.describe(), "lora": asdict(self.lora), **asdict(self.sizes)}

    @staticmethod
    def load(path: Path) -> "Logiformer":
        config = folder.read_config(path, "choice")
        network = Logiformer(
            Base.of_model(config, path),
            Lora(**config["lora"]),
            Sizes(**{name: config[name] for name in asdict(Sizes())}),
        )
        folder.read_weights(path, network)
        return network.eval()

    def encode(self, layouts: list[Layout]) -> Encoded:
        """The questions are packed end to end, so that no product is spent on padding."""
        device = self.gate.weight.device
        ids, positions, types = (
            torch.tensor([[n for layout in layouts for n in layout[name]]], device=device)
            for name in ("ids", "positions", "types")
        )
        rows, masks, start = [], [], 0
        for layout in layouts:
            owner = torch.zeros(len(layout["ids"]), dtype=torch.long, device=device)
            for i, option in enumerate(layout["options"], 1):
                first, count = option["tokens"]
                owner[first : first + count] = i
                own = torch.arange(first, first + count)
                rows.append(start + torch.cat([torch.arange(layout["prefix"]), own]).to(device))
            masks.append(((owner[None] == 0) | (owner[None] == owner[:, None]))[None])
            start += len(owner)

        x = self.encoder.embed(ids, positions, types)
        for layer in self.encoder.layers[: self.sizes.shared_layers]:
            x = layer(x, masks)
        if unshared := self.encoder.layers[self.sizes.shared_layers :]:
            x = functional.embedding(torch.cat(rows), x[0])[None]
            rows = list(torch.arange(x.shape[1], device=device).split([*map(len, rows)]))
            masks = [torch.ones_like(row, dtype=torch.bool)[None, None] for row in rows]
            for layer in unshared:
                x = layer(x, masks)
        return Encoded(x[0], rows)

    def forward(self, layouts: list[Layout]) -> Result:
        return self.score(layouts, self.encode(layouts))

    def score(self, layouts: list[Layout], encoded: Encoded) -> Result:
        owners = [layout for layout in layouts for _ in layout["options"]]
        options = [option for layout in layouts for option in layout["options"]]
        token_rows, question_rows = [], []
        for layout, row in zip(owners, encoded.rows, strict=True):
            own = row[layout["prefix"] : -1]  # Without the closing separator.
            token_rows.append(torch.cat([own[:1], row.narrow(0, *layout["context"]), own[1:]]))
            question_rows.append(row.narrow(0, *layout["question"]))
        tokens, present = _gather(encoded.states, token_rows)
        question, asked = _gather(encoded.states, question_rows)
        at = torch.arange(tokens.shape[1], device=tokens.device)[None]
        n_context = torch.tensor([[layout["context"][1]] for layout in owners], device=at.device)
        words = present & (at > 0)

        causal, logical_attention, members = self.logical(tokens, [o["logical"] for o in options])
        occurring, syntax_attention, _ = self.syntax(tokens, [o["syntax"] for o in options])
        gate = self.gate(torch.cat([occurring, causal], -1)).sigmoid()  # Eq. 11
        fused = self.token_norm(tokens + torch.lerp(causal, occurring, gate))  # Eq. 12
        cls = self.cls_norm(tokens[:, 0] + masked_mean(occurring + causal, words))  # Eq. 13
        fused = torch.cat([cls[:, None], fused[:, 1:]], 1)

        keys, values = self.question_key_value(fused).chunk(2, -1)  # Eq. 14
        scores = self.question_query(question) @ keys.mT / math.sqrt(keys.shape[-1])
        weights = scores.masked_fill(~present[:, None], -math.inf).softmax(-1)
        weights = masked_mean(weights, asked)[:, None]

        def means(x: Tensor) -> Tensor:
            parts = (at <= n_context, at > n_context)
            return torch.cat([masked_mean(x, words & part) for part in parts], -1)

        pooled = torch.cat([cls, means(fused), (weights @ values)[:, 0]], -1)  # Eq. 15
        return Result(
            self.logits(self.dropout(pooled)),
            logical_attention,
            syntax_attention,
            masked_mean(gate, words)[:, 0],
            functional.normalize((weights @ members.mT)[:, 0], p=1, dim=-1),
            pooled,
            [means(causal), means(occurring)],
        )

    def logits(self, pooled: Tensor) -> Tensor:
        scores: Tensor = self.score_out(functional.gelu(self.score_in(pooled)))
        return scores[:, 0]
