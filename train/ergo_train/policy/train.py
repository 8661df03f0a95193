"""`ergo-train policy`: imitation of known trees, with the verifier beside it."""

import argparse
import contextlib
import functools
import itertools
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn import functional

from ergo_train.crew import Learn, Score, crew_of
from ergo_train.encoder import Base, Lora
from ergo_train.errors import UserError
from ergo_train.folder import read_config, write_model
from ergo_train.loop import Run, Trainer, one_thread_each, pick_device, say
from ergo_train.native import Tokenizer
from ergo_train.policy.calibrate import UNFITTED, Trial, calibrate, fit_risk, run_trials, summary
from ergo_train.policy.examples import Demonstration, Example
from ergo_train.policy.goals import UnteachableError
from ergo_train.policy.grammar import FORMAT_VERSION, SHAPE_PARTS
from ergo_train.policy.graph import Asker, Json
from ergo_train.policy.judging import contend, judging_loss
from ergo_train.policy.network import Policy, Reading, Sizes
from ergo_train.policy.prior import Prior
from ergo_train.policy.queries.teaching import spoiled_pair
from ergo_train.policy.renaming import renamed
from ergo_train.policy.sources import Source, in_turn, read_development, read_sources
from ergo_train.policy.spotter import Spotter
from ergo_train.policy.teacher import demonstrate
from ergo_train.policy.tune import tune

ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
MAX_TRIES = 1000
PRIOR_EPISODES = 20  # For each row of --calibrate-on.
SPOILED_SHARE, SHAPE_WEIGHT = 0.15, 0.3
COOLING_SHARE = 0.7  # Of the steps. Until then the rate is steady, so --steps may still change.
JUDGED_SHARE = 0.2  # Of a batch's questions, once there is a policy whose mistakes to learn.
JUDGED_FROM = 0.45  # Of the steps: from here on it learns its own.
LEAST_STEPS_TO_JUDGE = 500  # A shorter run's own mistakes are not those that it will make.
STEPS_PER_EXPORT = 200  # So that those mistakes are recent ones.
RENAMED_SHARE = 0.25  # Of the questions over tables.


def _draw(source: Source, rng: random.Random) -> tuple[Example, Json]:
    """Few labels make a step cheap; now and then the policy sees as many as a server shows."""
    example, showing = source.draw(rng), {"seed": rng.getrandbits(48) + 1}
    if rng.random() < 0.85:
        showing |= {"relations": rng.randint(7, 22), "classes": rng.randint(3, 8)}
    if rng.random() < RENAMED_SHARE and example.plan:
        example = renamed(example, rng)
    if rng.random() < 0.08:
        example = replace(example, question=example.question.lower())
    if rng.random() < 0.1:
        example = replace(example, question=example.question.rstrip("?. "))
    return example, showing


def draw(source: Source, tokenizer: Tokenizer, rng: random.Random) -> Demonstration:
    for _ in range(MAX_TRIES):
        example, showing = _draw(source, rng)
        with contextlib.suppress(UnteachableError):
            return demonstrate(example, tokenizer, rng, showing)
    raise UserError(f"none of {MAX_TRIES} questions in a row fits its graph")


def draw_contenders(source: Source, asker: Asker, rng: random.Random) -> list[Json]:
    try:
        return contend(asker, *_draw(source, rng), strict=True)
    except UserError:  # Too long.
        return []


def _shape_loss(reading: Reading, batch: list[Demonstration]) -> Tensor:
    unknown = [-100] * SHAPE_PARTS  # What cross_entropy() passes over.
    shapes = torch.tensor([each.last.shape if each.last else unknown for each in batch])
    wanted = shapes.to(reading.shapes.device)
    return SHAPE_WEIGHT * functional.cross_entropy(reading.shapes.mT, wanted, reduction="sum")


def imitation_loss(
    network: Policy, spotter: Spotter, batch: list[Demonstration]
) -> tuple[Tensor, int]:
    """The summed loss, and for how many questions every step is right."""
    batch = sorted(batch, key=lambda demonstration: -len(demonstration.steps))
    reading = network.read([demonstration.question for demonstration in batch])
    losses, wrong = [spotter.loss(reading.labels, batch), _shape_loss(reading, batch)], set()
    for t, log_probabilities in enumerate(network(batch, reading)):
        right = torch.zeros(log_probabilities.shape, dtype=torch.bool)
        for b, best in enumerate(log_probabilities.argmax(-1).tolist()):
            right[b, batch[b].steps[t].right] = True
            if best not in batch[b].steps[t].right:
                wrong.add(b)
        kept = log_probabilities.masked_fill(~right.to(log_probabilities.device), -torch.inf)
        losses.append(-kept.logsumexp(-1).sum())
    return torch.stack(losses).sum(), len(batch) - len(wrong)


