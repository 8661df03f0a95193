"""Where training questions come from: public sets with known paths or queries, the written fields,
and the generator."""

import bisect
import random
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path

from ergo_train.errors import UserError
from ergo_train.native import Tokenizer
from ergo_train.plans.written import QUESTIONS
from ergo_train.policy.examples import Example
from ergo_train.policy.fields.examples import Shelf, draw_written, every_written
from ergo_train.policy.fields.field import read_fields
from ergo_train.policy.generate import generate
from ergo_train.policy.graph import Graph, Json
from ergo_train.policy.phrasebook import read_phrasebook
from ergo_train.policy.public.archer import archer_questions
from ergo_train.policy.public.bird import bird_questions
from ergo_train.policy.public.nvbench import nvbench_questions
from ergo_train.policy.queries.sets import (
    FOLLOW_UPS,
    Question,
    draw_question,
    public_questions,
    scored_examples,
    weighted,
    written_questions,
)
from ergo_train.policy.sampled.sample import draw_sampled
from ergo_train.policy.trees import Link, Tree
from ergo_train.policy.worlds import World, invent_world, real_names, wikidata_world
from ergo_train.rows import read_rows

WORLDS_PER_FIELD = 6
GOLDEN_RATIO = (5**0.5 - 1) / 2
WIKIDATA_SHARE, INVENTED_SHARE, WRITTEN_SHARE = 1.5, 1.5, 17
QUESTIONS_SHARE, FOLLOW_UPS_SHARE, SAMPLED_SHARE = 50, 10, 4
SPIDER_SETS = {"spider-rows": 6, "spider-syn": 2.5, "sparc": 1.5, "cosql": 0.7}
SIFTED_SETS = {
    "bird": (2, bird_questions),
    "nvbench": (0.5, nvbench_questions),
    "archer": (0.05, archer_questions),
}
DEVELOPMENT_SETS = {"analyst": "analyst", "spider-rows": "spider"}  # With their tables' folders.

# Questions, their graph, and their share of the training mix.
PUBLIC_SETS = (
    ("metaqa/1hop-train.jsonl", "metaqa/graph.tsv", 0.9),
    ("metaqa/2hop-train.jsonl", "metaqa/graph.tsv", 1.0),
    ("metaqa/3hop-train.jsonl", "metaqa/graph.tsv", 0.85),
)

# MetaQA gives a row's path as a `kind`, such as "actor_to_movie_to_year".
METAQA_RELATIONS = {
    "actor": "starred_actors",
    "director": "directed_by",
    "genre": "has_genre",
    "imdbrating": "has_imdb_rating",
    "imdbvotes": "has_imdb_votes",
    "language": "in_language",
    "tag": "has_tags",
    "tags": "has_tags",
    "writer": "written_by",
    "year": "release_year",
}


@dataclass
class Source:
    share: float
    draw: Callable[[random.Random], Example]
    questions: list[Question] | None = None  # What it draws from, if that is such a list.


def _starting_at(questions: list[Question], place: float) -> Callable[[random.Random], Example]:
    places = [place]  # If that question cannot be taught, the next draw may be any.
    return lambda rng: draw_question(questions, rng, places.pop() if places else None)


def in_turn(sources: list[Source], turns: range, seed: int) -> Iterator[Source]:
    """A source for each turn of a run. Multiples of the golden ratio spread evenly over the whole
    mix, so that every question comes about as often as its neighbours. By chance alone, a run of
    one pass would miss a third of them."""
    *starts, total = accumulate((each.share for each in sources), initial=0.0)
    offset = random.Random(seed).random()
    for turn in turns:
        place = (offset + turn * GOLDEN_RATIO) % 1 * total
        at = bisect.bisect(starts, place) - 1
        source = sources[at]
        if source.questions:
            within = (place - starts[at]) / source.share % 1
            source = Source(source.share, _starting_at(source.questions, within))
        yield source


def _tree_of_kind(graph: Graph, row: Json) -> Tree:
    kinds = row["kind"].split("_to_")
    tree = Tree(entity=graph.term_index[row["entities"][0]])
    for hop, (start, end) in enumerate(pairwise(kinds)):
        relation = graph.relation_index[METAQA_RELATIONS[end if start == "movie" else start]]
        others = hop == 1 and end == kinds[0]
        tree = Tree(links=[Link(2 * relation + (start != "movie"), tree, others)])
    return tree


