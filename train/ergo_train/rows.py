"""Text files of rows."""

import codecs
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ergo_train.errors import UserError

Placed = tuple[str, dict[str, Any]]  # A row, and its place ("file:line") for messages.


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            wide = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        return path.read_text(encoding="utf-16" if wide else "utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise UserError(f"cannot read {path} as UTF-8 text: {error}") from error


def as_row(place: str, value: Any) -> Placed:
    if not isinstance(value, dict):
        raise UserError(f"{place}: a row must be a JSON object")
    return place, value


def json_lines(path: Path, text: str) -> Iterator[Placed]:
    """Blank lines are passed over."""
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                yield as_row(f"{path}:{number}", json.loads(line))
        except json.JSONDecodeError as error:
            raise UserError(f"{path}:{number}: not JSON: {error.msg}") from error


def read_rows(path: Path) -> Iterator[Placed]:
    return json_lines(path, read_text(path))
