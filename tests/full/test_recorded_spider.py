"""The shipped policy answers spider-dev as recorded. ERGO_DATA names the data folder."""

import os
from pathlib import Path

import pytest
import recording


@pytest.mark.skipif("ERGO_DATA" not in os.environ, reason="ERGO_DATA names no data folder")
def test_the_policy_answers_spider_as_recorded():
    lines = recording.answer_spider(Path(os.environ["ERGO_DATA"]))
    recording.assert_as_recorded("spider-dev", lines)
