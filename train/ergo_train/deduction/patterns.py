"""The shapes of argument, and the claims that may be asked about one."""

import itertools
import random
import re
from dataclasses import dataclass

from ergo_train.deduction import logic
from ergo_train.deduction.lexicon import pick
from ergo_train.deduction.logic import Statement, Theory

# Each premise is a form and its atoms. "-a" is negated; "?a" is negated or not; "?" is any atom so
# far, negated or not. "rule" is any conditional, and "mood" any of all, no, some and some-not.
_PATTERNS: dict[tuple[str, str], float] = {
    ("plain facts", "fact ?a"): 0.5,
    ("plain facts", "fact ?a; fact ?b"): 1.5,
    ("plain facts", "and ?a ?b"): 0.5,
    ("modus ponens", "if a b; fact a"): 7,
    ("modus tollens", "if a b; fact -b"): 8,
    ("affirming the consequent", "if a b; fact b"): 6,
    ("denying the antecedent", "if a b; fact -a"): 6,
    ("only if", "only a b; fact ?"): 10,
    ("unless", "unless -a b; fact ?"): 9,
    ("if and only if", "iff a b; fact ?"): 3,
    ("contraposition", "rule a b"): 6,
    ("chain", "rule a b; rule b c; fact a"): 3.5,
    ("chain", "rule a b; rule b c; fact -c"): 3.5,
    ("chain", "rule a b; rule b c; fact ?"): 4,
    ("chain", "rule a b; rule b c"): 3,
    ("chain", "if a b; if b c; if c d; fact ?"): 2,
    ("two rules", "rule a b; rule c d; fact ?"): 2,
    ("two rules", "rule a b; rule c b; fact ?"): 1.5,
    ("two rules", "rule a b; rule a c; fact ?"): 1.5,
    ("either/or", "or a b; fact -a"): 3,
    ("either/or", "or a b; fact -b"): 3,
    ("either/or", "inclusive a b; fact ?"): 2.5,
    ("either/or", "xor a b; fact ?"): 2.5,
    ("either/or", "nand a b; fact ?"): 2,
    ("either/or", "or3 a b c; fact -a; fact -c"): 0.7,
    ("either/or", "or3 a b c; and -a -b"): 0.5,
    ("either/or", "or3 a b c; fact -b"): 0.7,
    ("either/or", "or a b; rule b c; fact ?"): 2,
    ("dilemma", "or a b; if a c; if b c"): 2.5,
    ("dilemma", "or a b; if a c; if b d"): 2.5,
    ("dilemma", "or a b; if a c; if d c"): 0.7,
    ("dilemma", "or -c -d; if a c; if b d"): 0.7,
    ("dilemma", "if a b; if -a b"): 0.4,
    ("compound rule", "if_and a b c; fact ?a; fact ?b"): 1.2,
    ("compound rule", "if_and a b c; fact a; fact ?c"): 0.8,
    ("compound rule", "if_and a b c; fact ?"): 0.8,
    ("compound rule", "if_or a b c; fact ?"): 1.5,
    ("compound rule", "then_and a b c; fact ?"): 1.5,
    ("compound rule", "then_or a b c; fact a; fact ?b"): 0.7,
    ("class and individual", "all a b; fact ?"): 11,
    ("class and individual", "all a -b; fact ?"): 5,
    ("class and individual", "some a ?b; fact ?"): 3,
    ("class and individual", "all a b; all b ?c; fact ?"): 4,
    ("class and individual", "all_or a b c; fact a; fact ?b"): 0.7,
    ("conversion", "mood a b"): 3,
    ("syllogism", "all a b; all b ?c"): 6,
    ("syllogism", "some a b; all b ?c"): 6,
    ("syllogism", "all a b; some b ?c"): 4,
    ("syllogism", "all a b; all c ?b"): 4,
    ("syllogism", "all a ?b; some a ?c"): 2,
    ("syllogism", "all a ?b; some c ?b"): 3,
    ("syllogism", "mood a b; mood b c"): 4,
    ("syllogism", "mood a b; all b c; all c ?d"): 1.2,
}

# A model that starts on these learns to match clauses and their negations far sooner.
_EASY = {
    (kind, pattern): weight * (30 if kind == "plain facts" else 1)
    for (kind, pattern), weight in _PATTERNS.items()
    if kind == "plain facts" or re.fullmatch(r"(if|or|all) a b; fact \S+", pattern)
}


@dataclass(frozen=True)
class Argument:
    kind: str
    premises: list[Statement]
    atoms: int  # The premises use atoms 1 to this.

    @property
    def quantified(self) -> bool:
        return any(premise.quantified for premise in self.premises)


def _premise(rng: random.Random, text: str, signs: list[int], used: int) -> Statement:
    form, *words = text.split()
    if form == "mood":
        form, words = rng.choice(("all", "some")), [words[0], f"?{words[1]}"]
    if form == "rule":
        form = pick(rng, {"if": 80, "only": 11, "unless": 9})
    if form == "some" and rng.random() < 0.15:
        form = "many"
    parts = []
    for word in words:
        atom = rng.randrange(used) if word == "?" else "abcd".index(word[-1])
        negated = word[0] == "-" or (word[0] == "?" and rng.random() < 0.45)
        parts.append((atom + 1) * signs[atom] * (-1 if negated else 1))
    return Statement(form, tuple(parts))


def sample(rng: random.Random, easy: bool = False) -> Argument:
    kind, pattern = pick(rng, _EASY if easy else _PATTERNS)
    texts = pattern.split("; ")
    used = len({word[-1] for text in texts for word in text.split()[1:]} - {"?"})
    classes = pattern.startswith(("all", "some", "mood"))
    rate = 0.0 if classes else 0.08 if "or" in pattern or "and" in pattern else 0.17
    signs = [-1 if rng.random() < rate else 1 for _ in range(used)]
    if kind == "unless" and rng.random() < 0.4:
        signs = [1, -1]
    return Argument(kind, [_premise(rng, text, signs, used) for text in texts], used)


def _compound_claims(argument: Argument, theory: Theory) -> list[Statement]:
    """Over undecided atoms only: nobody says "if A, B" because A is known to be false."""
    atoms = [a for a in range(1, argument.atoms + 1) if theory.verdict(logic.fact(a)) == logic.OPEN]
    forms = {premise.form for premise in argument.premises}
    claims = []
    for a, b in itertools.permutations(atoms, 2):
        for parts in ((a, b), (-a, -b), (a, -b), (-a, b)):
            if forms & {"or", "or3"}:
                claims += [Statement("or", parts)] * (a < b and parts[0] * parts[1] > 0)
            elif not forms & {"fact", "and"}:
                claims.append(Statement("if", parts))
                claims += [Statement("and", parts)] * (a < b)
    return claims


def claims(argument: Argument, theory: Theory) -> list[Statement]:
    atoms = range(1, argument.atoms + 1)
    facts = [logic.fact(sign * atom) for atom in atoms for sign in (1, -1)]
    if not argument.quantified:
        return facts + _compound_claims(argument, theory)
    if any(premise.form == "fact" for premise in argument.premises):
        return facts
    return [
        Statement(form, (a, sign * b))
        for a, b in itertools.permutations(atoms, 2)
        for form in ("all", "some")
        for sign in (1, -1)
    ]
