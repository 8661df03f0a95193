"""The policy network of the decomposition paper: Eq. 1, 3, 4 and 7. core/policy must match it."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ergo_train import folder
from ergo_train.encoder import Base, Encoder, Lora, masked_mean
from ergo_train.policy.examples import Demonstration
from ergo_train.policy.grammar import (
    ACTION_FEATURES,
    CLASSES,
    FORMAT_VERSION,
    MARKS,
    NODES,
    RELATIONS,
    SHAPE_COUNTS,
    SHAPE_PARTS,
    SUBGRAPH_FEATURES,
    VARIANTS,
    VOCABULARY,
    Op,
)
from ergo_train.policy.graph import Json, State
from ergo_train.policy.states import StateBatch
from ergo_train.policy.teacher import FIRST_STEP_ID
from ergo_train.policy.widen import widen

REACH = 10  # Distances from an action's anchor are told apart up to this many tokens.
DIRECT = 4.0  # Scales the weights that act straight on a logit, so that they learn quickly.


@dataclass(frozen=True)
class Sizes:
    width: int = 128
    heads: int = 4


@dataclass
class Reading:
    """What the encoder made of each question in a batch."""

    labels: Tensor  # [batch, RELATIONS + CLASSES, the encoder's width]
    shapes: Tensor  # [batch, SHAPE_PARTS, SHAPE_COUNTS] Logits.
    by_op: tuple[Tensor, ...]  # The features' weights [features, width + 1], joined only once.
    tokens: Tensor  # [batch, tokens, width]
    present: Tensor  # [batch, tokens]
    items: Tensor  # [batch, ITEMS + 1, width]; the last is zeros, for no label.
    targets: Tensor  # [batch, 1 + CLASSES, width]; the first is zeros, for no class.
    similarity: Tensor  # [batch, ITEMS + 1, tokens]

    def select(self, rows: slice | list[int]) -> "Reading":
        """The first three stay as they are: no step reads a row of them."""
        rest = list(vars(self).values())[3:]
        return Reading(self.labels, self.shapes, self.by_op, *(part[rows] for part in rest))


def _spans(places: Tensor, length: int) -> Tensor:
    """Weights [..., length] that average the tokens of each place [..., 2]."""
    at = torch.arange(length, device=places.device)
    inside = ((at >= places[..., :1]) & (at < places[..., 1:])).float()
    return inside / inside.sum(-1, keepdim=True).clamp(min=1)


def _take(table: Tensor, indices: Tensor) -> Tensor:
    """table [batch, rows, width] at indices [batch, n]."""
    starts = torch.arange(len(table), device=table.device)[:, None] * table.shape[1]
    rows = table.flatten(0, 1).index_select(0, (indices + starts).flatten())
    return rows.view(*indices.shape, -1)


class Policy(nn.Module):
    def __init__(self, base: Base, lora: Lora, sizes: Sizes) -> None:
        super().__init__()
        self.base, self.lora, self.sizes = base, lora, sizes
        self.encoder = Encoder(base, lora)
        wide, d, ops = self.encoder.width, sizes.width, len(Op)
        self.marks = nn.Embedding.from_pretrained(torch.zeros(MARKS, wide), freeze=False)
        self.token, self.role = nn.Linear(wide, d), nn.Linear(wide, 2 * d)
        self.category, self.target = nn.Linear(wide, d), nn.Linear(wide, d)
        self.subgraph_features = nn.Linear(SUBGRAPH_FEATURES, d)
        self.subgraph_qkv, self.subgraph_out = nn.Linear(d, 3 * d), nn.Linear(d, d)
        self.subgraph_norm = nn.LayerNorm(d)
        self.operands = nn.Linear(d, 2 * d)
        self.question = nn.Linear(d, 3 * d)
        self.reduce = nn.Linear(d, d)
        self.history = nn.Linear(2 * d, 4 * d)
        self.state_in, self.state_out = nn.Linear(3 * d, d), nn.Linear(d, d)
        self.judge_in, self.judge_out = nn.Linear(2 * wide, d), nn.Linear(d, 1)
        self.shape = nn.Linear(wide, SHAPE_PARTS * SHAPE_COUNTS)
        nn.init.zeros_(self.shape.weight)
        nn.init.zeros_(self.shape.bias)
        self.operations = nn.Parameter(0.3 * torch.randn(ops * VARIANTS, d))
        self.action_features = nn.Parameter(0.1 * torch.randn(ops * ACTION_FEATURES, d))
        self.distances = nn.Parameter(torch.zeros(ops, 2 * REACH + 2))
        self.direct = nn.Parameter(torch.zeros(ops, ACTION_FEATURES))
        # How much a word's likeness to a label draws attention, and how much it adds to the score.
        self.likeness = nn.Parameter(torch.tensor([[2.0, 1.0]] * ops))

    def config(self) -> dict[str, Any]:
        own = {"format_version": FORMAT_VERSION, "marks": MARKS, **asdict(self.sizes)}
        own["vocabulary"] = VOCABULARY
        return {"encoder": self.base.describe(), "lora": asdict(self.lora), **own}

    @staticmethod
    def load(path: Path) -> "Policy":
        config = folder.read_config(path, "policy", FORMAT_VERSION)
        base = Base.of_model(config, path)
        network = Policy(base, Lora(**config["lora"]), Sizes(config["width"], config["heads"]))
        network.start_from(path)
        return network.eval()

    def start_from(self, path: Path) -> None:
        """Take the weights of a policy of any format, whose LoRA may be of a lower rank."""
        config = folder.read_config(path, "policy", FORMAT_VERSION)
        own = folder.trained_weights(self)
        folder.read_weights(path, self, lambda weights: widen(weights, config, own))

    def _padded(self, rows: list[list[Any]], fill: int) -> Tensor:
        tensors = [torch.tensor(row, device=self.direct.device) for row in rows]
        return pad_sequence(tensors, batch_first=True, padding_value=fill)

    def _encode(self, texts: list[Json]) -> Tensor:
        """[texts, tokens, the encoder's width]. Inside the encoder they are packed end to end."""
        ids, types, marks = (
            self._padded([[value for text in texts for value in text[name]]], 0)
            for name in ("ids", "types", "marks")
        )
        lengths = [len(text["ids"]) for text in texts]
        positions = self._padded([[i for length in lengths for i in range(length)]], 0)
        visible = [ids.new_ones((1, 1, length), dtype=torch.bool) for length in lengths]
        x = self.encoder.embed(ids, positions, types, self.marks(marks))
        for layer in self.encoder.layers:
            x = layer(x, visible)
        return pad_sequence(list(x[0].split(lengths)), batch_first=True)

    def judge(self, pairs: list[Json]) -> Tensor:
        """For each question beside a reading of it, the log-odds that the reading is right."""
        states = self._encode(pairs)
        places = self._padded([[[0, 1], [1, pair["length"]]] for pair in pairs], 0)
        pooled = (_spans(places, states.shape[1]) @ states).flatten(1)
        verdicts: Tensor = self.judge_out(self.judge_in(pooled).relu())[:, 0]
        return verdicts

    def read(self, questions: list[Json]) -> Reading:
        states = self._encode(questions)
        lengths = torch.tensor([q["length"] for q in questions], device=states.device)
        words = states[:, : int(lengths.max())]
        places = [
            [
                q[name][i]["tokens"] if i < len(q[name]) else [0, 0]
                for name, most in (("relations", RELATIONS), ("classes", CLASSES))
                for i in range(most)
            ]
            for q in questions
        ]
        labels = _spans(self._padded(places, 0), states.shape[1]) @ states
        roles = self.role(labels[:, :RELATIONS]).reshape(len(questions), 2 * RELATIONS, -1)
        items = torch.cat([roles, self.category(labels[:, RELATIONS:])], 1)
        cosines = functional.normalize(labels, dim=-1) @ functional.normalize(words, dim=-1).mT
        by_item = torch.cat(
            [cosines[:, :RELATIONS].repeat_interleave(2, 1), cosines[:, RELATIONS:]], 1
        )
        by_op = self.action_features.unflatten(0, (len(Op), -1))
        return Reading(
            labels,
            self.shape(states[:, 0]).unflatten(-1, (SHAPE_PARTS, SHAPE_COUNTS)),
            torch.cat([by_op, self.direct[..., None]], -1).unbind(),
            self.token(words),
            torch.arange(words.shape[1], device=words.device) < lengths[:, None],
            functional.pad(items, (0, 0, 0, 1)),
            functional.pad(self.target(labels[:, RELATIONS:]), (0, 0, 1, 0)),
            functional.pad(by_item, (0, 0, 0, 1)),
        )

    def _remember(self, x: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
        """An LSTM step."""
        enter, keep, value, show = self.history(torch.cat([x, hidden], -1)).chunk(4, -1)
        cell = keep.sigmoid() * cell + enter.sigmoid() * value.tanh()
        return show.sigmoid() * cell.tanh(), cell

    def _subgraphs(self, s: StateBatch, r: Reading, left: Tensor, memory: Tensor) -> Tensor:
        own = _take(memory, s.ids + 1) + self.subgraph_features(s.features)
        nodes = s.holds.flatten(1, 2) @ r.items
        queries = nodes + own.repeat_interleave(NODES, 1)
        seen = functional.scaled_dot_product_attention(
            queries, left, left, r.present[:, None]
        )  # Eq. 1
        h = own + ((nodes + seen).unflatten(1, (-1, NODES)) * s.node_weights[..., None]).sum(2)
        q, k, v = (
            self.subgraph_qkv(h).unflatten(-1, (3, self.sizes.heads, -1)).permute(2, 0, 3, 1, 4)
        )
        mixed = functional.scaled_dot_product_attention(q, k, v, s.present[:, None, None])  # Eq. 3
        updated: Tensor = self.subgraph_norm(
            h + self.subgraph_out(mixed.transpose(1, 2).flatten(2))
        )
        return updated

    def _features(self, s: StateBatch, r: Reading) -> tuple[Tensor, Tensor]:
        """What each action's features add to its vector, and to its logit."""
        rows = torch.cat([f @ w for f, w in zip(s.action_features, r.by_op, strict=True) if len(f)])
        spread = rows.new_zeros(s.op.numel(), rows.shape[1]).index_copy(0, s.feature_rows, rows)
        return spread[:, :-1].unflatten(0, s.op.shape), spread[:, -1].view(s.op.shape)

    def _actions(
        self, s: StateBatch, r: Reading, left: Tensor, subgraphs: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Each action's vector, its attention over the question, and its direct logit."""
        sources, others = self.operands(subgraphs).chunk(2, -1)
        ops = functional.one_hot(s.op, len(Op)).float()
        what = functional.embedding(s.op * VARIANTS + s.variant, self.operations)
        what = what + _take(r.items, s.item) + _take(r.targets, s.target)
        featured, direct = self._features(s, r)
        x = (
            what
            + _take(sources, s.source)
            + _take(others, s.other)
            + _spans(s.places, left.shape[1]) @ r.tokens
            + featured
        )
        at = torch.arange(left.shape[1], device=left.device)
        first, end = s.places[..., :1], s.places[..., 1:]
        offsets = ((at - first).clamp(max=0) + (at - end + 1).clamp(min=0)).clamp(-REACH, REACH)
        buckets = torch.where((end > first) & (at > 0), offsets + REACH, 2 * REACH + 1)
        similarity, likeness = _take(r.similarity, s.item), ops @ self.likeness
        keys, values, gates = self.question(left).chunk(3, -1)
        logits = x @ keys.mT / math.sqrt(x.shape[-1]) + DIRECT * (
            likeness[..., :1] * similarity + (ops @ self.distances).gather(2, buckets)
        )
        attention = logits.masked_fill(~r.present[:, None], -math.inf).softmax(-1)
        direct = direct + likeness[..., 1] * (attention * similarity).sum(-1)
        return (
            (x + attention @ values + (attention @ gates) * what).relu(),
            attention,
            DIRECT * direct,
        )

    def forward(self, batch: list[Demonstration], r: Reading | None = None) -> list[Tensor]:
        """Log-probabilities [questions still going, actions] at each step. Longest comes first."""
        walk, result = Walk(self, [d.question for d in batch], r), []
        for t in range(len(batch[0].steps)):
            result.append(walk.judge([d.steps[t].state for d in batch if t < len(d.steps)]))
            if taken := [d.steps[t].taken for d in batch if t + 1 < len(d.steps)]:
                walk.advance(range(len(taken)), taken)
        return result


class Walk:
    """The network's side of some episodes that step together, each in a row of its own."""

    def __init__(self, network: Policy, questions: list[Json], r: Reading | None = None) -> None:
        self.network = network
        self.r = r = r or network.read(questions)
        mentions = [[m["tokens"] for m in question["mentions"]] for question in questions]
        places = [[[0, 0], *own] + [[0, 0]] * (FIRST_STEP_ID - len(own)) for own in mentions]
        self.memory = _spans(network._padded(places, 0), r.tokens.shape[1]) @ r.tokens  # By id + 1.
        self.left, zeros = r.tokens, torch.zeros_like(r.tokens[:, 0])
        self.hidden, self.cell = network._remember(self.left[:, 0], zeros, zeros)

    def judge(self, states: list[State]) -> Tensor:
        """Log-probabilities [rows, actions]."""
        network, r, left = self.network, self.r, self.left
        s = StateBatch(states, left.device)
        subgraphs = network._subgraphs(s, r, left, self.memory)
        self.actions, self.attention, direct = network._actions(s, r, left, subgraphs)
        summary = [masked_mean(subgraphs, s.present), self.hidden, masked_mean(left, r.present)]
        wanted = network.state_out(network.state_in(torch.cat(summary, -1)).relu())  # Eq. 7
        logits = (self.actions @ wanted[..., None])[..., 0] / math.sqrt(wanted.shape[-1]) + direct
        log_probabilities: Tensor = logits.masked_fill(~s.legal, -math.inf).log_softmax(-1)
        return log_probabilities

    def advance(self, rows: Sequence[int], taken: list[int]) -> None:
        """Each new row is one of those just judged, after one of its actions."""
        kept = (
            slice(len(rows)) if isinstance(rows, range) else list(rows)
        )  # A slice copies nothing.
        action, attention = (each[list(rows), taken] for each in (self.actions, self.attention))
        self.r = self.r.select(kept)
        taken_away = attention[..., None] * self.network.reduce(action)[:, None]
        self.left = self.left[kept] - taken_away  # Eq. 4
        self.memory = torch.cat([self.memory[kept], action[:, None]], 1)
        self.hidden, self.cell = self.network._remember(action, self.hidden[kept], self.cell[kept])
