"""BERT and RoBERTa with LoRA. Parameter names are those of Hugging Face checkpoints."""

import hashlib
import json
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from ergo_train import int8
from ergo_train.errors import UserError

# An encoder's files, and the key that holds each one's hash in a model's config.json.
FILES = {
    "model.safetensors": "sha256",
    "tokenizer.json": "tokenizer_sha256",
    "config.json": "config_sha256",
}


@dataclass(frozen=True)
class Base:
    """A pretrained encoder: its hub name or folder, and where its files are."""

    name: str
    folder: Path
    commit: str = ""  # On the hub.

    @staticmethod
    def find(name: str, relative_to: Path = Path(), revision: str = "main") -> "Base":
        if (relative_to / name).is_dir():
            folder = (relative_to / name).resolve()
            if missing := [file for file in FILES if not (folder / file).is_file()]:
                raise UserError(f"the encoder folder {name} lacks {', '.join(missing)}")
            return Base(str(folder), folder)
        try:
            folder = Path(hf_hub_download(name, "config.json", revision=revision)).parent
            for file in FILES:  # A snapshot is named by its commit.
                hf_hub_download(name, file, revision=folder.name)
        except Exception as error:  # The hub's client raises those of its HTTP library too.
            raise UserError(f"{name} is not a folder, and the hub gave: {error}") from error
        return Base(name, folder, folder.name)

    @staticmethod
    def of_model(config: dict[str, Any], path: Path) -> "Base":
        """The encoder that the model in `path` was trained on."""
        encoder = config["encoder"]
        return Base.find(encoder["name"], path, encoder.get("revision", "main"))

    @property
    def tokenizer(self) -> Path:
        return self.folder / "tokenizer.json"

    def describe(self) -> dict[str, str]:
        """What a model's config.json says of its encoder."""
        described = {"name": self.name} | ({"revision": self.commit} if self.commit else {})
        for name, key in FILES.items():
            with (self.folder / name).open("rb") as file:
                described[key] = hashlib.file_digest(file, "sha256").hexdigest()
        return described


@dataclass(frozen=True)
class Lora:
    """W + (alpha / rank) · B · A on every linear map from `first_layer` up. Rank 0 is none."""

    rank: int = 0
    alpha: float = 0.0
    first_layer: int = 0


def masked_mean(x: Tensor, mask: Tensor) -> Tensor:
    """[batch, rows, width] to [batch, width]. No rows give zeros."""
    weights = mask.to(x.dtype)
    return ((weights / weights.sum(1, keepdim=True).clamp(min=1))[:, None] @ x)[:, 0]


class Linear(nn.Module):
    def __init__(self, inputs: int, outputs: int, lora: Lora) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(outputs, inputs))
        self.bias = nn.Parameter(torch.empty(outputs))
        self.scale = lora.alpha / lora.rank if lora.rank else 0.0
        if lora.rank:
            bound = 1 / math.sqrt(inputs)
            self.lora_a = nn.Parameter(torch.empty(lora.rank, inputs).uniform_(-bound, bound))
            self.lora_b = nn.Parameter(torch.zeros(outputs, lora.rank))
        self.narrow: int8.Frozen | None = None  # Stands in for the weight while training.

    def forward(self, x: Tensor) -> Tensor:
        rows = x.flatten(0, -2)
        if self.narrow and self.training:
            return self._in_8_bits(rows, self.narrow).view(*x.shape[:-1], -1)
        y = functional.linear(rows, self.weight, self.bias)
        if self.scale:
            low = functional.linear(rows, self.lora_a)
            y = y.addmm_(low, self.lora_b.T.to(y.dtype), alpha=self.scale)
        return y.view(*x.shape[:-1], -1)

    def _in_8_bits(self, rows: Tensor, frozen: int8.Frozen) -> Tensor:
        if not self.scale:
            return frozen.forward(rows)
        y: Tensor = int8.Product.apply(rows, self.lora_a, self.scale * self.lora_b, frozen)
        return y


class Output(nn.Module):
    def __init__(self, inputs: int, config: dict[str, Any], lora: Lora) -> None:
        super().__init__()
        self.dense = Linear(inputs, config["hidden_size"], lora)
        self.LayerNorm = nn.LayerNorm(config["hidden_size"], config["layer_norm_eps"])
        self.dropout = nn.Dropout(0.0)

    def forward(self, x: Tensor, residual: Tensor) -> Tensor:
        y: Tensor = self.LayerNorm(self.dropout(self.dense(x)) + residual)
        return y


