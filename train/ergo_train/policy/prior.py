"""The counterfactual table of the decomposition paper (Eq. 2). core/policy/prior.h applies it."""

import itertools
from collections import defaultdict
from collections.abc import Callable

from ergo_train.policy.graph import Json

KINDS = 40  # ERGO_STEP_KINDS
LEAST = 10  # Fewer differences between two kinds than this decide nothing.


class Prior:
    def __init__(self, config: Json | None = None) -> None:
        """`config` is a policy's "prior", to count on from."""
        wins = config["wins"] if config else [[0] * KINDS] * KINDS
        self.wins: list[list[int]] = [list(row) for row in wins]

    def count(self, orders: list[Json], reward: Callable[[Json], float]) -> None:
        """Wherever the orders of one episode part, the step that leads to the most reward for the
        least work wins against each of the others."""
        best: dict[tuple[int, ...], dict[int, tuple[float, int]]] = defaultdict(dict)
        for order in orders:
            merit = reward(order), -order["edges"]
            for t, (_, kind, *_) in enumerate(order["moves"]):
                if kind >= 0:
                    fork = best[tuple(move[0] for move in order["moves"][:t])]
                    fork[kind] = max(merit, fork.get(kind, merit))
        for fork in best.values():
            for a, b in itertools.permutations(fork, 2):
                self.wins[a][b] += fork[a] > fork[b]

    def config(self, threshold: float) -> Json:
        return {"threshold": threshold, "least": LEAST, "wins": self.wins}
