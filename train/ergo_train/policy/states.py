"""The environment's states, as padded tensors."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ergo_train.policy.grammar import (
    CLASS_ACTIONS,
    CLASSES,
    NODES,
    RELATIONS,
    SUBGRAPH_FEATURES,
    Op,
)
from ergo_train.policy.graph import ACTION_FIELDS, State

ITEMS = 2 * RELATIONS + CLASSES  # Roles, then classes.


class StateBatch:
    """Subgraph 0 is a blank one, for actions that take none."""

    def __init__(self, states: list[State], device: torch.device) -> None:
        shape = (len(states), 1 + max(len(s.subgraphs) for s in states))
        ids, features = np.full(shape, -1), np.zeros((*shape, SUBGRAPH_FEATURES), np.float32)
        bits, nodes = np.zeros((*shape, NODES, 4), np.uint32), np.ones(shape, np.int64)
        actions = np.full((len(states), max(len(s.actions) for s in states), ACTION_FIELDS), -1)
        for b, state in enumerate(states):
            for g, subgraph in enumerate(state.subgraphs, 1):
                ids[b, g], features[b, g] = subgraph["id"], subgraph["features"]
                if subgraph["nodes"]:
                    nodes[b, g] = len(subgraph["nodes"])
                    bits[b, g, : nodes[b, g]] = subgraph["nodes"]
            actions[b, : len(state.actions)] = state.actions
        holds = np.unpackbits(bits.view(np.uint8), axis=-1, bitorder="little")[..., : ITEMS + 1]

        def tensor(array: Any) -> Tensor:
            return torch.from_numpy(array).to(device)

        self.ids, self.features = tensor(ids), tensor(features)
        self.present = (self.ids >= 0) | (torch.arange(shape[1], device=device) == 0)
        self.holds = functional.normalize(tensor(holds).float(), p=1, dim=-1)
        self.node_weights = tensor((np.arange(NODES) < nodes[..., None]) / nodes[..., None]).float()
        op, variant, label, source, other = tensor(actions[..., :5]).unbind(-1)
        self.legal, self.op, self.variant = op >= 0, op.clamp(min=0), variant.clamp(min=0)
        takes_class = torch.isin(op, op.new_tensor(CLASS_ACTIONS))
        self.item = torch.where(label < 0, ITEMS, label + 2 * RELATIONS * takes_class)
        self.source, self.other = (
            (wanted[..., None] == self.ids[:, None]).int().argmax(-1) for wanted in (source, other)
        )
        self.places, self.target = tensor(actions[..., 6:8]), tensor(actions[..., 8]) + 1

        # The legal actions' features, an operation at a time, and where each row belongs.
        rows = np.flatnonzero(actions[..., 0] >= 0)
        ops = actions[..., 0].flatten()[rows]
        order = ops.argsort(kind="stable")
        by_op = tensor(np.concatenate([state.features for state in states])[order])
        self.action_features = by_op.split(np.bincount(ops, minlength=len(Op)).tolist())
        self.feature_rows = tensor(rows[order])
