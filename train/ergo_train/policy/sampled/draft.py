"""A question in the making: its table, the columns it has used, and its conditions in words."""

import random
import re
from dataclasses import dataclass, field

from ergo_train.english import degrees, finite
from ergo_train.policy.graph import Json, Term
from ergo_train.policy.sampled.tables import PREPOSITIONS, SENSES, Column, Profile, Sense, Table
from ergo_train.policy.sampled.wording import (
    NoFitError,
    Slots,
    fill,
    fitting,
    is_plural,
    many,
    one,
    say,
    sentence,
)

_DENIAL = re.compile(r"\b(no|not|never|neither|lack|other than|or)\b|n't")
_PHRASE = re.compile(
    r"(?:are dated|are|were) ((in|on|at|from|by|for|before|after|since|between|last|this) .*)"
)
_ENDINGS = ("son", "ton", "ley", "sen", "ford", "field", "berg", "mann")


@dataclass
class Condition:
    test: Json
    predicate: str  # "cost more than 5"
    clause: str | None = None  # "the price is over 5"
    adjective: str | None = None  # "vegan"
    opposite: "Condition | None" = None

    @property
    def phrase(self) -> str | None:
        """Such as "in Porto", which can follow a measure as well as a noun."""
        return found[1] if (found := _PHRASE.fullmatch(self.predicate)) else None


def singular(predicate: str) -> str:
    verb, _, rest = predicate.partition(" ")
    if verb in ("never", "ultimately"):
        return f"{verb} {singular(rest)}"
    forms = {"are": "is", "aren't": "isn't", "were": "was", "don't": "doesn't"}
    return f"{forms[verb]} {rest}" if verb in forms else finite(predicate, False, "present")


