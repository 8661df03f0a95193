"""A model folder: config.json and model.safetensors. docs/formats.md describes both."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn

from ergo_train.errors import UserError

Weights = dict[str, Tensor]
CHANNELS = "channels."  # The start of the names of tensors that are measured, and not trained.


def trained_weights(network: nn.Module) -> Weights:
    return {name: p.detach() for name, p in network.named_parameters() if p.requires_grad}


def replace_file(path: Path, content: bytes) -> None:
    partial = path.with_suffix(".partial")
    partial.write_bytes(content)
    partial.replace(path)


def write_config(folder: Path, config: dict[str, Any]) -> None:
    """A list of numbers stays on one line."""
    text = json.dumps(config, indent=2)
    text = re.sub(r"\[\n[-\d\s.,e]+\]", lambda found: json.dumps(json.loads(found[0])), text)
    replace_file(folder / "config.json", (text + "\n").encode())


def write_model(
    folder: Path,
    kind: str,
    config: dict[str, Any],
    network: nn.Module,
    channels: Weights | None = None,
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tensors = trained_weights(network) | (channels or {})
    weights = {name: tensor.to("cpu", torch.float16) for name, tensor in tensors.items()}
    replace_file(folder / "model.safetensors", save(weights))
    whole = {"format_version": 1, "kind": kind, **config}
    write_config(folder, whole)


def read_config(folder: Path, kind: str, newest: int = 1) -> dict[str, Any]:
    try:
        config: dict[str, Any] = json.loads((folder / "config.json").read_text())
    except (OSError, ValueError) as error:
        raise UserError(f"{folder} is not a model folder: {error}") from error
    if config.get("kind") != kind or config.get("format_version") not in range(1, newest + 1):
        raise UserError(f"{folder} does not hold a {kind} model of a format up to {newest}")
    return config


def read_weights(
    folder: Path, network: nn.Module, convert: Callable[[Weights], Weights] = dict
) -> None:
    try:
        weights = convert(load_file(folder / "model.safetensors"))
    except (OSError, SafetensorError) as error:
        raise UserError(f"cannot read the weights in {folder}: {error}") from error
    weights = {name: weight for name, weight in weights.items() if not name.startswith(CHANNELS)}
    shapes = {name: weight.shape for name, weight in trained_weights(network).items()}
    if {name: weight.shape for name, weight in weights.items()} != shapes:
        raise UserError(f"the weights in {folder} are for a network of other sizes")
    network.load_state_dict(weights, strict=False)
