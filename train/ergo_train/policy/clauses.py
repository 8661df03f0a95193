"""One condition on a set, in each of the grammatical shapes that it can take."""

import random
from dataclasses import dataclass, field

from ergo_train.english import degrees, participle, plural, possessive
from ergo_train.policy.grammar import Comparator
from ergo_train.policy.phrasebook import Phrases
from ergo_train.policy.worlds import Way

NUMBER_WORDS = (
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
)


@dataclass
class Phrase:
    text: str
    many: bool = False
    is_name: bool = False


@dataclass
class Clause:
    verbs: list[str] = field(default_factory=list)  # "be directed by X"
    gaps: list[tuple[Phrase, str]] = field(default_factory=list)  # X, "direct"
    before: list[str] = field(default_factory=list)  # "longest"
    after: list[str] = field(default_factory=list)  # "by X"
    heads: list[tuple[str, Phrase | None]] = field(default_factory=list)  # "director", of X
    nouns: list[str] = field(default_factory=list)  # Other words for the set's members.
    owner: str = ""  # "X's"
    adverbs: list[str] = field(default_factory=list)  # "first", "before 1990": may end a question.


def link_clause(way: Way, other: Phrase) -> Clause:
    phrases, x = way.phrases, other.text
    own, theirs = (phrases.sv, phrases.ov) if way.backward else (phrases.ov, phrases.sv)
    nouns = phrases.holders if way.backward else phrases.nouns
    clause = Clause(
        verbs=[f"{verb} {x}" for verb in own],
        gaps=[(other, verb) for verb in theirs if verb not in ("be", "become")],
        heads=[(noun, other) for noun in nouns],
    )
    if not way.backward:
        clause.nouns = list(nouns)
        return clause
    assert phrases.to
    clause.after = [f"{preposition} {x}" for preposition in phrases.preps]
    for noun in phrases.nouns[:1]:
        clause.after += [f"whose {noun} is {x}", f"with {x} as {noun}"][len(x) % 2 :][:1]
        clause.verbs += [] if own else [f"have {x} as {noun}"]
    if phrases.to.sort in ("person", "group") and phrases.of.sort == "work" and phrases.preps:
        clause.owner = possessive(x)
    if (
        other.is_name
        and phrases.to.sort in ("person", "group", "category")
        and (phrases.to.name == "genre" or (phrases.preps and phrases.of.sort == "work"))
    ):
        clause.before = [x]
    if other.is_name and phrases.to.name == "genre":
        clause.heads = [(x, None)]
        clause.verbs.append(f"be {x}")
    if other.is_name and phrases.to.name == "award":
        bare = x.removeprefix("the ").removeprefix("a ")
        clause.before = [f"{bare}-winning"]
        clause.heads += [(f"{bare} {noun}", None) for noun in phrases.holders]
    if other.is_name and phrases.sv[:1] == ("be born in",):
        clause.before = [f"{x}-born", x]
    return clause


def peer_clause(way: Way, name: Phrase, rng: random.Random) -> Clause:
    """Those who share something with `name`: two hops along one relation, there and back."""
    phrases, x = way.phrases, name.text
    assert way.start
    shared = rng.choice((phrases.nouns if way.backward else ()) or way.start.nouns)
    own = phrases.sv if way.backward else phrases.ov
    clause = Clause(
        verbs=[f"share a {shared} with {x}", f"have the same {shared} as {x}"],
        after=[f"with the same {shared} as {x}"],
    )
    for verb in rng.sample(own, min(len(own), 2)):
        clause.verbs.append(f"{verb} the same {shared} as {x}")
    if phrases.peers and way.end and way.end.sort == "person":
        bare = [v.removesuffix(" in") for v in own if v.endswith(" in") and " " not in v[:-3]]
        verbs = [f"{verb} {word}" for verb in (*bare, "work") for word in ("with", "alongside")]
        verbs = [verb for verb in verbs if not verb.startswith("be ")]
        verbs += [f"{verb} a {shared} with" for verb in own[:4]]
        clause.verbs = clause.verbs[:1] + [f"{verb} {x}" for verb in verbs]
        clause.gaps = [(name, verb) for verb in verbs]
        clause.heads = [(noun, name) for noun in phrases.peers]
        clause.nouns = list(phrases.holders if way.backward else phrases.nouns)
    return clause


def shortcut_clause(way: Way, inner: Way, name: Phrase) -> Clause:
    """Two hops through a work, from `name` along `inner` and then along `way`."""
    assert inner.start and way.end
    x, plain = name.text, [verb for verb in inner.phrases.ov if not verb.startswith("be")]
    if inner.start.sort in ("person", "group") and way.end.sort in ("person", "group"):
        passives = [verb for verb in inner.phrases.sv if verb.endswith(" by")]
        return Clause(
            verbs=[f"{verb} {x}" for verb in ("work with", "collaborate with", *passives[:1])],
            gaps=[(name, "work with"), (name, "work with")],
        )
    if inner.start.sort in ("person", "group"):
        return Clause(gaps=[(name, verb) for verb in ("work in", *plain[:2])])
    return Clause(verbs=[f"{verb} {x}" for verb in way.phrases.ov[:2]])


def _spell(value: int, rng: random.Random) -> str:
    if value >= 1_000_000 and value % 100_000 == 0 and rng.random() < 0.6:
        return f"{value / 1e6:g} million"
    return f"{value:,}" if rng.random() < 0.5 else str(value)


