"""What ergo ships, from an installed layout that holds the seeded models."""

import shutil

import pytest
from harness import CHOICE, ERGO, ROOT, copy_seeded_models, run_ergo


@pytest.fixture
def prefix(tmp_path):
    prefix = tmp_path / "a prefix"
    copy_seeded_models(prefix / "share/ergo/models")
    shutil.copytree(CHOICE, prefix / "share/ergo/models/second")
    (prefix / "share/ergo/examples").symlink_to(ROOT / "examples")
    (prefix / "lib/ergo").mkdir(parents=True)
    shutil.copy(ERGO, prefix / "lib/ergo")
    (prefix / "ergo").symlink_to("lib/ergo/ergo")
    return prefix


def names(server):
    return [model["name"] for model in server.get("/v1/info").json["models"]]


def test_a_bare_name_is_a_shipped_one(start_server, prefix, tmp_path):
    flags = ["--model", "second", "--model", "old=choice", "--policy", "policy", "--graph", "films"]
    server = start_server(*flags, program=prefix / "ergo", cwd=tmp_path)
    assert names(server) == ["second", "old", "policy"]
    assert f"model second: from {prefix}/share/ergo/models/second\n" in server.log
    assert f"from {prefix}/share/ergo/examples/films\n" in server.log


def test_a_further_model_needs_its_encoder_only_when_it_is_named(prefix):
    config = prefix / "share/ergo/models/second/config.json"
    config.write_text(config.read_text().replace("../roberta", "example/large"))
    assert run_ergo("pull", "--offline", program=prefix / "ergo").returncode == 0
    result = run_ergo("pull", "--offline", "--model", "second", program=prefix / "ergo")
    assert "the encoder example/large is not in" in result.stderr


def test_a_path_that_is_there_wins(start_server, prefix, tmp_path):
    work = shutil.copytree(prefix / "share/ergo/models", tmp_path / "work")
    server = start_server("--model", "second", program=prefix / "ergo", cwd=work)
    assert "model second: from second\n" in server.log


@pytest.mark.parametrize("wrong", ["secnod", "./second"])
def test_a_wrong_name_is_told_the_right_ones(prefix, tmp_path, wrong):
    result = run_ergo("pull", "--model", wrong, program=prefix / "ergo", cwd=tmp_path)
    assert result.returncode == 1
    assert result.stderr.startswith(f"ergo: {wrong} is not a folder")
    assert result.stderr.endswith("or a shipped one's name: choice, second\n")


def test_another_model_stands_in_for_one_that_was_left_out(start_server, prefix):
    shutil.rmtree(prefix / "share/ergo/models/choice")
    assert names(start_server(program=prefix / "ergo")) == ["second", "policy"]


def test_an_installed_program_does_not_look_above_itself(prefix):
    (prefix / "share/ergo/models").rename(prefix / "models")
    result = run_ergo("pull", program=prefix / "ergo")
    assert f"cannot find models/choice in {prefix}/share/ergo;" in result.stderr
