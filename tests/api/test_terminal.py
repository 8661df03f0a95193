"""What the commands do for a person at a terminal, and leave out for a program."""

import contextlib
import json
import os
import pty
import re
import subprocess

import pytest
from graph_support import facts, info
from harness import CHOICE, ERGO, PATIENCE_SECONDS, POLICY, environment, run, run_ergo
from samples import QUESTION, labels

ESCAPE = re.compile(r"\x1b\[[\d;]*m")
PRINTED = "Zoë 🐙 stays if it rains. It rains. What follows?\n(A) She stays.\n(B) She goes.\n"


@contextlib.contextmanager
def terminal(*args, streams, env=None):
    """Runs ergo with those of its streams on a terminal, and the others on pipes."""
    ours, theirs = pty.openpty()
    files = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    files |= dict.fromkeys(streams, theirs)
    env = environment({"TERM": "xterm", "NO_COLOR": ""} | (env or {}))
    with (
        os.fdopen(ours, "r+b", 0) as screen,
        subprocess.Popen([ERGO, *map(str, args)], env=env, **files) as process,
    ):
        os.close(theirs)
        try:
            yield process, screen
            assert process.wait(PATIENCE_SECONDS) == 0
        finally:
            process.kill()


def read(screen, until=None):
    """The screen's text up to `until`, or until the program ends."""
    text = b""
    with contextlib.suppress(OSError):
        while not (until and until.encode() in text):
            text += screen.read(4096)
    return text.decode().replace("\r\n", "\n")


