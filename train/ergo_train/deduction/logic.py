"""Statements of propositional and monadic logic, and the model checker that labels them.

A formula is its truth table: one bit for each way that the atoms can be true. Universal statements
strike out rows. An individual, named or merely said to exist, needs one row that is left.
"""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

ATOMS = 6
EVERY_ROW: int = (1 << 2**ATOMS) - 1
TRUE, FALSE, OPEN = "true", "false", "open"

_COLUMNS = [sum(1 << row for row in range(2**ATOMS) if row >> atom & 1) for atom in range(ATOMS)]
_TABLES: dict[str, Callable[..., int]] = {
    "fact": lambda a: a,
    "and": lambda a, b: a & b,
    "if": lambda a, b: ~a | b,
    "only": lambda a, b: ~a | b,
    "unless": lambda a, b: ~a | b,
    "iff": lambda a, b: ~(a ^ b),
    "or": lambda a, b: a | b,
    "inclusive": lambda a, b: a | b,
    "xor": lambda a, b: a ^ b,
    "nand": lambda a, b: ~(a & b),
    "or3": lambda a, b, c: a | b | c,
    "if_and": lambda a, b, c: ~(a & b) | c,
    "if_or": lambda a, b, c: ~(a | b) | c,
    "then_and": lambda a, b, c: ~a | (b & c),
    "then_or": lambda a, b, c: ~a | b | c,
    "all": lambda a, b: ~a | b,
    "all_or": lambda a, b, c: ~a | b | c,
    "some": lambda a, b: a & b,
    "many": lambda a, b: a & b,
}
UNIVERSAL, EXISTENTIAL = ("all", "all_or"), ("some", "many")


@dataclass(frozen=True)
class Statement:
    form: str
    parts: tuple[int, ...]  # Atoms count from 1; a negative one is negated.
    who: int = 0  # The individual that it is about, unless it is quantified.

    @property
    def quantified(self) -> bool:
        return self.form in UNIVERSAL + EXISTENTIAL

    @functools.cached_property
    def table(self) -> int:
        return EVERY_ROW & _TABLES[self.form](*map(_column, self.parts))


def _column(literal: int) -> int:
    return _COLUMNS[literal - 1] if literal > 0 else EVERY_ROW ^ _COLUMNS[-literal - 1]


def fact(literal: int, who: int = 0) -> Statement:
    return Statement("fact", (literal,), who)


def _satisfiable(signed: Iterable[tuple[Statement, bool]]) -> bool:
    allowed, witnesses = EVERY_ROW, []
    individuals = {0: EVERY_ROW}
    for statement, holds in signed:
        table = statement.table if holds else EVERY_ROW ^ statement.table
        if not statement.quantified:
            individuals[statement.who] = individuals.get(statement.who, EVERY_ROW) & table
        elif (statement.form in UNIVERSAL) == holds:
            allowed &= table
        else:
            witnesses.append(table)
    return all(rows & allowed for rows in [*witnesses, *individuals.values()])


class Theory:
    """Premises, under each way that people read them: "or" may exclude both, and "all cats" may
    imply that there are cats."""

    def __init__(self, premises: list[Statement]) -> None:
        exclusive = [replace(p, form="xor") if p.form == "or" else p for p in premises]
        classes = {abs(part) for p in premises if p.quantified for part in p.parts}
        inhabited = premises + [Statement("some", (atom, atom)) for atom in classes]
        others = [reading for reading in (exclusive, inhabited) if reading != premises]
        self._readings = [[(p, True) for p in reading] for reading in (premises, *others)]
        self.verdict = functools.cache(self._verdict)

    @property
    def consistent(self) -> bool:
        return all(map(_satisfiable, self._readings))

    def _verdict(self, claim: Statement) -> str | None:
        """TRUE, FALSE or OPEN; None if that depends on the reading."""
        verdicts = set()
        for reading in self._readings:
            may_hold, may_fail = (_satisfiable([*reading, (claim, h)]) for h in (True, False))
            verdicts.add(OPEN if may_hold and may_fail else TRUE if may_hold else FALSE)
        return verdicts.pop() if len(verdicts) == 1 else None


def side(statement: Statement, literal: int) -> str | None:
    """What a part does in a rule: its truth sets the rule off ("if"), or satisfies it ("then")."""
    if statement.form in EXISTENTIAL:
        return "some"
    column, shift = _COLUMNS[abs(literal) - 1], 1 << abs(literal) - 1
    with_it, without = (statement.table & column) >> shift, statement.table & ~column
    if with_it & ~without and without & ~with_it:
        return None
    return "then" if bool(with_it & ~without) == (literal > 0) else "if"
