"""The tutorial's commands, run in order in an empty folder, give the replies that it shows."""

import contextlib
import json
import os
import re
import shlex

from harness import ERGO, ROOT, Server, abridges, environment, run

TUTORIAL = (ROOT / "docs/tutorial.md").read_text()
STEPS = re.findall(r"```sh\n(.*?)```\n(?:```(\w+)\n(.*?)```)?", TUTORIAL, re.DOTALL)


def shows(form, shown, printed):
    """In text, three dots stand for anything."""
    if form == "jsonc":
        return abridges(json.loads(shown.removeprefix("// abridged")), json.loads(printed))
    pattern = ".*".join(map(re.escape, shown.strip().split("...")))
    return re.fullmatch(pattern, printed.strip(), re.DOTALL)


def test_the_tutorial_gives_what_it_shows(tmp_path):
    assert len(STEPS) == TUTORIAL.count("```sh") > 5
    env = environment({"PATH": f"{ERGO.parent}:{os.environ['PATH']}"})
    server = None
    with contextlib.ExitStack() as stack:
        for command, form, shown in STEPS:
            if command.startswith("ergo serve"):
                server = stack.enter_context(Server(*shlex.split(command)[2:], cwd=tmp_path))
                server.wait_until_ready()
                continue
            script = command.replace(":8080", f":{server.port}") if server else command
            printed = run("sh", "-ec", script, cwd=tmp_path, env=env)
            assert shows(form, shown, printed), command + printed
