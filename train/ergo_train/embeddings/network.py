"""ConvE (Dettmers et al. 2018). core/nn/conve.c must match it.

It has GELU for ReLU and layer for batch normalisation, since those are what ergo's kernels have.
"""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

KERNEL = 3


@dataclass(frozen=True)
class Sizes:
    rows: int = 8
    columns: int = 16
    filters: int = 16


def _drop(x: Tensor, share: float) -> Tensor:
    """Dropout. PyTorch's own draws its mask several times more slowly on a CPU."""
    return x * (torch.rand_like(x) >= share) / (1 - share) if share else x


class ConvE(nn.Module):
    def __init__(self, entities: int, relations: int, sizes: Sizes, dropout: float = 0) -> None:
        super().__init__()
        self.sizes, self.dropout = sizes, dropout
        width = sizes.rows * sizes.columns
        features = sizes.filters * (2 * sizes.rows - KERNEL + 1) * (sizes.columns - KERNEL + 1)
        self.entities = nn.Linear(width, entities)  # Its rows are the embeddings.
        self.roles = nn.Embedding(2 * relations, width)
        self.convolution = nn.Conv2d(1, sizes.filters, KERNEL)
        self.project = nn.Linear(features, width)
        self.norm = nn.LayerNorm(width)
        for table in self.entities, self.roles:
            nn.init.normal_(table.weight, std=1 / math.sqrt(width))
        nn.init.normal_(self.convolution.weight, std=math.sqrt(width) / KERNEL)
        nn.init.constant_(self.norm.weight, 0.5)

    def forward(self, entities: Tensor, roles: Tensor) -> Tensor:
        """[queries, entities] logits."""
        share = self.dropout if self.training else 0
        both = torch.cat(
            [functional.embedding(entities, self.entities.weight), self.roles(roles)], 1
        )
        image = _drop(both, share).view(len(both), 1, -1, self.sizes.columns)
        features = functional.gelu(self.convolution(image))
        features = features * _drop(features.new_ones(*features.shape[:2], 1, 1), share / 2)
        logits: Tensor = self.entities(_drop(self.norm(self.project(features.flatten(1))), share))
        return logits
