"""Questions in many wordings, from trees sampled on a graph.

A tree grows backward from one of its answers, so that its conditions can be met together. Each
condition becomes a Clause, and the clauses are then arranged into a noun phrase or a question.
"""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from ergo_train.english import finite, fronted, plural, possessive
from ergo_train.policy import clauses
from ergo_train.policy.clauses import Clause, Phrase
from ergo_train.policy.examples import Example
from ergo_train.policy.grammar import Op
from ergo_train.policy.phrasebook import Kind
from ergo_train.policy.trees import Link, Test, Tree
from ergo_train.policy.worlds import Way, World

T = TypeVar("T")
REQUESTS = ("List", "Show me", "Name", "Give me", "Find", "Tell me", "Can you list", "I'd like")


class DeadEndError(Exception):
    """The graph cannot supply the shape that was drawn."""


@dataclass
class Draft:
    tree: Tree
    kind: Kind
    many: bool
    clauses: list[Clause] = field(default_factory=list)
    head: str = ""  # A noun that is a condition itself: "director", for anyone who directed.
    other: bool = False
    title: str = ""  # "the Mayor of X" stands for its holder.


class Writer:
    def __init__(self, world: World, rng: random.Random) -> None:
        self.world, self.rng = world, rng
        self.entities: set[int] = set()
        self.strays = rng.random() < 0.05  # One condition is unrelated, so the set may be empty.

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, items: Sequence[T]) -> T:
        if not items:
            raise DeadEndError
        return self.rng.choice(items)

    def pick_way(self, ways: list[Way]) -> Way:
        return self.pick([way for way in ways for _ in range(way.phrases.weight)])

    def tense(self) -> str:
        return self.pick(("past", "past", "past", "present", "perfect"))

    # Growing a tree

    def entity(self, term: int, kind: Kind) -> tuple[Tree, Phrase]:
        if term in self.entities:
            raise DeadEndError
        self.entities.add(term)
        name = self.world.graph.terms[term].label
        if kind.sort == "person" and self.chance(0.15):
            name = name.split()[-1]
        elif term in self.world.graph.aliases and self.chance(0.06):
            name = self.pick(self.world.graph.aliases[term])
        if kind.sort == "title" and self.chance(0.25):  # "Best Actor", "the 12th Mayor"
            name = name.rpartition(" for ")[2].partition(" of ")[0]
        if kind.sort == "title" and self.chance(0.7):
            name = f"{self.pick(('the', 'the', 'a')) if kind.name == 'award' else 'the'} {name}"
        elif kind.sort == "work" and self.chance(0.06):
            name = self.pick((f'"{name}"', f"the {self.pick(kind.nouns)} {name}"))
        return Tree(entity=term), Phrase(name, is_name=True)

    def argument(self, term: int, kind: Kind, hops: int) -> tuple[Tree, Phrase]:
        if not hops and (kind.sort in ("category", "title") or not self.chance(0.1)):
            return self.entity(term, kind)
        extra = bool(hops) and self.chance(0.15)
        draft = self.grow(term, kind, hops, extra, self.pick("       fbb" if hops else "fbb"))
        return draft.tree, self.noun_phrase(draft)

    def ways_to(self, term: int, kind: Kind) -> list[Way]:
        return [w for w in self.world.ways if w.end is kind and w.start and term in w.sources]

    def add_link(self, draft: Draft, term: int, way: Way, hops: int, paired: bool) -> None:
        assert way.start
        starts = way.sources[
            self.pick(list(way.sources)) if self.strays and draft.clauses else term
        ]
        tree, phrase = self.argument(self.pick(starts), way.start, hops)
        link = Link(way.role, tree)
        draft.tree.links.append(link)
        if paired:
            second, words = self.entity(self.pick(starts), way.start)
            draft.tree.links.append(Link(way.role, second))
            both = " and ".join(self.rng.sample([phrase.text, words.text], 2))
            clause = clauses.link_clause(way, Phrase(self.pick(("", "", "both ")) + both, True))
            clause.gaps = [(x, verb + self.pick(("", " together"))) for x, verb in clause.gaps]
            if way.phrases.peers and way.start.sort == "person":
                joint = [v for v in way.phrases.ov if not v.startswith(("be ", "have ", "co-"))]
                clause.gaps += [(Phrase(both, True), f"co-{verb}") for verb in joint[:1] * 4]
            clause.gaps.append((Phrase(both, True), self.pick(("share", "have in common"))))
            clause.owner = ""
        else:
            clause = clauses.link_clause(way, phrase)
            start = tree.links[0] if len(tree.links) == 1 else None
            returns = start and start.role == way.role ^ 1 and start.child.entity is not None
            if returns and not draft.clauses and self.chance(0.45):
                link.others = draft.other = True
            if way.start.name == "office" and phrase.is_name:
                draft.title = "the " + phrase.text.removeprefix("the ")
        draft.clauses.append(clause)

    def add_peers(self, draft: Draft, term: int, way: Way) -> None:
        middle = self.pick(way.sources[term])
        back = next(w for w in self.world.ways if w.phrases is way.phrases and w is not way)
        tree, name = self.entity(
            self.pick([t for t in back.sources[middle] if t != term]), draft.kind
        )
        draft.tree.links.append(Link(way.role, Tree(links=[Link(back.role, tree)]), others=True))
        draft.clauses.append(clauses.peer_clause(way, name, self.rng))

    def add_shortcut(self, draft: Draft, term: int, way: Way) -> None:
        """ "artists released by X": the work between them goes unsaid."""
        assert way.start
        middle = self.pick(way.sources[term])
        ways = [w for w in self.ways_to(middle, way.start) if w.phrases is not way.phrases]
        inner = self.pick_way(ways)
        assert inner.start
        tree, name = self.entity(self.pick(inner.sources[middle]), inner.start)
        draft.tree.links.append(Link(way.role, Tree(links=[Link(inner.role, tree)])))
        draft.head = self.pick(way.phrases.nouns if not way.backward else ())
        draft.clauses.append(clauses.shortcut_clause(way, inner, name))

    def add_role(self, draft: Draft, term: int) -> None:
        """ "the oldest director": being a director is a link to the whole class of films."""
        ways = [
            way
            for way in self.ways_to(term, draft.kind)
            if way.start in self.world.classes and way.start.sort == "work" and not way.backward
            if way.phrases.nouns and all(link.role != way.role for link in draft.tree.links)
        ]
        if ways and (way := self.pick_way(ways)).start:
            draft.tree.links.append(Link(way.role, Tree(class_index=self.world.classes[way.start])))
            draft.head = self.pick(way.phrases.nouns)

    def add_test(self, draft: Draft, term: int, op: int) -> None:
        way = self.pick_way(
            [
                w
                for w in self.world.ways
                if w.end is draft.kind and not w.start and term in w.sources
            ]
        )
        if op == Op.BEST:
            greatest, limit = self.chance(0.5), self.rng.randint(2, 9) if self.chance(0.1) else 0
            clause = clauses.best_clause(way.phrases, greatest, limit, self.rng)
            draft.many = not clause.verbs
            test = Test(op, way.role ^ 1, greatest, limit if draft.many else None)
        else:
            value = int(self.world.graph.terms[self.pick(way.sources[term])].value)
            write = clauses.time_filter if way.phrases.time else clauses.amount_filter
            clause, comparator, number = write(way.phrases, value, self.rng)
            test = Test(op, way.role ^ 1, comparator, number)
        draft.tree.tests.append(test)
        draft.clauses.append(clause)

    def grow(self, term: int, kind: Kind, hops: int, extra: int, tests: str) -> Draft:
        """A set that holds `term`: a chain of `hops`, `extra` more links, and tests (f, b)."""
        draft = Draft(Tree(), kind, many=self.chance(0.65))
        ways = self.ways_to(term, kind)
        if hops:
            titled = [way for way in ways if way.start and way.start.name == "office"]
            way = self.pick_way(titled if titled and hops == 1 and self.chance(0.3) else ways)
            paired = bool(extra) and len(way.sources[term]) > 1 and self.chance(0.6)
            if hops == 2 and not paired and way.end is not way.start and self.chance(0.2):
                self.add_peers(draft, term, way)
            elif hops == 2 and way.start and way.start.sort == "work" and self.chance(0.2):
                self.add_shortcut(draft, term, way)
                paired = False
            else:
                self.add_link(draft, term, way, hops - 1 or (paired and self.chance(0.35)), paired)
            if not way.backward and not extra and "b" not in tests:
                draft.many = self.chance(0.5 if way.phrases.many > 1 or hops > 1 else 0.1)
            for _ in range(extra - paired):
                ways = [other for other in ways if other is not way]
                self.add_link(draft, term, way := self.pick_way(ways), self.chance(0.25), False)
        named = any(clause.nouns for clause in draft.clauses)  # A link already gives the role.
        free = kind.sort == "person" and not draft.other and not draft.head
        if free and self.chance(0.15 if named else 0.6):
            self.add_role(draft, term)
        if not draft.tree.links:
            draft.tree.class_index = self.world.classes.get(kind)
            if draft.tree.class_index is None:
                raise DeadEndError
        for letter in tests.strip():
            self.add_test(draft, term, Op.BEST if letter == "b" else Op.FILTER)
        return draft

    # Putting it into words

    def predicate(self, clause: Clause, many: bool, as_question: bool) -> str:
        if self.rng.randrange(len(clause.verbs) + len(clause.gaps) or 1) < len(clause.verbs):
            return finite(self.pick(clause.verbs), many, self.tense())
        subject, verb = self.pick(clause.gaps)
        if not as_question:
            return f"{subject.text} {finite(verb, subject.many, self.tense())}"
        auxiliary, rest = fronted(verb, subject.many, self.tense())
        return f"{auxiliary} {subject.text} {rest}"

    def modifier(self, clause: Clause, draft: Draft) -> str:
        options = clause.after + self.rng.sample(
            short := clauses.reduced(clause), min(len(short), 2)
        )
        if (clause.verbs or clause.gaps) and (not options or self.chance(0.4)):
            relative = (
                "who" if draft.kind.sort == "person" else self.pick(("that", "that", "which"))
            )
            words = self.predicate(clause, draft.many, False)
            return words if not clause.verbs and self.chance(0.5) else f"{relative} {words}"
        return self.pick(options)

    def class_noun(self, draft: Draft, hints: list[str]) -> str:
        if hints and self.chance(0.85 if draft.kind.sort == "person" else 0.4):
            return self.pick(hints)
        if draft.kind.sort != "person" and self.world.graph.classes[0]["id"] != "thing":
            draft.tree.class_index = self.world.classes.get(draft.kind)
        return self.pick(draft.kind.nouns)

    def nominal(self, draft: Draft, conditions: list[Clause], can_own: bool) -> tuple[str, str]:
        """A possessor, which may be "", and the noun with its modifiers."""
        head: tuple[str, Phrase | None] | None = (draft.head, None) if draft.head else None
        before: list[str] = []
        owner, after = "", []
        for clause in conditions:
            only_head = not (clause.verbs or clause.gaps or clause.after or clause.before)
            if clause.heads and not head and (only_head or self.chance(0.7)):
                head = self.pick(clause.heads)
                if (
                    head[1]
                    and can_own
                    and not owner
                    and len(head[1].text) < 40
                    and self.chance(0.35)
                ):
                    owner, head = possessive(head[1].text), (head[0], None)
            elif clause.owner and can_own and not owner and self.chance(0.3):
                owner = clause.owner
            elif clause.before and (not clause.verbs or self.chance(0.3 if clause.gaps else 0.7)):
                before.insert(0, self.pick(clause.before))
            else:
                after.append(self.modifier(clause, draft))
        noun, of = head or (
            self.class_noun(draft, [n for c in draft.clauses for n in c.nouns]),
            None,
        )
        if self.chance(0.3):
            self.rng.shuffle(after)
        words = ["other"] * draft.other + before + [clauses.head_phrase(noun, of, draft.many)]
        return owner, " ".join([*words, self.pick((" ", " ", " and ")).join(after)]).strip()

    def noun_phrase(self, draft: Draft) -> Phrase:
        if draft.title and len(draft.clauses) == 1 and not draft.head and self.chance(0.75):
            return Phrase(draft.title)
        owner, words = self.nominal(draft, draft.clauses, True)
        ranked = any(test.op == Op.BEST for test in draft.tree.tests)
        article = "the" if ranked or self.chance(0.65) else "" if draft.many else "a"
        return Phrase(f"{owner or article} {words}".strip(), draft.many)

    def wh_question(self, draft: Draft) -> str:
        """ "Which ... did ...?": one or two clauses are the predicate, and the rest modify."""
        rest = list(draft.clauses)
        main = self.pick([clause for clause in rest if clause.verbs or clause.gaps])
        if draft.tree.tests and rest[-1].verbs and self.chance(0.4):
            main = rest[-1]
        rest.remove(main)
        words = self.predicate(main, draft.many, True)
        for clause in list(rest):
            if clause.adverbs and self.chance(0.5):
                words += f" {self.pick(clause.adverbs)}"
            elif (
                clause.verbs
                and not main.gaps
                and clause is not draft.clauses[-1]
                and self.chance(0.4)
            ):
                words += f" and {finite(self.pick(clause.verbs), draft.many, 'past')}"
            else:
                continue
            rest.remove(clause)
        if draft.tree.counted:
            different = "different" if self.chance(0.15) else ""
            return f"How many {different} {self.subject(draft, rest)} {words}"
        if (
            not rest
            and not draft.head
            and self.chance(0.8 if draft.kind.sort == "person" else 0.35)
        ):
            if draft.kind.sort == "place" and re.search(r" (in|at|from)$", words):
                return f"Where {words.removesuffix(' in').removesuffix(' at')}"
            if draft.tree.links or draft.kind.sort == "person":
                wh = "Who" if draft.kind.sort == "person" else "What"
                return f"{wh}{' else' * draft.other} {words}"
        wh, subject = self.pick(("Which", "Which", "What")), self.subject(draft, rest)
        if subject.startswith("of ") and self.chance(0.4):
            return f"O{subject[1:]}, {'who' if draft.kind.sort == 'person' else 'which'} {words}"
        if (end := re.search(r" (in|at|for|to|on)$", words)) and self.chance(0.25):
            return f"{end[1].title()} {wh.lower()} {subject} {words[: end.start()]}"
        return f"{wh} {subject} {words}"

    def subject(self, draft: Draft, rest: list[Clause]) -> str:
        if rest and self.chance(0.2):
            group = Draft(draft.tree, draft.kind, True, draft.clauses, draft.head, draft.other)
            owner, words = self.nominal(group, rest, True)
            return f"of {owner or 'the'} {words}"
        return self.nominal(draft, rest, False)[1]

    def question(self, draft: Draft) -> str:
        draft.many |= draft.tree.counted
        if any(clause.verbs or clause.gaps for clause in draft.clauses) and self.chance(0.62):
            return self.wh_question(draft)
        phrase = self.noun_phrase(draft)
        bare = phrase.text.removeprefix("the ")
        if draft.tree.counted:
            forms = (
                "How many {} are there",
                "Count the {}",
                "number of {}",
                "What is the number of {}",
            )
            return self.pick(forms).format(bare)
        if self.chance(0.4 if draft.many else 0.15):
            return self.pick((bare, f"{self.pick(REQUESTS)} {phrase.text}", f"List all {bare}"))
        wh = "Who" if draft.kind.sort == "person" else self.pick(("What", "What", "Which"))
        verb = finite("be", phrase.many, self.pick(("present", "present", "past")))
        return (
            f"{wh}'s {phrase.text}"
            if verb == "is" and self.chance(0.3)
            else f"{wh} {verb} {phrase.text}"
        )

    def value_question(self, hops: int) -> tuple[str, Tree]:
        way = self.pick_way([way for way in self.world.ways if not way.end])
        phrases, term = way.phrases, self.pick(way.sources[self.pick(list(way.sources))])
        tree, x = self.argument(term, phrases.of, hops)
        noun, be = self.pick(phrases.nouns), finite("be", x.many, "present")
        noun = plural(noun) if x.many else noun
        forms = [f"What {be} the {noun} of {x.text}", f"What {be} {possessive(x.text)} {noun}"]
        forms.append(self.pick((f"{x.text} {noun}", f"{noun} of {x.text}")))
        forms += [f"How {adjective} {be} {x.text}" for adjective in phrases.more[:1] * 3]
        forms += [f"How many {unit} {be} {x.text}" for unit in phrases.unit[:1]]
        asks = ["When", "When", "What year", "In which year", "In what years"]
        if not phrases.time:
            asks = [f"How many {unit}" for unit in phrases.unit] + [
                f"How {(*phrases.more, 'much')[0]}"
            ]
        for wh in asks:
            auxiliary, rest = fronted(self.pick(phrases.sv or ("have",)), x.many, "past")
            forms.append(f"{wh} {auxiliary} {x.text} {rest}")
        return self.pick(forms), Tree(links=[Link(way.role, tree)])

    def joint_question(self) -> tuple[str, Tree]:
        """What two people did together, where one of them may be described and not named."""
        way = self.pick_way([w for w in self.world.ways if w.backward and w.phrases.peers])
        term = self.pick([term for term, starts in way.sources.items() if len(starts) > 1])
        draft = Draft(Tree(), way.phrases.of, many=self.chance(0.5))
        self.add_link(draft, term, way, self.chance(0.5), paired=True)
        if letter := self.pick("   fbb").strip():
            self.add_test(draft, term, Op.BEST if letter == "b" else Op.FILTER)
        draft.tree.counted = letter != "b" and self.chance(0.15)
        return self.question(draft), draft.tree

    def write(self) -> tuple[str, Tree]:
        if self.chance(0.13):
            return self.value_question(self.pick((0, 0, 1, 1, 2)))
        if self.chance(0.13):
            return self.joint_question()
        way = self.pick_way([way for way in self.world.ways if way.end and way.start])
        if way.end and way.end.sort not in ("person", "work"):  # People ask less about the rest.
            way = self.pick_way([way for way in self.world.ways if way.end and way.start])
        assert way.end
        tests = self.pick(("",) * 9 + ("f", "f", "f", "b", "b", "b", "b", "b", "fb", "ff"))
        counted = "b" not in tests and self.chance(0.2)
        hops = self.pick(
            (0, 0, 1, 1, 1, 1, 2) if tests else (0,) * counted + (1, 1, 1, 1, 2, 2, 2, 3)
        )
        extra = self.pick((0,) * 9 + (1, 1, 1, 1, 2)) if hops < 3 else 0
        draft = self.grow(self.pick(list(way.sources)), way.end, hops, extra, tests)
        draft.tree.counted = counted
        return self.question(draft), draft.tree


def generate(world: World, rng: random.Random, renamed: float) -> Example:
    """A question whose graph shows other names for its labels with probability `renamed`."""
    while True:
        writer = Writer(world, rng)
        try:
            text, tree = writer.write()
        except DeadEndError:
            continue
        if len(words := text.split()) <= rng.randint(10, 18) + 4 * (len(tree.links) > 1):
            break
    text = " ".join(words) + rng.choice(("?", "?", "") if words[0] not in REQUESTS else (".", ""))
    renames = {key: rng.choice(names) for key, names in world.labels.items()}
    return Example(
        world.graph,
        text.lower() if rng.random() < 0.12 else text,
        tree.node(),
        renames if rng.random() < renamed else {},
        may_be_empty=writer.strays,
    )
