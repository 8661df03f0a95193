"""One multiple-choice question, put together from a sampled argument."""

import random
from dataclasses import dataclass
from typing import Any

from ergo_train.deduction import cast, hints, logic, patterns
from ergo_train.deduction.lexicon import Lexicon, pick
from ergo_train.deduction.logic import FALSE, OPEN, TRUE, Statement, Theory
from ergo_train.deduction.wording import Writer

_STYLES = {
    "must": 30.0,
    "cannot": 10,
    "about": 16,
    "whether": 27,
    "follows": 8,
    "valid": 7,
    "possible": 2,
}
_SIZES = {2: 4.0, 3: 20, 4: 48, 5: 18, 6: 10}


@dataclass(frozen=True)
class Option:
    text: str
    right: bool
    shape: str  # What a guesser could go by, such as "a negative fact".


@dataclass(frozen=True)
class Draft:
    row: dict[str, Any]
    shapes: list[str]  # Of each option.
    cues: tuple[str, ...] = ()  # Of the passage.


def _shape(claim: Statement) -> str:
    return claim.form + "".join("+-"[part < 0] for part in claim.parts)


def as_row(fields: list[str], label: int, kind: str) -> dict[str, Any]:
    """`fields` are the passage, the stem and the options, with their hints still marked in them."""
    names = ["context", "question", *(f"options/{i}" for i in range(len(fields) - 2))]
    texts, spans = zip(*map(hints.take_out, fields, names), strict=True)
    return {
        "context": texts[0],
        "question": texts[1],
        "options": list(texts[2:]),
        "label": label,
        "kind": kind,
        "hints": [span for field in spans for span in field],
    }


