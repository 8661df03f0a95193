"""What a question's atoms stand for, and how each is conjugated."""

import random
from dataclasses import dataclass, field

from ergo_train import english
from ergo_train.deduction.lexicon import Lexicon, Topic, pick
from ergo_train.deduction.logic import ATOMS

_STATES = ("be", "can", "have", "need", "own", "know", "like", "contain", "cost", "equal", "fear")
_CONTRACTIONS = {"will": "won't", "can": "can't", "am": "am not"}


@dataclass(frozen=True)
class Subject:
    name: str
    pronoun: str = ""
    many: bool = False


@dataclass(frozen=True)
class Atom:
    subject: Subject
    phrase: str  # With a bare verb. Empty for a lone letter, as in "if P then Q".
    opposite: str = ""
    nouns: tuple[str, str] | None = None  # Singular and plural, if the phrase is "be a ...".


@dataclass(frozen=True)
class Cast:
    atoms: list[Atom]
    noun: str = "thing"
    other: Subject = field(default=Subject("the other one"))
    people: bool = False
    anyone: Subject | None = None  # Rules may speak of this in place of the atoms' one subject.


def auxiliary(subject: Subject, phrase: str, tense: str) -> tuple[str, str]:
    """The verb that takes "not" or opens a question, and the rest of the phrase."""
    verb, _, rest = phrase.partition(" ")
    if verb in ("can", "may", "must"):
        return verb, rest
    if verb in ("has", "was"):  # "Has paid" keeps its own tense.
        return {"has": "have", "was": "were"}[verb] if subject.many else verb, rest
    if tense in ("future", "conditional"):
        return "will" if tense == "future" else "would", phrase
    if tense in ("pluperfect", "unreal"):
        done = english.fronted(phrase, True, "perfect")[1]
        return ("had", done) if tense == "pluperfect" else ("would", f"have {done}")
    if tense == "progressive" and verb not in _STATES:
        phrase, verb = f"be {english.gerund(phrase)}", "be"
    if tense == "progressive" or (tense == "perfect" and verb in _STATES):
        tense = "present"
    if subject.name == "I" and verb == "be":
        return "was" if tense == "past" else "am", phrase[3:]
    return english.fronted(phrase, subject.many, tense)


def conjugate(subject: Subject, phrase: str, tense: str) -> str:
    helper, rest = auxiliary(subject, phrase, tense)
    if helper in ("do", "does", "did"):
        return english.finite(phrase, subject.many, "past" if helper == "did" else "present")
    return f"{helper} {rest}"


def negate(subject: Subject, phrase: str, tense: str, contract: bool) -> str:
    helper, rest = auxiliary(subject, phrase, tense)
    if contract:
        return " ".join((_CONTRACTIONS.get(helper, f"{helper}n't"), rest))
    return f"cannot {rest}" if helper == "can" else f"{helper} not {rest}"


def trait(subject: Subject, text: str) -> Atom:
    phrase, _, opposite = text.partition("~")
    return Atom(subject, phrase, opposite)


def _kind(subject: Subject, noun: str, plural: str = "") -> Atom:
    nouns = (noun, plural or english.plural(noun))
    return Atom(subject, f"be {english.with_article(noun)}", nouns=nouns)


def event(text: str) -> Atom:
    name, phrase = text.split("/")
    return trait(Subject(name.rstrip("+"), many=name.endswith("+") or name == "I"), phrase)


def individuals(rng: random.Random, lexicon: Lexicon, topic: Topic) -> list[Subject]:
    if topic.named:
        return [Subject(name, "it") for name in rng.sample(topic.named, len(topic.named))]
    return [Subject(*pair) for pair in rng.sample(sorted(lexicon.pronouns.items()), ATOMS)]


def _nonsense(rng: random.Random) -> str:
    starts, middles = "bl z fl gr w sn kr d pl tr m v j qu", "oo a i o u e ar"
    return "".join(rng.choice(part.split()) for part in (starts, middles, "p zzie b k mble g x t"))


def _letters(rng: random.Random) -> list[str]:
    return list(rng.choice(("ABCDEF", "PQRSTU", "XYZWVU")))


def for_propositions(rng: random.Random, lexicon: Lexicon) -> Cast:
    topic = rng.choice(lexicon.topics)
    subjects = individuals(rng, lexicon, topic)
    hero = subjects[0]
    if not topic.named and rng.random() < 0.15:
        hero = Subject(rng.choice(("you", "I", "we")), many=True)
    events, traits = [*map(event, topic.events)], [trait(hero, text) for text in topic.traits]
    style = pick(rng, {"events": 34, "hero": 30, "mixed": 20, "crowd": 13, "letters": 3})
    if style == "letters":
        phrase = rng.choice(("", "be true~be false", "happen"))
        return Cast([trait(Subject(letter), phrase) for letter in _letters(rng)])
    if style == "crowd" and not topic.named:
        shared = rng.sample(topic.traits, rng.choice((1, 1, 2)))
        return Cast([trait(subject, rng.choice(shared)) for subject in subjects])
    if style == "hero" and not hero.many:
        traits += [_kind(hero, noun) for noun in rng.sample(topic.kinds, 2)]
    pool = {"events": events, "hero": traits}.get(style, events + traits)
    if style == "hero" and not hero.many and rng.random() < 0.4:
        one = Subject(english.with_article(topic.noun), "it" if topic.named else "that person")
        anyone = one if topic.named or rng.random() < 0.4 else Subject("you", many=True)
        return Cast(rng.sample(pool, ATOMS), anyone=anyone)
    return Cast(rng.sample(pool, ATOMS))


def for_classes(rng: random.Random, lexicon: Lexicon) -> Cast:
    """The first atoms are the likeliest to be nouns, since patterns make them the subjects."""
    topic = rng.choice(lexicon.topics)
    hero, other = individuals(rng, lexicon, topic)[:2]
    style = pick(rng, {"topic": 88, "nonsense": 8, "letters": 4})
    if style == "letters":
        suffix = rng.choice(("", "s"))
        return Cast([_kind(hero, x, x + suffix) for x in _letters(rng)], other=other)
    if style == "nonsense":
        nouns = list(dict.fromkeys(_nonsense(rng) for _ in range(3 * ATOMS)))
        return Cast([_kind(hero, noun) for noun in nouns[:ATOMS]], other=other)
    kinds = [_kind(hero, noun) for noun in rng.sample(topic.kinds, len(topic.kinds))]
    traits = [trait(hero, text) for text in rng.sample(topic.traits, len(topic.traits))]
    shares = (0.85, 0.55, 0.35, 0.35, 0.4, 0.4)
    atoms = [(kinds if kinds and rng.random() < share else traits).pop() for share in shares]
    return Cast(atoms, topic.noun, other, not topic.named)
