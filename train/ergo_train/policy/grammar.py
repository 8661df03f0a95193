"""The actions, features and sizes of libergo's search, which a network must match."""

import enum
from typing import Any

from ergo_train.native import call

_GRAMMAR: dict[str, Any] = call("grammar")

# As a policy's config.json has it; core/policy/vocabulary.h describes it.
Vocabulary = dict[str, list[Any]]
VOCABULARY: Vocabulary = _GRAMMAR["vocabulary"]
FORMAT_2_VOCABULARY: Vocabulary = _GRAMMAR["format_2"]

FORMAT_VERSION: int = _GRAMMAR["format"]
MARKS: int = _GRAMMAR["marks"]
MENTIONS: int = _GRAMMAR["mentions"]
RELATIONS: int = _GRAMMAR["relations"]
CLASSES: int = _GRAMMAR["classes"]
NODES: int = _GRAMMAR["nodes"]
RISK_FEATURES: int = _GRAMMAR["risk_features"]
SHAPE_PARTS, SHAPE_COUNTS = map(int, _GRAMMAR["shape"])
CLASS_ACTIONS: list[int] = _GRAMMAR["class_actions"]
ACTION_FEATURES = len(VOCABULARY["action_features"])
SUBGRAPH_FEATURES = len(VOCABULARY["subgraph_features"])


def most_variants(vocabulary: Vocabulary) -> int:
    return max(len(row) for row in vocabulary["actions"]) - 1


VARIANTS = most_variants(VOCABULARY)


def _numbered(title: str, names: list[str]) -> Any:
    return enum.IntEnum(title, [name.upper() for name in names], start=0)


Op = _numbered("Op", [row[0] for row in VOCABULARY["actions"]])


def variants_of(op: int) -> Any:
    return _numbered(Op(op).name.title(), VOCABULARY["actions"][op][1:])


Combination = variants_of(Op.COMBINE)
Presence = variants_of(Op.HAS)
Comparator = variants_of(Op.FILTER)
