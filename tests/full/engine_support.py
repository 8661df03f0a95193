"""What the tests of the forward passes, the tokenizers and the hub client share."""

import json
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "bench"))
sys.path.append(str(Path(__file__).parents[1] / "fixtures"))

from engine import Chooser, Device, Reader
from make_choice import ROOT, examples, results, write_seeded

__all__ = ["ROOT", "Chooser", "Device", "Reader", "examples", "results", "write_seeded"]

FIXTURES = ROOT / "tests/fixtures/v1"
ROBERTA = "FacebookAI/roberta-base"
MINILM = "sentence-transformers/all-MiniLM-L12-v2"


def edit_config(folder, change):
    config = json.loads((folder / "config.json").read_text())
    change(config)
    (folder / "config.json").write_text(json.dumps(config))