def _attend(q: Tensor, k: Tensor, v: Tensor, visible: Tensor) -> Tensor:
    """Each is [batch, tokens, heads, head width]."""
    q, k, v = (each.transpose(1, 2) for each in (q, k, v))
    return functional.scaled_dot_product_attention(q, k, v, visible[:, None]).transpose(1, 2)


class Layer(nn.Module):
    def __init__(self, config: dict[str, Any], lora: Lora) -> None:
        super().__init__()
        width, inner = config["hidden_size"], config["intermediate_size"]
        self.heads = config["num_attention_heads"]
        maps = {name: Linear(width, width, lora) for name in ("query", "key", "value")}
        self.attention: Any = nn.ModuleDict(
            {"self": nn.ModuleDict(maps), "output": Output(width, config, lora)}
        )
        self.intermediate = nn.ModuleDict({"dense": Linear(width, inner, lora)})
        self.output = Output(inner, config, lora)

    def forward(self, x: Tensor, visible: Tensor | list[Tensor]) -> Tensor:
        """x is [batch, tokens, width]; visible is [batch, tokens or 1, tokens]. For sequences
        packed end to end, the batch is one and `visible` has an item for each."""
        q, k, v = (
            linear(x).unflatten(-1, (self.heads, -1)) for linear in self.attention["self"].values()
        )
        masks = visible if isinstance(visible, list) else [visible]
        parts = (each.split([mask.shape[-1] for mask in masks], 1) for each in (q, k, v))
        mixed = [_attend(*each) for each in zip(*parts, masks, strict=True)]
        x = self.attention["output"](torch.cat(mixed, 1).flatten(2), x)
        y: Tensor = self.output(functional.gelu(self.intermediate["dense"](x)), x)
        return y


class Encoder(nn.Module):
    """With LoRA the pretrained weights are frozen; without it they all train."""

    def __init__(self, base: Base, lora: Lora) -> None:
        super().__init__()
        config = json.loads((base.folder / "config.json").read_text())
        if config.get("model_type") not in ("bert", "roberta"):
            raise UserError(f"{base.name} is a {config.get('model_type')}; use a bert or roberta")
        self.width: int = config["hidden_size"]
        self.first_position = config["pad_token_id"] + 1 if config["model_type"] == "roberta" else 0
        self.max_tokens: int = config["max_position_embeddings"] - self.first_position
        self.embeddings = nn.ModuleDict(
            {
                "word_embeddings": nn.Embedding(config["vocab_size"], self.width),
                "position_embeddings": nn.Embedding(config["max_position_embeddings"], self.width),
                "token_type_embeddings": nn.Embedding(config["type_vocab_size"], self.width),
                "LayerNorm": nn.LayerNorm(self.width, config["layer_norm_eps"]),
            }
        )
        self.layers = [
            Layer(config, lora if i >= lora.first_layer else Lora())
            for i in range(config["num_hidden_layers"])
        ]
        self.encoder = nn.ModuleDict({"layer": nn.ModuleList(self.layers)})
        self._load(base, frozen=lora.rank > 0)

    def _load(self, base: Base, frozen: bool) -> None:
        weights = {}
        for name, tensor in load_file(base.folder / "model.safetensors").items():
            name = re.sub(r"^(roberta|bert)\.", "", name)
            weights[name.replace(".gamma", ".weight").replace(".beta", ".bias")] = tensor
        for name, parameter in self.named_parameters():
            if ".lora_" not in name:
                if name not in weights:
                    raise UserError(f"{base.name} has no tensor {name}")
                parameter.data.copy_(weights[name])
                parameter.requires_grad = not frozen

    def set_dropout(self, share: float) -> None:
        """On each block's output, in the layers that learn. Attention weights get none, since
        PyTorch's fused attention cannot drop them on a CPU."""
        for output in self.modules():
            if isinstance(output, Output) and any(p.requires_grad for p in output.parameters()):
                output.dropout.p = share

    def train_in_8_bits(self) -> None:
        """Nothing below the first LoRA layer may need a gradient."""
        for linear in self.modules():
            if isinstance(linear, Linear):
                if linear.weight.requires_grad:
                    raise UserError("--precision int8 is for frozen weights; --lora-rank is 0")
                linear.narrow = int8.Frozen(linear.weight, linear.bias)

    def embed(
        self, ids: Tensor, positions: Tensor, types: Tensor, extra: Tensor | None = None
    ) -> Tensor:
        """`extra` is added before the normalisation."""
        x = (
            self.embeddings["word_embeddings"](ids)
            + self.embeddings["position_embeddings"](positions + self.first_position)
            + self.embeddings["token_type_embeddings"](types)
        )
        y: Tensor = self.embeddings["LayerNorm"](x if extra is None else x + extra)
        return y
