"""The files that `ergo-train choice` reads."""

import json
import os
from pathlib import Path

import pytest
from ergo_train.choice.formats import read_choice_rows
from ergo_train.errors import UserError

ROW = {
    "context": "All cafés close. This is one.",
    "question": "What follows?",
    "options": ["It closes.", "It is open.", "A man owns it.", "Nothing."],
    "label": 3,
}
RECLOR = {key: value for key, value in ROW.items() if key != "options"} | {
    "answers": ROW["options"]
}
LOGIQA = (
    "\nd\nAll cafés close. This is one.\nWhat follows?\n"
    "A.It closes.\nB It is open.\nA man owns it.\nd. Nothing.\n"
)
TEXTS = {
    "lines": f"{json.dumps(ROW, ensure_ascii=False)}\n\n" * 2,
    "reclor": json.dumps([RECLOR, RECLOR], ensure_ascii=False),
    "indented reclor": json.dumps([RECLOR, RECLOR], indent=2),
    "logiqa": LOGIQA * 2,
}


def read(path):
    return [{key: row[key] for key in ROW} for _, row in read_choice_rows(path)]


@pytest.mark.parametrize("form", TEXTS)
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_every_form_gives_the_same_rows(tmp_path, form, encoding, newline):
    (tmp_path / "rows").write_text(TEXTS[form], encoding, newline=newline)
    assert read(tmp_path / "rows") == [ROW, ROW]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LOGIQA.replace("What follows?\n", "") + LOGIQA, "rows:2: wanted a passage"),
        (LOGIQA + LOGIQA.replace("\nd\n", "\ne\n"), "rows:10: wanted the answer's letter"),
        (f"[\n{json.dumps(RECLOR)},\n7]", r"rows:3 \(item 2\): a row must be a JSON object"),
        ('[\n{"a": 1,}]', "rows:2: not JSON at column 9"),
        (f"{json.dumps(ROW)}\n\nnonsense\n", "rows:3: not JSON"),
    ],
)
def test_a_fault_is_named_by_line(tmp_path, text, message):
    (tmp_path / "rows").write_text(text)
    with pytest.raises(UserError, match=message):
        read(tmp_path / "rows")


@pytest.mark.skipif("ERGO_DATA" not in os.environ, reason="ERGO_DATA names no data folder")
@pytest.mark.parametrize(
    ("native", "converted"),
    [("reclor-val.json", "reclor/dev.jsonl"), ("logiqa-Eval.txt", "logiqa/dev.jsonl")],
)
def test_the_published_files_give_their_labels(native, converted):
    folder = Path(os.environ["ERGO_DATA"]) / "choice"
    ours, theirs = read(folder / "native" / native), read(folder / converted)
    assert [row["label"] for row in ours] == [row["label"] for row in theirs]
    same = sum(a["options"] == b["options"] for a, b in zip(ours, theirs, strict=True))
    assert same > 0.95 * len(ours)
