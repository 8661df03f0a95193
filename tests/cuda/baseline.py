"""The whole multiple-choice model in PyTorch, for many questions at once and on ergo's layout.

train/'s network takes one question at a time, which would flatter ergo on a GPU. Here a batch is
padded, queries, keys and values are one product, attention is PyTorch's fused one under the mask
of the shared layers, and all indices are on the device before the clock starts.
"""

import math

import torch
from seeded import UNIT_POSITIONS
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence


def padded(lists, value=-1):
    return pad_sequence([torch.tensor(list(x)) for x in lists], True, value)


def span(first, count):
    return range(first, first + count)


def graph_tensors(graphs, n_tokens):
    """Which tokens each unit has, and the bias of attention."""
    size = max(len(graph["units"]) for graph in graphs)
    members = torch.zeros(len(graphs), size, n_tokens)
    bias = torch.full((len(graphs), 1, size, size), -math.inf)
    for i, graph in enumerate(graphs):
        n = len(graph["units"])
        bias[i, 0, :, :n] = 0
        bias[i, 0, :n, :n] = torch.tensor(graph["bias"]).view(n, n)
        for u, (first, count) in enumerate(graph["units"]):
            members[i, u, first : first + count] = 1
    return members, bias


def make_batch(layouts, device, dtype):
    """`layouts` are libergo's."""
    batch = {name: padded((x[name] for x in layouts), 0) for name in ("ids", "positions")}
    length = batch["ids"].shape[1]
    owner = torch.full((len(layouts), length), -1)
    tokens, asked, passages, options = [], [], [], []
    for b, layout in enumerate(layouts):
        owner[b, : layout["prefix"]] = 0
        for i, option in enumerate(layout["options"], 1):
            first, count = option["tokens"]
            owner[b, first : first + count] = i
            rows = [first, *span(*layout["context"]), *span(first + 1, count - 2)]
            tokens.append([b * length + row for row in rows])
            asked.append([b * length + row for row in span(*layout["question"])])
            passages.append([layout["context"][1]])
            options.append(option)
    batch["visible"] = ((owner[:, None] == 0) | (owner[:, None] == owner[:, :, None]))[:, None]
    batch["tokens"], batch["asked"] = padded(tokens), padded(asked)
    at = torch.arange(batch["tokens"].shape[1])
    batch["words"] = (batch["tokens"] >= 0) & (at > 0)
    batch["passage"] = batch["words"] & (at <= torch.tensor(passages))
    for name in "logical", "syntax":
        batch[name], batch[f"{name} bias"] = graph_tensors([x[name] for x in options], len(at))
    return {k: v.to(device, dtype if v.is_floating_point() else None) for k, v in batch.items()}


def mean(x, mask):
    weights = mask.to(x.dtype)
    return ((weights / weights.sum(1, keepdim=True).clamp(min=1))[:, None] @ x)[:, 0]


class Network:
    def __init__(self, weights, size, device, dtype):
        self.size = size
        self.w = {name: tensor.to(device, dtype) for name, tensor in weights.items()}
        for i in range(size.layers):
            scope = f"encoder.encoder.layer.{i}.attention.self"
            for part in "weight", "bias":
                maps = [self.w.pop(f"{scope}.{name}.{part}") for name in ("query", "key", "value")]
                self.w[f"{scope}.{part}"] = torch.cat(maps)

    def linear(self, name, x):
        return functional.linear(x, self.w[f"{name}.weight"], self.w[f"{name}.bias"])

    def norm(self, name, x):
        weight, bias = self.w[f"{name}.weight"], self.w[f"{name}.bias"]
        return functional.layer_norm(x, weight.shape, weight, bias)

    def attend(self, name, x, heads, mask):
        q, k, v = self.linear(name, x).unflatten(-1, (3, heads, -1)).permute(2, 0, 3, 1, 4)
        return functional.scaled_dot_product_attention(q, k, v, mask).transpose(1, 2).flatten(2)

    def encode(self, batch):
        table = "encoder.embeddings.{}_embeddings.weight".format
        x = self.w[table("word")][batch["ids"]] + self.w[table("position")][batch["positions"] + 2]
        x = self.norm("encoder.embeddings.LayerNorm", x + self.w[table("token_type")])
        mask = torch.where(batch["visible"], 0.0, -math.inf).to(x.dtype)
        for i in range(self.size.layers):
            at = f"encoder.encoder.layer.{i}.{{}}".format
            mixed = self.attend(at("attention.self"), x, self.size.heads, mask)
            x = x + self.linear(at("attention.output.dense"), mixed)
            x = self.norm(at("attention.output.LayerNorm"), x)
            inside = functional.gelu(self.linear(at("intermediate.dense"), x))
            x = self.norm(at("output.LayerNorm"), x + self.linear(at("output.dense"), inside))
        return x.flatten(0, 1)

    def branch(self, name, tokens, batch):
        members = batch[name]
        nodes = members / members.sum(2, keepdim=True).clamp(min=1) @ tokens
        order = torch.arange(nodes.shape[1], device=nodes.device).clamp(max=UNIT_POSITIONS - 1)
        x = self.linear(f"{name}.down", nodes) + self.w[f"{name}.positions"][order]
        for i in range(self.size.graph_layers):
            previous, at = x, f"{name}.layers.{i}.{{}}".format
            normed = self.norm(at("attention_norm"), x)
            mixed = self.attend(at("qkv"), normed, self.size.graph_heads, batch[f"{name} bias"])
            x = x + self.linear(at("attention_out"), mixed)
            inside = functional.gelu(self.linear(at("feed_in"), self.norm(at("feed_norm"), x)))
            x = x + self.linear(at("feed_out"), inside)
        return members.mT @ self.linear(f"{name}.up", previous + x)

    @torch.inference_mode()
    def logits(self, batch):
        """Of every option, in order."""
        states = self.encode(batch)
        tokens, words = states[batch["tokens"]], batch["words"]
        causal, occurring = (self.branch(name, tokens, batch) for name in ("logical", "syntax"))
        gate = self.linear("gate", torch.cat([occurring, causal], -1)).sigmoid()
        fused = self.norm("token_norm", tokens + torch.lerp(causal, occurring, gate))
        cls = fused[:, 0] = self.norm("cls_norm", tokens[:, 0] + mean(occurring + causal, words))
        keys, values = self.linear("question_key_value", fused)[:, None].chunk(2, -1)
        queries = self.linear("question_query", states[batch["asked"]])[:, None]
        present = (batch["tokens"] >= 0)[:, None, None]
        question = functional.scaled_dot_product_attention(queries, keys, values, present)[:, 0]
        pooled = [
            cls,
            mean(fused, batch["passage"]),
            mean(fused, words & ~batch["passage"]),
            mean(question, batch["asked"] >= 0),
        ]
        hidden = functional.gelu(self.linear("score_in", torch.cat(pooled, -1)))
        return self.linear("score_out", hidden)[:, 0]
