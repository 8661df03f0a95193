"""JSON Lines files."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ergo_train.errors import UserError


def read_rows(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each row, with its place ("file:line") for messages. Blank lines are passed over."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise UserError(f"cannot read {path} as UTF-8 text: {error}") from error
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        place = f"{path}:{number}"
        try:
            row = json.loads(line)
        except json.JSONDecodeError as error:
            raise UserError(f"{place}: not JSON: {error.msg}") from error
        if not isinstance(row, dict):
            raise UserError(f"{place}: a row must be a JSON object")
        yield place, row
