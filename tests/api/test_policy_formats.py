"""A policy's file names its actions and features, and one of format 2 gets those names at load."""

import json
import math

import pytest
from harness import CHOICE, POLICY, ROOT, copy_policy, run_ergo
from samples import labels

SHIPS = ROOT / "tests/fixtures/graphs/ships.ttl"
# What the release that wrote the seeded policy answered with it.
EXPECTED = json.loads((POLICY / "expected.json").read_text())
NAMES = json.loads((POLICY / "vocabulary.json").read_text())
VARIANTS = 5


def ask(policy):
    flags = ["--graph", SHIPS, "--policy", policy, "--json"]
    result = run_ergo("ask", *flags, input="\n".join(EXPECTED))
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def assert_as_released(replies):
    for reply, wanted in zip(replies, EXPECTED.values(), strict=True):
        assert (reply["status"], labels(reply["answers"])) == (wanted["status"], wanted["answers"])
        probabilities = [step["probability"] for step in reply["steps"]]
        assert probabilities == pytest.approx(wanted["probabilities"], abs=1e-3)


def rearranged(folder, actions, features, subgraph_features):
    """The seeded policy in format 3, with only these of its rows, in this order."""
    chosen = dict(zip(NAMES, (actions, features, subgraph_features), strict=True))
    names = {key: [NAMES[key][i] for i in places] for key, places in chosen.items()}
    copy_policy(folder, format_version=3, vocabulary=names)
    data = (POLICY / "model.safetensors").read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    header, body = json.loads(data[8:start]), b""
    header.pop("__metadata__", None)
    n_features = len(NAMES["action_features"])
    picks = {
        "operations": ([a * VARIANTS + v for a in actions for v in range(VARIANTS)], None),
        "action_features": ([a * n_features + f for a in actions for f in features], None),
        "direct": (actions, features),
        "distances": (actions, None),
        "likeness": (actions, None),
        "subgraph_features.weight": (None, subgraph_features),
    }
    for name, tensor in header.items():
        own = data[start:][slice(*tensor["data_offsets"])]
        if name in picks:
            height, width = tensor["shape"]
            size = len(own) // math.prod(tensor["shape"])
            rows, columns = picks[name][0] or range(height), picks[name][1] or range(width)
            places = [(row * width + column) * size for row in rows for column in columns]
            own = b"".join(own[place : place + size] for place in places)
            tensor["shape"] = [len(rows), len(columns)]
        tensor["data_offsets"] = [len(body), len(body) + len(own)]
        body += own
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    (folder / "model.safetensors").write_bytes(len(text).to_bytes(8, "little") + text + body)
    return folder


def test_format_2_answers_as_it_did():
    assert_as_released(ask(POLICY))


def test_rows_in_another_order_are_found_by_name(tmp_path):
    backwards = [list(range(len(names)))[::-1] for names in NAMES.values()]
    assert_as_released(ask(rearranged(tmp_path / "policy", *backwards)))


def test_a_policy_takes_only_the_actions_that_it_names(tmp_path):
    def operations(replies):
        readings = [each for reply in replies for each in (reply, *reply["alternatives"])]
        return {step["operation"] for reading in readings for step in reading["steps"]}

    actions = [i for i, row in enumerate(NAMES["actions"]) if row[0] in ("follow", "stop")]
    actions.append([row[0] for row in NAMES["actions"]].index("filter"))  # It has five variants.
    fewer = rearranged(tmp_path / "policy", actions, list(range(0, 80, 2)), list(range(10)))
    assert {"follow"} <= operations(ask(fewer)) <= {"follow", "filter"}
    assert operations(ask(POLICY)) - {"follow", "filter"}


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"format_version": 1}, "ergo-train policy --start-from OLD --steps 0"),
        ({"format_version": 3}, '"vocabulary" must list'),
        ({"format_version": 99}, "99"),
        ({"format_version": 3, "vocabulary": NAMES | {"actions": [["fly", "plain"]]}}, '"fly"'),
        ({"format_version": 3, "vocabulary": NAMES | {"action_features": ["luck"]}}, '"luck"'),
    ],
)
def test_a_policy_that_cannot_be_read_says_what_to_do(tmp_path, settings, said):
    policy = copy_policy(tmp_path / "policy", **settings)
    result = run_ergo("serve", "--port", 0, "--model", CHOICE, "--policy", policy)
    assert result.returncode == 1
    assert said in result.stderr
