"""What the atoms of a case stand for: a policy's conditions and outcomes, or plain events."""

import calendar
import operator
import random
import re
from dataclasses import dataclass

from ergo_train.deduction import cast
from ergo_train.deduction.cast import Atom, Subject
from ergo_train.deduction.lexicon import Lexicon, pick
from ergo_train.deduction.logic import ATOMS

COMPARISONS = {
    "over": operator.gt,
    "under": operator.lt,
    "at_least": operator.ge,
    "at_most": operator.le,
}
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_QUANTITY = re.compile(r"(.*)\{(\S+) (\d+)-(\d+)\}(.*)")


@dataclass(frozen=True)
class Limit:
    """A condition that compares a number with a limit."""

    phrase: str  # With {} where the amount goes.
    unit: str  # A noun, a currency sign, "%", "clock" (quarters of an hour) or "date".
    comparison: str
    limit: int
    step: int  # Of round numbers.
    style: int  # Chooses the month, the kind of clock, and digits or words.

    def value(self, rng: random.Random, holds: bool) -> int:
        """Near the limit or on it as often as far from it, and on the side asked for."""
        reach = 6 if self.unit in ("clock", "date") else max(2, self.limit * 4 // 5)
        while True:
            distance = pick(rng, {0: 2, 1: 1.5, self.step: 2, rng.randint(2, reach): 6})
            value: int = self.limit + rng.choice((-1, 1)) * distance
            if value > 0 and COMPARISONS[self.comparison](value, self.limit) == holds:
                return value

    def amount(self, value: int) -> str:
        if self.unit == "date":
            month = calendar.month_name[1 + self.style % 12]
            return f"{value} {month}" if self.style % 5 < 3 else f"{month} {value}"
        if self.unit == "clock":
            hour, minute = divmod(15 * value, 60)
            if self.style % 2:
                return f"{hour}:{minute:02}"
            minutes = f":{minute:02}" if minute else ""
            return f"{(hour - 1) % 12 + 1}{minutes} {'am' if hour < 12 else 'pm'}"
        if not self.unit.isalpha():
            return f"{value}%" if self.unit == "%" else f"{self.unit}{value:,}"
        words = _NUMBER_WORDS.split()
        number = words[value] if value < len(words) and self.style % 3 == 0 else f"{value:,}"
        return f"{number} {self.unit.removesuffix('s') if value == 1 else self.unit}"


@dataclass(frozen=True)
class Scene:
    atoms: list[Atom]
    limits: dict[int, Limit]  # By atom.
    noun: str = ""  # What the rules are about. Empty for events, which have their own subjects.
    individuals: tuple[Subject, ...] = ()
    people: bool = False


def _limit(rng: random.Random, text: str) -> Limit:
    before, unit, least, most, after = _QUANTITY.findall(text)[0]
    least, most = (int(end) * (4 if unit == "clock" else 1) for end in (least, most))
    step = (
        2
        if unit == "clock"
        else next(s for s in (500, 50, 10, 5, 1) if 6 * s <= most - least or s == 1)
    )
    limit = max(least, rng.randint(least, most) // step * step)
    comparison = rng.choice(list(COMPARISONS))
    return Limit(f"{before}{{}}{after}", unit, comparison, limit, step, rng.randrange(60))


def _things(rng: random.Random, lexicon: Lexicon, noun: str) -> list[str]:
    owners = rng.sample(sorted(lexicon.pronouns), 2)
    return rng.choice(
        (
            [f"this {noun}", f"the previous {noun}"],
            [f"the {word} {noun}" for word in rng.sample(("first", "second", "third"), 2)],
            [f"{owner}'s {noun}" for owner in owners],
            [f"{noun} {letter}" for letter in rng.sample("BCDFGKMPRT", 2)],
        )
    )


def _events(rng: random.Random, lexicon: Lexicon, measured: set[int]) -> Scene:
    atoms = [*map(cast.event, rng.sample(rng.choice(lexicon.topics).events, ATOMS))]
    limits = {}
    for atom, text in zip(sorted(measured), rng.sample(lexicon.gauges, 3), strict=False):
        atoms[atom - 1] = cast.event(text)
        limits[atom] = _limit(rng, atoms[atom - 1].phrase)
    return Scene(atoms, limits)


def sample(rng: random.Random, lexicon: Lexicon, people: int, measured: set[int]) -> Scene:
    """The `measured` atoms become limits. There are at most two of them."""
    if people == 1 and rng.random() < 0.2:
        return _events(rng, lexicon, measured)
    if not measured and rng.random() < 0.2:
        topic = rng.choice(lexicon.topics)
        subjects = cast.individuals(rng, lexicon, topic)[:people]
        traits = [cast.trait(subjects[0], text) for text in rng.sample(topic.traits, ATOMS)]
        return Scene(traits, {}, topic.noun, tuple(subjects), not topic.named)
    policy = rng.choice(lexicon.policies)
    phrases = rng.sample(policy.conditions, 3) + rng.sample(policy.outcomes, 3)
    quantities = rng.sample(policy.quantities, len(measured))
    limits = {a: _limit(rng, text) for a, text in zip(sorted(measured), quantities, strict=True)}
    if policy.people:
        subjects = [Subject(*pair) for pair in rng.sample(sorted(lexicon.pronouns.items()), 2)]
    else:
        subjects = [Subject(name, "it") for name in _things(rng, lexicon, policy.noun)]
    atoms = [cast.trait(subjects[0], phrase) for phrase in phrases]
    return Scene(atoms, limits, policy.noun, tuple(subjects[:people]), policy.people)
