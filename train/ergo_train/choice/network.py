"""Logiformer (Xu et al. 2022), Eq. 3 to 15. The C forward pass must match this one."""

import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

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
class Result:
    """One row per option; units and tokens are padded."""

    logits: Tensor
    logical_attention: Tensor
    syntax_attention: Tensor
    gate: Tensor
    question_attention: Tensor  # Over the logical units; rows sum to 1.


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
        members = torch.zeros(len(graphs), size, tokens.shape[1])
        bias = torch.full((len(graphs), size, size), -math.inf)
        for i, graph in enumerate(graphs):
            n = len(graph["units"])
            bias[i, :, :n] = 0
            bias[i, :n, :n] = torch.tensor(graph["bias"]).view(n, n)
            for u, (first, count) in enumerate(graph["units"]):
                members[i, u, first : first + count] = 1
        members, bias = members.to(tokens), bias.to(tokens)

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

    def config(self) -> dict[str, Any]:
        return {"encoder": self.base.describe(), "lora": asdict(self.lora), **asdict(self.sizes)}

    @staticmethod
    def load(path: Path) -> "Logiformer":
        config = folder.read_config(path, "choice")
        network = Logiformer(
            Base.find(config["encoder"]["name"], path),
            Lora(**config["lora"]),
            Sizes(**{name: config[name] for name in asdict(Sizes())}),
        )
        folder.read_weights(path, network)
        return network.eval()

    def encode(self, layout: Layout) -> Tensor:
        """[options, prefix + longest option, width]"""
        device = self.gate.weight.device
        ids, positions, types = (
            torch.tensor([layout[name]], device=device) for name in ("ids", "positions", "types")
        )
        prefix = torch.arange(layout["prefix"], device=device)
        owner = torch.zeros_like(ids[0])
        rows = []
        for i, option in enumerate(layout["options"], 1):
            first, count = option["tokens"]
            owner[first : first + count] = i
            rows.append(torch.cat([prefix, torch.arange(first, first + count, device=device)]))

        x = self.encoder.embed(ids, positions, types)
        visible = (owner[None] == 0) | (owner[None] == owner[:, None])
        for layer in self.encoder.layers[: self.sizes.shared_layers]:
            x = layer(x, visible[None])
        copies = pad_sequence(rows, batch_first=True, padding_value=-1)
        x = functional.embedding(copies.clamp(min=0), x[0])
        for layer in self.encoder.layers[self.sizes.shared_layers :]:
            x = layer(x, copies[:, None] >= 0)
        return x

    def forward(self, layout: Layout) -> Result:
        encoded = self.encode(layout)
        options, prefix = layout["options"], layout["prefix"]
        context, question = (encoded.narrow(1, *layout[name]) for name in ("context", "question"))
        tokens = torch.cat([encoded[:, prefix : prefix + 1], context, encoded[:, prefix + 1 :]], 1)
        at = torch.arange(tokens.shape[1], device=tokens.device)[None]
        n_context = context.shape[1]
        ends = torch.tensor([[n_context + o["tokens"][1] - 1] for o in options], device=at.device)
        present = at < ends  # Without the closing separator.
        words = present & (at > 0)

        causal, logical_attention, members = self.logical(tokens, [o["logical"] for o in options])
        occurring, syntax_attention, _ = self.syntax(tokens, [o["syntax"] for o in options])
        gate = self.gate(torch.cat([occurring, causal], -1)).sigmoid()  # Eq. 11
        fused = self.token_norm(tokens + torch.lerp(causal, occurring, gate))  # Eq. 12
        cls = self.cls_norm(tokens[:, 0] + masked_mean(occurring + causal, words))  # Eq. 13
        fused = torch.cat([cls[:, None], fused[:, 1:]], 1)

        keys, values = self.question_key_value(fused).chunk(2, -1)  # Eq. 14
        scores = self.question_query(question) @ keys.mT / math.sqrt(keys.shape[-1])
        weights = scores.masked_fill(~present[:, None], -math.inf).softmax(-1).mean(1, keepdim=True)

        pooled = [
            cls,
            masked_mean(fused, words & (at <= n_context)),
            masked_mean(fused, words & (at > n_context)),
            (weights @ values)[:, 0],
        ]
        hidden = functional.gelu(self.score_in(torch.cat(pooled, -1)))  # Eq. 15
        return Result(
            self.score_out(hidden)[:, 0],
            logical_attention,
            syntax_attention,
            masked_mean(gate, words)[:, 0],
            functional.normalize((weights @ members.mT)[:, 0], p=1, dim=-1),
        )