def read_examples(path: Path, graph: Graph) -> list[Example]:
    examples = []
    for place, row in read_rows(path):
        try:
            examples.append(Example(graph, row["question"], _tree_of_kind(graph, row).node()))
        except KeyError as error:
            raise UserError(
                f"{place}: {error} is missing from the row or from its graph"
            ) from error
    if not examples:
        raise UserError(f"{path} holds no questions")
    return examples


def _draw_example(examples: list[Example], rng: random.Random) -> Example:
    return rng.choice(examples)


def _draw_generated(worlds: list[World], renamed: float, rng: random.Random) -> Example:
    return generate(rng.choice(worlds), rng, renamed)


def _generated_sources(wikidata: Path, rng: random.Random) -> list[Source]:
    book = read_phrasebook()
    world = wikidata_world(wikidata, book)
    names = real_names(world)
    if not {"person", "country", "city"} <= names.keys():
        raise UserError(f"{wikidata} must hold Wikidata's people, countries and cities")
    fields = sorted({field for phrases in book for field in phrases.fields})
    with tempfile.TemporaryDirectory() as folder:
        invented = [
            invent_world(
                Path(folder, "graph.tsv"), [p for p in book if field in p.fields], names, rng
            )
            for field in fields * WORLDS_PER_FIELD
        ]
    return [
        Source(WIKIDATA_SHARE, partial(_draw_generated, [world], 0.6)),
        Source(INVENTED_SHARE, partial(_draw_generated, invented, 1.0)),
    ]


def _table_sources(tables: Path, tokenizer: Tokenizer) -> dict[str, Source]:
    sets: dict[str, tuple[float, list[Question]]] = {
        name: (share, public_questions(path, tables / "spider"))
        for name, share in SPIDER_SETS.items()
        if (path := tables / f"{name}-train.jsonl").exists()
    }
    sets |= {
        name: (share, read(tables, tokenizer))
        for name, (share, read) in SIFTED_SETS.items()
        if (tables / f"{name}-train.jsonl").exists()
    }
    if (tables / "real").is_dir():
        alone, talks = (written_questions(tables / "real", own) for own in (QUESTIONS, FOLLOW_UPS))
        alone = weighted(alone) + [each for each in talks if not each.before]
        sets["written questions"] = QUESTIONS_SHARE, alone
        sets["written follow-ups"] = FOLLOW_UPS_SHARE, [each for each in talks if each.before]
    if not sets:
        raise UserError(f"{tables} has neither the folder real nor spider-rows-train.jsonl")
    sources = {
        name: Source(share, partial(draw_question, own), own) for name, (share, own) in sets.items()
    }
    if "written questions" in sets:
        sources["sampled plans"] = Source(SAMPLED_SHARE, partial(draw_sampled, alone))
    return sources


def read_sources(
    data: Path | None, tables: Path | None, seed: int, tokenizer: Tokenizer
) -> dict[str, Source]:
    """The written fields, and every known set that the folders hold."""
    sources: dict[str, Source] = {}
    graphs: dict[str, Graph] = {}
    for questions, graph, share in PUBLIC_SETS:
        if data and (data / questions).exists():
            graphs[graph] = graphs.get(graph) or Graph(data / graph)
            examples = read_examples(data / questions, graphs[graph])
            sources[questions] = Source(share, partial(_draw_example, examples))
    if data and (wikidata := data / "wikidata/graph.ttl.gz").exists():
        generated = _generated_sources(wikidata, random.Random(seed))
        sources["wikidata"], sources["invented graphs"] = generated
    if data and not sources:
        raise UserError(f"{data} has neither of the folders metaqa and wikidata")
    sources |= _table_sources(tables, tokenizer) if tables else {}
    shelves = [Shelf(field, seed) for field in read_fields("train")]
    return sources | {"written fields": Source(WRITTEN_SHARE, partial(draw_written, shelves))}


def read_development(tables: Path | None) -> dict[str, list[Example]]:
    """Questions over graphs that no source has."""
    written = every_written([Shelf(field, 0) for field in read_fields("dev")], random.Random(0))
    sets = {"written fields": written}
    if tables and (tables / "real").is_dir():
        for name, folder in ("written questions", QUESTIONS), ("written follow-ups", FOLLOW_UPS):
            own = written_questions(tables / "real", folder, held_out=True)
            sets[name] = [q.example for q in own if q.example and (q.before or folder == QUESTIONS)]
    return sets | {
        name: scored_examples(tables / f"{name}-dev.jsonl", tables / folder)
        for name, folder in DEVELOPMENT_SETS.items()
        if tables and (tables / f"{name}-dev.jsonl").exists()
    }
