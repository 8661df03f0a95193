"""Episodes drawn from the policy. Draws that agree so far share one walker, so a question's many
draws cost little more than its few different ones."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ergo_train.errors import UserError
from ergo_train.policy.grammar import Op
from ergo_train.policy.graph import Episode, State
from ergo_train.policy.network import Policy, Walk
from ergo_train.policy.teacher import FIRST_STEP_ID


@dataclass
class Walker:
    question: int  # Its place in the batch.
    state: State | None  # None once it has run out of edges.
    draws: int
    log_probability: Tensor
    actions: tuple[list[int], ...] = ()

    @property
    def names(self) -> int:
        """How many names it has started a subgraph from, or tested against."""
        return sum(0 <= end < FIRST_STEP_ID for action in self.actions for end in action[3:5])

    @property
    def joins(self) -> int:
        """How many of its steps bring two names' subgraphs together. Any more are padding, such as
        a test against all things, which a policy learns to add if it is paid for them."""
        return min(sum(action[4] >= 0 for action in self.actions), max(self.names - 1, 0))


def _of_one_branch(walker: Walker, actions: NDArray[np.int32]) -> Tensor:
    """The actions that walk on from one name, and so never meet another."""
    op, source = actions[:, 0], actions[:, 3]
    own = np.isin(op, (Op.FOLLOW, Op.STOP)) & ((source >= FIRST_STEP_ID) == bool(walker.actions))
    return torch.from_numpy(own if own.any() else op == Op.REFUSE)


def _children(walker: Walker, episode: Episode, log_p: Tensor) -> Iterator[tuple[int, Walker]]:
    assert walker.state
    drawn = torch.multinomial(log_p.detach().exp(), walker.draws, replacement=True)
    for action, draws in Counter(drawn.tolist()).items():
        episode.return_to(walker.state)
        try:
            episode.step(action)
            state = episode.state
        except UserError:
            state = None
        taken = (*walker.actions, walker.state.actions[action].tolist())
        total = walker.log_probability + log_p[action]
        yield action, Walker(walker.question, state, draws, total, taken)


def roll_out(
    network: Policy, episodes: list[Episode], draws: int, temperature: float, alone: bool
) -> list[Walker]:
    """The walkers at their ends. With `alone`, each keeps to one branch."""
    walk = Walk(network, [episode.question for episode in episodes])
    going = [
        Walker(i, e.state, draws, network.direct.new_zeros(())) for i, e in enumerate(episodes)
    ]
    ended = []
    while going:
        states = [walker.state for walker in going if walker.state]
        table, onward = walk.judge(states) / temperature, []
        for row, (walker, state) in enumerate(zip(going, states, strict=True)):
            logits = table[row, : len(state.actions)]
            if alone:
                allowed = _of_one_branch(walker, state.actions).to(logits.device)
                logits = logits.masked_fill(~allowed, -torch.inf)
            for action, child in _children(
                walker, episodes[walker.question], logits.log_softmax(0)
            ):
                if child.state and len(child.state.actions):
                    onward.append((row, action, child))
                else:
                    ended.append(child)
        going = [child for *_, child in onward]
        if going:
            walk.advance([row for row, *_ in onward], [action for _, action, _ in onward])
    return ended