class _Learner:
    def __init__(
        self, args: argparse.Namespace, network: Policy, spotter: Spotter, sources: list[Source]
    ) -> None:
        self.args, self.network, self.spotter, self.sources = args, network, spotter, sources
        self.tokenizer = Tokenizer(network.base.tokenizer)
        self.asker = Asker(args.mistakes_of) if args.mistakes_of else None
        self.asker_saved = 0.0

    def _follow_own_mistakes(self) -> None:
        """Those of the weights that were saved last."""
        if (saved := (self.args.out / "model.safetensors").stat().st_mtime) != self.asker_saved:
            self.asker, self.asker_saved = Asker(self.args.out), saved

    def learn(self, step: int) -> Score:
        """Add to the gradients. The score is imitation's."""
        args, rng = self.args, random.Random(f"{self.args.seed} {step}")
        if not args.mistakes_of and step >= max(LEAST_STEPS_TO_JUDGE, JUDGED_FROM * args.steps):
            self._follow_own_mistakes()
        turns = range(step * args.batch, (step + 1) * args.batch)
        picked = list(in_turn(self.sources, turns, args.seed))
        judged = round(JUDGED_SHARE * args.batch) if self.asker else 0
        found = (draw_contenders(s, self.asker, rng) for s in picked[:judged] if self.asker)
        batch = [draw(source, self.tokenizer, rng) for source in picked[judged:]]
        spoiled = (spoiled_pair(each, rng) for each in batch if rng.random() < SPOILED_SHARE)
        if groups := [group for group in (*found, *spoiled) if group]:
            torch.autograd.backward(judging_loss(self.network, groups) / args.batch)
        loss, right = imitation_loss(self.network, self.spotter, batch)
        torch.autograd.backward(loss / args.batch)
        return loss.item() / len(batch), right / len(batch)


def _fit_confidence(args: argparse.Namespace) -> Json:
    def try_out(rows: list[Example]) -> list[Trial]:
        return run_trials(
            Asker(args.out), random.Random(0).sample(rows, min(args.calibrate_on, len(rows)))
        )

    sets = read_development(args.tables)
    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        trials = dict(zip(sets, pool.map(try_out, sets.values()), strict=True))
    pooled = [trial for own in trials.values() for trial in own]
    settings = calibrate(trials)
    for name, own in trials.items():
        say(f"{name}, not trained on: {summary(own, settings)}")
    return {"confidence": settings, "risk": fit_risk(pooled, settings)}


def count_prior(sources: dict[str, Source], tokenizer: Tokenizer, count: int) -> Prior:
    """On a whole graph every order earns the same, so known trees serve as well as the policy's own
    episodes. Half are over Wikidata, since only a large graph has large fan-outs."""
    prior, rng = Prior(), random.Random(0)
    mix = [*sources.values(), *[sources.get("wikidata")] * len(sources)]
    for source in itertools.islice(itertools.cycle(filter(None, mix)), count):
        if (episode := draw(source, tokenizer, rng).episode) and not episode.graph.is_tables:
            prior.count(episode.orders(None), lambda _: 0)
    return prior


def train(args: argparse.Namespace, recipe: dict[str, object]) -> None:
    if args.graph or args.questions:
        return tune(args, recipe)
    earlier = read_config(args.start_from, "policy", FORMAT_VERSION) if args.start_from else {}
    if earlier and not args.encoder:
        base = Base.of_model(earlier, args.start_from)
    else:
        base = Base.find(args.encoder or ENCODER)
    sources = read_sources(args.data, args.tables, args.seed, Tokenizer(base.tokenizer))
    lora = Lora(args.lora_rank, 2.0 * args.lora_rank, args.lora_from)
    network = Policy(base, lora, Sizes())
    if args.start_from:
        network.start_from(args.start_from)
    spotter = Spotter(network.encoder.width)
    learned = nn.ModuleDict({"network": network, "spotter": spotter}).to(pick_device(args.device))
    config = {"licence": args.licence, **network.config(), "confidence": UNFITTED}
    if "prior" in earlier:  # Its counts do not depend on the weights.
        config["prior"] = Prior(earlier["prior"]).config(args.prior_threshold)
    export = functools.partial(write_model, args.out, "policy", config, network)
    learner = _Learner(args, network, spotter, list(sources.values()))
    fixed = {name: value for name, value in recipe.items() if name != "steps"}
    run = Run(args.out, args.steps, args.rate, args.head_rate, fixed, 0, COOLING_SHARE)
    say(f"{args.steps} steps of {args.batch} questions, from {', '.join(sources)}")

    def backward(learn: Learn, step: int) -> Score:
        if step % STEPS_PER_EXPORT == 0:
            export()
        return learn(step)

    with (
        one_thread_each(network.encoder, args.precision) as workers,
        crew_of(workers, learned, learner.learn) as learn,
    ):
        Trainer(learned, run, export).train(functools.partial(backward, learn))
    if args.calibrate_on and "prior" not in config:
        prior = count_prior(sources, learner.tokenizer, PRIOR_EPISODES * args.calibrate_on)
        config["prior"] = prior.config(args.prior_threshold)
        export()
    if args.calibrate_on:
        config |= _fit_confidence(args)
        export()
    say(f"serve it with: ergo serve --policy {args.out}")
