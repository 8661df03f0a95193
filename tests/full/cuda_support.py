"""What the tests of the CUDA back end share. `make test-full` builds the files that they run.

None of them is a GPU run: tests/cuda/emulator stands in for the GPU, cuBLASLt and cuDNN.
"""

import json
import shutil

import pytest
from harness import ERGO, ROOT

BUILD = ERGO.parent
SANITIZED = BUILD / "address-undefined"
LIBRARY = BUILD / "cuda/libergo_cuda.so"
EMULATED = SANITIZED / "cuda/emulated.so"
FIXTURES = ROOT / "tests/fixtures"
SHIPS = FIXTURES / "graphs/ships.ttl"

needs_toolkit = pytest.mark.skipif(
    not EMULATED.exists() and not shutil.which("nvcc"),
    reason="the CUDA toolkit is missing, so the back end could not be built",
)


def install(prefix, program, library):
    """Lay the two out as `make install` does. Returns the link in bin."""
    home = prefix / "lib/ergo"
    home.mkdir(parents=True)
    shutil.copy(program, home / "ergo")
    if library:
        shutil.copy(library, home / "libergo_cuda.so")
    (prefix / "bin").mkdir()
    (prefix / "bin/ergo").symlink_to("../lib/ergo/ergo")
    return prefix / "bin/ergo"


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def reshaped_models(folder, layers):
    """Flags for the fixtures with heads of 8, which cuDNN takes, and with so many layers."""
    for name in "v1/bert", "v1/roberta", "v1/choice", "v2/policy":
        shutil.copytree(FIXTURES / name, folder / name)
    for encoder in "v1/bert", "v1/roberta":
        edit_config(folder / encoder, num_attention_heads=3, num_hidden_layers=layers)
    edit_config(folder / "v1/choice", shared_layers=1, graph_layers=layers)
    return models_in(folder)


def models_in(folder):
    return ["--model", folder / "v1/choice", "--policy", folder / "v2/policy", "--graph", SHIPS]


def question(number):
    """Short ones, which differ in their length and their number of options."""
    return {
        "context": "If it rains, the town is wet. " * (1 + number % 2),
        "question": "Which is true?",
        "options": [f"It is not {number + i}." for i in range(2 + number % 3)],
        "explain": "all",
    }


def complex_question(number):
    pets = ["Bo", "Dot", "Fig"][: 1 + number % 3]
    return {"question": "What does Mira own?", "triples": [["Mira", "owns", pet] for pet in pets]}


def leaves(value, path=""):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if key != "timing_ms":
                yield from leaves(item, f"{path}/{key}")
    else:
        yield path, value


def assert_close(got, wanted, tolerance):
    """Two replies are the same, but for their timings and the last digits of their numbers."""
    assert dict(leaves(got)) == pytest.approx(dict(leaves(wanted)), abs=tolerance)