@dataclass
class Draft:
    profile: Profile
    table: Table
    rng: random.Random
    anchor: int  # A row that passes most conditions, so that the answer is seldom empty.
    stranger: Column | None = None  # From other tables. A question that uses it has no answer.
    wants_false_name: bool = False
    has_false_name: bool = False
    used: list[Column] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    apart: list[Condition] = field(default_factory=list)  # Said outside of the question proper.
    earlier: list[Json] = field(default_factory=list)  # Steps that conditions refer to.

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def say(self, name: str, /, **slots: str | None) -> str:
        return say(name, self.rng, slots)

    def free(self, *senses: Sense) -> list[Column]:
        columns = self.table.columns + [self.stranger] * 4
        return [c for c in columns if c and c.sense in senses and c not in self.used]

    def take(self, columns: list[Column]) -> Column:
        if not columns:
            raise NoFitError
        self.used.append(self.rng.choices(columns, [1 + 2 * c.is_own for c in columns])[0])
        return self.used[-1]

    def own(self, *senses: Sense) -> Column:
        return self.take([column for column in self.free(*senses) if column.is_own])

    def cell(self, column: Column) -> Term:
        is_known = column is not self.stranger and self.anchor in column.cells
        return column.cells[self.anchor] if is_known else self.rng.choice(column.values)

    def name(self, row: Term) -> str:
        """The row's name, or one like it that nothing has."""
        if not self.wants_false_name:
            return row.label
        *start, last = row.label.split()
        other = self.rng.choice(list(self.table.named.values()) or [row]).label.split()[-1]
        last = other if start and self.chance(0.7) else last + self.rng.choice(_ENDINGS)
        name = " ".join([*start, last])
        taken = (term.label for term in self.table.named.values())
        if name.lower() in self.profile.holders or any(name in label for label in taken):
            raise NoFitError
        self.has_false_name = True
        return name

    def named_row(self, *columns: Column) -> Term:
        """One that has a value in each of the columns."""
        own = [column for column in columns if column is not self.stranger]
        rows = [t for row, t in self.table.named.items() if all(row in c.cells for c in own)]
        if not rows:
            raise NoFitError
        return self.rng.choice(rows)

    def slots(self, column: Column) -> dict[str, str | None]:
        tall, short, cost = column.traits
        event = SENSES["events"].get(first := column.words[0], first * first.endswith("ed"))
        is_event = column.sense == Sense.DATE and column.is_own and len(column.words) == 2
        idioms = {
            "tall": tall,
            "taller": tall and degrees(tall)[0],
            "shorter": short and degrees(short)[0],
            "cost": cost,
            "things": column.is_tally and column.name,
            "single": not is_plural(column.name) and column.name,
            "at": column.is_cell and PREPOSITIONS.get(column.words[-1]),
            "dated": is_event and event,
        }
        own = {"c": column.name, "a_c": one(column.name)}
        return own | {slot: text or None for slot, text in idioms.items()}

    def condition(self, name: str, test: Json, slots: Slots) -> Condition:
        frames = fitting(name, slots)
        clauses = [frame for frame in frames if frame.startswith("the ")]
        adjectives = [frame for frame in frames if frame.startswith("+")]
        predicates = [frame for frame in frames if frame not in clauses + adjectives]
        return Condition(
            test,
            fill(predicates, slots, self.rng),
            fill(clauses, slots, self.rng) if clauses else None,
            fill(adjectives, slots, self.rng)[1:] if adjectives else None,
        )

    def _after_noun(self, condition: Condition, is_many: bool) -> str:
        text, clause = condition.predicate, condition.clause
        if clause and self.chance(0.2):
            return self.rng.choice(
                [f"whose {clause[4:]}", f"where {clause}", f"where {clause[4:]}"]
            )
        if condition.phrase and self.chance(0.85):
            return condition.phrase
        shortenings = (
            (r"^have no (?=\w)(?!more|fewer)", self.rng.choice(["with no ", "without "])),
            (r"^(do not|don't) have (?=an? \w+( \w+)?$|any )", "without "),
            (r"^have (?!not |never |been |already )", "with "),
            (r"^(are|were) (?=\S+ )", ""),
        )
        for start, short in shortenings if self.chance(0.75) else ():
            if re.match(start, text):
                return re.sub(start, short, text)
        that = self.rng.choice(["that", "that", "which"])
        return f"{that} {text if is_many else singular(text)}"

    def described(self, conditions: list[Condition], is_many: bool = True, noun: str = "") -> str:
        """Denials and alternatives come last, so that it is plain how far they reach."""
        before = [c for c in conditions if c.adjective and not noun and self.chance(0.7)][:1]
        rest = [c for c in conditions if c not in before]
        rest.sort(key=lambda c: (bool(_DENIAL.search(c.predicate)), not c.phrase))
        text = noun or (many(self.table.noun) if is_many else self.table.noun)
        text = f"{before[0].adjective} {text}" if before else text
        opening = ""  # The first word of the last phrase, which later ones may share.
        for each in rest:
            after = self._after_noun(each, is_many)
            if opening in ("that", "which"):
                text += f" and {each.predicate if is_many else singular(each.predicate)}"
            elif opening in ("where", "whose") and each.clause:
                text += (
                    f" and {each.clause}" if opening == "where" else f" and whose {each.clause[4:]}"
                )
            elif opening == "with" and after.startswith("with "):
                text += f" and {after[5:]}"
            else:
                text += f" and {after}" if opening else f" {after}"
                is_phrase = after == each.phrase and not _DENIAL.search(after)
                opening = "" if is_phrase else after.split()[0]
        return text

    def _clauses(self, conditions: list[Condition]) -> str | None:
        clauses = [each.clause for each in conditions if each.clause]
        return " and ".join(clauses) if len(clauses) == len(conditions) else None

    def _phrases(self, conditions: list[Condition]) -> str | None:
        phrases = [each.phrase for each in conditions if each.phrase]
        return " ".join(phrases) if len(phrases) == len(conditions) else None

    def scope(self) -> str:
        """The conditions as a phrase after a measure. It names the table if the columns do not."""
        own = self.conditions
        is_plain = any(c.is_own and c.is_unique_name and c.sense != Sense.LINK for c in self.used)
        if is_plain and not own and self.chance(0.8):
            return ""
        if is_plain and own and (phrases := self._phrases(own)) and self.chance(0.8):
            return f" {phrases}"
        if is_plain and own and (clauses := self._clauses(own)) and self.chance(0.3):
            return f" {self.rng.choice(['where', 'where', 'when'])} {clauses}"
        start = ["for", "for", "among", "for the"] if own else ["across all", "for all", "among"]
        return f" {self.rng.choice(start)} {self.described(own)}"

    def subject(self) -> dict[str, str | None]:
        own = self.conditions
        return {
            "rows": self.described(own),
            "row": self.described(own, is_many=False),
            "others": self.described(own[:-1]),
            "pass": own[-1].predicate if own else None,
            "scope": self.scope(),
        }

    def ask(self, name: str, /, **slots: str | None) -> str:
        """The whole question, by one of the frames of that name."""
        text = say(name, self.rng, self.subject() | slots)
        if self.apart:
            name, apart = "apart", self.apart
            if len(apart) == 1 and apart[0].opposite and self.chance(0.6):
                name, apart = "left_out", [apart[0].opposite]
            text = self.say(
                name,
                q=text,
                Q=sentence(text),
                rows=self.described(apart),
                those=self.described(apart, noun=self.rng.choice(["", "", "those"])),
                clauses=self._clauses(apart),
                phrases=self._phrases(apart),
            )
        return sentence(text) if text[-1] in "?." or self.chance(0.3) else text

    def plan(self, steps: list[Json]) -> Json:
        tests = [{"op": "filter", "where": c.test} for c in self.conditions + self.apart]
        scan = {"op": "scan", "class": self.table.id}
        return {"version": 1, "steps": [*self.earlier, scan, *tests, *steps]}
