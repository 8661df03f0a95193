"""Invented contents for a field."""

import random
import string
from dataclasses import dataclass

from ergo_train.policy.fields.field import Field, Kind, Relation

_FIRST_NAMES = (
    "Aaron Abena Adele Ahmed Aiko Alice Amara Anders Anika Arjun Astrid Ben Bianca Bruno Camille "
    "Carlos Chen Chloe Daniel Dara Diego Dmitri Elena Eli Emeka Emily Farah Felix Fiona Freya "
    "George Greta Hana Harriet Hassan Hugo Imogen Ines Isaac Ivan Jack Jamal Jana Jorge Julia "
    "Kavya Keiko Kofi Lars Laura Leila Leo Lucia Malik Marco Marta Mateo Maya Mei Nadia Naomi "
    "Nikolai Noah Nora Olga Omar Oscar Paolo Petra Priya Rafael Ravi Rosa Ruth Samir Sara Simon "
    "Sofia Sven Tariq Tessa Theo Tom Uma Vera Victor Wei Yara Yusuf Zoe"
)
_LAST_NAMES = (
    "Abbott Adeyemi Alvarez Andersen Baker Banerjee Becker Bianchi Brennan Campbell Carvalho "
    "Clarke Costa Delgado Diallo Dubois Eriksen Evans Farouk Ferreira Fischer Fontaine Garcia "
    "Gordon Haddad Hansen Hartley Horvat Hughes Ibrahim Ito Iyer Jansen Johnson Kaplan Keller Khan "
    "Kim Kowalski Larsson Lee Lindgren Lopez Mackay Marchetti Mehta Mensah Miller Moreau Murphy "
    "Nakamura Nguyen Novak Nowak Okoye Oliveira Olsen Park Patel Petrov Quinn Rahman Reyes Romano "
    "Rossi Sato Schmidt Silva Singh Smith Sokolov Sullivan Tanaka Thompson Torres Varga Vogel "
    "Walsh Wang Weber Whitaker Wong Yamada Yilmaz Young Zhang Zielinski"
)
_STREETS = "Mill Church Station Harbour Orchard Victoria Maple Bridge"


@dataclass
class Stock:
    names: dict[str, list[str]]  # By kind. A coded thing's name is its number.
    facts: dict[tuple[str, str], list[tuple[str, str]]]  # By relation and kind of subject.


def _text(style: str, subject: str, rng: random.Random) -> str:
    if style == "email":
        return (
            f"{''.join(filter(str.isalnum, subject.lower()))[:9]}{rng.randint(1, 99)}@example.org"
        )
    if style == "phone":
        return f"555-{rng.randint(100, 999)}-{rng.randint(1000, 9999)}"
    if style == "address":
        street = f"{rng.choice(_STREETS.split())} {rng.choice(('Road', 'Street', 'Lane'))}"
        return f"{rng.randint(1, 200)} {street}"
    return "".join(rng.choices(string.ascii_uppercase, k=3)) + str(rng.randint(100, 9999))


def _value(relation: Relation, subject: str, rng: random.Random) -> str:
    if relation.flag:
        return rng.choice(("yes", "no"))
    if relation.text:
        return _text(relation.text, subject, rng)
    if relation.dates:
        year = rng.randint(*relation.dates)
        return f"{year}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
    low, high = relation.range or relation.years
    if isinstance(low, int) and isinstance(high, int):
        return str(rng.randint(low, high))
    return f"{rng.uniform(low, high):.{1 if high - low > 3 else 2}f}"


def _facts(
    relation: Relation, subjects: list[str], pool: list[str], rng: random.Random
) -> list[tuple[str, str]]:
    if relation.sparse:
        subjects = rng.sample(subjects, (len(subjects) + 1) // 2)
    if not relation.to:
        return [(subject, _value(relation, subject, rng)) for subject in subjects]
    pool = rng.sample(pool, len(pool) - len(pool) // 7)  # Some are nobody's object.
    weights = [1 / (rank + 3) for rank in range(len(pool))]
    pairs = (
        (subject, target)
        for subject in subjects
        for target in rng.choices(pool, weights, k=rng.randint(1, relation.many))
    )
    return [pair for pair in dict.fromkeys(pairs) if pair[0] != pair[1]]


def invent_stock(field: Field, rng: random.Random) -> Stock:
    taken: set[str] = set()

    def names_of(kind: Kind) -> list[str]:
        if kind.is_coded:
            first = rng.choice((1, 1, 101, 301, 4001, 50001))
            return [str(first + i) for i in range(rng.randint(40, 90))]
        if kind.names != ("people",):
            return list(kind.names or kind.values)
        count = rng.randint(10, 36)
        firsts, lasts = (rng.sample(each.split(), count) for each in (_FIRST_NAMES, _LAST_NAMES))
        names = [
            name for name in map(" ".join, zip(firsts, lasts, strict=True)) if name not in taken
        ]
        taken.update(names)
        return names

    names = {key: names_of(kind) for key, kind in field.kinds.items()}
    facts = {
        (relation.key, of): _facts(relation, names[of], names.get(relation.to, []), rng)
        for relation in field.relations.values()
        for of in relation.of
    }
    return Stock(names, facts)
