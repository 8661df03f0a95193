"""Questions that are drawn with their plans."""

import contextlib
import random
import re

import pytest
from ergo_train.native import Tokenizer
from ergo_train.policy.goals import UnteachableError
from ergo_train.policy.graph import Graph
from ergo_train.policy.sampled.sample import sample
from ergo_train.policy.teacher import demonstrate
from harness import ROOT

SHOP = Graph(ROOT / "examples/shop")


@pytest.fixture(scope="module")
def drawn():
    return [sample(SHOP, random.Random(seed)) for seed in range(600)]


def test_a_seed_gives_one_question_with_nothing_left_to_fill(drawn):
    assert sample(SHOP, random.Random(7)) == drawn[7]
    assert len({each.question for each in drawn}) > 550
    assert not [each.question for each in drawn if re.search(r"[][{}|]|None|  ", each.question)]


def test_a_few_have_no_answer_and_the_rest_are_taught(drawn):
    assert 15 < sum(each.plan is None for each in drawn) < 70
    tokenizer, taught = Tokenizer(ROOT / "tests/fixtures/v1/bert/tokenizer.json"), 0
    short = [each for each in drawn if each.plan and len(each.question) < 80][:100]
    for each in short:
        with contextlib.suppress(UnteachableError):
            taught += demonstrate(each, tokenizer, random.Random(0), {}).episode is not None
    assert taught >= 90


def test_no_id_is_measured(drawn):
    measured = r"'(sum|average|median)', 'args': \[\{'path': \['\w+\.(\w+)'"
    columns = {found[1] for each in drawn for found in re.findall(measured, str(each.plan))}
    assert columns == {"price", "weight_kg", "qty"}


def test_a_denied_comparison_is_turned_round(drawn):
    denied = r"(not|no|n't) (heavier|above|over|higher|more|greater)"
    plans = [str(each.plan) for each in drawn if each.plan and re.search(denied, each.question)]
    assert plans and all("'<='" in plan for plan in plans)
