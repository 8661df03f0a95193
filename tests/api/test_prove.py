"""What a reply says when the prover answers, and when it holds back."""

import contextlib
import json
import os
import shutil
import signal
from pathlib import Path

import pytest
from harness import CHOICE, run_ergo, wait_for
from samples import logits

ANSWERS = ["Yes", "No", "Cannot be determined"]
RULE = "A member may vote if she has paid and has registered."
PROVED = {
    "context": f"The café 🎻 opens. {RULE} Zoë is a member who has paid. She has registered.",
    "question": "May Zoë vote?",
    "options": ANSWERS,
}
OPEN = PROVED | {"context": f"{RULE} Zoë is a member who has paid."}
UNREAD = PROVED | {"context": PROVED["context"] + " This rule does not apply to juniors."}


def verdicts(reply):
    return [option["verdict"] for option in reply["options"]]


def test_a_proof_points_into_the_passage(server):
    reply = server.choose(PROVED)
    assert (reply["method"], reply["answer"]["text"]) == ("proof", "Yes")
    assert verdicts(reply) == ["follows", "contradicted", "contradicted"]
    premises, steps = reply["proof"]["premises"], reply["proof"]["steps"]
    assert [PROVED["context"][p["start"] : p["end"]] for p in premises] == [
        RULE,
        "Zoë is a member who has paid.",
        "She has registered.",
    ]
    assert [(s["number"], s["text"], s["premises"], s["from"]) for s in steps] == [
        (1, "Zoë is a member.", [1], []),
        (2, "Zoë has paid.", [1], []),
        (3, "Zoë has registered.", [2], []),
        (4, "So Zoë may vote.", [0], [1, 2, 3]),
    ]


def test_a_proof_sets_the_probabilities_and_leaves_the_network_its_logits(server):
    proved, alone = server.choose(PROVED), server.choose(PROVED | {"prove": False})
    assert [o["probability"] for o in proved["options"]] == pytest.approx([0.98, 0.01, 0.01])
    assert logits(proved) == logits(alone)
    assert "attention" in proved["options"][0]["explanation"]["logical"]
    assert alone["method"] == "model"
    assert not {"proof", "logic"} & set(alone) and "verdict" not in alone["options"][0]


def test_what_is_open_comes_with_a_case_where_it_fails(server):
    reply = server.choose(OPEN)
    assert (reply["method"], verdicts(reply)) == ("proof", ["open", "open", "follows"])
    assert {"Zoë may not vote.", "Zoë has not registered."} <= set(reply["proof"]["counterexample"])
    assert "Zoë may vote." in reply["proof"]["example"]
    assert reply["logic"]["sentences"][0]["formula"] == (
        "∀x (member(x) → (pay(x) ∧ register(x) → may vote(x)))"
    )


def test_an_unread_exception_leaves_the_answer_to_the_network(server):
    reply, alone = server.choose(UNREAD), server.choose(UNREAD | {"prove": False})
    assert (reply["method"], set(verdicts(reply))) == ("model", {"unread"})
    assert "proof" not in reply and reply["answer"] == alone["answer"]
    assert reply["logic"]["unread"][-1]["text"] == "This rule does not apply to juniors."


def test_premises_that_contradict_each_other_prove_nothing(server):
    reply = server.choose(PROVED | {"context": PROVED["context"] + " Zoë has not paid."})
    assert (reply["method"], reply["logic"]["inconsistent"]) == ("model", True)


def test_a_passage_past_the_limit_is_left_to_the_network(server):
    reply = server.choose(PROVED | {"context": PROVED["context"] * 200, "truncate": True})
    assert (reply["method"], len(reply["logic"]["unread"])) == ("model", 1)


def test_the_network_chooses_among_the_options_that_are_left(server):
    body = {
        "context": "The gate stays shut unless the bell rings. The bell rings.",
        "question": "Is the gate shut?",
        "options": ANSWERS,
    }
    reply, alone = server.choose(body), server.choose(body | {"prove": False})
    _, no, unknown = (option["probability"] for option in alone["options"])
    left = [0.98 * no / (no + unknown), 0.98 * unknown / (no + unknown)]
    assert reply["method"] == "model"
    assert [o["probability"] for o in reply["options"]] == pytest.approx([0.02, *left], abs=1e-4)
    assert reply["answer"]["index"] == (1 if no > unknown else 2)


def solvers_of(server):
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            if int(stat.read_text().rpartition(")")[2].split()[1]) == server.process.pid:
                found.append(int(stat.parent.name))
    return found


def test_a_solver_that_was_killed_is_replaced(start_server, tiny):
    server = start_server(*tiny)
    (solver,) = solvers_of(server)
    os.kill(solver, signal.SIGKILL)
    wait_for(lambda: ") Z " in Path(f"/proc/{solver}/stat").read_text())
    assert server.choose(PROVED)["method"] == "proof"
    assert len(solvers_of(server)) == 1 and solver not in solvers_of(server)


@pytest.mark.parametrize(
    "fault",
    ["read line; kill -KILL $$", "exec {z3} -in -memory:1", "ulimit -v 40000; exec {z3} -in"],
    ids=["it crashes", "it passes its limit", "the system refuses it memory"],
)
def test_a_solver_that_fails_leaves_the_answer_to_the_network(start_server, tiny, tmp_path, fault):
    program = tmp_path / "z3"
    program.write_text(f"#!/bin/sh\n{fault.format(z3=shutil.which('z3'))}\n")
    program.chmod(0o755)
    server = start_server(*tiny, env={"PATH": tmp_path})
    for _ in range(2):
        reply = server.choose(PROVED)
        assert (reply["method"], set(verdicts(reply))) == ("model", {"unread"})


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_choose_prints_the_steps(tmp_path):
    rows = write_rows(tmp_path / "rows.jsonl", [PROVED, OPEN, UNREAD])
    printed = run_ergo("choose", rows, "--model", CHOICE).stdout
    assert f"  P1  {RULE}\n" in printed
    assert "  4.  So Zoë may vote. (step 1, step 2, step 3, P1)\n" in printed
    assert "A case where it fails: " in printed and "No proof was found" in printed


def test_eval_counts_proofs_apart(tmp_path):
    rows = [PROVED | {"label": 0}, OPEN | {"label": 0}, UNREAD | {"label": 0}]
    path = write_rows(tmp_path / "rows.jsonl", rows)
    report = json.loads(run_ergo("eval", path, "--model", CHOICE, "--json").stdout)
    methods = report["multiple_choice"]["by_method"]
    assert methods["proof"] == {"rows": 2, "right": 1, "wrong": 1}
    assert methods["model"]["rows"] == 1
    printed = run_ergo("eval", path, "--model", CHOICE).stdout
    assert "By proof: 2 rows (66.7%), 1 right (50.0%), 1 wrong" in printed
    assert "By proof: 0 rows" in run_ergo("eval", path, "--model", CHOICE, "--no-proofs").stdout


@pytest.mark.parametrize(("variable", "package"), [("WNSEARCHDIR", "wordnet-base"), ("PATH", "z3")])
def test_a_missing_package_is_named_at_the_start(tmp_path, variable, package):
    rows = write_rows(tmp_path / "rows.jsonl", [UNREAD])
    done = run_ergo("choose", rows, "--model", CHOICE, env={variable: tmp_path})
    assert done.returncode == 1 and package in done.stderr
