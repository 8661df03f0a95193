"""Files of multiple-choice rows: JSON Lines, and ReClor's and LogiQA's as they are published."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from ergo_train.errors import UserError
from ergo_train.rows import Placed, as_row, json_lines, read_text

_LOGIQA_LINES = 7  # The answer's letter, the passage, the question and four options.
_SEPARATOR = re.compile(r"[\s,]*")


def _json_array(path: Path, text: str) -> Iterator[Placed]:
    """ReClor's is all on one line, so a place counts the items too."""
    try:
        count = len(json.loads(text))
    except json.JSONDecodeError as error:
        place = f"{path}:{error.lineno}"
        raise UserError(f"{place}: not JSON at column {error.colno}: {error.msg}") from error
    decoder, end, line = json.JSONDecoder(), text.index("[") + 1, 1
    counted = 0
    for number in range(1, count + 1):
        start = end + len(_SEPARATOR.findall(text[end : end + 4096])[0])
        value, end = decoder.raw_decode(text, start)
        line, counted = line + text.count("\n", counted, start), start
        place, row = as_row(f"{path}:{line} (item {number})", value)
        yield place, {"options": row.get("answers"), **row}


def _without_letter(option: str, letter: str) -> str:
    """Some options have lost their letter, and "A man..." in third place is one of those."""
    return re.sub(rf"^(?:[{letter}{letter.lower()}][.)]|{letter} (?![a-z]))\s*", "", option)


def _logiqa(path: Path, text: str) -> Iterator[Placed]:
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    for at in range(0, len(lines), _LOGIQA_LINES):
        place = f"{path}:{lines[at][0]}"
        letter, *rest = (line for _, line in lines[at : at + _LOGIQA_LINES])
        if len(rest) < _LOGIQA_LINES - 1 or any(re.fullmatch("[a-d]", line) for line in rest):
            raise UserError(f"{place}: wanted a passage, a question and four options after this")
        if not re.fullmatch("[a-d]", letter):
            raise UserError(f"{place}: wanted the answer's letter, a to d, not {letter[:30]!r}")
        context, question, *options = rest
        options = [*map(_without_letter, options, "ABCD")]
        label = "abcd".index(letter)
        yield place, {"context": context, "question": question, "options": options, "label": label}


def read_choice_rows(path: Path) -> Iterator[Placed]:
    """The format is told from the text, whatever the file is called."""
    text = read_text(path)
    if text.lstrip().startswith("["):
        return _json_array(path, text)
    return (_logiqa if re.match(r"\s*[a-d] *\n", text) else json_lines)(path, text)
