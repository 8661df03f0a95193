"""Each way to install, used from outside the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from deployed import CHOICE_QUESTION, answers_both_kinds, shipped_models
from harness import CHOICE, ERGO, ROOT, Server, environment, run, run_ergo

# A make that runs these tests would pass its own settings down.
MAKE_ENV = {
    name: value for name, value in environment().items() if not re.match("MAKE|MFLAGS|BUILD", name)
}


def make(*args):
    return run(
        "make", "-C", ROOT, f"BUILD={os.path.relpath(ERGO.parent, ROOT)}", *args, env=MAKE_ENV
    )


def files(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def serves_both_kinds(program):
    with Server(program=program, cwd="/") as server, server.wait_until_ready().connect() as client:
        answers_both_kinds(client)
        assert server.log.count(f"from {program.parents[1]}/share/ergo/") == 3


def make_venv(folder):
    """An environment that borrows our PyTorch, but not our ergo_train, which a .pth file adds."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return folder


def pip(venv, *args):
    run(venv / "bin/python", "-m", "pip", *args, "--quiet", "--no-deps", cwd=venv)


@pytest.fixture(scope="module")
def from_clone(tmp_path_factory):
    """ergo and ergo-train, both ways, from a clone of the last commit, since deleted."""
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout, so there is nothing to clone")
    folder = tmp_path_factory.mktemp("from-clone")
    clone = folder / "clone"
    run("git", "clone", "--quiet", ROOT.as_uri(), clone)
    if (clone / ".git/shallow").exists():  # git 2.39 never ends pip's partial clone of such a one.
        shutil.rmtree(clone / ".git")
        git = ["git", "-C", clone, "-c", "user.name=test", "-c", "user.email=test@example.org"]
        for step in "init", "add --all", "commit --message=Snapshot":
            run(*git, *step.split())
    run("make", "-C", clone, "install", f"PREFIX={folder}/my prefix", "CFLAGS=-O0", env=MAKE_ENV)
    url = f"git+{clone.as_uri()}#subdirectory=train"
    pip(make_venv(folder / "by-url"), "install", "--ignore-installed", url)
    pip(make_venv(folder / "by-wheel"), "wheel", clone / "train")
    shutil.rmtree(clone)
    pip(folder / "by-wheel", "install", "--ignore-installed", *folder.glob("by-wheel/*.whl"))
    return folder


def test_a_clone_can_be_deleted_after_the_install(from_clone):
    serves_both_kinds(from_clone / "my prefix/bin/ergo")


def train(venv, out, path):
    rows = out.with_suffix(".jsonl")
    rows.write_text(json.dumps(CHOICE_QUESTION | {"label": 0}) + "\n")
    flags = ["--train", rows, "--out", out, "--encoder", CHOICE.parent / "roberta"]
    sizes = "--shared-layers 1 --graph-width 10 --lora-from 0 --threads 1"
    return subprocess.run(
        [venv / "bin/ergo-train", "choice", *flags, *sizes.split()],
        env=environment({"PATH": path}),
        cwd=out.parent,
        capture_output=True,
        encoding="utf-8",
    )


def test_ergo_train_finds_the_installed_library(from_clone, tmp_path):
    program = from_clone / "my prefix/bin/ergo"
    result = train(from_clone / "by-url", tmp_path / "mine", path=program.parent)
    assert result.returncode == 0, result.stderr
    flags = ["--json", "--model", tmp_path / "mine", tmp_path / "mine.jsonl"]
    assert json.loads(run_ergo("choose", *flags, program=program).stdout)["model"] == "mine"


def test_ergo_train_says_how_to_get_the_library(from_clone, tmp_path):
    result = train(from_clone / "by-wheel", tmp_path / "mine", path=tmp_path)
    assert result.returncode == 1
    assert re.search("^ergo-train: cannot find libergo.*`make install`", result.stderr, re.M)


