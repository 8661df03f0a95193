"""Fitting `confidence`, `risk` and the least that gets an answer, on graphs not trained on."""

import math
from dataclasses import dataclass

import torch
from torch.nn import functional

from ergo_train.policy.grammar import RISK_FEATURES
from ergo_train.policy.graph import Asker, Json
from ergo_train.policy.judging import contend
from ergo_train.policy.teacher import Example

FAR_AHEAD = 0.98
MOST_REFUSED = 0.04  # Of the questions that have an answer.
UNFITTED: Json = {  # The search's own probabilities, with no reranker.
    "far_ahead": 0,
    "least": 0.01,
    "alone": {"bias": 0, "search": 1, "empty": 0},
    "judged": {"bias": 0, "search": 1, "empty": 0, "judge": 0},
}


@dataclass
class Trial:
    example: Example
    contenders: list[Json]


def run_trials(asker: Asker, examples: list[Example], judged: bool) -> list[Trial]:
    return [Trial(each, contend(asker, each, {"judge": judged}, False)) for each in examples]


def _terms(contender: Json) -> dict[str, float]:
    """As ergo_rank_contenders() in core/ask/findings.c."""
    p = min(contender["probability"], 1 - 1e-4)
    odds, verdict = math.log(p / (1 - p)), contender["verdict"] or 0
    return {"bias": 1, "search": odds, "empty": contender["is_empty"], "judge": verdict}


def _regress(rows: list[list[float]], marks: list[bool], start: list[float]) -> list[float]:
    """Logistic regression, drawn gently toward `start` so that few rows still give a sane fit."""
    x = torch.tensor(rows, dtype=torch.float64).view(-1, len(start))
    y = torch.tensor(marks, dtype=torch.float64)
    prior = torch.tensor(start, dtype=torch.float64)
    weights = prior.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        total = functional.binary_cross_entropy_with_logits(x @ weights, y, reduction="sum")
        total = total + (weights - prior).square().sum() / 2
        total.backward()
        return total

    optimizer.step(loss)
    return [round(weight, 4) for weight in weights.tolist()]


def _fit(contenders: list[Json], start: dict[str, float]) -> dict[str, float]:
    rows = [[_terms(each)[name] for name in start] for each in contenders]
    weights = _regress(rows, [each["right"] for each in contenders], list(start.values()))
    return dict(zip(start, weights, strict=True))


def _is_judged(trial: Trial, far_ahead: float) -> bool:
    return bool(trial.contenders) and trial.contenders[0]["probability"] < far_ahead


def best(trial: Trial, settings: Json) -> tuple[float, Json | None]:
    """The contender that a server would put first, after its confidence."""
    scale = settings["judged" if _is_judged(trial, settings["far_ahead"]) else "alone"]
    logits = [sum(w * _terms(each)[name] for name, w in scale.items()) for each in trial.contenders]
    chances = [1 / (1 + math.exp(-logit)) for logit in logits]
    if not chances:
        return 0, None
    return max(chances) / max(sum(chances), 1), trial.contenders[chances.index(max(chances))]


def calibrate(trials: list[Trial], judged: bool) -> Json:
    """The "confidence" of a policy's config.json."""
    settings = UNFITTED | {"far_ahead": FAR_AHEAD if judged else 0}
    for name in "alone", "judged":
        own = (t for t in trials if _is_judged(t, settings["far_ahead"]) == (name == "judged"))
        settings[name] = _fit([each for trial in own for each in trial.contenders], UNFITTED[name])
    chances = sorted(best(trial, settings)[0] for trial in trials if trial.example.is_answerable)
    least = chances[int(MOST_REFUSED * len(chances))]
    return settings | {"least": round(max(least, UNFITTED["least"]), 4)}


def answered_steps(trials: list[Trial], settings: Json) -> tuple[list[list[float]], list[bool]]:
    """The features of each step that a server would show, and whether its final answer is wrong."""
    served = (best(trial, settings) for trial in trials)
    given = [first for confidence, first in served if first and confidence >= settings["least"]]
    steps = [(row, not first["right"]) for first in given for row in first["risk_features"]]
    return [row for row, _ in steps], [wrong for _, wrong in steps]


def fit_risk(trials: list[Trial], settings: Json) -> list[float]:
    """The "risk" of a policy's config.json: Eq. 5, as core/policy/risk.c applies it."""
    return _regress(*answered_steps(trials, settings), [0] * RISK_FEATURES)


def summary(trials: list[Trial], settings: Json) -> str:
    right, refused, sure, stopped = [], [], [], []
    for trial in trials:
        confidence, first = best(trial, settings)
        answered = first is not None and confidence >= settings["least"]
        if trial.example.is_answerable:
            right.append(bool(first and answered and first["right"]))
            refused.append(not answered)
        else:
            stopped.append(not answered or bool(first and not first["outcome"]["total"]))
        if first and confidence >= 0.8:
            sure.append(first["right"])

    def share(flags: list[bool]) -> str:
        return f"{sum(flags) / max(len(flags), 1):.1%} of {len(flags)}"

    text = f"right {share(right)}, refused {share(refused)}; right at 0.8 or more {share(sure)}"
    return text + (f"; unanswerable stopped {share(stopped)}" if stopped else "")
