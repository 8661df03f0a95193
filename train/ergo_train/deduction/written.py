"""Rule questions that were written freely, in the form that rules/README.md gives."""

import random
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from ergo_train.deduction.shortcuts import Row
from ergo_train.errors import UserError

FOLDER = Path(__file__).parent / "rules"
HELD_OUT = {0: "dev", 1: "test"}  # Of every 40 passages.
SPLIT_AMONG = 40
TWO_OPTIONS = 0.15  # The share of settled yes-or-no questions that offer nothing else.

WORDINGS = re.compile(r"\{([^{}|]*)\|([^{}|]*)\}")
CASE = re.compile(r"([12]) (.+) = (\w+)")
YES_NO, TRUE_FALSE, LETTERS = ("yes", "no", "open"), ("true", "false", "unknown"), tuple("abcde")
OPEN = (
    *["Cannot be determined"] * 4,
    "Not enough information",
    "It cannot be determined from the passage",
    "Can't tell",
    "The text does not say",
    "It is impossible to tell",
    "Unknown",
)
UNKNOWN = ("Unknown", "Uncertain", "Cannot be determined", "Cannot say")


def _options(given: list[str], answer: str, rng: random.Random) -> tuple[list[str], str]:
    """All of them, and the right one."""
    if given and answer in LETTERS[: len(given)]:
        return given, given[LETTERS.index(answer)]
    if not given and answer in YES_NO:
        options = ["Yes", "No", rng.choice(OPEN)]
        kept = 2 if answer != "open" and rng.random() < TWO_OPTIONS else 3
        return options[:kept], options[YES_NO.index(answer)]
    if not given and answer in TRUE_FALSE:
        options = ["True", "False", rng.choice(UNKNOWN)]
        return options, options[TRUE_FALSE.index(answer)]
    raise UserError(f'"{answer}" is not one of the answers to this question')


def _hints(question: str, answer: str) -> list[Row]:
    """The verdict on the question, as hints.py gives it for a generated one."""
    verdicts = dict(zip(YES_NO + TRUE_FALSE, 2 * ("true", "false", "open"), strict=True))
    place = {"field": "question", "start": 0, "end": len(question)}
    return [place | {"tag": verdicts[answer]}] if answer in verdicts else []


def _context(text: str, wording: int, case: str) -> str:
    if wording == 2 and not WORDINGS.search(text):
        raise UserError("the text has no second wording")
    text = WORDINGS.sub(lambda match: match[wording], text)
    if re.search(r"[{}|]", text):
        raise UserError("the text has braces that are not {first|second}")
    text, placed = re.subn(r"(?<!\w)@(?!\w)", lambda _: case, text)
    return re.sub(" +", " ", text if placed else f"{text} {case}").replace("\\n", "\n").strip()


def _passage(lines: list[tuple[str, str]], rng: random.Random) -> Iterator[Row]:
    """`lines` are places and texts."""
    question, asked_at, given, case = "", "", list[str](), ""
    answers: dict[tuple[str, ...], str] = {}
    for place, line in lines[1:]:
        try:
            if line.startswith("? "):
                asked_at = place
                question, *given = (part.strip() for part in line[2:].split("|"))
                if len(given) not in (0, 2, 3, 4, 5) or len(set(given)) < len(given):
                    raise UserError("a question has no options, or two to five that differ")
                continue
            if not question or not (match := CASE.fullmatch(line)):
                raise UserError('expected "? QUESTION", or after one, "1 CASE = ANSWER"')
            case = {'"': case, "-": ""}.get(match[2], match[2])
            context = _context(lines[0][1], int(match[1]), case)
            options, right = _options(given, match[3], rng)
            if answers.setdefault((context, question, *given), match[3]) != match[3]:
                raise UserError("the same question has another answer above")
        except UserError as error:
            raise UserError(f"{place}: {error}") from error
        options = rng.sample(options, len(options))
        row = {"id": place, "pair": asked_at, "context": context, "question": question}
        hints = _hints(question, match[3])
        yield row | {"options": options, "label": options.index(right), "hints": hints}


def read(path: Path, seed: int) -> Iterator[tuple[str, Row]]:
    """Each row, with its split. A passage's rows share one."""
    rng, lines = random.Random(f"{path.name} {seed}"), list[tuple[str, str]]()
    for number, line in enumerate([*path.read_text("utf-8").splitlines(), ""], 1):
        if line.strip():
            lines.append((f"{path.name}:{number}", line.strip()))
        elif lines:
            split = HELD_OUT.get(zlib.crc32(lines[0][1].encode()) % SPLIT_AMONG, "train")
            yield from ((split, row | {"kind": "written"}) for row in _passage(lines, rng))
            lines = []


def rows(split: str, seed: int) -> list[Row]:
    paths = sorted(FOLDER.glob("*.txt"))
    return [row for path in paths for part, row in read(path, seed) if part == split]
