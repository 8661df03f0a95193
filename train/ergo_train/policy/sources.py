"""Where training questions come from: public sets with known paths or queries, the written fields,
and the generator."""

import random
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

from ergo_train.errors import UserError
from ergo_train.policy.examples import Example
from ergo_train.policy.fields.examples import Shelf, draw_written, every_written
from ergo_train.policy.fields.field import read_fields
from ergo_train.policy.generate import generate
from ergo_train.policy.graph import Graph, Json
from ergo_train.policy.phrasebook import read_phrasebook
from ergo_train.policy.queries.sets import (
    draw_question,
    public_questions,
    scored_examples,
    written_questions,
)
from ergo_train.policy.trees import Link, Tree
from ergo_train.policy.worlds import World, invent_world, real_names, wikidata_world
from ergo_train.rows import read_rows

WORLDS_PER_FIELD = 6
WIKIDATA_SHARE, INVENTED_SHARE, WRITTEN_SHARE, QUESTIONS_SHARE = 2, 2, 26, 47
SPIDER_SETS = {"spider-rows": 12, "spider-syn": 4}
DEVELOPMENT_SETS = {"analyst": "analyst", "spider-rows": "spider"}  # With their tables' folders.

# Questions, their graph, and their share of the training mix.
PUBLIC_SETS = (
    ("wc2014/c-train.jsonl", "wc2014/graph.tsv", 0.5),
    ("wc2014/p1-train.jsonl", "wc2014/graph.tsv", 0.3),
    ("wc2014/p2-train.jsonl", "wc2014/graph.tsv", 0.4),
    ("pathquestion/2h-train.jsonl", "pathquestion/2h-graph.tsv", 1),
    ("pathquestion/3h-train.jsonl", "pathquestion/3h-graph.tsv", 1.2),
    ("metaqa/1hop-train.jsonl", "metaqa/graph.tsv", 1.3),
    ("metaqa/2hop-train.jsonl", "metaqa/graph.tsv", 2),
    ("metaqa/3hop-train.jsonl", "metaqa/graph.tsv", 1.3),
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


def _tree_of_paths(graph: Graph, paths: list[list[str]]) -> Tree:
    root = Tree()
    for entity, *relations in paths:
        tree = Tree(entity=graph.term_index[entity])
        for relation in relations:
            tree = Tree(links=[Link(2 * graph.relation_index[relation], tree)])
        root.links += tree.links
    return root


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
            tree = (
                _tree_of_paths(graph, row["paths"]) if "paths" in row else _tree_of_kind(graph, row)
            )
            examples.append(Example(graph, row["question"], tree.node()))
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


def _table_sources(tables: Path) -> dict[str, Source]:
    sets = {
        name: (share, public_questions(path, tables / "spider"))
        for name, share in SPIDER_SETS.items()
        if (path := tables / f"{name}-train.jsonl").exists()
    }
    if (tables / "real").is_dir():
        sets["written questions"] = QUESTIONS_SHARE, written_questions(tables / "real")
    if not sets:
        raise UserError(f"{tables} has neither the folder real nor spider-rows-train.jsonl")
    return {name: Source(share, partial(draw_question, own)) for name, (share, own) in sets.items()}


def read_sources(data: Path | None, tables: Path | None, seed: int) -> dict[str, Source]:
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
        raise UserError(f"{data} has none of the folders wc2014, pathquestion, metaqa, wikidata")
    sources |= _table_sources(tables) if tables else {}
    shelves = [Shelf(field, seed) for field in read_fields("train")]
    return sources | {"written fields": Source(WRITTEN_SHARE, partial(draw_written, shelves))}


def read_development(tables: Path | None) -> dict[str, list[Example]]:
    """Questions over graphs that no source has."""
    written = every_written([Shelf(field, 0) for field in read_fields("dev")], random.Random(0))
    return {"written fields": written} | {
        name: scored_examples(tables / f"{name}-dev.jsonl", tables / folder)
        for name, folder in DEVELOPMENT_SETS.items()
        if tables and (tables / f"{name}-dev.jsonl").exists()
    }
