"""SIGHUP reloads the graphs."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import TINY_MODELS, run_ergo, wait_for
from samples import ASK

WHO = {"question": "Where is Ada or Lin?", "graph": "a"}


def write(path, text):
    path.with_suffix(".new").write_text(text)
    path.with_suffix(".new").replace(path)


def staff(name):
    return f"{name}\tworks in\tResearch\nOmar\tworks in\tSales\n"


def versions(server):
    return [graph["version"] for graph in server.get("/v1/graphs").json["graphs"]]


def names(reply):
    return [entity["label"] for entity in reply["entities"]]


@pytest.fixture
def served(start_server, tmp_path):
    write(tmp_path / "a.tsv", staff("Ada"))
    write(tmp_path / "b.ttl", "<urn:a> <urn:b> <urn:c> .\n")
    graphs = ["--graph", tmp_path / "a.tsv", "--graph", tmp_path / "b.ttl"]
    return start_server(*TINY_MODELS, *graphs, "--threads", 1)


def test_new_files_are_served(served, tmp_path):
    before = versions(served)
    write(tmp_path / "a.tsv", staff("Lin"))
    assert names(served.ask(WHO)) == ["Ada"]
    assert "reloaded the graphs" in served.reload()
    reply = served.ask(WHO)
    assert names(reply) == ["Lin"]
    assert versions(served) == [reply["graph"]["version"], before[1]] != before
    assert served.metrics()['ergo_graph_reloads_total{result="ok"}'] == 1


@pytest.mark.parametrize(
    ("text", "said"), [("<urn:a> oops .", "b.ttl:1"), ("", "no triples now"), (None, "b.ttl")]
)
def test_one_bad_file_keeps_all_the_old_graphs(served, tmp_path, text, said):
    before = versions(served)
    write(tmp_path / "a.tsv", staff("Lin"))
    (tmp_path / "b.ttl").unlink()
    if text is not None:
        write(tmp_path / "b.ttl", text)
    assert said in served.reload()
    assert (versions(served), names(served.ask(WHO))) == (before, ["Ada"])
    assert served.metrics()['ergo_graph_reloads_total{result="failed"}'] == 1

    write(tmp_path / "b.ttl", "<urn:a> <urn:b> <urn:d> .\n")
    served.reload()
    assert names(served.ask(WHO)) == ["Lin"]


def test_a_built_graph_is_built_again_and_reloaded(start_server, tmp_path):
    def build(name):
        write(tmp_path / "a.tsv", staff(name))
        assert run_ergo("graph", "build", tmp_path / "a.tsv").returncode == 0

    build("Ada")
    server = start_server(*TINY_MODELS, "--graph", tmp_path / "a.ergo")
    build("Lin")
    assert names(server.ask(WHO)) == ["Ada"]
    server.reload()
    assert names(server.ask(WHO)) == ["Lin"]


def test_no_request_fails_and_an_array_sees_one_graph(served, tmp_path):
    stop, seen = threading.Event(), []

    def ask_away():
        with served.connect() as connection:
            for _ in range(2000):
                replies = connection.request("POST", ASK, [WHO | {"explain": "none"}] * 16).json
                (found,) = {(it["graph"]["version"], *names(it)) for it in replies}
                seen.append(found)
                if stop.is_set():
                    return

    with ThreadPoolExecutor(3) as pool:
        clients = [pool.submit(ask_away) for _ in range(3)]
        try:
            for name in ["Lin", "Ada"] * 5:
                write(tmp_path / "a.tsv", staff(name))
                served.reload()
                wait_for(lambda name=name: name in [it[1] for it in seen[-1:]])
        finally:
            stop.set()
            for client in clients:
                client.result()
    assert len(set(seen)) == 2


def stall_a_reload(served, tmp_path):
    """Returns the writing end of the pipe that a reload is now reading."""
    (tmp_path / "b.ttl").unlink()
    os.mkfifo(tmp_path / "b.ttl")
    served.signal(signal.SIGHUP)
    return (tmp_path / "b.ttl").open("w")


def test_it_answers_during_a_reload_and_a_further_signal_is_not_lost(served, tmp_path):
    with stall_a_reload(served, tmp_path) as pipe:
        write(tmp_path / "a.tsv", staff("Lin"))
        write(tmp_path / "b.ttl", "<urn:a> <urn:b> <urn:d> .\n")
        served.signal(signal.SIGHUP)
        assert served.get("/health").status == 200
        assert names(served.ask(WHO)) == ["Ada"]
        pipe.write("<urn:a> <urn:b> <urn:c> .\n")
    wait_for(lambda: names(served.ask(WHO)) == ["Lin"])


def test_it_stops_in_mid_reload(served, tmp_path):
    with stall_a_reload(served, tmp_path):
        served.signal()
        assert served.wait() == 0, served.log
