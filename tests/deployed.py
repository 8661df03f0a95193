"""What the tests of an installed or containerised ergo share."""

import contextlib
import ctypes
import json
import os
import re
import shlex
import shutil

import pytest
from harness import ROOT, run

DOCKER = ROOT / "docker"
CLONE_NEWNET = 0x40000000

FILM_QUESTION = {"question": "Who directed The Terminator?"}
CHOICE_QUESTION = {
    "context": "The shop opens only if Ada has the key.",
    "question": "Which must be true?",
    "options": ["If the shop opens, Ada has the key.", "Ada sells keys."],
}


def answers_both_kinds(connection):
    """Holds for the shipped models and graph, whichever option they prefer."""
    reply = connection.request("POST", "/v1/complex-question", FILM_QUESTION)
    assert [answer["label"] for answer in reply.json["answers"]] == ["James Cameron"]
    reply = connection.request("POST", "/v1/multiple-choice", CHOICE_QUESTION)
    chosen = reply.json["options"][reply.json["answer"]["index"]]
    assert chosen["explanation"]["logical"]["expression"] == "(U1 → U2)"


def shipped_models():
    """Each one's name and config.json."""
    paths = sorted(ROOT.glob("models/*/config.json"))
    return {path.parent.name: json.loads(path.read_text()) for path in paths}


def tool(name):
    """The path of a program that scripts/deploy-tools installs."""
    path = shutil.which(name, path=f"{ROOT}/.tools/bin{os.pathsep}{os.environ['PATH']}")
    if not path:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"there is no {name}; `make deploy-tools` needs micromamba to install it")
    return path


@contextlib.contextmanager
def private_network():
    """Give this thread, and all that it starts, a loopback of its own and no other network.

    So the shipped files keep their fixed ports, and nothing else on the machine can be reached.
    """
    libc = ctypes.CDLL(None, use_errno=True)
    with open("/proc/thread-self/ns/net") as outside:
        if libc.unshare(CLONE_NEWNET):
            pytest.skip(f"a network namespace needs root: {os.strerror(ctypes.get_errno())}")
        try:
            run("ip", "link", "set", "lo", "up")
            yield
        finally:
            assert libc.setns(outside.fileno(), CLONE_NEWNET) == 0


def read_dockerfile():
    """Each stage's instructions under its name, as (word, rest), starting with its FROM image."""
    text = re.sub(r"^\s*#.*\n", "", (ROOT / "Dockerfile").read_text(), flags=re.MULTILINE)
    stages, steps = {}, []
    for line in filter(str.strip, text.replace("\\\n", " ").splitlines()):
        word, rest = line.split(maxsplit=1)
        if word == "FROM":
            rest, name = rest.split(" AS ")
            steps = stages[name] = []
        steps.append((word, rest))
    return stages


def assignments(text):
    return dict(pair.split("=", 1) for pair in shlex.split(text))
