"""The weights of an earlier or smaller policy, in the shapes of another, with the same outputs."""

from typing import Any

import torch
from torch import Tensor

from ergo_train.folder import Weights

OPS_1, FEATURES_1 = 8, 38  # As in core/grammar/environment.h.
MARKS_1 = (*range(9), 5, 6, 5, 6, 5, 6, 0)  # For each mark, the one of format 1 that is nearest.
NEW_IN_2 = ("target", "judge_in", "judge_out")


def _into(own: Tensor, old: Tensor) -> Tensor:
    """`own`, with `old` in its first rows and columns; just `old` if that does not fit."""
    if own.dim() != old.dim() or any(a < b for a, b in zip(own.shape, old.shape, strict=True)):
        return old
    wide = own.cpu().clone()
    wide[tuple(slice(size) for size in old.shape)] = old
    return wide


def _from_format_1(weights: Weights, own: Weights) -> Weights:
    """New features count for nothing in the old operations, and new operations start afresh."""
    ops, features = own["direct"].shape
    wide = {name: own[name] for name in own if name.partition(".")[0] in NEW_IN_2}
    wide |= {name: torch.zeros_like(own[name]) for name in ("target.weight", "target.bias")}
    wide |= {
        name: _into(own[name], weights[name]) for name in ("operations", "distances", "likeness")
    }
    wide["direct"] = _into(torch.zeros_like(own["direct"]), weights["direct"])
    by_op = own["action_features"].unflatten(0, (ops, features)).clone()
    by_op[:OPS_1] = 0
    old = weights["action_features"].unflatten(0, (OPS_1, FEATURES_1))
    wide["action_features"] = _into(by_op, old).flatten(0, 1)
    wide["marks.weight"] = weights["marks.weight"][list(MARKS_1)]
    return weights | wide


def widen(weights: Weights, config: dict[str, Any], own: Weights) -> Weights:
    """`own` are those of a new network. The new columns of a LoRA's B are zeros there."""
    if config["format_version"] == 1:
        weights = _from_format_1(weights, own)
    ranked = (name for name in weights if ".lora_" in name and name in own)
    return weights | {name: _into(own[name], weights[name]) for name in ranked}
