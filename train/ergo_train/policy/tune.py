"""`ergo-train policy --graph --questions`: tuning a policy to one graph, from answers alone."""

import argparse
import contextlib
import functools
import random
from collections import Counter
from pathlib import Path

import torch

from ergo_train import folder
from ergo_train.errors import UserError
from ergo_train.loop import Run, Trainer, pick_device, say, workers_for
from ergo_train.native import Tokenizer, shipped_model
from ergo_train.policy.answers import Row, read_answered
from ergo_train.policy.calibrate import UNFITTED
from ergo_train.policy.grammar import FORMAT_2_VOCABULARY, FORMAT_VERSION
from ergo_train.policy.graph import Asker, Episode, Graph, Guesser, Json
from ergo_train.policy.judging import judging_loss
from ergo_train.policy.network import Policy
from ergo_train.policy.prior import Prior
from ergo_train.policy.reinforce import DRAWS, Method, reinforce_loss
from ergo_train.policy.rollouts import roll_out
from ergo_train.policy.widen import vocabulary_of, widen_risk

LEAST_ROWS, HELD_SHARE, MOST_HELD = 10, 0.2, 500
JUDGED_EVERY = 4  # One question in so many also trains the verifier.


def split(rows: list[Row], path: Path) -> tuple[list[Row], list[Row]]:
    """Rows to learn from, and held-out ones. A question that is there twice is on one side."""
    questions = sorted({row.question for row in rows})
    if len(questions) < LEAST_ROWS:
        raise UserError(f"{path} has {len(questions)} questions; tuning needs {LEAST_ROWS} or more")
    count = min(round(HELD_SHARE * len(questions)), MOST_HELD)
    held = set(random.Random(0).sample(questions, count))
    return [r for r in rows if r.question not in held], [r for r in rows if r.question in held]


class Tuner:
    def __init__(self, args: argparse.Namespace, start: Path) -> None:
        self.graph = Graph(args.graph)
        self.network = Policy.load(start).to(pick_device(args.device))
        self.tokenizer = Tokenizer(self.network.base.tokenizer)
        self.config = folder.read_config(start, "policy", FORMAT_VERSION)
        self.prior = Prior(self.config.get("prior"))
        self.args, self.start = args, start
        knows = any(row[0] == "query" for row in vocabulary_of(self.config)["actions"])
        self.takes_queries: bool = self.config.get("takes_queries", knows)

    def method(self) -> Method:
        """One for each thread, since embeddings score for one at a time."""
        args = self.args
        if args.method == "shaping" and not args.embeddings:
            raise UserError("--method shaping needs --embeddings")
        guesser = Guesser(args.embeddings) if args.embeddings else None
        if guesser and not guesser.fits(self.graph):
            raise UserError(
                f"the embeddings in {args.embeddings} were made for another graph; run "
                f"`ergo-train embeddings --graph {args.graph} --out DIR`"
            )
        return Method(args.method, args.variance_penalty, guesser)

    def episode(self, row: Row) -> Episode:
        older = {} if self.takes_queries else {"vocabulary": FORMAT_2_VOCABULARY}
        return Episode(self.graph, self.tokenizer, {"question": row.question} | older)

    def check(self, rows: list[Row], path: Path) -> None:
        for row in rows:
            try:
                self.episode(row)
            except UserError as error:
                raise UserError(f'{path}: "{row.question[:60]}": {error}') from error

    def learn(self, method: Method, asker: Asker, rows: list[Row]) -> tuple[float, float]:
        """Add to the gradients. Returns the rows' summed rewards, and how many were right."""
        episodes = [self.episode(row) for row in rows]
        loss, earned, right = reinforce_loss(self.network, method, rows, episodes, self.prior)
        # The verifier shares the encoder, so it would drift unless it went on learning.
        judges = not method.walks_alone
        for row in rows[::JUDGED_EVERY] if judges else ():
            request = {"question": row.question}
            found = asker.contenders(self.graph, request, method.guesser)
            if marked := [f | {"right": method.is_right(row, f["outcome"])} for f in found]:
                loss = loss + judging_loss(self.network, [marked])
        torch.autograd.backward(loss / self.args.batch)
        return earned, right

    def export(self) -> None:
        kept = {"confidence": self.config.get("confidence", UNFITTED)}
        kept |= {"risk": widen_risk(self.config)} if "risk" in self.config else {}
        licence = self.args.licence if self.args.licence != "unspecified" else None
        config = {"licence": licence or self.config.get("licence"), **self.network.config(), **kept}
        config["takes_queries"] = self.takes_queries
        config["prior"] = self.prior.config(self.args.prior_threshold)
        folder.write_model(self.args.out, "policy", config, self.network)

    @torch.no_grad()
    def _walk_alone(self, method: Method, row: Row) -> Json:
        """A baseline's answers, by how often its lone walks end at each."""
        episode, votes = self.episode(row), Counter[tuple[object, ...]]()
        for walker in roll_out(self.network, [episode], DRAWS, 1, alone=True):
            answers = (method.outcome(episode, walker) or {}).get("answers", [])
            total = sum(answer[-1] for answer in answers)
            votes.update({tuple(a[:-1]): walker.draws * a[-1] / total for a in answers})
        return {
            "answers": [[*term, vote] for term, vote in votes.most_common()],
            "total": len(votes),
        }

    def answer(self, policy: Path, rows: list[Row]) -> list[Json]:
        method, asker = self.method(), Asker(policy)
        return [
            self._walk_alone(method, row)
            if method.walks_alone
            else asker.answer(self.graph, method.guesser, {"question": row.question})
            for row in rows
        ]


