"""Statements as English. phrasings.toml explains the slots that are filled here."""

import random
import re
from dataclasses import replace

from ergo_train import english
from ergo_train.deduction import hints, logic
from ergo_train.deduction.cast import Atom, Cast, Subject, auxiliary, conjugate, negate
from ergo_train.deduction.lexicon import Lexicon, pick
from ergo_train.deduction.logic import Statement, Theory

_SLOT = re.compile(r"\{([^}]*)\}")
_PART = re.compile(r"\{(!?)([abcABC])(?:\.(\w+))?\}")
_PARTICULAR = ("fact", "and", "or", "inclusive", "xor", "or3")
_RULES = ("if", "only", "unless", "iff", "if_and", "if_or", "then_and", "then_or")
# The tenses of a rule's condition and its result, and of what is said to have happened.
_TENSES = {
    ("present", "present", "present"): 30,
    ("present", "present", "past"): 22,
    ("present", "present", "progressive"): 7,
    ("present", "future", "past"): 14,
    ("present", "future", "present"): 7,
    ("present", "future", "future"): 4,
    ("present", "future", "perfect"): 3,
    ("present", "future", "progressive"): 4,
    ("past", "past", "past"): 7,
    ("pluperfect", "unreal", "past"): 3,
    ("past", "conditional", "present"): 2,
}
_CLASS_TENSES = {("present",) * 3: 84.0, ("past",) * 3: 10, ("present", "present", "past"): 6}
_ONE, _MANY = Subject("one"), Subject("many", many=True)


