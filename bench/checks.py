"""What each of the three checks adds to a policy's `confidence`.

It is fitted again without each check's terms, on the development sets over tables. The bar is then
set so that a fixed share of all questions is wrong, and the share right is printed.
"""

import argparse
import random
from pathlib import Path

from ergo_train.policy.calibrate import Trial, calibrate, run_trials, shares
from ergo_train.policy.graph import Asker
from ergo_train.policy.sources import read_development

SEARCH = {"bias", "search", "empty", "steps"}
CHECKS = {"the shape": {"shape"}, "the verifier": {"judge"}}  # Any other term is of what is left.


def without(trial: Trial, terms: set[str]) -> Trial:
    blank = dict.fromkeys(terms, 0)
    return Trial(trial.example, [c | {"terms": c["terms"] | blank} for c in trial.contenders])


def right_at(trials: list[Trial], most_wrong: float) -> float:
    settings = calibrate({"written questions": trials})
    points = (shares(trials, settings, bar / 100) for bar in range(100))
    return next((right for right, wrong in points if wrong <= most_wrong), 0)


def report(trials: list[Trial], most_wrong: float) -> None:
    terms = {name for trial in trials for each in trial.contenders for name in each["terms"]}
    checks = {"what is left over": terms.difference(SEARCH, *CHECKS.values())} | CHECKS
    print(f"{len(trials)} questions; the share right when {most_wrong:.0%} are wrong")
    for name, left_out in ({"nothing": set()} | checks | {"all three": terms - SEARCH}).items():
        right = right_at([without(trial, left_out) for trial in trials], most_wrong)
        print(f"{right:6.1%}  without {name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, help="the data folder's tables/")
    parser.add_argument("--policy", type=Path, default=Path(__file__).parents[1] / "models/policy")
    parser.add_argument("--rows", type=int, default=500, help="of each set (%(default)s)")
    parser.add_argument("--wrong", type=float, default=0.04, help="(%(default)s)")
    args = parser.parse_args()
    asker, trials = Asker(args.policy), []
    for examples in read_development(args.tables).values():
        own = [each for each in examples if each.graph.is_tables]
        trials += run_trials(asker, random.Random(0).sample(own, min(args.rows, len(own))))
    report(trials, args.wrong)


if __name__ == "__main__":
    main()
