"""The Dockerfile's cpu target, with no engine. It runs with no network but its own loopback."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

import pytest
from debian import only_child
from deployed import CHOICE_QUESTION, answers_both_kinds, private_network, shipped_models
from harness import PATIENCE_SECONDS, Connection, run, wait_for
from image import Image


@pytest.fixture(scope="module")
def stages(scratch):
    return {"cpu-build": Image(scratch / "cpu-build", "cpu-build")}


@pytest.fixture(scope="module")
def image(scratch, stages):
    return Image(scratch / "cpu", "cpu", stages)


@pytest.fixture(scope="module")
def small_image(scratch, stages):
    return Image(scratch / "small", "cpu", stages, ENCODERS="0")


def attempt(command):
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=PATIENCE_SECONDS)


@contextlib.contextmanager
def container(image, **options):
    """Gives the id of a server that its own health check has passed. It must exit with 0."""
    with private_network(), subprocess.Popen(image.entrypoint(**options)) as process:
        try:
            wait_for(lambda: process.poll() or attempt(image.health_check()).returncode == 0)
            assert process.poll() is None
            yield only_child(process.pid)
            assert process.wait(60) == 0
            assert attempt(image.health_check()).returncode == 1
        finally:
            process.kill()


def test_it_answers_as_process_1_and_stops_cleanly(image):
    # Not 127.0.0.1, which would answer even if it did not listen on every address.
    with container(image) as pid, Connection(int(image.settings["EXPOSE"]), "127.0.0.9") as client:
        status = Path(f"/proc/{pid}/status").read_text()
        assert "Name:\tergo\n" in status
        assert "Uid:\t10001\t10001\t10001\t10001\n" in status
        assert f"NSpid:\t{pid}\t1\n" in status
        assert os.statvfs(f"/proc/{pid}/root/var/cache/ergo").f_flag & os.ST_RDONLY
        answers_both_kinds(client)

        client.send("POST", "/v1/multiple-choice", [CHOICE_QUESTION] * 16)
        with Connection(client.http.port) as other:
            idle = 'ergo_queue_depth{queue="model:choice"} 0\n'
            wait_for(lambda: idle not in other.request("GET", "/metrics").text)
        os.kill(pid, signal.SIGTERM)
        assert ["answer" in item for item in client.receive().json] == [True] * 16


def test_a_graph_comes_from_a_volume(image, scratch):
    """In UTF-16, which needs modules of the C library that an image could lack."""
    (volume := scratch / "graphs").mkdir()
    (volume / "staff.tsv").write_text("Zoë\tworks in\tResearch\nLin\tworks in\tSales\n", "utf-16")
    flags = ["--graph", "/mnt/staff.tsv", "Who works in Research?"]
    with private_network():
        assert "Zoë" in run(*image.entrypoint("ask", *flags, mounts={"/mnt": volume}))


def test_every_shipped_model_but_a_large_one_has_its_encoder(image):
    with private_network():
        for name, config in shipped_models().items():
            flag = "--policy" if config["kind"] == "policy" else "--model"
            result = attempt(image.entrypoint("pull", "--offline", flag, name))
            assert result.returncode == name.endswith("-large"), result.stderr
    print(f"\nWith the encoders: {image.debian.megabytes():.0f} MB")


def test_without_encoders_it_is_small(small_image):
    print(f"\nWithout the encoders: {small_image.debian.megabytes():.0f} MB")
    assert small_image.debian.megabytes() < 230  # ICU, WordNet and Z3 take 90 of these.


def test_without_encoders_it_needs_a_volume(small_image, image):
    with private_network():
        result = attempt(small_image.entrypoint())
    assert result.returncode == 1
    assert "the first start needs the network" in result.stderr

    cache = image.env["HF_HOME"]
    assert small_image.debian.path(cache).stat().st_uid == 10001
    with container(small_image, mounts={cache: image.debian.path(cache)}) as pid:
        with Connection(8080) as client:
            answers_both_kinds(client)
        os.kill(pid, signal.SIGINT)


def test_the_package_can_be_removed(small_image):
    small_image.debian.shell("dpkg --purge ergo")
    assert not [*small_image.debian.root.glob("usr/*/ergo")]
