import json
import re
import shutil

import pytest
from harness import CHOICE, POLICY, TINY_MODELS, run_ergo
from samples import QUESTION, labels, logits, numbered_question, without_timing


def succeed(*args, **options):
    result = run_ergo(*args, **options)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.mark.parametrize("command", ["serve", "choose", "ask", "eval", "pull"])
def test_help(command):
    assert command in succeed("--help")
    assert re.search(f"Usage: ergo {command} .*Examples:", succeed(command, "--help"), re.DOTALL)


@pytest.mark.parametrize(
    ("args", "said"),
    [
        ([], "Usage: ergo COMMAND"),
        (["serv"], 'did you mean "serve"'),
        (["serve", "--prot", "1"], 'no flag --prot; did you mean "--port"?'),
        (["choose"], "needs a FILE"),
        (["ask", "Who", "won"], "put quotes around spaces"),
    ],
)
def test_misuse_exits_with_2(args, said):
    result = run_ergo(*args)
    assert (result.returncode, result.stdout) == (2, "")
    assert said in result.stderr


def test_choose_prints_the_servers_reply(server):
    printed = succeed(
        "choose", "-", "--model", CHOICE, "--json", input=json.dumps(QUESTION, indent=1)
    )
    assert without_timing(json.loads(printed)) == without_timing(server.choose(QUESTION))


def test_choose_marks_its_answer_for_people(server):
    request = {**QUESTION, "question": "Which\x1b[2J is true?"}
    printed = succeed("choose", "-", "--model", CHOICE, input=json.dumps(request))
    answer = server.choose(request)["answer"]
    assert re.findall(r"^> \w +([\d.]+)%  (.*)$", printed, re.MULTILINE) == [
        (f"{answer['probability'] * 100:.1f}", answer["text"])
    ]
    assert "(U1 → U2) ∧ (¬U4 → ¬U3) ∧ ¬U5" in printed
    assert "\x1b" not in printed


def test_choose_answers_every_line_and_names_a_refused_one(server):
    rows = [numbered_question(1), {"question": "Which?"}, numbered_question(2)]
    result = run_ergo("choose", "-", "--model", CHOICE, "--json", input=lines(rows))
    first, refused, last = map(json.loads, result.stdout.splitlines())
    assert (first["id"], refused["code"]) == (1, "missing_field")
    assert logits(last) == logits(server.choose(rows[2]))
    assert result.returncode == 1
    assert re.fullmatch(r"ergo: standard input, line 2, at /options: .*\n", result.stderr)


def test_ask_prints_the_servers_reply(server, staff_file):
    question = "Who works in Research?"
    printed = succeed("ask", question, "--graph", staff_file, "--policy", POLICY, "--json")
    assert without_timing(json.loads(printed)) == without_timing(server.ask({"question": question}))


def test_ask_prints_answers_and_steps_for_people(pets_flags, listing):
    question, reply = listing
    first, second, *rest = labels(reply["answers"])
    printed = succeed("ask", question, *pets_flags, "--max-answers", 2)
    assert printed.startswith(f"{first}\n{second}\nand {len(rest)} more")
    for step in reply["steps"]:
        answers = ", ".join(labels(step["answers"]))
        heading = re.escape(f" {step['order']}. {step['question']}")
        assert re.search(rf"{heading}\n[ │]+{re.escape(answers)}\n", printed)
    assert succeed("ask", "Who painted Guernica?", *pets_flags).startswith("No answer (unanswer")


def test_ask_passes_pins_on(pets_flags):
    flags = ["ask", "What does Mira own?", *pets_flags, "--pin"]
    assert json.loads(succeed(*flags, "Mira=Otto", "--json"))["entities"][0]["id"] == "Otto"
    result = run_ergo(*flags, "Mira=Nobody")
    assert (result.returncode, result.stdout) == (1, "")
    assert "Nobody" in result.stderr


def test_pull_names_each_encoder():
    assert re.fullmatch(r".*roberta is ready.*\n.*bert is ready.*\n", succeed("pull", *TINY_MODELS))


def test_eval_scores_multiple_choice_by_kind(server):
    rows = [numbered_question(number) for number in range(4)]
    for row, kind, right in zip(rows, "aaab", [True, True, False, True], strict=True):
        answer = server.choose(row)["answer"]["index"]
        row.update(kind=kind, label=answer if right else (answer + 1) % 2, notes="not a field")
    flags = ["eval", "-", "--model", CHOICE, "--errors"]
    report = json.loads(succeed(*flags, "--json", input=lines(rows)))
    figures = report["multiple_choice"]
    assert (figures["rows"], figures["accuracy"]) == (4, 0.75)
    assert figures["by_kind"] == {
        "a": {"rows": 3, "accuracy": pytest.approx(2 / 3)},
        "b": {"rows": 1, "accuracy": 1},
    }
    latency = figures["latency_ms"]
    assert 0 < latency["p50"] <= latency["p95"] <= latency["max"]
    assert [(miss["line"], miss["id"]) for miss in report["errors"]] == [(3, 2)]
    assert re.search(
        r"^line 3, a: .*^all +4 +0\.750$", succeed(*flags, input=lines(rows)), re.S | re.M
    )


