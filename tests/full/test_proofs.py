"""Short runs of `make test-load` and `make test-limits`, less what depends on speed."""

import pytest
from harness import ROOT


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    for folder in "api", "proofs":
        monkeypatch.syspath_prepend(ROOT / "tests" / folder)


def test_under_a_mixed_overload_every_reply_is_right_or_a_429():
    import overload

    load = overload.run(4)
    assert len(load.rude) == 5
    assert load.metrics['ergo_graph_reloads_total{result="ok"}'] > 0


def test_input_past_each_limit_is_refused_under_a_memory_cap():
    import limits

    slowest, _ = limits.refuse_all()
    assert len(slowest) == 15