@pytest.mark.parametrize(
    ("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)]
)
def test_colour_adds_nothing_to_the_words(tmp_path, env, coloured):
    (path := tmp_path / "question.txt").write_text(PRINTED)
    command = ["choose", path, "--model", CHOICE]
    with terminal(*command, streams=["stdout"], env=env) as (_, screen):
        shown = read(screen)
    assert bool(ESCAPE.search(shown)) == coloured
    assert ESCAPE.sub("", shown) == run_ergo(*command).stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_choose_reads_a_printed_question_and_marks_its_passage(tmp_path, encoding):
    (path := tmp_path / "question.txt").write_text(PRINTED, encoding, newline="\r\n")
    printed = run_ergo("choose", path, "--model", CHOICE).stdout
    assert re.findall(r"%  (.*)", printed) == ["She stays.", "She goes."]
    assert (
        "[U1 result: Zoë 🐙 stays] if [U2 condition: it rains]. [U3 result: It rains]." in printed
    )


def test_choose_says_what_a_text_lacks():
    result = run_ergo("choose", "-", "--model", CHOICE, input="Is it raining?")
    assert result.returncode == 1
    assert "has no options; mark them (A)" in result.stderr


def test_a_tie_is_a_close_call():
    request = json.dumps({**QUESTION, "options": ["Yes.", "Yes."]})
    printed = run_ergo("choose", "-", "--model", CHOICE, input=request).stdout
    assert "A close call between A and B." in printed


def test_ask_prompts_until_the_end_of_input(pets_flags, listing):
    question, reply = listing
    with terminal("ask", *pets_flags, streams=["stdin", "stdout", "stderr"]) as (_, screen):
        assert "Ctrl-D ends" in read(screen, "\n? ")
        screen.write(b"very " * 200 + b"long\n")
        assert "question 1: " in read(screen, "\n? ")
        screen.write(f"{question}\n".encode())
        assert "\n".join(labels(reply["answers"])) in ESCAPE.sub("", read(screen, "\n? "))
        screen.write(b"\x04")


def test_ask_answers_each_line_of_a_pipe(pets_flags, listing):
    question, reply = listing
    command = ["ask", *pets_flags, "--json"]
    result = run_ergo(*command, input=f"\ufeff{question}\r\n\r\n{'very ' * 200}\n{question}")
    first, refused, last = map(json.loads, result.stdout.splitlines())
    assert first["answers"] == last["answers"] == reply["answers"]
    assert (refused["code"], result.returncode) == ("too_long", 1)
    assert "1 of 3 questions were refused" in result.stderr
    result = run_ergo(*command, input="")
    assert (result.returncode, result.stdout) == (1, "")
    assert "needs a QUESTION" in result.stderr


def test_a_slow_graph_shows_progress():
    with terminal("graph", "info", "-", streams=["stderr"]) as (process, screen):
        assert "Reading the graph, 1 s" in read(screen, "1 s")
        assert b"owns" in process.communicate(b"Mira\towns\tBo\nNoor\towns\tDot\n")[0]


def test_eval_shows_progress():
    with terminal("eval", "-", "--model", CHOICE, streams=["stderr"]) as (process, screen):
        process.communicate((json.dumps({**QUESTION, "label": 0}) + "\n").encode() * 2)
        assert "1 of 2 rows" in read(screen)


STEERING = "\x1b\x7f\x9b\u2028\u202e\u2066"


@pytest.mark.parametrize("command", [["info"], ["info", "--json"], ["export"]])
def test_data_cannot_steer_the_terminal(tmp_path, command):
    (path := tmp_path / "odd.csv").write_text(f"name,a{STEERING}z\nMira,b{STEERING}y\nNoor,c\n")
    result = run_ergo("graph", *command, path)
    assert result.returncode == 0 and not set(result.stdout + result.stderr) & set(STEERING)


def test_json_and_exports_keep_the_characters_that_they_escape(tmp_path):
    text = "a\x9b\u202ez"
    (path := tmp_path / "odd.nt").write_text(f'<urn:x:s> <urn:x:{text}> "{text}" .\n')
    assert f"urn:x:{text}" in [relation["id"] for relation in info(path)["relations"]]
    (path := tmp_path / "odd.nt").write_text(f'<urn:x:s> <urn:x:p> "{text}" .\n')
    assert ("urn:x:s", "urn:x:p", text) in facts(path)


def test_a_message_cannot_steer_the_terminal():
    message = run_ergo("graph", "info", f"no{STEERING}such.csv").stderr
    assert "such.csv" in message and not set(message) & set(STEERING)


def test_a_suggested_pin_is_one_word_for_a_shell(tmp_path):
    ids = ['$(echo x) `echo y` "a" $HOME', "it's \\ !b", "c'\x9b\u202eé"]
    label = "http://www.w3.org/2000/01/rdf-schema#label"
    rows = [f"{id}\t{label}\tMira\n{id}\towns\tPet{n}\n" for n, id in enumerate(ids)]
    (path := tmp_path / "twins.tsv").write_text("".join(rows))
    printed = run_ergo("ask", "What does Mira own?", "--policy", POLICY, "--graph", path).stdout
    assert not set(printed) & set(STEERING)
    words = " ".join(re.findall(r": --pin (.*)", printed))
    pins = run("bash", "-c", f"printf '%s\\n' {words}").split("\n")[:-1]
    assert sorted(pins) == sorted(f"Mira={id}" for id in ids)


def test_a_number_at_the_prompt_runs_that_reading(pets_flags, pets_server, listing):
    question, _ = listing
    readings = pets_server.ask({"question": question, "min_confidence": 1})["alternatives"]
    wanted = pets_server.ask({"plan": readings[-1]["plan"]})
    flags = ["ask", *pets_flags, "--min-confidence", 1]
    with terminal(*flags, streams=["stdin", "stdout", "stderr"]) as (_, screen):
        read(screen, "\n? ")
        screen.write(f"{question}\n".encode())
        shown = read(screen, "\n? ")
        for number, reading in enumerate(readings, 1):
            assert f"  {number}. {reading['reading']}" in shown
        screen.write(f"{len(readings)}\n".encode())
        shown = ESCAPE.sub("", read(screen, "\n? "))
        assert "\n".join(labels(wanted["answers"])) in shown
        assert f"Read as: {wanted['reading']}\n" in shown
        screen.write(b"\x04")