def score(rows: list[Row], outcomes: list[Json]) -> dict[str, float]:
    pairs = list(zip(rows, outcomes, strict=True))
    hits = {f"Hits@{n}": [row.is_hit(got, n) for row, got in pairs] for n in (1, 3, 10)}
    hits["whole set"] = [row.is_whole(got) for row, got in pairs]
    return {name: sum(marks) / len(rows) for name, marks in hits.items()}


def _say_scores(when: str, scores: dict[str, float], count: int) -> None:
    listed = ", ".join(f"{name} {value:.3f}" for name, value in scores.items())
    say(f"{when}, on {count} held-out questions: {listed}")


def tune(args: argparse.Namespace, recipe: dict[str, object]) -> None:
    if not (args.graph and args.questions) or args.data or args.tables or args.mistakes_of:
        raise UserError("give --graph and --questions together, and neither --data nor --tables")
    rows = read_answered(args.questions)
    rows, held = (rows, read_answered(args.dev)) if args.dev else split(rows, args.questions)
    if not (rows and held):
        raise UserError(f"{args.dev if rows else args.questions} holds no questions")
    start = args.start_from or shipped_model("policy")
    if start.resolve() == args.out.resolve():
        raise UserError(f"--out would overwrite {start}, which the tuning starts from")
    tuner = Tuner(args, start)
    tuner.check(rows, args.questions)
    tuner.check(held, args.dev or args.questions)
    with contextlib.suppress(UserError):  # A run that resumes keeps its counts.
        tuner.prior = Prior(folder.read_config(args.out, "policy", FORMAT_VERSION).get("prior"))
    _say_scores("before", before := score(held, tuner.answer(start, held)), len(held))

    def backward(step: int) -> tuple[float, float]:
        batch = random.Random(f"{args.seed} {step}").choices(rows, k=args.batch)
        shares = [batch[i :: len(learners)] for i in range(len(learners))]
        results = pool.map(lambda learn, own: learn(own), learners, shares)
        earned, right = map(sum, zip(*results, strict=True))
        return -earned / len(batch), right / len(batch)

    say(f"{args.steps} steps of {args.batch} of {len(rows)} questions; loss is minus the reward")
    with workers_for(tuner.network.encoder, args.precision) as (pool, workers):
        learners = [
            functools.partial(tuner.learn, tuner.method(), Asker(start))
            for _ in range(min(workers, args.batch))
        ]
        run = Run(args.out, args.steps, args.rate, args.head_rate, recipe)
        Trainer(tuner.network, run, tuner.export).train(backward)
    _say_scores("after", after := score(held, tuner.answer(args.out, held)), len(held))
    if after["Hits@1"] < before["Hits@1"]:
        say("warning: tuning made these worse; keep the policy that it started from")
    else:
        say(f"serve it with: ergo serve --graph NAME={args.graph} --policy NAME={args.out}")
