"""The topics and phrasings of one split, read from the TOML files beside this one."""

import random
import re
import tomllib
from dataclasses import dataclass
from importlib import resources
from typing import Any

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class Topic:
    noun: str
    named: list[str]  # Empty for people.
    kinds: list[str]
    traits: list[str]
    events: list[str]


@dataclass(frozen=True)
class Policy:
    noun: str
    people: bool
    conditions: list[str]
    outcomes: list[str]
    quantities: list[str]


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(resources.files(__package__).joinpath(name).read_text("utf-8"))


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _weighted(lines: list[str], held_out: bool) -> dict[str, float]:
    weights = {}
    for line in lines:
        if line.startswith("*") == held_out:
            count, text = re.findall(r"^\*?(?:(\d+) )?(.*)", line)[0]
            weights[text] = float(count or 1)
    return weights or _weighted(lines, False)  # A plain clause has no second phrasing.


def pick(rng: random.Random, weights: dict[Any, float]) -> Any:
    return rng.choices(list(weights), list(weights.values()))[0]


class Lexicon:
    def __init__(self, split: str) -> None:
        topics = _read("topics.toml")
        self.pronouns = dict(item.split(":") for item in _items(topics.pop("names")))
        self.paraphrases = dict(item.split("=") for item in _items(topics.pop("paraphrases")))
        lists = ("named", "kinds", "traits", "events")
        self.topics = [
            Topic(topic["noun"], *(_items(topic.get(name, "")) for name in lists))
            for topic in topics.values()
            if topic.get("split", "train") == split
        ]
        policies = _read("policies.toml")
        self.gauges = _items(policies.pop("gauges"))
        terms = ("conditions", "outcomes", "quantities")
        self.policies = [
            Policy(policy["noun"], "people" in policy, *(_items(policy[name]) for name in terms))
            for policy in policies.values()
            if policy.get("split", "train") == split
        ]
        self.phrasings = {
            f"{group}.{name}": _weighted(lines, split != "train")
            for group, table in (_read("phrasings.toml") | _read("case_phrasings.toml")).items()
            for name, lines in table.items()
        }
