"""Spans of a question's text that say what the proof knows of them, as extra lessons for training.

While a text is put together, characters from a private-use block open and close each span.
"""

import re
from typing import Any

TAGS = ("true", "false", "open", "if", "then", "some")
_FIRST, _CLOSE = 0xE000, "\ue0ff"
_MARKERS = "[\ue000-\ue0ff]"


def mark(text: str, *tags: str | None) -> str:
    for tag in filter(None, tags):
        text = chr(_FIRST + TAGS.index(tag)) + text + _CLOSE
    return text


def capitalise(text: str) -> str:
    """A lone "x" is a variable, and stays small."""
    return re.sub(f"^{_MARKERS}*(?![xyzn] )[a-z]", lambda found: found[0].upper(), text)


def sentence(text: str) -> str:
    return capitalise(text) + ("" if text[-1] in ".?:" else ".")


def take_out(text: str, field: str) -> tuple[str, list[dict[str, Any]]]:
    """The plain text, and its spans."""
    opened: list[dict[str, Any]] = []
    plain, spans = "", []
    for piece in re.split(f"({_MARKERS})", text):
        if piece == _CLOSE:
            spans.append({**opened.pop(), "end": len(plain)})
        elif re.fullmatch(_MARKERS, piece):
            opened.append({"field": field, "tag": TAGS[ord(piece) - _FIRST], "start": len(plain)})
        else:
            plain += piece
    return plain, spans