def time_filter(phrases: Phrases, year: int, rng: random.Random) -> tuple[Clause, Comparator, int]:
    """A condition that `year` meets, its comparator, and its first number."""
    earlier, later, decade = year - rng.randint(1, 12), year + rng.randint(1, 12), year // 10 * 10
    text, comparator, number = rng.choice(
        [
            *[(f"in {year}", Comparator.EQUAL, year)] * 3,
            *[(f"before {later}", Comparator.BELOW, later)] * 2,
            *[(f"after {earlier}", Comparator.ABOVE, earlier)] * 2,
            (f"{rng.choice(('earlier than', 'prior to'))} {later}", Comparator.BELOW, later),
            (f"later than {earlier}", Comparator.ABOVE, earlier),
            (
                rng.choice((f"since {earlier}", f"in {earlier} or later")),
                Comparator.AT_LEAST,
                earlier,
            ),
            (rng.choice((f"up to {later}", f"in {later} or earlier")), Comparator.AT_MOST, later),
            (f"between {earlier} and {later}", Comparator.EQUAL, earlier),
            (f"from {earlier} to {later}", Comparator.EQUAL, earlier),
            *[(f"in the {decade}s", Comparator.EQUAL, decade)] * 2,
        ]
    )
    clause = Clause(verbs=[f"{verb} {text}" for verb in phrases.sv])
    if phrases.of.sort == "work":
        clause.adverbs = [text]
        clause.after = [f"from {text.removeprefix('in ').removeprefix('from ')}"]
        if comparator == Comparator.EQUAL and text.startswith("in "):
            clause.before = [text.split()[-1]]
    return clause, comparator, number


def amount_filter(
    phrases: Phrases, value: int, rng: random.Random
) -> tuple[Clause, Comparator, int]:
    step = 10 ** max(0, len(str(value)) - 2)
    low = max(0, (value // step - rng.randint(1, 9)) * step)
    high = (value // step + rng.randint(1, 9)) * step
    words, comparator, number = rng.choice(
        [
            *[(rng.choice(("over", "more than", "above")), Comparator.ABOVE, low)] * 3,
            *[(rng.choice(("under", "less than", "below", "fewer than")), Comparator.BELOW, high)]
            * 3,
            (rng.choice(("at least", "no less than")), Comparator.AT_LEAST, low),
            (rng.choice(("at most", "no more than", "up to")), Comparator.AT_MOST, high),
            (rng.choice(("exactly", "")), Comparator.EQUAL, value),
            ("between", Comparator.EQUAL, low),
        ]
    )
    amount = _spell(number, rng) + (f" and {_spell(high, rng)}" if words == "between" else "")
    amount += f" {rng.choice(phrases.unit)}" if phrases.unit else ""
    text, noun = f"{words} {amount}", rng.choice(phrases.nouns)
    clause = Clause(
        verbs=[f"{verb} {text}" for verb in phrases.sv] + [f"have a {noun} of {text}"],
        after=[f"with a {noun} {text}"],
    )
    if phrases.counted:
        clause.verbs.append(f"have {text}")
        clause.after.append(f"with {text}")
    elif phrases.more and phrases.unit:
        clause.verbs.append(f"be {text} {phrases.more[0]}")
        clause.after.append(text)
    if phrases.more and comparator in (Comparator.ABOVE, Comparator.BELOW):
        adjective = rng.choice(phrases.more if comparator == Comparator.ABOVE else phrases.less)
        than = f"{degrees(adjective)[0]} than {amount}"
        clause.verbs += [f"{verb} {than}" for verb in ("be", *phrases.sv[:1])]
    return clause, comparator, number


def best_clause(phrases: Phrases, greatest: bool, limit: int, rng: random.Random) -> Clause:
    noun = rng.choice(phrases.nouns)
    if phrases.time:
        adverbs = (
            ["last", "most recently", "latest"] if greatest else ["first", "first", "earliest"]
        )
        clause = Clause(verbs=[f"{verb} {rng.choice(adverbs)}" for verb in phrases.sv[:3]])
        if phrases.age:
            clause.before = ["youngest"] if greatest else ["oldest", "oldest", "eldest"]
        elif phrases.of.sort != "person":
            latest = ["latest", "most recent", "newest", "last"]
            clause.before = latest if greatest else ["first", "first", "earliest", "oldest"]
            clause.adverbs = adverbs if phrases.of.sort == "work" else []
    else:
        most = rng.choice(
            ("highest", "greatest", "largest") if greatest else ("lowest", "smallest")
        )
        clause = Clause(
            before=[degrees(a)[1] for a in (phrases.more if greatest else phrases.less)]
        )
        extreme = f"the {rng.choice([most, *clause.before])} {noun}"
        if phrases.counted and rng.random() < 0.7:
            extreme = f"the {'most' if greatest else 'fewest'} {rng.choice(phrases.unit)}"
        clause.verbs, clause.after = [f"have {extreme}"], [f"with {extreme}"]
        adverb = clause.before[0] if clause.before[:1] in (["longest"], ["shortest"]) else ""
        adverb = adverb or ("most" if greatest else "least")
        clause.verbs += [f"{verb} the {adverb}" for verb in phrases.sv[:1]]
    clause.verbs += [f"be the {adjective}" for adjective in clause.before[:2]]
    if limit and clause.before:
        count = rng.choice((str(limit), NUMBER_WORDS[limit], f"top {limit}"))
        return Clause(before=[f"{count} {adjective}" for adjective in clause.before])
    return clause


def reduced(clause: Clause) -> list[str]:
    """Its verbs as they follow a noun with no "that": "directed by X"."""
    return [participle(verb) for verb in clause.verbs if not verb.startswith(("be the", "have"))]


def head_phrase(noun: str, of: Phrase | None, many: bool) -> str:
    return (plural(noun) if many else noun) + (f" of {of.text}" if of else "")
