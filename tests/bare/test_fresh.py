"""The last commit, on a Debian that has only make. It shows any package that is not named."""

import os
import re
import signal
import subprocess

import pytest
from debian import Debian, only_child
from deployed import answers_both_kinds
from harness import ROOT, Connection, run, wait_for


@pytest.fixture(scope="module")
def debian(scratch):
    debian = Debian(scratch / "debian")
    run("git", "clone", "--quiet", ROOT.as_uri(), debian.path("ergo"))
    debian.shell("apt-get update -qq && apt-get install -qq -y --no-install-recommends make")
    return debian


def test_make_run(debian, scratch):
    log = scratch / "log"
    command = debian.command(["make", "run", "ARGS=--port 0"], cwd="/ergo")
    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out) as process:

        def ready_line():
            assert process.poll() is None, log.read_text()
            return re.search(r"ready at http://127\.0\.0\.1:(\d+)\n", log.read_text())

        try:
            with Connection(int(wait_for(ready_line, 3600)[1])) as client:
                answers_both_kinds(client)
            os.kill(only_child(only_child(process.pid)), signal.SIGINT)
            assert process.wait(60) == 0
        finally:
            process.kill()


def test_make_test(debian):
    debian.shell("make test", cwd="/ergo", env={"PIP_CERT": "/etc/ssl/certs/ca-certificates.crt"})
