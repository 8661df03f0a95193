"""Token ids against Hugging Face `tokenizers`, for both real encoders."""

import json
import os
import random
import unicodedata
from pathlib import Path

import pytest
from engine_support import MINILM, ROBERTA, examples
from ergo_train import native
from ergo_train.encoder import Base
from tokenizers import Tokenizer

AWKWARD = [
    "",
    " ",
    "  two  spaces \t\n\r\n and the end  ",
    "<s></s><mask> <pad> [CLS][SEP] [MASK] [UNK] ##ing",
    "it's I'LL we've 'd ''s don\u2019t",
    "caf\u00e9 cafe\u0301 \u0130stanbul STRA\u1e9eE \u03a3\u039f\u03a6\u039f\u03a3 \u01c5 \ufb01n",
    "\u4e2d\u6587 \u65e5\u672c\u8a9e\u304c \ud55c\uad6d\uc5b4 \U00020000\uf900",
    "\u0627\u0644\u0639\u0631\u0628\u064a\u0629 \u0939\u093f\u0928\u094d\u0926\u0940 \u0e44",
    "\U0001f468\u200d\U0001f469\u200d\U0001f467 \U0001f1ec\U0001f1e7 \u2764\ufe0f",
    "a\u00a0b\u180ec\u200bd\u2028e\u3000f\u0085g\u00adh\ufeffi\ufffdj \u180e k",
    "a\x01b\x0bc\x0cd\x1ce\x1ff\x7fg\ue000h\U0010ffffi",
    "$1,234.50 ^_^ `x` ~|+<=> \u00bd \u00b2 \u2167 \u0663 \u20ac5 \u00bfqu\u00e9?",
    "a" * 100 + " " + "a" * 101,
    "!" * 3000 + " " * 3000 + "ab" * 3000,
    "\u0301\u0301 a\u0323\u0307\u0301",
]


@pytest.fixture(scope="module", params=[ROBERTA, MINILM])
def differences(request):
    path = Base.find(request.param).tokenizer
    ours, theirs = native.Tokenizer(path), Tokenizer.from_file(str(path))
    theirs.no_padding()
    theirs.no_truncation()
    theirs.encode_special_tokens = True

    def find(texts):
        assert texts
        wanted = (theirs.encode(text, add_special_tokens=False).ids for text in texts)
        return [ascii(t) for t, ids in zip(texts, wanted, strict=True) if ours.encode(t) != ids]

    return find


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def test_awkward_texts_and_the_examples(differences):
    texts = [*AWKWARD, *strings(examples())]
    assert differences(texts + [f" {text}" for text in texts]) == []


def test_random_mixtures(differences):
    """Libraries differ on characters that are newer than their tables, so these are old ones."""
    old = unicodedata.ucd_3_2_0
    characters = [
        c for c in map(chr, range(1, 0x3400)) if old.category(c) == unicodedata.category(c) != "Cn"
    ]
    rng = random.Random(0)
    pools = [characters, " \n'stA1.", "".join(AWKWARD[:12])]
    texts = ["".join(rng.choice(rng.choice(pools)) for _ in range(12)) for _ in range(5000)]
    assert differences(texts) == []


@pytest.mark.skipif(not os.environ.get("ERGO_DATA"), reason="ERGO_DATA names no data folder")
def test_every_uncompressed_text_of_the_data(differences):
    texts = set()
    for path in Path(os.environ["ERGO_DATA"], "choice").rglob("*.*"):
        if path.suffix == ".gz":  # Large sets for training, which would take minutes.
            continue
        content = path.read_text()
        lines = content.split("\n")
        if path.suffix == ".jsonl":
            texts.update(strings([json.loads(line) for line in lines if line]))
        else:
            texts.update(strings(json.loads(content)) if path.suffix == ".json" else lines)
    print(f"{len(texts)} distinct texts")
    assert differences(sorted(texts)) == []
