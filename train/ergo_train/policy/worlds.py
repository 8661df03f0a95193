"""Graphs seen through the phrasebook: Wikidata, and small invented ones of many fields."""

import random
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from ergo_train.english import ordinal
from ergo_train.policy.graph import Graph
from ergo_train.policy.phrasebook import Kind, Phrases

WIKIDATA_ITEM = "http://www.wikidata.org/entity/"
WIKIDATA_PROPERTY = "http://www.wikidata.org/prop/direct/"

_CATEGORIES = {
    "genre": "comedy,drama,horror,thriller,western,romance,fantasy,science fiction,crime,war,"
    "satire,action,adventure,mystery,jazz,folk,rock,puzzle,racing,historical drama,animation,farce",
    "language": "English,French,German,Spanish,Italian,Polish,Hindi,Arabic,Swedish,Korean",
    "instrument": "piano,guitar,violin,trumpet,cello,flute,saxophone,harp",
    "occupation": "lawyer,farmer,engineer,nurse,soldier,journalist,banker,chemist",
    "industry": "retail,mining,software,insurance,shipping,energy,tourism",
    "topic": "genetics,climate,optics,robotics,number theory,linguistics,machine learning,ecology",
    "ingredient": "garlic,butter,rice,lemon,tomato,ginger,cream,chicken,olive oil,basil,flour",
}
_OFFICES = ("Mayor", "Governor", "President", "Prime Minister", "Chancellor", "Chair", "Senator")
_PRIZES = ("{} Award", "{} Prize", "{} Medal", "Best {}", "{} Award for Best {}", "Golden {}")
_WORKS = ("{}", "The {}", "{} {}", "The {} {}", "{} of {}", "{} and the {}", "{} 2", "A {} in {}")
_WORK_WORDS = (
    "Night River Stone Winter Garden Shadow Iron Glass Storm Harbour Silver Empire Dream Road Fire "
    "Echo Crown Island Wolf Mirror Summer Ghost Signal Velvet Last Hidden Broken Red Long First"
)


@dataclass(eq=False)
class Way:
    """A phrasebook entry walked in one direction, from a `start` to an `end`."""

    phrases: Phrases
    backward: bool  # From the phrasebook's object to its subject.
    role: int
    sources: dict[int, list[int]]  # For each end, the starts that lead to it.

    @property
    def start(self) -> Kind | None:
        return self.phrases.to if self.backward else self.phrases.of

    @property
    def end(self) -> Kind | None:
        return self.phrases.of if self.backward else self.phrases.to


@dataclass
class World:
    graph: Graph
    classes: dict[Kind, int] = field(default_factory=dict)
    ways: list[Way] = field(default_factory=list)
    labels: dict[str, tuple[str, ...]] = field(default_factory=dict)  # Other names, by id.

    def add(self, phrases: Phrases, role: int, pairs: list[tuple[int, int]]) -> None:
        for backward in (False, True) if pairs else ():
            sources = defaultdict(list)
            for pair in pairs:
                sources[pair[not backward]].append(pair[backward])
            self.ways.append(Way(phrases, backward, role ^ backward, dict(sources)))


def _kinds(book: list[Phrases]) -> list[Kind]:
    return list(dict.fromkeys(k for phrases in book for k in (phrases.of, phrases.to) if k))


def wikidata_world(path: Path, book: list[Phrases]) -> World:
    world = World(graph := Graph(path))
    members: dict[Kind | None, set[int]] = {}
    for kind in _kinds(book):
        found = [graph.class_index.get(WIKIDATA_ITEM + item) for item in kind.wd]
        if indices := [index for index in found if index is not None]:
            world.classes[kind] = indices[0]
            world.labels[graph.classes[indices[0]]["id"]] = kind.nouns[:2]
            members[kind] = {term for i in indices for term in graph.classes[i]["members"]}

    def fits(term: int, kind: Kind | None) -> bool:
        return kind not in members or term in members[kind]

    for phrases in book:
        if phrases.wd and (name := WIKIDATA_PROPERTY + phrases.wd[0]) in graph.relation_index:
            relation = graph.relation_index[name]
            pairs = [
                p for p in graph.pairs[relation] if all(map(fits, p, (phrases.of, phrases.to)))
            ]
            world.add(phrases, 2 * relation, pairs)
            world.labels.setdefault(name, phrases.labels)
    return world


