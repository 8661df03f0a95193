"""Filling in the frames of frames.toml, and saying numbers and lists."""

import random
import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path

from ergo_train.english import plural, with_article

FRAMES: dict[str, list[str]] = tomllib.loads(Path(__file__).with_name("frames.toml").read_text())
SLOTS = {frame: set(re.findall(r"{(\w+)}", frame)) for own in FRAMES.values() for frame in own}
SMALL = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
# Few columns have these, so a frame that can use one is preferred.
IDIOMS = {"tall", "taller", "shorter", "tallest", "cost", "costs_most", "things", "units", "age"}
IDIOMS |= {"flag", "roles", "feature", "feature_name", "dated", "only_when", "bare", "kind"}

Slots = Mapping[str, str | None]


class NoFitError(Exception):
    """The table lacks what this kind of question needs."""


def fitting(name: str, slots: Slots) -> list[str]:
    given = {slot for slot, text in slots.items() if text is not None}
    return [frame for frame in FRAMES[name] if SLOTS[frame] <= given]


def fill(frames: list[str], slots: Slots, rng: random.Random) -> str:
    if not frames:
        raise NoFitError
    text = rng.choices(frames, [3 if SLOTS[frame] & IDIOMS else 1 for frame in frames])[0]
    text = re.sub(r"\[([^]]*)]", lambda found: rng.choice(found[1].split("|")), text)
    text = re.sub(r"<(\w+)>", lambda found: say(found[1], rng), text)
    return text.format_map(slots)


def say(name: str, rng: random.Random, slots: Slots | None = None) -> str:
    return fill(fitting(name, slots or {}), slots or {}, rng)


def is_plural(name: str) -> bool:
    return bool(re.search(r"[^siu]s$", name))


def many(name: str) -> str:
    return name if is_plural(name) else re.sub("sises$", "ses", plural(name))


def one(name: str) -> str:
    return name if is_plural(name) else with_article(name)


def owning(name: str) -> str:
    return name + ("'" if is_plural(name) else "'s")


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def number(value: float, rng: random.Random) -> str:
    if value != int(value):
        return f"{value:.6f}".rstrip("0")
    whole, chance = int(value), rng.random()
    if 2 <= whole <= 10 and chance < 0.2:
        return SMALL[whole]
    if 10**6 <= whole < 10**9 and whole % 10**5 == 0 and chance < 0.6:
        return f"{whole / 10**6:g} million"
    if 5000 <= whole < 10**6 and whole % 1000 == 0 and chance < 0.25:
        return f"{whole // 1000}k"
    return f"{whole:,}" if chance > 0.6 else str(whole)


def sentence(text: str) -> str:
    """With a capital, and the mark that its first word calls for."""
    text = text.rstrip("?.") if not re.search(r"[?.] [A-Z].*[?.]$", text) else text
    asks = r"(^|, )((in |for |by )?(wh(at|ich|o|en was)|how)|can|could)\b"
    asks += r"|(^|, )(is|are|was|were|do|does|did|has) "
    mark = "" if text[-1] in "?." else "?" if re.search(asks, text) else "."
    return text[0].upper() + text[1:] + mark
