"""A case as English. case_phrasings.toml explains the slots that are filled here.

Each sentence draws from its own random stream, so that the two halves of a pair are worded alike
wherever they say the same.
"""

import random
import re

from ergo_train import english
from ergo_train.deduction import hints, logic
from ergo_train.deduction.cases import Case, Rule
from ergo_train.deduction.cast import Subject, auxiliary, conjugate, negate
from ergo_train.deduction.lexicon import Lexicon, pick
from ergo_train.deduction.scenes import Scene

_SLOT = re.compile(r"\{(!?)(\w+)\.?(\w*)\}")
_ONE, _MANY = Subject("one"), Subject("many", many=True)
_SIDES = {"enough": ("if", "then"), "needed": ("then", "if")}


class _UnfitError(Exception):
    """This phrasing cannot say this rule."""


class CaseWriter:
    def __init__(self, lexicon: Lexicon, scene: Scene, case: Case, seed: float) -> None:
        self.lexicon, self.scene, self.case, self.seed = lexicon, scene, case, seed
        self.theory = case.theory()
        self.begin("voice")
        self._contract = self.rng.random() < 0.2
        self._again = self.rng.choice(
            [Subject(f"the {scene.noun}")]
            + [Subject("they", many=True), Subject("he or she"), Subject("you", many=True)]
            * scene.people
            + [Subject("it")] * 2 * (not scene.people)
        )
        if scene.people and self.rng.random() < 0.15:
            self._again = Subject(scene.individuals[0].pronoun)

    def begin(self, part: str) -> None:
        self.rng = random.Random(f"{self.seed} {part}")
        self._introduced = False

    def phrase(self, group: str) -> str:
        text: str = pick(self.rng, self.lexicon.phrasings[group])
        return text

    def subject(self, atom: int, who: int = 0) -> Subject:
        scene = self.scene
        return scene.individuals[who] if scene.noun else scene.atoms[abs(atom) - 1].subject

    def _verb_phrase(self, atom: int, value: int | None = None) -> str:
        """With the atom's limit in it or, given one, a value."""
        limit = self.scene.limits.get(atom)
        if not limit:
            return self.scene.atoms[atom - 1].phrase
        group = limit.unit if limit.unit in ("clock", "date") else "amount"
        frame = self.phrase(f"{group}.{limit.comparison if value is None else 'value'}")
        return limit.phrase.format(frame.format(limit.amount(value or limit.limit)))

    def predicate(self, subject: Subject, literal: int) -> str:
        phrase, opposite = (
            self._verb_phrase(abs(literal)),
            self.scene.atoms[abs(literal) - 1].opposite,
        )
        chance, excuse = self.rng.random(), self.rng.choice(("have to", "need to"))
        if literal > 0:
            reworded = self.lexicon.paraphrases.get(phrase, phrase) if chance < 0.25 else phrase
            return conjugate(subject, reworded, "present")
        if opposite and chance < 0.5:
            return conjugate(subject, opposite, "present")
        phrase = re.sub("^must", excuse, phrase)  # "Must not" forbids, and is no denial of "must".
        if phrase.startswith("may ") and (chance < 0.4 or self._contract):
            phrase = f"be allowed to {phrase[4:]}"
        return negate(subject, phrase, "present", self._contract)

    def _tag(self, text: str, literal: int, side: str | None = None, who: int = 0) -> str:
        return hints.mark(text, side, self.theory.verdict(logic.fact(literal, who)))

    def _anyone(self) -> Subject:
        """A rule says "a member" first, and then "they" or the like."""
        first, self._introduced = not self._introduced, True
        if first and self._again.name != "you":
            return Subject(english.with_article(self.scene.noun))
        return self._again

    def _shortened(self, literal: int) -> str:
        """What follows the noun in "orders over 50 euros" or "members with a card"."""
        verb, _, rest = self._verb_phrase(abs(literal)).partition(" ")
        limit = self.scene.limits.get(literal)
        if verb == "have" and not rest.startswith("to "):
            return f"{'with' if literal > 0 else 'without'} {rest}"
        if literal > 0 and limit and verb in ("be", "cost") and limit.phrase == f"{verb} {{}}":
            return rest if re.match("over|under|above|below", rest) else f"of {rest}"
        if literal > 0 and verb in ("be", "was") and re.match(r"(\w+ed|on|in|at|under) ", rest):
            return rest
        if literal > 0 and limit and verb not in ("be", "was", "has"):
            return english.gerund(f"{verb} {rest}")
        raise _UnfitError

    def _shaped(self, literal: int, shape: str) -> str:
        if shape in ("vp", "vs"):
            return self.predicate(_MANY if shape == "vp" else _ONE, literal)
        if shape == "short":
            return self._shortened(literal)
        verb, _, rest = self._verb_phrase(abs(literal)).partition(" ")
        if literal < 0 or verb == "must" or (shape == "right" and verb not in ("may", "can")):
            raise _UnfitError
        verbs = {"has": "have", "was": "have been", "may": "be allowed to", "can": "be able to"}
        return rest if shape == "right" else f"{verbs.get(verb, verb)} {rest}".strip()

    def _part(self, literals: list[int], shape: str, joiner: str, side: str | None) -> str:
        if shape and not self.scene.noun:
            raise _UnfitError
        literals = sorted(literals, key=lambda x: x < 0)  # "Do not pay and vote" is ambiguous.
        opening = ""
        if shape:
            pieces = [self._shaped(literal, shape) for literal in literals]
        elif self.scene.noun:
            subject = self._anyone()
            opening, pieces = f"{subject.name} ", [self.predicate(subject, x) for x in literals]
        else:
            subjects = map(self.subject, literals)
            pieces = [
                f"{s.name} {self.predicate(s, x)}" for s, x in zip(subjects, literals, strict=True)
            ]
        tagged = (self._tag(text, x, side) for text, x in zip(pieces, literals, strict=True))
        return opening + f" {joiner} ".join(tagged)

    def _echo(self, literal: int, shape: str) -> str:
        """The "do not" of "other orders do not"."""
        subject = _MANY if shape == "vp" else _ONE
        helper, _ = auxiliary(subject, self._verb_phrase(abs(literal)), "present")
        denial = {"must": "need not", "can": "cannot"}.get(helper, f"{helper} not")
        return self._tag(helper if literal > 0 else denial, literal)

    def _fill(self, rule: Rule, negation: str, name: str, shape: str) -> str:
        noun, sign = self.scene.noun, -1 if negation else 1
        sides = _SIDES.get("" if rule.closed else rule.strength, (None, None))
        if name == "r":
            if negation and rule.result < 0 and not rule.closed:
                raise _UnfitError
            return self._part([sign * rule.result], shape, "", None if negation else sides[1])
        if name in ("c", "a", "b"):
            literals = rule.conditions if name == "c" else [rule.conditions["ab".index(name)]]
            if negation and (len(literals) > 1 or literals[0] > 0):
                raise _UnfitError
            side = None if negation else sides[0]
            return self._part([sign * x for x in literals], shape, rule.joiner, side)
        if not noun:
            raise _UnfitError
        if name == "does":
            return self._echo(sign * rule.result, shape)
        self._introduced = self._introduced or name in ("sg", "a_sg")
        who = "who" if self.scene.people else "that"
        words = {"pl": english.plural(noun), "sg": noun, "a_sg": english.with_article(noun)}
        return (words | {"who": who})[name]

    def _say(self, group: str, rule: Rule) -> str:
        introduced = self._introduced
        while True:
            self._introduced = introduced
            try:
                return _SLOT.sub(lambda slot: self._fill(rule, *slot.groups()), self.phrase(group))
            except _UnfitError:
                continue

    def rule(self, index: int) -> str:
        rule = self.case.rules[index]
        self.begin(f"rule {index}")
        frame = self.phrase("case_frames.rule") if self.scene.noun else "{}"
        text = hints.sentence(frame.format(self._say(f"rules.{rule.strength}", rule)))
        return (
            f"{text} {hints.sentence(self._say('rules.otherwise', rule))}" if rule.closed else text
        )

    def _stated(self, subject: Subject, fact: logic.Statement) -> str:
        literal = fact.parts[0]
        self.begin(f"fact {abs(literal)} {fact.who}")
        if limit := self.scene.limits.get(abs(literal)):
            value = limit.value(random.Random(self.rng.random()), literal > 0)
            text = conjugate(subject, self._verb_phrase(abs(literal), value), "present")
            return self._tag(text, abs(literal), who=fact.who)
        return self._tag(self.predicate(subject, literal), literal, who=fact.who)

    def facts(self) -> list[str]:
        scene, facts = self.scene, self.case.facts
        if not scene.noun:
            subjects = [self.subject(fact.parts[0]) for fact in facts]
            return [f"{s.name} {self._stated(s, f)}" for s, f in zip(subjects, facts, strict=True)]
        self.begin("facts")
        order = self.rng.sample(range(len(scene.individuals)), len(scene.individuals))
        alone = scene.people and len(order) == 1
        frame = self.phrase("case_frames.introduced" if alone else "case_frames.known")
        apart, sentences = self.rng.random() < 0.4, []
        if scene.people and not alone:
            names = " and ".join(scene.individuals[who].name for who in order)
            sentences.append(f"{names} are {english.plural(scene.noun)}")
        for who in order:
            subject = scene.individuals[who]
            said = [self._stated(subject, fact) for fact in facts if fact.who == who]
            if said and not apart:
                said = [" and ".join(filter(None, (", ".join(said[:-1]), said[-1])))]
            words = {"s": subject.name, "She": subject.pronoun.capitalize()}
            words["a_sg"] = english.with_article(scene.noun)
            sentences += [frame.format(x=text, **words) for text in said[:1]]
            sentences += [f"{subject.pronoun} {text}" for text in said[1:]]
        return sentences

    def claim(self, literal: int) -> str:
        subject = self.subject(literal)
        return self._tag(f"{subject.name} {self.predicate(subject, literal)}", literal)

    def ask(self) -> str:
        atom = self.case.claim
        helper, rest = auxiliary(self.subject(atom), self._verb_phrase(atom), "present")
        return self._tag(f"{helper} {self.subject(atom).name} {rest}".strip(), atom)
