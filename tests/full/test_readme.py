"""The README's commands give the replies that it shows. tests/bare runs its `make` commands."""

import json
import re

import pytest
from harness import ROOT, abridges, environment, run

README = (ROOT / "README.md").read_text()
EXAMPLES = re.findall(r"```sh\n(.*?)```\n```(\w+)\n(.*?)```", README, re.DOTALL)
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("models/*/README.md")]


def test_every_command_has_its_reply():
    assert len(EXAMPLES) == README.count("```sh") > 2


@pytest.mark.parametrize(("command", "form", "shown"), EXAMPLES, ids=range(len(EXAMPLES)))
def test_a_command_gives_what_is_shown(shipped_server, command, form, shown):
    command = command.replace("127.0.0.1:8080", f"127.0.0.1:{shipped_server.port}")
    printed = run("sh", "-c", command, cwd=ROOT, env=environment())
    if form == "jsonc":
        assert abridges(json.loads(shown.removeprefix("// abridged")), json.loads(printed)), printed
    else:
        last_digit = re.compile(r"(?<=confidence \d\.\d)\d")  # It varies with the precision.
        assert last_digit.sub("", printed) == last_digit.sub("", shown)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_manuals_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
