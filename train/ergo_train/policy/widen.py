"""The weights of an earlier or smaller policy, in the shapes of another, with the same outputs if
the encoder is the same."""

import re
from typing import Any

from torch import Tensor

from ergo_train.errors import UserError
from ergo_train.folder import Weights
from ergo_train.policy.grammar import FORMAT_2_VOCABULARY, VOCABULARY, Vocabulary, most_variants

LAYER = re.compile(r"(?<=\.layer\.)\d+")


def vocabulary_of(config: dict[str, Any]) -> Vocabulary:
    if config["format_version"] == 1:
        raise UserError(
            "a policy of format 1 is no longer read; convert it with the last release's "
            "`ergo-train policy --start-from OLD --steps 0 --calibrate-on 0 --out NEW`"
        )
    vocabulary: Vocabulary = config.get("vocabulary", FORMAT_2_VOCABULARY)
    return vocabulary


def _row_names(vocabulary: Vocabulary) -> dict[str, list[str]]:
    """What each row of each table stands for. A bar parts the names that share a row."""
    actions = [row[0] for row in vocabulary["actions"]]
    variants = [[*row[1:], *["-"] * most_variants(vocabulary)] for row in vocabulary["actions"]]
    pairs = [
        "|".join(f"{action} {name}" for name in feature.split("|"))
        for action in actions
        for feature in vocabulary["action_features"]
    ]
    return {
        "operations": [
            f"{action} {name}"
            for action, names in zip(actions, variants, strict=True)
            for name in names[: most_variants(vocabulary)]
        ],
        "action_features": pairs,
        "direct": pairs,
        "distances": actions,
        "likeness": actions,
        "subgraph_features.weight": vocabulary["subgraph_features"],
    }


def _by_name(weights: Weights, vocabulary: Vocabulary, own: Weights) -> Weights:
    """New features count for nothing in the old actions, and new actions start afresh."""
    known = {row[0] for row in vocabulary["actions"]}
    old_names, moved = _row_names(vocabulary), {}
    for table, names in _row_names(VOCABULARY).items():
        is_turned = table == "subgraph_features.weight"
        old, new = (w[table].T if is_turned else w[table] for w in (weights, own))
        old, rows = (
            old.reshape(len(old_names[table]), -1),
            new.cpu().reshape(len(names), -1).clone(),
        )
        places = {name: i for i, both in enumerate(old_names[table]) for name in both.split("|")}
        for i, name in enumerate(names):
            if name in places:
                rows[i] = old[places[name]]
            elif is_turned or name.split()[0] in known:
                rows[i] = 0
        moved[table] = rows.T if is_turned else rows.view(new.shape)
    return weights | moved


def widen_risk(config: dict[str, Any]) -> list[float]:
    """A policy's "risk" ends with a weight for each of its actions. A new action gets 0."""
    names = [row[0] for row in vocabulary_of(config)["actions"]]
    own = dict(zip(names, config["risk"][-len(names) :], strict=True))
    return [*config["risk"][: -len(names)], *(own.get(row[0], 0) for row in VOCABULARY["actions"])]


def _into(own: Tensor, old: Tensor) -> Tensor:
    """`own`, with `old` in its first rows and columns; just `old` if that does not fit."""
    if own.dim() != old.dim() or any(a < b for a, b in zip(own.shape, old.shape, strict=True)):
        return old
    wide = own.cpu().clone()
    wide[tuple(slice(size) for size in old.shape)] = old
    return wide


def _depth(weights: Weights) -> int:
    return 1 + max((int(found[0]) for found in map(LAYER.search, weights) if found), default=0)


def _spread(weights: Weights, depth: int) -> Weights:
    """Over a deeper encoder, evenly. MiniLM-L6 began as every second layer of MiniLM-L12, so most
    of what it has learnt holds there."""
    stride = max(1, depth // _depth(weights))
    return {LAYER.sub(lambda at: str(int(at[0]) * stride), name): w for name, w in weights.items()}


def widen(weights: Weights, config: dict[str, Any], own: Weights) -> Weights:
    """`own` are those of a new network. The new columns of a LoRA's B are zeros there."""
    if weights["operations"].shape[1] == own["operations"].shape[1]:
        weights = _by_name(weights, vocabulary_of(config), own)
    weights = _spread(weights, _depth(own))
    ranked = (name for name in weights if ".lora_" in name and name in own)
    return own | weights | {name: _into(own[name], weights[name]) for name in ranked}
