"""The policy network of the decomposition paper: Eq. 1, 3, 4 and 7. core/ask must match it."""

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
from ergo_train.policy.graph import Json, Op
from ergo_train.policy.trees import FIRST_STEP_ID, Demonstration, Step

# As in core/ask/question.h and environment.h.
MARKS, VARIANTS, RELATIONS, CLASSES, NODES = 9, 5, 32, 12, 4
SUBGRAPH_FEATURES, ACTION_FEATURES = 14, 38
ITEMS = 2 * RELATIONS + CLASSES  # Roles, then classes.
REACH = 10  # Distances from an action's anchor are told apart up to this many tokens.
DIRECT = 4.0  # Scales the weights that act straight on a logit, so that they learn quickly.
ENCODER_CHUNK = 6  # Texts of similar length are encoded together, to keep padding short.


@dataclass(frozen=True)
class Sizes:
    width: int = 128
    heads: int = 4


@dataclass
class Reading:
    """What the encoder made of each question in a batch."""

    tokens: Tensor  # [batch, tokens, width]
    present: Tensor  # [batch, tokens]
    items: Tensor  # [batch, ITEMS + 1, width]; the last is zeros, for no label.
    similarity: Tensor  # [batch, ITEMS + 1, tokens]


def _spans(places: Tensor, length: int) -> Tensor:
    """Weights [..., length] that average the tokens of each place [..., 2]."""
    at = torch.arange(length, device=places.device)
    inside = ((at >= places[..., :1]) & (at < places[..., 1:])).float()
    return inside / inside.sum(-1, keepdim=True).clamp(min=1)


def _take(table: Tensor, indices: Tensor) -> Tensor:
    """table [batch, rows, width] at indices [batch, n]."""
    return table.gather(1, indices[..., None].expand(-1, -1, table.shape[-1]))


def _floats(packed: str) -> Any:
    return np.frombuffer(bytes.fromhex(packed), np.float32)


class StateBatch:
    """States as padded tensors. Subgraph 0 is a blank one, for actions that take none."""

    def __init__(self, states: list[Json], device: torch.device) -> None:
        shape = (len(states), 1 + max(len(s["subgraphs"]) for s in states))
        ids, features = np.full(shape, -1), np.zeros((*shape, SUBGRAPH_FEATURES), np.float32)
        bits, nodes = np.zeros((*shape, NODES, 2), np.int64), np.ones(shape, np.int64)
        actions = np.full((len(states), max(len(s["actions"]) for s in states), 8), -1)
        action_features = np.zeros((*actions.shape[:2], ACTION_FEATURES), np.float32)
        for b, state in enumerate(states):
            for g, subgraph in enumerate(state["subgraphs"], 1):
                ids[b, g], features[b, g] = subgraph["id"], _floats(subgraph["features"])
                if subgraph["nodes"]:
                    nodes[b, g] = len(subgraph["nodes"])
                    bits[b, g, : nodes[b, g]] = subgraph["nodes"]
            n = len(state["actions"])
            actions[b, :n] = state["actions"]
            action_features[b, :n] = _floats(state["features"]).reshape(n, -1)
        holds = np.unpackbits(bits.view(np.uint8), axis=-1, bitorder="little")[..., : ITEMS + 1]

        def tensor(array: Any) -> Tensor:
            return torch.from_numpy(array).to(device)

        self.ids, self.features = tensor(ids), tensor(features)
        self.present = (self.ids >= 0) | (torch.arange(shape[1], device=device) == 0)
        self.holds = functional.normalize(tensor(holds).float(), p=1, dim=-1)
        self.node_weights = tensor((np.arange(NODES) < nodes[..., None]) / nodes[..., None]).float()
        op, variant, label, source, other = tensor(actions[..., :5]).unbind(-1)
        self.legal, self.op, self.variant = op >= 0, op.clamp(min=0), variant.clamp(min=0)
        takes_class = (op == Op.RESTRICT) | (op == Op.ALL)
        self.item = torch.where(label < 0, ITEMS, label + 2 * RELATIONS * takes_class)
        self.source, self.other = (
            (wanted[..., None] == self.ids[:, None]).int().argmax(-1) for wanted in (source, other)
        )
        self.places, self.action_features = tensor(actions[..., 6:]), tensor(action_features)