class Writer:
    """Writes the statements of one question, in one voice."""

    def __init__(
        self, rng: random.Random, lexicon: Lexicon, cast: Cast, premises: list[Statement]
    ) -> None:
        self.rng, self.lexicon, self.cast, self.theory = rng, lexicon, cast, Theory(premises)
        classes = any(premise.quantified for premise in premises)
        tenses: tuple[str, str, str] = pick(rng, _CLASS_TENSES if classes else {**_TENSES})
        self.condition, self.result, self.event = tenses
        self.has_individual = not all(premise.quantified for premise in premises)
        self.contraction_rate = rng.choice((0.0, 0.0, 0.5, 1.0))
        self._statement, self._premise = premises[0], True
        self._general = self._drift = False
        self._named: list[Subject] = []

    def phrase(self, group: str) -> str:
        text: str = pick(self.rng, self.lexicon.phrasings[group])
        return text

    def atom(self, literal: int, who: int = 0) -> Atom:
        atom = self.cast.atoms[abs(literal) - 1]
        if self._general and self.cast.anyone:
            return replace(atom, subject=self.cast.anyone)
        return replace(atom, subject=self.cast.other) if who else atom

    def say(self, statement: Statement, premise: bool, follows: bool = False) -> str:
        """One statement, with no capital or full stop. If it `follows` the last one in the same
        text, it may open with a pronoun."""
        self._statement, self._premise = statement, premise
        self._general = premise and statement.form in _RULES
        if not (premise and follows) or self.rng.random() < 0.75:
            self._named = []
        self._drift = self.rng.random() < 0.15 and self.condition == "present"
        templates = self.lexicon.phrasings[f"forms.{statement.form}"]
        weights = {text: weight * self._fit(text) for text, weight in templates.items()}
        text = _SLOT.sub(lambda slot: self._fill(slot[1]), pick(self.rng, weights))
        self._general = False
        return text if premise else hints.mark(text, self.theory.verdict(statement))

    def ask(self, claim: Statement) -> str:
        """A statement as a direct question, with no question mark."""
        self._statement, self._premise = claim, False
        self._drift = self.rng.random() < 0.3 and self.condition == "present"
        first, last = self.atom(claim.parts[0], claim.who), self.atom(claim.parts[-1])
        if claim.form == "fact" and claim.parts[0] > 0 and first.phrase:
            subject, name = first.subject, first.subject.name
            phrase, tense = self._reworded(first.phrase), self._tense(False)
        elif claim.quantified and min(claim.parts) > 0:
            amount = "all" if claim.form == "all" else self.rng.choice(("some", "any"))
            subject, phrase, tense = _MANY, _plural_phrase(last), self.condition
            name = f"{amount} {self._tag(self._class(claim.parts[0], True), claim.parts[0])}"
        else:
            return f"is it true that {self.say(claim, False)}"
        helper, rest = auxiliary(subject, phrase, tense)
        return hints.mark(f"{helper} {name} {rest}", self.theory.verdict(claim))

    def _literal(self, letter: str, negation: str = "") -> int:
        literal = self._statement.parts["abc".index(letter.lower())]
        return -literal if negation else literal

    def _fit(self, template: str) -> float:
        """People avoid needless negations, and some phrasings need one subject doing two things."""
        atoms = [self.atom(part) for part in self._statement.parts]
        if "{s}" in template and (len({a.subject for a in atoms}) > 1 or not atoms[0].phrase):
            return 0.0
        unreal = self.result in ("unreal", "conditional") and self._statement.form in _RULES
        fit = 0.001 if unreal and not re.search(r"^(?!.*\{s).*\b(if|unless)\b", template) else 1.0
        for negation, letter, shape in _PART.findall(template):
            literal = self._literal(letter, negation)
            if shape in ("base", "ing") and (literal < 0 or "can " in self.atom(literal).phrase):
                return 0.0
            if literal < 0 and self._statement.quantified:
                plain = not negation and shape in ("vp", "vs")
                fit *= 0.002 if not plain else 0.04 if self._statement.form == "all" else 0.3
            elif literal < 0:
                fit *= 0.2
        return fit

    def _fill(self, slot: str) -> str:
        people = self.cast.people
        words = {
            "one": "one" if people else "thing",
            "body": "body" if people else "thing",
            "who": "who" if people else "that",
            "it": "that person" if people else "it",
        }
        if slot in words:
            return words[slot]
        if slot == "s":
            self._named = [self.atom(self._statement.parts[0]).subject]
            return self._named[0].name
        if joiner := re.search(r"[|&]", slot):
            literals = [self._literal(letter) for letter in slot.split()[-1].split(joiner[0])]
            return self._join(literals, "or" if joiner[0] == "|" else "and", "either" in slot)
        negation, letter, shape = _PART.findall(f"{{{slot}}}")[0]
        literal = self._literal(letter, negation)
        text = self._shape(literal, shape) if shape else self._clause(literal, letter.isupper())
        return self._tag(text, literal)

    def _tag(self, text: str, literal: int) -> str:
        statement = self._statement
        role = logic.side(statement, literal) if len(statement.parts) > 1 else None
        known = self._premise and self.has_individual
        verdict = self.theory.verdict(logic.fact(literal, statement.who)) if known else None
        return hints.mark(text, role, verdict)

    def _tense(self, main: bool) -> str:
        if self._statement.form == "fact" and self._drift:  # People are loose about tense.
            return self.rng.choice((self.result, "present", "past", "perfect"))
        if self._statement.form in _PARTICULAR:
            return self.event
        return self.result if main else self.condition

    def _name(self, subject: Subject) -> str:
        again = self._named[-1:] == [subject] and len(set(self._named)) == 1
        self._named.append(subject)
        use_pronoun = again and subject.pronoun and self.rng.random() < 0.85
        return subject.pronoun if use_pronoun else subject.name

    def _reworded(self, phrase: str) -> str:
        return self.lexicon.paraphrases.get(phrase, phrase) if self.rng.random() < 0.2 else phrase

    def _predicate(self, subject: Subject, literal: int, tense: str) -> str:
        atom = self.atom(literal)
        phrase = _plural_phrase(atom) if subject is _MANY else atom.phrase
        phrase = self._reworded(phrase)
        if literal > 0:
            return conjugate(subject, phrase, tense)
        if atom.opposite and self.rng.random() < 0.4:
            return conjugate(subject, atom.opposite, tense)
        simple = auxiliary(subject, phrase, tense)[0] in ("do", "does", "did")
        if simple and self._statement.form not in _RULES and self.rng.random() < 0.04:
            return f"never {conjugate(subject, phrase, tense)}"
        return negate(subject, phrase, tense, self.rng.random() < self.contraction_rate)

    def _clause(self, literal: int, main: bool) -> str:
        atom = self.atom(literal, self._statement.who)
        if not atom.phrase:
            return atom.subject.name if literal > 0 else f"not {atom.subject.name}"
        if literal < 0 and self._statement.form == "fact" and self.rng.random() < 0.03:
            denial = self.rng.choice(("not true", "false", "not the case"))
            return f"it is {denial} that {self._clause(-literal, main)}"
        predicate = self._predicate(atom.subject, literal, self._tense(main))
        return f"{self._name(atom.subject)} {predicate}"

    def _class(self, literal: int, many: bool) -> str:
        atom = self.atom(literal)
        if atom.nouns and literal > 0:
            return atom.nouns[many]
        noun = english.plural(self.cast.noun) if many else self.cast.noun
        if literal > 0 and re.fullmatch(r"be \S+", atom.phrase) and self.rng.random() < 0.6:
            return f"{atom.phrase[3:]} {noun}"
        predicate = self._predicate(_MANY if many else _ONE, literal, self.condition)
        return f"{noun} {self._fill('who')} {predicate}"

    def _shape(self, literal: int, shape: str) -> str:
        if shape in ("vp", "vs"):
            return self._predicate(_MANY if shape == "vp" else _ONE, literal, self.condition)
        if shape in ("pl", "sg"):
            return self._class(literal, shape == "pl")
        phrase = self.atom(literal).phrase
        return english.gerund(phrase) if shape == "ing" else phrase

    def _join(self, literals: list[int], word: str, either: bool) -> str:
        """Clauses side by side, with a shared subject, verb or predicate said once."""
        atoms, tense = [self.atom(literal) for literal in literals], self._tense(False)
        subject, before, after = atoms[0].subject, "", ""
        short = all(atom.phrase for atom in atoms) and self.rng.random() < 0.8
        one_subject = short and all(atom.subject == subject for atom in atoms)
        opener = "either " if either else ""
        if one_subject and word == "and" and max(literals) < 0:
            before, opener, word = f"{self._name(subject)} ", "neither ", "nor"
            pieces = [conjugate(subject, atom.phrase, tense) for atom in atoms]
        elif one_subject and min(literals[:-1]) > 0:
            before = f"{self._name(subject)} "
            pieces = [self._predicate(subject, literal, tense) for literal in literals]
            verbs = {piece.partition(" ")[0] for piece in pieces}
            if literals[-1] > 0 and len(verbs) == 1 and all(" " in piece for piece in pieces):
                before += f"{verbs.pop()} "
                pieces = [piece.partition(" ")[2] for piece in pieces]
        elif short and min(literals) > 0 and len({atom.phrase for atom in atoms}) == 1:
            pieces = [atom.subject.name for atom in atoms]
            number = _MANY if word == "and" else atoms[-1].subject
            after = f" {conjugate(number, atoms[0].phrase, tense)}"
        else:
            pieces = [self._clause(literal, False) for literal in literals]
        *most, last = map(self._tag, pieces, literals)
        return f"{before}{opener}{', '.join(most)}{',' * (len(most) > 1)} {word} {last}{after}"


def _plural_phrase(atom: Atom) -> str:
    return f"be {atom.nouns[1]}" if atom.nouns else atom.phrase
