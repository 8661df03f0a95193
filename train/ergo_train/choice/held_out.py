"""What the held-out rows decide at the end of a run: which weights, and their calibration."""

import random
import statistics
from concurrent.futures import Executor
from pathlib import Path

import torch

from ergo_train.choice import calibration, passes
from ergo_train.choice.data import Question
from ergo_train.choice.network import Logiformer
from ergo_train.errors import UserError
from ergo_train.folder import Weights, read_weights, trained_weights
from ergo_train.loop import say


def split(questions: list[Question], count: int) -> tuple[list[Question], list[Question]]:
    """The rows to train on, and the others. No seed changes which, so that a run started from
    another is never tuned on rows that the first one learned."""
    if count >= len(questions):
        raise UserError(f"--hold-out is {count}, which leaves none of {len(questions)} rows")
    held = set(random.Random(0).sample(range(len(questions)), len(questions))[:count])
    return [q for i, q in enumerate(questions) if i not in held], [questions[i] for i in held]


def weights_in(folder: Path, network: Logiformer) -> Weights:
    """A model's weights, if they fit `network`, which keeps its own."""
    own = _copy(network)
    read_weights(folder, network)
    found = _copy(network)
    network.load_state_dict(own, strict=False)
    return found


def _copy(network: Logiformer) -> Weights:
    return {name: weight.clone() for name, weight in trained_weights(network).items()}


class Judge:
    """Scores a network's weights on each kind of held-out question. The kinds count equally."""

    def __init__(
        self, network: Logiformer, kinds: dict[str, list[Question]], pool: Executor
    ) -> None:
        self.network, self.kinds, self.pool = network, kinds, pool

    def _try_mean(self, models: dict[str, Weights]) -> tuple[float, list[passes.Outputs]]:
        """The loss at the best temperature. It is steadier than accuracy, and blind to
        overconfidence, which calibration mends."""
        self._take_mean(list(models.values()))
        outputs, losses, shares = [], [], []
        for questions in self.kinds.values():
            outputs.append(passes.run(self.network, questions, self.pool))
            table = passes.as_table(outputs[-1].logits, questions)
            table /= calibration.fit_temperature(table, questions)
            losses.append(float(passes.summed_loss(table, questions)) / len(questions))
            shares.append(f"{passes.count_right(table, questions) / len(questions):.1%}")
        loss = statistics.fmean(losses)
        say(f"{' + '.join(models)}: held-out loss {loss:.3f}, right {', '.join(shares)}")
        return loss, outputs

    def _take_mean(self, models: list[Weights]) -> None:
        mean = {name: torch.stack([each[name] for each in models]).mean(0) for name in models[0]}
        self.network.load_state_dict(mean, strict=False)

    def choose(self, others: dict[str, Weights]) -> list[passes.Outputs]:
        """Give the network the best of its own and the `others`' weights. Each next best is
        averaged in if that lowers the loss (a "greedy soup", Wortsman et al. 2022)."""
        models = {"last step": _copy(self.network), **others}
        tried = {name: self._try_mean({name: weights}) for name, weights in models.items()}
        first, *rest = sorted(models, key=lambda name: tried[name][0])
        chosen, (least, outputs) = {first: models[first]}, tried[first]
        for name in rest:
            loss, results = self._try_mean(chosen | {name: models[name]})
            if loss < least:
                chosen[name], least, outputs = models[name], loss, results
        self._take_mean(list(chosen.values()))
        if others:
            say(f"chose {' + '.join(chosen)}")
        return outputs

    def calibrate(self, outputs: list[passes.Outputs]) -> float:
        """Returns the first kind's temperature."""
        held = [(q, each.pooled) for q, each in zip(self.kinds.values(), outputs, strict=True)]
        temperatures = calibration.calibrate(self.network, held)
        for name, each, temperature in zip(self.kinds, outputs, temperatures, strict=True):
            questions = self.kinds[name]
            table = passes.as_table(self.network.logits(each.pooled).detach(), questions)
            say(
                f"{name}: {passes.count_right(table, questions) / len(questions):.1%} right of "
                f"{len(questions)}; temperature {temperature:.2f}; calibration error "
                f"{calibration.error(table, questions):.3f}; mean gate {each.gate.mean():.3f}"
            )
        return temperatures[0]
