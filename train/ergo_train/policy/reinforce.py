"""REINFORCE with the decomposition paper's reward and variance penalty (Eq. 6 and 8), and its two
baselines."""

from dataclasses import dataclass

import torch
from torch import Tensor

from ergo_train.policy.answers import Row
from ergo_train.policy.grammar import Op
from ergo_train.policy.graph import Episode, Guesser, Json
from ergo_train.policy.network import Policy
from ergo_train.policy.prior import Prior
from ergo_train.policy.rollouts import Walker, roll_out

DRAWS = 64  # For each question.
TEMPERATURE = 2.0  # A policy that has learned by imitation is too sure to try anything else.
LAMBDA = 0.5


@dataclass(frozen=True)
class Method:
    name: str  # "full", or one of the baselines, "minerva" and "shaping".
    variance_penalty: float
    guesser: Guesser | None

    @property
    def walks_alone(self) -> bool:
        return self.name != "full"

    def is_right(self, row: Row, outcome: Json) -> bool:
        """Where edges are inferred, no answer set is whole, and the first answer counts."""
        return row.is_hit(outcome) if self.guesser else row.is_whole(outcome)

    def outcome(self, episode: Episode, walker: Walker) -> Json | None:
        """None for a reading that a server would not give."""
        if not walker.state:
            return None
        if walker.actions[-1][0] == Op.REFUSE:
            return {}
        if walker.state.unexplained and not self.walks_alone:
            return None
        episode.return_to(walker.state)
        return episode.outcome(None if self.name == "minerva" else self.guesser)

    def reward(self, row: Row, walker: Walker, outcome: Json | None) -> float:
        """A lone walk ends at one of its answers, by their scores; this is its expected reward."""
        if self.walks_alone:
            scores = [answer[-1] for answer in (outcome or {}).get("answers", [])]
            marks = row.marks(outcome or {})
            return sum(s for s, m in zip(scores, marks, strict=True) if m) / (sum(scores) or 1.0)
        if outcome is None or not self.is_right(row, outcome):
            return -1
        return max(walker.names, 1) + LAMBDA * walker.joins


def advantages(rewards: Tensor, shares: Tensor, variance_penalty: float) -> Tensor:
    """What to weigh each episode's log-probability by, to climb E[R] - k·var(R)."""
    centred = rewards - shares @ rewards
    return centred - variance_penalty * (centred.square() - shares @ centred.square())


def reinforce_loss(
    network: Policy, method: Method, rows: list[Row], episodes: list[Episode], prior: Prior
) -> tuple[Tensor, float, float]:
    """The summed loss and mean reward, and how many questions were right, by the draws' shares.
    A question's likeliest right episode is replayed in its other orders, for `prior`."""
    ended = roll_out(network, episodes, DRAWS, TEMPERATURE, method.walks_alone)
    losses, earned, right = [], 0.0, 0.0
    for i, (row, episode) in enumerate(zip(rows, episodes, strict=True)):
        own = sorted((w for w in ended if w.question == i), key=lambda walker: -walker.draws)
        log_probabilities = torch.stack([walker.log_probability for walker in own])
        rewards = log_probabilities.new_tensor(
            [method.reward(row, walker, method.outcome(episode, walker)) for walker in own]
        )
        shares = log_probabilities.new_tensor([walker.draws / DRAWS for walker in own])
        weights = shares * advantages(rewards, shares, method.variance_penalty)
        losses.append(-(weights * log_probabilities).sum())
        earned, right = earned + float(shares @ rewards), right + float(shares[rewards > 0].sum())
        best = next((w for w, reward in zip(own, rewards, strict=True) if reward > 0), None)
        if best and best.state and best.names > 1:
            episode.return_to(best.state)
            prior.count(episode.orders(method.guesser), lambda o, r=row: method.is_right(r, o))  # type: ignore[misc]
    return torch.stack(losses).sum(), earned, right