def _invent_names(kind: Kind, real: dict[str, list[str]], rng: random.Random) -> list[str]:
    def word() -> str:
        surname = rng.choice(real["person"]).split()[-1]
        return rng.choice(_WORK_WORDS.split()) if rng.random() < 0.6 else surname

    def name() -> str:
        if kind.name in _CATEGORIES:
            return rng.choice(_CATEGORIES[kind.name].split(","))
        if kind.name == "office":
            number = f"{ordinal(rng.randint(1, 60))} " if rng.random() < 0.7 else ""
            return f"{number}{rng.choice(_OFFICES)} of {rng.choice(real['country'] + real['city'])}"
        if kind.name in real:
            return rng.choice(real[kind.name])
        if kind.sort in ("title", "work"):
            return rng.choice(_PRIZES if kind.sort == "title" else _WORKS).format(word(), word())
        return f"{word()} {rng.choice(('Bros.', 'Group', 'House', '& Sons', word(), ''))}".strip()

    count = {"person": 70, "work": 60, "place": 14}.get(
        kind.sort, 24 if kind.name == "office" else 9
    )
    return list(dict.fromkeys(name() for _ in range(count)))


def _invent_pairs(
    phrases: Phrases, names: dict[Kind, list[str]], rng: random.Random
) -> list[tuple[str, str]]:
    subjects = [s for s in names[phrases.of] if rng.random() < (0.4 if phrases.sparse else 0.95)]
    if not phrases.to:
        return [(s, str(rng.randint(*phrases.range))) for s in subjects]
    pool = names[phrases.to]
    if phrases.to.name == "office":
        return [(rng.choice(subjects), office) for office in pool]
    if phrases.symmetric:
        couples = [rng.sample(pool, 2) for _ in range(len(pool) * phrases.many // 3)]
        return [pair for a, b in couples for pair in ((a, b), (b, a))]
    if len(pool) > 30:  # Few people are directors, and those few direct several times.
        pool = rng.sample(pool, min(len(pool), 16 * phrases.many))
    picks = ((s, rng.choice(pool)) for s in subjects for _ in range(rng.randint(1, phrases.many)))
    return [(s, o) for s, o in picks if s != o]


def invent_world(
    path: Path, book: list[Phrases], real: dict[str, list[str]], rng: random.Random
) -> World:
    """Write a random graph of the entries in `book` to `path`, and load it."""
    names = {kind: _invent_names(kind, real, rng) for kind in _kinds(book)}
    typed = rng.random() < 0.8
    lines = [f"{n}\ttype\t{kind.name} class" for kind, own in names.items() for n in own if typed]
    entries = []
    for phrases in book:
        flipped = bool(phrases.back) and not phrases.shares and rng.random() < 0.2
        name = f"{(phrases.shares or (phrases.name,))[0]} relation"
        pairs = _invent_pairs(phrases, names, rng)
        lines += [f"{pair[flipped]}\t{name}\t{pair[not flipped]}" for pair in pairs]
        entries.append((phrases, name, flipped, {subject for subject, _ in pairs}))
    path.write_text("\n".join(lines))

    world = World(graph := Graph(path))
    for phrases, name, flipped, subjects in entries:
        relation = graph.relation_index[name]
        ends = [(p[flipped], p[not flipped]) for p in graph.pairs[relation]]
        world.add(
            phrases, 2 * relation + flipped, [p for p in ends if graph.terms[p[0]].id in subjects]
        )
        world.labels.setdefault(name, phrases.back if flipped else phrases.labels)
    for kind in names:
        world.classes[kind] = graph.class_index.get(f"{kind.name} class", 0)
        world.labels[f"{kind.name} class"] = kind.nouns[:2]
    return world


def real_names(world: World) -> dict[str, list[str]]:
    """Labels to borrow for the people, places and bodies of invented graphs."""
    graph = world.graph
    return {
        kind.name: [graph.terms[term].label for term in graph.classes[index]["members"]]
        for kind, index in world.classes.items()
    }