def test_the_wheel_holds_all_of_the_package(from_clone):
    tracked = run("git", "ls-tree", "-r", "--name-only", "HEAD:train/ergo_train", cwd=ROOT).split()
    (installed,) = from_clone.glob("by-wheel/lib/*/site-packages/ergo_train")
    assert set(tracked) <= files(installed)


def test_uninstall_removes_what_was_installed_and_nothing_else(tmp_path):
    where = [f"DESTDIR={tmp_path}", "PREFIX=/opt/my tools"]
    prefix = tmp_path / "opt/my tools"
    make("install", *where)
    assert (prefix / "bin/ergo").readlink() == Path("../lib/ergo/ergo")
    cards = {f"share/ergo/models/{name}/README.md" for name in shipped_models()}
    assert cards | {"lib/ergo/libergo.so", "share/man/man1/ergo.1"} <= files(prefix)

    mine = prefix / "share/ergo/models/mine/config.json"
    mine.parent.mkdir()
    mine.write_text("{}")
    make("install", *where, "MODELS=policy")
    assert sorted(os.listdir(mine.parents[1])) == ["mine", "policy"]
    make("uninstall", *where)
    assert files(tmp_path) == {str(mine.relative_to(tmp_path))}


def test_a_wrong_model_name_installs_nothing(tmp_path):
    with pytest.raises(AssertionError, match=r'no model "chioce"; MODELS takes some of: .*choice'):
        make("install", f"PREFIX={tmp_path}", "MODELS=chioce")
    assert not os.listdir(tmp_path)


def test_the_manual_page_has_every_command_and_flag():
    make("installable")
    flags = ["-man", "-Tascii", "-ww", "-P-cbou", "-rLL=300n"]
    page = subprocess.run(["groff", *flags, ERGO.parent / "ergo.1"], capture_output=True, text=True)
    assert page.stderr == ""
    commands = re.findall(r"^  (\S.*?)  ", run_ergo("--help").stdout, re.MULTILINE)
    assert {"serve", "check"} <= set(commands)
    sections = re.split(r"^   (?=ergo )|^ENVIRONMENT", page.stdout, flags=re.MULTILINE)[1:-1]
    for command, section in zip(commands, sections, strict=True):
        assert section.startswith(f"ergo {command} ")
        help_text = run_ergo(*command.split(), "--help").stdout
        for flag in re.findall(r"^ {6}(--(?!usage)\S+)", help_text, re.MULTILINE):
            assert re.search(rf"^ +{re.escape(flag)}\s+\w", section, re.MULTILINE), flag


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """The Debian package, unpacked. `make test-image` installs it with apt."""
    if not shutil.which("dpkg-deb"):
        pytest.skip("this is not Debian")
    make("deb")
    folder = tmp_path_factory.mktemp("package")
    run("dpkg-deb", "--raw-extract", *ERGO.parent.glob("ergo_*.deb"), folder)
    return folder


def test_the_package_answers(package):
    serves_both_kinds(package / "usr/bin/ergo")


def test_the_package_depends_on_each_library_that_it_needs(package):
    depends = re.search("^Depends: (.*)", (package / "DEBIAN/control").read_text(), re.MULTILINE)[1]
    names = [item.split()[0] for item in depends.split(", ")]
    assert "ca-certificates" in names
    architecture = run("dpkg", "--print-architecture").strip()
    libraries = [f"{name}:{architecture}" for name in names if "lib" in name]
    provided = {Path(line).name for line in run("dpkg", "--listfiles", *libraries).splitlines()}
    headers = run("objdump", "-p", "ergo", "libergo.so", cwd=package / "usr/lib/ergo")
    needed = set(re.findall(r"NEEDED +(\S+)", headers))
    assert "libc.so.6" in needed
    assert needed <= provided


def test_the_package_states_each_models_terms(package):
    text = (package / "usr/share/doc/ergo/copyright").read_text()
    assert "Non-commercial research only" in text
    for name, config in shipped_models().items():
        assert re.search(
            rf"Files: models/{name}/\*\n.*\n.*\n {re.escape(config['licence'])}\n", text
        )
