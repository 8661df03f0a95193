"""Fitting `confidence`, `risk` and the default `min_confidence`, on graphs not trained on."""

import math
from dataclasses import dataclass

import torch
from torch.nn import functional

from ergo_train.policy.examples import Example
from ergo_train.policy.grammar import RISK_FEATURES
from ergo_train.policy.graph import Asker, Json
from ergo_train.policy.judging import contend

ALWAYS_JUDGED = 2
MOST_WRONG = {
    "analyst": 0.04,
    "spider-rows": 0.075,
    "written fields": 0.05,
    "written questions": 0.05,
    "written follow-ups": 0.08,
}  # Of all questions.
# A doubt never counts for a reading. Some are too rare in a development set to be fitted there.
HIGHEST_WEIGHTS = {
    "contrary": -2.0,
    "ungrounded": -2.5,
    "unsaid_flags": -1.5,
    "keys_left": -1.5,
    "stand_ins": -1.0,
    "repeats_counted": -4.5,
    "other_form": -2.0,
    "conditions_lost": -2.5,
    "misread": -6.0,
}
FREE_TERMS = ("bias", "search", "judge", "shape", "steps")
LEAST = 0.05  # Below this, a reading is not worth showing.
UNFITTED: Json = {  # The search's own probabilities, with no verifier.
    "far_ahead": 0,
    "least": 0.01,
    "alone": {"bias": 0, "search": 1, "empty": 0},
    "judged": {"bias": 0, "search": 1, "empty": 0, "judge": 0},
}


@dataclass
class Trial:
    example: Example
    contenders: list[Json]


def run_trials(asker: Asker, examples: list[Example]) -> list[Trial]:
    return [Trial(each, contend(asker, each, {"judge": True}, False)) for each in examples]


def _regress(
    rows: list[list[float]],
    marks: list[bool],
    start: list[float],
    offsets: list[float] | None = None,
) -> list[float]:
    """Logistic regression, drawn gently toward `start` so that few rows still give a sane fit."""
    x = torch.tensor(rows, dtype=torch.float64).view(-1, len(start))
    y = torch.tensor(marks, dtype=torch.float64)
    prior = torch.tensor(start, dtype=torch.float64)
    fixed = torch.tensor(offsets or 0.0, dtype=torch.float64)
    weights = prior.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        total = functional.binary_cross_entropy_with_logits(x @ weights + fixed, y, reduction="sum")
        total = total + (weights - prior).square().sum() / 2
        total.backward()
        return total

    optimizer.step(loss)
    return [round(weight, 4) for weight in weights.tolist()]


def _fit(trials: list[Trial]) -> dict[str, float]:
    contenders = [each for trial in trials for each in trial.contenders]
    free = dict.fromkeys(contenders[0]["terms"] if contenders else (), 0) | UNFITTED["judged"]
    held: dict[str, float] = {}
    while True:
        rows = [[each["terms"][name] for name in free] for each in contenders]
        offsets = [sum(w * each["terms"][name] for name, w in held.items()) for each in contenders]
        marks = [each["right"] for each in contenders]
        weights = dict(zip(free, _regress(rows, marks, list(free.values()), offsets), strict=True))
        highest = {name: HIGHEST_WEIGHTS.get(name, 0) for name in free if name not in FREE_TERMS}
        if not (past := {name: most for name, most in highest.items() if weights[name] > most}):
            return weights | held
        held |= past
        free = {name: start for name, start in free.items() if name not in past}


def _scale_of(trial: Trial) -> str:
    return "queries" if trial.example.graph.is_tables else "judged"


def best(trial: Trial, settings: Json) -> tuple[float, Json | None]:
    """The contender that a server would put first, after its confidence."""
    scale = settings[_scale_of(trial)]
    logits = [
        sum(w * each["terms"][name] for name, w in scale.items()) for each in trial.contenders
    ]
    chances = [1 / (1 + math.exp(-logit)) for logit in logits]
    if not chances:
        return 0, None
    return max(chances) / max(sum(chances), 1), trial.contenders[chances.index(max(chances))]


def shares(trials: list[Trial], settings: Json, bar: float) -> tuple[float, float]:
    """The share right of those that have an answer, and the share wrong of all."""
    right = wrong = 0
    for trial in trials:
        confidence, first = best(trial, settings)
        if first and confidence >= bar:
            right += first["right"]
            wrong += not first["right"] and bool(
                trial.example.is_answerable or first["outcome"]["total"]
            )
    answerable = sum(trial.example.is_answerable for trial in trials)
    return right / max(answerable, 1), wrong / max(len(trials), 1)


def calibrate(sets: dict[str, list[Trial]]) -> Json:
    """The "confidence" of a policy's config.json."""
    settings = UNFITTED | {"far_ahead": ALWAYS_JUDGED, "least": LEAST}
    for name in "judged", "queries":
        settings[name] = _fit(
            [t for trials in sets.values() for t in trials if _scale_of(t) == name]
        )

    def is_safe(bar: float) -> bool:
        return all(shares(own, settings, bar)[1] <= MOST_WRONG[name] for name, own in sets.items())

    return settings | {"sure": next(filter(is_safe, (n / 100 for n in range(50, 100))), 0.99)}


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
    bars = sorted({0, 0.5, 0.7, 0.8, 0.9, settings["sure"]})
    points = ("{}: {:.1%} / {:.1%}".format(bar, *shares(trials, settings, bar)) for bar in bars)
    return f"{len(trials)} questions; right / wrong by min_confidence, {', '.join(points)}"
