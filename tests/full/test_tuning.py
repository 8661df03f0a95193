"""Learning from answers alone, and the prior that orders a question's branches."""

import json
import re
import shutil

import pytest
import torch
from ergo_train.cli import main
from ergo_train.folder import write_model
from ergo_train.policy.grammar import VOCABULARY, Op
from ergo_train.policy.graph import Asker, Graph
from ergo_train.policy.network import Policy
from ergo_train.policy.prior import Prior
from ergo_train.policy.reinforce import advantages
from ergo_train.policy.rollouts import Walker
from ergo_train.policy.teacher import FIRST_STEP_ID
from harness import POLICY, ROOT, copy_policy, run_ergo

SHIPPED = ROOT / "models/policy"


def test_the_advantages_climb_the_mean_reward_less_its_variance():
    logits = torch.tensor([0.3, -1.0, 0.8], requires_grad=True)
    rewards, shares = torch.tensor([2.5, -1.0, 1.0]), logits.softmax(0)
    mean = shares @ rewards
    objective = mean - 0.2 * (shares @ (rewards - mean).square())
    (wanted,) = torch.autograd.grad(objective, logits, retain_graph=True)
    weights = (shares * advantages(rewards, shares, 0.2)).detach()
    assert torch.allclose(torch.autograd.grad(weights @ shares.log(), logits)[0], wanted, atol=1e-6)


def test_a_test_against_all_things_is_not_paid_as_a_join():
    def paid(*actions):
        walker = Walker(0, None, 1, torch.zeros(()), actions)
        return walker.names, walker.joins

    step = FIRST_STEP_ID
    plain = [Op.FOLLOW, 0, 0, 0, -1], [Op.INTERSECT, 0, 2, step, 1]
    padding = [Op.ALL, 0, -1, -1, -1], [Op.INTERSECT, 0, 4, step + 1, step + 2]
    assert paid(*plain) == paid(*plain, *padding) == (2, 1)


def test_the_table_counts_reward_first_and_then_work():
    def order(first, edges, right):
        return {"moves": [[first, first, 0, 0], [9, -1, 0, -1]], "edges": edges, "right": right}

    prior = Prior()
    prior.count([order(1, 50, 1), order(2, 10, 1), order(3, 1, 0)], lambda it: it["right"])
    won = {(a, b) for a, row in enumerate(prior.wins) for b, count in enumerate(row) if count}
    assert won == {(2, 1), (2, 3), (1, 3)}


def test_the_prior_starts_from_the_narrow_branch(tmp_path):
    rows = [(f"Boat {i}", "home port", "Bergen" if i % 5 else "Leith") for i in range(400)]
    rows += [(f"Boat {i}", "owner", "Ines Castellano") for i in (1, 5)]
    (path := tmp_path / "boats.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    without = shutil.copytree(SHIPPED, tmp_path / "without")
    config = json.loads((without / "config.json").read_text())
    config["prior"]["threshold"] = 2
    (without / "config.json").write_text(json.dumps(config))
    request = {"question": "What has the home port Bergen and the owner Ines Castellano?"}
    got, plain = (
        Asker(policy).answer(Graph(path), None, request | {"orders": True})
        for policy in (SHIPPED, without)
    )
    assert [answer[1] for answer in got["answers"]] == ["Boat 1"]
    assert all(order["answers"] == got["answers"] for order in [plain, *got["orders"]])
    assert (got["steps"][0]["chosen_by"], got["steps"][0]["relation"]) == ("prior", "owner")
    assert {step["chosen_by"] for step in plain["steps"]} == {"network"}
    costs = [order["edges"] for order in got["orders"]]
    assert got["edges"] == min(costs) < max(costs) / 10


@pytest.fixture
def coded(tmp_path):
    """A graph whose relations are named by codes, and questions that only their answers explain."""
    names = [f"{a}{b}" for a in ("Bar", "Cel", "Dun", "Fal", "Gor") for b in ("ton", "wick", "by")]
    rows = [(name, code, f"{code} {name[::-1]}") for name in names for code in ("p1", "p2")]
    (tmp_path / "graph.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    words = {"p1": "club", "p2": "town"}
    lines = [{"question": f"what {words[r]} has {s}", "answers": [o]} for s, r, o in rows]
    (tmp_path / "rows.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return ["--graph", tmp_path / "graph.tsv", "--questions", tmp_path / "rows.jsonl"]


def test_tuning_learns_from_answers_and_is_served(coded, tmp_path, capsys):
    flags = [*coded, "--out", tmp_path / "tuned", "--steps", 60, "--batch", 4, "--rate", 1e-3]
    main(["policy", *map(str, flags), "--threads", "1"])
    before, after = map(float, re.findall(r"held-out.*Hits@1 (\S+),", capsys.readouterr().err))
    assert before < after == 1
    config = json.loads((tmp_path / "tuned/config.json").read_text())
    assert (config["format_version"], config["vocabulary"]) == (3, VOCABULARY)
    served = ["--graph", f"mine={coded[1]}", "--policy", f"mine={tmp_path / 'tuned'}"]
    report = json.loads(run_ergo("eval", "--json", coded[3], *served).stdout)
    assert report["complex_question"]["hits_at_1"] > 0.9


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"question": "Who?"}\n', 'jsonl:1: "answers" must be a list'),
        ('{"question": "Who?", "answers": []}\n', "has 1 questions; tuning needs 10"),
    ],
)
def test_bad_questions_stop_it_before_it_starts(coded, tmp_path, text, said):
    coded[3].write_text(text)
    with pytest.raises(SystemExit, match=said):
        main(["policy", *map(str, [*coded, "--start-from", POLICY, "--out", tmp_path / "out"])])


def test_a_policy_of_format_2_goes_on_in_format_3_with_the_same_weights(tmp_path):
    network = Policy.load(POLICY)
    confidence = json.loads((POLICY / "config.json").read_text())["confidence"]
    config = {"licence": "MIT", **network.config(), "confidence": confidence}
    config["encoder"]["name"] = str(ROOT / "tests/fixtures/v1/bert")
    write_model(tmp_path, "policy", config, network)
    assert json.loads((tmp_path / "config.json").read_text())["format_version"] == 3
    again = Policy.load(tmp_path).state_dict()
    for name, weight in Policy.load(POLICY).state_dict().items():
        if name.split(".")[0] not in ("operations", "action_features"):  # New rows are random.
            assert torch.allclose(again[name], weight, atol=1e-3), name
    ships = ["--graph", ROOT / "tests/fixtures/graphs/ships.ttl", "--policy", tmp_path]
    assert run_ergo("ask", *ships, "ships of Brandt").returncode == 0


def test_a_policy_of_format_1_is_refused_with_the_way_to_convert_it(coded, tmp_path):
    old = copy_policy(tmp_path / "old", format_version=1)
    with pytest.raises(SystemExit, match="--start-from OLD --steps 0"):
        main(["policy", *map(str, [*coded, "--start-from", old, "--out", tmp_path / "out"])])