def test_eval_scores_hits_and_whole_sets(pets_flags, listing):
    question, reply = listing
    answers = labels(reply["answers"])
    expected = {"whole": answers[::-1], "fewer": answers[:2], "not first": answers[1:]}
    rows = lines(
        {"kind": kind, "question": question, "answers": expected[kind]} for kind in expected
    )
    flags = ["eval", "-", *pets_flags, "--errors"]
    report = json.loads(succeed(*flags, "--json", input=rows))
    by_kind = report["complex_question"]["by_kind"]
    assert {kind: (it["hits_at_1"], it["set_accuracy"]) for kind, it in by_kind.items()} == {
        "whole": (1, 1),
        "fewer": (1, 0),
        "not first": (0, 0),
    }
    assert [(miss["line"], miss["status"], miss["steps"]) for miss in report["errors"]] == [
        (line, "answered", reply["steps"]) for line in (2, 3)
    ]
    printed = succeed(*flags, input=rows)
    assert reply["steps"][0]["question"] in printed
    assert re.search(r"^all +3 +0\.667 +0\.333 +1 +2 +0$", printed, re.MULTILINE)


def test_eval_gives_the_model_only_the_question(pets_flags, listing):
    question, reply = listing
    row = {
        "question": question,
        "answers": labels(reply["answers"]),
        # Each of these would change the reply, or have it refused.
        "pins": [{"text": "nobody", "id": "Nobody"}],
        "entities": ["Nobody"],
        "graph": "another",
        "offset": 2,
    }
    report = json.loads(succeed("eval", "-", *pets_flags, "--json", input=lines([row])))
    assert report["complex_question"]["set_accuracy"] == 1


def test_eval_grades_the_rows_of_several_graphs(hasty_policy, pets_file, listing, tmp_path):
    question, reply = listing
    shutil.copy(pets_file, tmp_path / "my pets.tsv")
    (tmp_path / "other.tsv").write_text("Ada\tlikes\tBo\n")
    table, pets = reply["table"]["rows"], {"graph": "my pets.tsv", "question": question}
    rows = [
        pets | {"kind": "right", "rows": table[::-1]},
        pets | {"kind": "wrong", "rows": table[::-1], "ordered": True},
        pets | {"kind": "wrong", "rows": None},
        pets | {"kind": "silent", "rows": table, "graph": "other.tsv", "question": "Who is Zed?"},
        pets | {"kind": "right", "rows": None, "question": "Who painted Guernica?"},
        pets | {"kind": "left out", "rows": [], "disputed": True},
        pets | {"kind": "left out", "rows": [], "cuts_tie": True},
    ]
    flags = ["eval", "-", "--policy", hasty_policy, "--graph-folder", tmp_path, "--errors"]
    report = json.loads(succeed(*flags, "--json", input=lines(rows)))
    kinds = report["complex_question"]["by_kind"]
    assert {kind: (it["rows"], it[kind]) for kind, it in kinds.items()} == {
        "right": (2, 2),
        "wrong": (2, 2),
        "silent": (1, 1),
    }
    assert report["left_out"] == 2
    wrong, _, silent = report["errors"]
    assert (wrong["grade"], wrong["reading"]) == ("wrong", reply["reading"])
    assert (silent["grade"], silent["status"]) == ("silent", "unanswerable")
    assert "Zed" in silent["detail"]
    printed = succeed(*flags, input=lines(rows))
    assert "Right: 1 of 3 answerable rows (33.3%)\nWrong: 2 of 5 rows (40.0%)\n" in printed


def test_eval_counts_a_refused_row_as_wrong():
    rows = lines([{**QUESTION, "context": "word " * 600, "label": 0}])
    flags = ["eval", "-", "--model", CHOICE, "--json"]
    result = run_ergo(*flags, input=rows)
    figures = json.loads(result.stdout)["multiple_choice"]
    assert (figures["accuracy"], figures["statuses"]) == (0, {"refused": 1})
    assert "line 1 counts as wrong" in result.stderr
    report = json.loads(succeed(*flags, "--truncate", input=rows))
    assert report["multiple_choice"]["statuses"] == {"answered": 1}


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("{", "not JSON"),
        ("[]", "must be an object"),
        ('{"question": "Who?"}', '"answers"'),
        ('{"question": "Who?", "rows": [[1], [1, 2]]}', "all of one length"),
        ('{"question": "Who?", "answers": [["a"]]}', "must be a string"),
        ('{"question": "Who?", "options": ["a", "b"], "label": 2}', '"label"'),
        ('{"question": "Who?", "options": ["a", "b"], "label": -1}', '"label"'),
        ('{"question": "Who?", "options": ["a", 1], "label": 0}', '"options"'),
    ],
)
def test_eval_names_a_bad_row_by_line(tmp_path, row, said):
    path = tmp_path / "rows.jsonl"
    path.write_text(lines([{**QUESTION, "label": 0}]) + "\n" + row)
    result = run_ergo("eval", path, *TINY_MODELS)
    assert (result.returncode, result.stdout) == (1, "")
    assert re.fullmatch(rf"ergo: .*rows\.jsonl, line 3: .*{said}.*\n", result.stderr)
