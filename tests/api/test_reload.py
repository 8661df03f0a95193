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
    """Dated long ago, so that a reload does not wait for more."""
    path.with_suffix(".new").write_text(text)
    os.utime(path.with_suffix(".new"), (0, 0))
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


SALES = "id,item,amount\n1,tea,120\n2,jam,340\n3,oil,560\n"
SHOP = {"sales.csv": SALES, "staff.csv": "name,age\nAda,30\n", "facts.ttl": "<urn:a> <urn:b> 1 .\n"}


@pytest.fixture
def start_shop(start_server, tmp_path):
    def start(**changes):
        for name, text in (SHOP | changes).items():
            write(tmp_path / name, text)
        return start_server(*TINY_MODELS, "--graph", f"shop={tmp_path}", "--threads", 1)

    return start


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("sales.csv", SALES[:-7], "sales.csv seems to end in a cut row, with too few cells"),
        ("sales.csv", SALES[:-2], "sales.csv seems to end in a cut row, with no line end"),
        ("new.csv", SALES[:-7], "new.csv seems to end in a cut row"),
        ("sales.csv", "id,item,amount\n", 'table "sales" of the graph "shop" has gone or is empty'),
        ("sales.csv", "", 'table "sales"'),
        ("sales.csv", None, 'table "sales"'),
        ("facts.ttl", "", 'file "facts.ttl"'),
        ("facts.ttl", None, 'file "facts.ttl"'),
    ],
)
def test_a_loss_is_refused_until_it_is_forced(start_shop, tmp_path, name, text, said):
    server = start_shop()
    before = versions(server)
    if text is None:
        (tmp_path / name).unlink()
    else:
        write(tmp_path / name, text)
    assert said in server.reload()
    assert versions(server) == before
    assert "reloaded" in server.reload(signal.SIGUSR1)
    assert versions(server) != before
    assert "reloaded" in server.reload()


@pytest.mark.parametrize("end", ["\n", "\r\n", "", "\n\nSource: the tills"])
def test_a_file_that_ends_as_it_always_did_may_lose_rows(start_shop, tmp_path, end):
    server = start_shop(**{"sales.csv": SALES.strip() + end})
    before = versions(server)
    write(tmp_path / "sales.csv", SALES.replace("2,jam,340\n", "").strip() + end)
    assert "reloaded" in server.reload()
    assert versions(server) != before


def test_a_file_that_is_open_for_writing_is_refused(start_shop, tmp_path):
    server = start_shop()
    with (tmp_path / "sales.csv").open("w") as file:
        print(SALES.replace("3,oil,560\n", ""), end="", file=file, flush=True)
        assert "sales.csv is still open for writing" in server.reload()
        file.write("3,oil,999\n")
    assert "reloaded" in server.reload()


def test_a_file_that_changes_after_it_was_read_is_refused(served, tmp_path):
    before = versions(served)
    with stall_a_reload(served, tmp_path) as pipe:
        with (tmp_path / "a.tsv").open("a") as file:
            file.write("Lin\tworks in\tSales\n")
        pipe.write("<urn:a> <urn:b> <urn:d> .\n")
    wait_for(lambda: "reload" in served.log)
    assert "a.tsv is still changing" in served.log
    assert versions(served) == before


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