class _Builder:
    def __init__(self, rng: random.Random, lexicon: Lexicon, easy: bool) -> None:
        self.rng, self.argument = rng, patterns.sample(rng, easy)
        choose = cast.for_classes if self.argument.quantified else cast.for_propositions
        self.premises = self._with_asides(self.argument.premises)
        self.writer = Writer(rng, lexicon, choose(rng, lexicon), self.premises)
        self.theory = self.writer.theory
        self.verdicts: dict[Statement, str] = {}
        self.interest: dict[Statement, float] = {}
        self._weigh_claims()
        self.conclusion = ""

    def _with_asides(self, premises: list[Statement]) -> list[Statement]:
        """In any order, at times with a fact that is beside the point."""
        rng, premises = self.rng, list(premises)
        if premises[-1].form == "fact" and rng.random() < 0.12:
            aside = logic.fact(rng.choice((1, 1, -1)) * logic.ATOMS)
            if self.argument.quantified and rng.random() < 0.6:
                aside = logic.fact(rng.choice((1, 2, -1, -2)), who=1)
            premises.insert(len(premises) - rng.randrange(2), aside)
        if rng.random() < (0.2 if premises[-1].form == "fact" else 0.45):
            rng.shuffle(premises)
        return premises

    def _weigh_claims(self) -> None:
        """A claim that one premise settles alone is seldom worth asking about."""
        premises, claims = self.argument.premises, patterns.claims(self.argument, self.theory)
        plain = self.argument.kind == "plain facts"
        alone = [Theory([premise]) for premise in premises if len(premises) > 1 and not plain]
        spare = [logic.fact(sign * (logic.ATOMS - 1)) for sign in (1, -1)]
        spare += [logic.fact(atom, p.who) for p in self.premises if p.who for atom in (1, 2)]
        for claim in claims + spare * self.writer.has_individual:
            verdict = self.theory.verdict(claim)
            if verdict is None or (claim in self.premises and len(claim.parts) > 1):
                continue
            atoms = {abs(part) for part in claim.parts}
            within = any(atoms <= set(map(abs, p.parts)) for p in premises) and len(atoms) > 1
            trivial = any(theory.verdict(claim) != OPEN for theory in alone) or (within and alone)
            self.verdicts[claim] = verdict
            self.interest[claim] = 0.06 if trivial or (claim in spare and not plain) else 1.0
            if claim.form == "fact" and len(claims) > 2 * self.argument.atoms and verdict == OPEN:
                self.interest[claim] *= 0.4

    def _take(self, allowed: tuple[str, ...], form: str = "") -> Statement | None:
        """Draw a claim with one of these verdicts, and never that claim again."""
        weights = {
            claim: weight
            for claim, weight in self.interest.items()
            if self.verdicts[claim] in allowed and form in ("", claim.form)
        }
        if not weights:
            return None
        claim: Statement = pick(self.rng, weights)
        del self.interest[claim]
        return claim

    def _worth_asking(self, verdict: str) -> bool:
        return any(w >= 0.4 and self.verdicts[c] == verdict for c, w in self.interest.items())

    def _stated(self, claim: Statement, right: bool) -> Option:
        frame = self.writer.phrase("frames.option")
        return Option(frame.format(x=self.writer.say(claim, False)), right, _shape(claim))

    def _fill(self, template: str, claim: Statement) -> str:
        atom = self.writer.atom(claim.parts[0], claim.who)
        said = self.writer.say(claim, False) if "{x}" in template else ""
        asked = self.writer.ask(claim) if "{q}" in template else ""
        return template.format(x=said, q=asked, s=atom.subject.name, base=atom.phrase)

    def _among_claims(self, style: str) -> tuple[str, list[Option]] | None:
        wanted, others = (TRUE, (FALSE, OPEN)) if style == "must" else (FALSE, (TRUE, OPEN))
        answered = self._worth_asking(wanted)
        options = []
        if (answered or self.rng.random() < 0.06) and (claim := self._take((wanted,))):
            options.append(self._stated(claim, True))
        if options and style == "must" and self.argument.kind == "contraposition":
            style = self.rng.choice(("must", "must", "same"))
        if style == "must" and (not options or (answered and self.rng.random() < 0.5)):
            options.append(Option(self.writer.phrase("answers.none"), not options, "none"))
        size = pick(self.rng, _SIZES)
        while options and len(options) < size and (claim := self._take(others)):
            options.append(self._stated(claim, False))
        return (self.writer.phrase(f"stems.{style}"), options) if len(options) > 1 else None

    def _about_a_fact(self) -> tuple[str, list[Option]] | None:
        claim = self._take((TRUE, FALSE, OPEN), "fact")
        if not claim:
            return None
        claim = logic.fact(abs(claim.parts[0]), claim.who)
        verdict, atom = self.verdicts.get(claim), self.writer.atom(claim.parts[0])
        stem = self.writer.phrase("stems.about")
        unknown = self.writer.phrase(self.rng.choice(("answers.open", "answers.open_about")))
        nameless = atom.subject.name in ("it", "there", "I", "we") or atom.phrase[:4] in (
            "",
            "can ",
        )
        if not verdict or (nameless and "{s}" in stem + unknown):
            return None
        if verdict == OPEN and self._worth_asking(TRUE) and "nothing" in unknown:
            return None
        return self._fill(stem, claim), [
            self._stated(claim, verdict == TRUE),
            self._stated(logic.fact(-claim.parts[0], claim.who), verdict == FALSE),
            Option(self._fill(unknown, claim), verdict == OPEN, "open"),
        ]

    def _yes_or_no(self, style: str) -> tuple[str, list[Option]] | None:
        wanted = self.rng.choice(
            [v for v in (TRUE, FALSE, OPEN) if self._worth_asking(v)] or [OPEN]
        )
        if style in ("follows", "valid") and wanted == FALSE and self.rng.random() < 0.8:
            wanted = TRUE
        claim = self._take((wanted,))
        if not claim:
            return None
        stem = self.writer.phrase(f"stems.{style}")
        opposite = logic.fact(-claim.parts[0], claim.who)
        if "{q}" in stem and _shape(claim) == "fact-" and opposite in self.verdicts:
            claim = opposite
        verdict, shape = self.verdicts[claim], f"{style} {_shape(claim)}"
        if style == "valid":
            self.conclusion = self._fill(self.writer.phrase("frames.conclusion"), claim)
        yes, no = self.writer.phrase(f"answers.{style}").split("/")
        if "true, false" in stem or stem.endswith(":"):
            yes, no = "true", "false"
        agrees = verdict != FALSE if style == "possible" else verdict == TRUE
        options = [
            Option(yes, agrees, f"yes {shape}"),
            Option(no, verdict == FALSE if style == "whether" else not agrees, f"no {shape}"),
        ]
        if style == "whether" and (verdict == OPEN or "," in stem or self.rng.random() < 0.92):
            options.append(Option(self.writer.phrase("answers.open"), verdict == OPEN, shape))
        return self._fill(stem, claim), options

    def _passage(self) -> str:
        rng, writer = self.rng, self.writer
        sentences = []
        for i, premise in enumerate(self.premises):
            frame = writer.phrase("frames.fact" if premise.form == "fact" else "frames.rule")
            timeless = premise.form == "fact" and self.argument.quantified and rng.random() < 0.8
            if timeless or (i == 0 and frame.startswith(("but", "however", "also"))):
                frame = "{x}"
            sentences.append(frame.format(x=writer.say(premise, True, follows=i > 0)))
        if len(sentences) > 1 and rng.random() < 0.08 and self.premises[-1].form == "fact":
            sentences[-2:] = [("; " if "if" in sentences[-2] else ", and ").join(sentences[-2:])]
        sentences = [*map(hints.sentence, sentences)]
        separator = " "
        if rng.random() < 0.05:
            label, separator = (
                rng.choice(("{}. ", "Premise {}: ", "({}) ", "- ")),
                rng.choice(" \n"),
            )
            sentences = [label.format(i) + text for i, text in enumerate(sentences, 1)]
        if rng.random() < 0.05:
            sentences.insert(0, hints.sentence(writer.phrase("frames.opening")))
        if self.conclusion:
            sentences.append(hints.sentence(self.conclusion))
        return separator.join(sentences)

    def _typed(self, context: str, stem: str, options: list[str]) -> list[str]:
        """The fields, as one of many kinds of typist leaves them."""
        rng = self.rng
        if rng.random() < 0.05:
            context, stem = "", f"{context} {stem}"
        stop = rng.random() < (0.7 if max(map(len, options)) > 34 or len(options) > 3 else 0.4)
        style = hints.sentence if stop else hints.capitalise if rng.random() < 0.9 else str
        fields = [context, stem, *map(style, options)]
        habit = pick(rng, {"plain": 89, "lower": 6, "curly": 4.5, "upper": 0.5})
        if habit == "curly":
            return [text.replace("'", "\u2019") for text in fields]
        return fields if habit == "plain" else [getattr(text, habit)() for text in fields]

    def draft(self) -> Draft | None:
        style = pick(self.rng, _STYLES)
        if style in ("must", "cannot"):
            asked = self._among_claims(style)
        else:
            asked = self._about_a_fact() if style == "about" else self._yes_or_no(style)
        if not asked:
            return None
        stem, options = asked
        self.rng.shuffle(options)
        fields = self._typed(self._passage(), hints.sentence(stem), [o.text for o in options])
        row = as_row(fields, [option.right for option in options].index(True), self.argument.kind)
        if len(set(row["options"])) < len(options):
            return None
        return Draft(row, [f"{style} {option.shape}" for option in options])


def draft(rng: random.Random, lexicon: Lexicon, easy: bool) -> Draft:
    while True:
        builder = _Builder(rng, lexicon, easy)
        if builder.theory.consistent and (result := builder.draft()):
            return result
