"""Rules with a case to decide, and the small edits that change the verdict."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace

from ergo_train.deduction import logic
from ergo_train.deduction.lexicon import pick
from ergo_train.deduction.logic import Statement, Theory

# The atoms. FIRST and SECOND lead to RESULT, and that to FURTHER. ASIDE leads to ASIDE_RESULT.
FIRST, SECOND, ASIDE, RESULT, FURTHER, ASIDE_RESULT = range(1, logic.ATOMS + 1)
CONDITIONS = (FIRST, SECOND, ASIDE)


@dataclass(frozen=True)
class Rule:
    conditions: tuple[int, ...]
    result: int
    # The conditions are "enough", "needed" or both ("exactly"); or the second is an "exception".
    strength: str = "enough"
    joiner: str = "and"
    closed: bool = False  # The text goes on: "Other members may not."

    def statements(self, who: int, sweeping: bool) -> list[Statement]:
        """A `sweeping` exception denies the result even to those whom the rule does not cover."""
        conditions, result, one = self.conditions, self.result, len(self.conditions) == 1
        forms: list[tuple[str, tuple[int, ...]]] = []
        if self.strength == "exception":
            covered, excepted = conditions
            forms.append(("if_and", (covered, -excepted, result)))
            forms.append(("if_and", (excepted if sweeping else covered, excepted, -result)))
        if self.strength in ("enough", "exactly"):
            forms.append(("if" if one else f"if_{self.joiner}", (*conditions, result)))
        if self.strength in ("needed", "exactly") or self.closed:
            forms.append(("if" if one else f"then_{self.joiner}", (result, *conditions)))
        return [Statement(form, parts, who) for form, parts in forms]


@dataclass(frozen=True)
class Case:
    rules: tuple[Rule, ...]  # They hold for everyone.
    facts: tuple[Statement, ...]
    claim: int  # An atom, asked of individual 0.

    def theory(self, sweeping: bool = False) -> Theory:
        rules = [s for rule in self.rules for who in (0, 1) for s in rule.statements(who, sweeping)]
        return Theory([*rules, *self.facts])

    def verdict(self) -> str | None:
        """None if the text contradicts itself, or if the verdict depends on how it is read."""
        theories = [self.theory(sweeping) for sweeping in (False, True)]
        verdicts = {t.verdict(logic.fact(self.claim)) if t.consistent else None for t in theories}
        return verdicts.pop() if len(verdicts) == 1 else None


def _signed(rng: random.Random, atom: int, negated: float) -> int:
    return -atom if rng.random() < negated else atom


def _rule(rng: random.Random, conditions: tuple[int, ...], result: int) -> Rule:
    strengths = {"enough": 62.0, "needed": 20, "exactly": 6}
    strength = pick(rng, strengths | {"exception": 14 * (len(conditions) == 2)})
    closed = strength == "enough" and rng.random() < 0.4
    result = _signed(rng, result, 0.25 * (strength == "enough"))
    return Rule(conditions, result, strength, rng.choice(("and", "or")), closed)


def _sample(rng: random.Random, kind: str, people: int, measured: set[int]) -> Case:
    """A comparison with a limit is `measured`: rules never negate one, and no claim asks it."""

    def condition(atom: int) -> int:
        return _signed(rng, atom, 0.12 * (atom not in measured))

    double = kind in ("and/or", "missing condition") or rng.random() < 0.3
    chained = kind == "broken chain" or rng.random() < 0.15
    atoms = [FIRST, SECOND] if double else [FIRST]
    rules = [_rule(rng, tuple(map(condition, atoms)), RESULT)]
    if chained:
        rules.append(_rule(rng, (RESULT if rng.random() < 0.3 else rules[0].result,), FURTHER))
    if kind == "unrelated rule" or rng.random() < (0.5 if kind == "broken chain" else 0.2):
        rules.append(_rule(rng, (condition(ASIDE),), ASIDE_RESULT))
    claim = FURTHER if chained else RESULT
    if FIRST not in measured and rng.random() < 0.15:  # From the result back to a condition.
        atoms[0], claim = claim, FIRST
    shares = dict.fromkeys(atoms, 0.85) | {ASIDE: 0.3}
    facts = [
        logic.fact(_signed(rng, atom, 0.4), who)
        for who in range(people)
        for atom, share in shares.items()
        if rng.random() < share * (0.7 if people > 1 else 1)
    ]
    return Case(tuple(rules), tuple(facts), claim)


def _with_rule(case: Case, index: int, rule: Rule) -> Case:
    return replace(case, rules=(*case.rules[:index], rule, *case.rules[index + 1 :]))


def _swap_atoms(case: Case, one: int, other: int) -> Case:
    """What was known of one atom is now known of the other."""
    swaps = {one: other, other: one, -one: -other, -other: -one}
    facts = (logic.fact(swaps.get(f.parts[0], f.parts[0]), f.who) for f in case.facts)
    return replace(case, facts=tuple(facts))


def _swap_results(case: Case) -> Case:
    first, *middle, last = case.rules
    swapped = replace(first, result=last.result), *middle, replace(last, result=first.result)
    return replace(case, rules=swapped)


def _break_chain(rng: random.Random, case: Case) -> Case:
    if len(case.rules) == 3 and rng.random() < 0.5:
        return _swap_results(case)
    link = case.rules[1]
    other = ASIDE_RESULT if link.conditions[0] > 0 else -ASIDE_RESULT
    return _with_rule(case, 1, replace(link, conditions=(other,)))


def _use_other_rule(rng: random.Random, case: Case) -> Case:
    if rng.random() < 0.4:
        return _swap_results(case)
    return _swap_atoms(case, *rng.choice(((FIRST, ASIDE), (RESULT, ASIDE_RESULT))))


def _swap_people(rng: random.Random, case: Case) -> Case:
    atom = rng.choice((None, FIRST, SECOND))  # None swaps everything.
    facts = (
        replace(f, who=1 - f.who) if atom in (None, abs(f.parts[0])) else f for f in case.facts
    )
    return replace(case, facts=tuple(facts))


def _swap_joiner(_: random.Random, case: Case) -> Case:
    rule = case.rules[0]
    return _with_rule(case, 0, replace(rule, joiner="or" if rule.joiner == "and" else "and"))


def _deny(case: Case, atom: int) -> Case:
    facts = (
        logic.fact(-f.parts[0]) if abs(f.parts[0]) == atom and not f.who else f for f in case.facts
    )
    return replace(case, facts=tuple(facts))


def _lose_condition(rng: random.Random, case: Case) -> Case:
    atom = rng.choice((FIRST, SECOND))
    if rng.random() < 0.5:
        return _swap_atoms(case, atom, ASIDE)
    return replace(case, facts=tuple(f for f in case.facts if abs(f.parts[0]) != atom or f.who))


def _close(_: random.Random, case: Case) -> Case:
    rule = case.rules[0]
    return _with_rule(case, 0, replace(rule, closed=not rule.closed and rule.strength == "enough"))


def _turn_round(_: random.Random, case: Case) -> Case:
    rule = case.rules[0]
    if rule.strength != "needed":
        return case
    return _with_rule(case, 0, replace(rule, strength="enough"))


# Each kind of pair: how common it is, and the edit that makes its second half.
KINDS: dict[str, tuple[float, Callable[[random.Random, Case], Case]]] = {
    "broken chain": (13, _break_chain),
    "unrelated rule": (11, _use_other_rule),
    "another's fact": (13, _swap_people),
    "and/or": (12, _swap_joiner),
    "missing condition": (10, _lose_condition),
    "limit": (19, lambda _, case: _deny(case, FIRST)),
    "other cases": (6, _close),
    "if/only if": (6, _turn_round),
    "denied fact": (10, lambda rng, case: _deny(case, rng.choice((FIRST, SECOND, RESULT)))),
}


def _askable(case: Case) -> bool:
    stated = any(abs(f.parts[0]) == case.claim and not f.who for f in case.facts)
    natural = all(rule.result > 0 or rule.strength == "enough" for rule in case.rules)
    return bool(case.facts) and natural and not stated


def sample_pair(rng: random.Random, kind: str, people: int, measured: set[int]) -> list[Case]:
    """Two cases, one edit apart, with different verdicts."""
    while True:
        case = _sample(rng, kind, people, measured)
        pair = [case, KINDS[kind][1](rng, case)]
        if pair[0] != pair[1] and all(map(_askable, pair)):
            verdicts = {half.verdict() for half in pair}
            if len(verdicts) == 2 and None not in verdicts:
                return rng.sample(pair, 2)
