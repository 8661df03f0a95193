"""A graph's triples as queries: an entity and a role, with every entity that it leads to."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from ergo_train.errors import UserError
from ergo_train.native import Handle, call

MAX_ENTITIES = 500_000  # As in core/nn/embeddings.h.
NODE = "0"  # A term's name starts with its kind.

Triple = tuple[str, str, str]
Queries = dict[tuple[int, int], list[int]]


def read_triples(path: Path, every: bool = False) -> tuple[str, list[Triple]]:
    """The graph's digest, and its triples by name. See core/bind/embeddings.h."""
    graph = Handle("graph", path)
    facts = call("facts", graph.pointer, every)
    terms, relations, flat = facts["terms"], facts["relations"], facts["triples"]
    triples = zip(flat[::3], flat[1::3], flat[2::3], strict=True)
    return facts["digest"], [(terms[s], relations[r], terms[o]) for s, r, o in triples]


@dataclass
class Names:
    entities: dict[str, int]
    relations: dict[str, int]

    @staticmethod
    def of(triples: list[Triple], path: Path) -> "Names":
        """A value that only one triple has is left out: nothing could be learned of it."""
        counts = Counter(term for s, _, o in triples for term in (s, o))
        entities = sorted(term for term, n in counts.items() if n > 1 or term[0] == NODE)
        if len(entities) > MAX_ENTITIES:
            raise UserError(f"{path} has {len(entities)} entities; the limit is {MAX_ENTITIES}")
        relations = sorted({relation for _, relation, _ in triples})
        return Names(
            *({name: i for i, name in enumerate(names)} for names in (entities, relations))
        )

    def queries(self, triples: list[Triple]) -> Queries:
        """Both directions of each triple whose names are known."""
        found: Queries = defaultdict(list)
        for s, r, o in triples:
            if s in self.entities and o in self.entities and r in self.relations:
                found[self.entities[s], 2 * self.relations[r]].append(self.entities[o])
                found[self.entities[o], 2 * self.relations[r] + 1].append(self.entities[s])
        return dict(found)
