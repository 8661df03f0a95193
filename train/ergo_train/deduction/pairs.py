"""Minimal pairs: two questions that differ in one small thing, and in their answer.

Both have the same stem and options, so only reading the passage gets both right.
"""

import random

from ergo_train.deduction import cases, hints, scenes
from ergo_train.deduction.case_wording import CaseWriter
from ergo_train.deduction.cases import Case
from ergo_train.deduction.lexicon import Lexicon, pick
from ergo_train.deduction.logic import FALSE, OPEN, TRUE
from ergo_train.deduction.question import Draft, as_row


def _passage(writer: CaseWriter) -> str:
    rules = [writer.rule(index) for index in range(len(writer.case.rules))]
    facts = [*map(hints.sentence, writer.facts())]
    writer.begin("passage")
    rng = writer.rng
    if rng.random() < 0.5:
        rng.shuffle(rules)
    if writer.scene.noun and rng.random() < 0.2:
        rules.insert(
            rng.choice((0, len(rules))), hints.sentence(writer.phrase("case_frames.filler"))
        )
    if len(rules) > 1 and rng.random() < 0.08:
        label = rng.choice(("{}. ", "Rule {}: ", "Clause {}. ", "({}) "))
        rules = [label.format(number) + text for number, text in enumerate(rules, 1)]
    return " ".join(facts + rules if rng.random() < 0.12 else rules + facts)


def _question(writer: CaseWriter, decided: bool) -> tuple[str, dict[str, str]]:
    """The stem, and the option for each verdict. If both halves are `decided`, two may do."""
    writer.begin("question")
    rng, claim = writer.rng, writer.case.claim
    options = {OPEN: writer.phrase("answers.open")}
    if rng.random() < 0.3:
        stem = writer.phrase("case_frames.statements").format(q=writer.ask())
        options |= {TRUE: writer.claim(claim), FALSE: writer.claim(-claim)}
    else:
        template = writer.phrase("stems.whether" if rng.random() < 0.4 else "case_frames.whether")
        stem = template.format(q=writer.ask(), x=writer.claim(claim))
        worded = "true, false" in template or template.endswith(":")
        answers = "true/false" if worded else writer.phrase("answers.whether")
        options[TRUE], options[FALSE] = answers.split("/")
        decided = decided and not worded
    if decided and rng.random() < 0.2:
        del options[OPEN]
    style = rng.choice((hints.sentence, hints.capitalise, hints.capitalise))
    order = rng.sample(list(options), len(options))
    return hints.sentence(stem), {verdict: style(options[verdict]) for verdict in order}


def _cues(case: Case, people: int) -> tuple[str, ...]:
    """What a reader could see without reasoning. None of it should favour an answer."""
    first = case.rules[0]
    return (
        f"{len(case.rules)} rules",
        f"{len(case.facts)} facts",
        f"{people} people",
        f"{first.strength} {first.closed}",
        first.joiner if len(first.conditions) > 1 else "one condition",
        f"denied fact {any(fact.parts[0] < 0 for fact in case.facts)}",
        f"denied result {any(rule.result < 0 for rule in case.rules)}",
    )


def sample_kind(rng: random.Random) -> str:
    kind: str = pick(rng, {kind: weight for kind, (weight, _) in cases.KINDS.items()})
    return kind


def draft(rng: random.Random, lexicon: Lexicon, kind: str) -> list[Draft]:
    people = 2 if kind == "another's fact" or rng.random() < 0.15 else 1
    measured = {cases.FIRST} if kind == "limit" or rng.random() < 0.15 else set()
    if rng.random() < 0.15:
        measured.add(rng.choice(cases.CONDITIONS))
    scene = scenes.sample(rng, lexicon, people, measured)
    halves, seed = cases.sample_pair(rng, kind, people, measured), rng.random()
    verdicts = [half.verdict() for half in halves]
    drafts = []
    for half, verdict in zip(halves, verdicts, strict=True):
        writer = CaseWriter(lexicon, scene, half, seed)
        stem, options = _question(writer, OPEN not in verdicts)
        label = [each == verdict for each in options].index(True)
        row = as_row([_passage(writer), stem, *options.values()], label, kind)
        drafts.append(Draft(row, list(options), _cues(half, people)))
    return drafts