class Policy(nn.Module):
    def __init__(self, base: Base, lora: Lora, sizes: Sizes) -> None:
        super().__init__()
        self.base, self.lora, self.sizes = base, lora, sizes
        self.encoder = Encoder(base, lora)
        wide, d, ops = self.encoder.width, sizes.width, len(Op)
        self.marks = nn.Embedding.from_pretrained(torch.zeros(MARKS, wide), freeze=False)
        self.token, self.role = nn.Linear(wide, d), nn.Linear(wide, 2 * d)
        self.category = nn.Linear(wide, d)
        self.subgraph_features = nn.Linear(SUBGRAPH_FEATURES, d)
        self.subgraph_qkv, self.subgraph_out = nn.Linear(d, 3 * d), nn.Linear(d, d)
        self.subgraph_norm = nn.LayerNorm(d)
        self.operands = nn.Linear(d, 2 * d)
        self.question = nn.Linear(d, 3 * d)
        self.reduce = nn.Linear(d, d)
        self.history = nn.Linear(2 * d, 4 * d)
        self.state_in, self.state_out = nn.Linear(3 * d, d), nn.Linear(d, d)
        self.operations = nn.Parameter(0.3 * torch.randn(ops * VARIANTS, d))
        self.action_features = nn.Parameter(0.1 * torch.randn(ops * ACTION_FEATURES, d))
        self.distances = nn.Parameter(torch.zeros(ops, 2 * REACH + 2))
        self.direct = nn.Parameter(torch.zeros(ops, ACTION_FEATURES))
        # How much a word's likeness to a label draws attention, and how much it adds to the score.
        self.likeness = nn.Parameter(torch.tensor([[2.0, 1.0]] * ops))

    def config(self) -> dict[str, Any]:
        own = {"marks": MARKS, **asdict(self.sizes)}
        return {"encoder": self.base.describe(), "lora": asdict(self.lora), **own}

    @staticmethod
    def load(path: Path) -> "Policy":
        config = folder.read_config(path, "policy")
        base = Base.find(config["encoder"]["name"], path)
        network = Policy(base, Lora(**config["lora"]), Sizes(config["width"], config["heads"]))
        folder.read_weights(path, network)
        return network.eval()

    def _padded(self, rows: list[list[Any]], fill: int) -> Tensor:
        tensors = [torch.tensor(row, device=self.direct.device) for row in rows]
        return pad_sequence(tensors, batch_first=True, padding_value=fill)

    def _encode(self, questions: list[Json]) -> Tensor:
        order = sorted(range(len(questions)), key=lambda i: len(questions[i]["ids"]))
        states: dict[int, Tensor] = {}
        for first in range(0, len(order), ENCODER_CHUNK):
            chunk = order[first : first + ENCODER_CHUNK]
            ids, types, marks = (
                self._padded([questions[i][name] for i in chunk], fill)
                for name, fill in (("ids", -1), ("types", 0), ("marks", 0))
            )
            positions = torch.arange(ids.shape[1], device=ids.device)
            x = self.encoder.embed(ids.clamp(min=0), positions, types, self.marks(marks))
            for layer in self.encoder.layers:
                x = layer(x, ids[:, None] >= 0)
            states.update(zip(chunk, x.unbind(), strict=True))
        return pad_sequence([states[i] for i in range(len(questions))], batch_first=True)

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
        return Reading(
            self.token(words),
            torch.arange(words.shape[1], device=words.device) < lengths[:, None],
            functional.pad(items, (0, 0, 0, 1)),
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

    def _actions(
        self, s: StateBatch, r: Reading, left: Tensor, subgraphs: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Each action's vector, its attention over the question, and its direct logit."""
        sources, others = self.operands(subgraphs).chunk(2, -1)
        ops = functional.one_hot(s.op, len(Op)).float()
        what = functional.embedding(s.op * VARIANTS + s.variant, self.operations) + _take(
            r.items, s.item
        )
        x = (
            what
            + _take(sources, s.source)
            + _take(others, s.other)
            + _spans(s.places, left.shape[1]) @ r.tokens
            + (ops[..., None] * s.action_features[..., None, :]).flatten(2) @ self.action_features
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
        direct = ((ops @ self.direct) * s.action_features).sum(-1)
        direct = direct + likeness[..., 1] * (attention * similarity).sum(-1)
        return (
            (x + attention @ values + (attention @ gates) * what).relu(),
            attention,
            DIRECT * direct,
        )

    def forward(self, batch: list[Demonstration]) -> list[Tensor]:
        """Log-probabilities [questions still going, actions] at each step. Longest comes first."""
        r = self.read([d.question for d in batch])
        mentions = [[m["tokens"] for m in d.question["mentions"]] for d in batch]
        places = [[[0, 0], *own] + [[0, 0]] * (FIRST_STEP_ID - len(own)) for own in mentions]
        memory = _spans(self._padded(places, 0), r.tokens.shape[1]) @ r.tokens  # By id + 1.
        left, zeros = r.tokens, torch.zeros_like(r.tokens[:, 0])
        hidden, cell = self._remember(left[:, 0], zeros, zeros)
        result = []
        for t in range(len(batch[0].steps)):
            steps: list[Step] = [d.steps[t] for d in batch if t < len(d.steps)]
            n, s = len(steps), StateBatch([step.state for step in steps], left.device)
            r = Reading(r.tokens[:n], r.present[:n], r.items[:n], r.similarity[:n])
            left, memory, hidden, cell = left[:n], memory[:n], hidden[:n], cell[:n]

            subgraphs = self._subgraphs(s, r, left, memory)
            actions, attention, direct = self._actions(s, r, left, subgraphs)
            summary = [masked_mean(subgraphs, s.present), hidden, masked_mean(left, r.present)]
            wanted = self.state_out(self.state_in(torch.cat(summary, -1)).relu())  # Eq. 7
            logits = (actions @ wanted[..., None])[..., 0] / math.sqrt(wanted.shape[-1]) + direct
            result.append(logits.masked_fill(~s.legal, -math.inf).log_softmax(-1))

            taken = self._padded([[step.taken] for step in steps], 0)
            action = _take(actions, taken)
            left = left - _take(attention, taken).mT * self.reduce(action)  # Eq. 4
            memory = torch.cat([memory, action], 1)
            hidden, cell = self._remember(action[:, 0], hidden, cell)
        return result
