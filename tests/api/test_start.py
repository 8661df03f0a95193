import http.server
import json
import re
import resource
import shlex
import shutil
import signal
import socket
import subprocess
import threading

import pytest
from harness import CHOICE, ERGO, POLICY, ROOT, TINY_MODELS, Server, copy_seeded_models, run_ergo
from samples import CHOOSE, QUESTION


def failure(*args, **options):
    """The one line that a failed start prints."""
    result = run_ergo("serve", "--port", 0, *args, **options)
    assert result.returncode in (1, 2), result.stderr
    assert result.stdout == ""
    assert re.fullmatch(r"ergo: [^\n]+\n", result.stderr), result.stderr
    return result.stderr


@pytest.fixture
def model(tmp_path):
    """A copy of the seeded choice model, to damage."""
    shutil.copytree(CHOICE.parent / "roberta", tmp_path / "roberta")
    return shutil.copytree(CHOICE, tmp_path / "choice")


@pytest.fixture
def hub_model(model):
    """A model whose encoder must be downloaded."""
    config = json.loads((model / "config.json").read_text())
    config["encoder"]["name"] = "example/encoder"
    (model / "config.json").write_text(json.dumps(config))
    return model


def hub_env(port, cache):
    return {
        "HF_ENDPOINT": f"http://127.0.0.1:{port}",
        "HF_HUB_CACHE": cache,
        "HF_HUB_OFFLINE": "0",
        "HF_TOKEN": "",
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
        "no_proxy": "127.0.0.1",
    }


@pytest.fixture
def stalled_hub(tmp_path):
    """A hub that holds each request until `release` is set, and then has no such model."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            hub.asked.set()
            hub.release.wait()
            self.send_response(404)
            self.send_header("Content-Length", "0")
            self.end_headers()

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as hub:
        hub.asked, hub.release = threading.Event(), threading.Event()
        hub.env = hub_env(hub.server_port, tmp_path / "cache")
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        yield hub
        hub.release.set()
        hub.shutdown()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def test_the_port_opens_before_the_models_load(hub_model, stalled_hub):
    flags = ["--model", hub_model, "--policy", POLICY]
    with Server(*flags, env=stalled_hub.env, port=free_port()) as server:
        assert stalled_hub.asked.wait(60), server.log
        assert server.get("/health/live").status == 200
        assert server.metrics()["ergo_ready"] == 0
        for reply in server.get("/health"), server.get("/v1/info"), server.post(CHOOSE, QUESTION):
            assert (reply.status, reply.json["code"]) == (503, "loading")
        stalled_hub.release.set()
        assert server.wait() == 1
        assert "example/encoder" in server.log.splitlines()[-1]


def test_a_signal_stops_it_in_mid_download(hub_model, stalled_hub):
    with Server("--model", hub_model, "--policy", POLICY, env=stalled_hub.env) as server:
        assert stalled_hub.asked.wait(60), server.log
        server.signal()
        assert server.wait() == 0


def test_a_hangup_in_mid_download_does_not_stop_it(hub_model, stalled_hub):
    flags = ["--model", hub_model, "--policy", POLICY]
    with Server(*flags, env=stalled_hub.env, port=free_port()) as server:
        assert stalled_hub.asked.wait(60), server.log
        server.signal(signal.SIGHUP)
        assert server.get("/health").json["code"] == "loading"


def test_graphs_are_checked_before_any_download(hub_model, stalled_hub, tmp_path):
    flags = ["--model", hub_model, "--policy", POLICY, "--graph", f"g={tmp_path}/missing.ttl"]
    stalled_hub.release.set()
    assert "missing.ttl" in failure(*flags, env=stalled_hub.env)
    assert not stalled_hub.asked.is_set()


def test_no_network_at_the_first_start(hub_model, tmp_path):
    with socket.socket() as closed:  # Ours, and not listening.
        closed.bind(("127.0.0.1", 0))
        env = hub_env(closed.getsockname()[1], tmp_path / "cache")
        assert "example/encoder" in failure("--model", hub_model, "--policy", POLICY, env=env)


def test_offline_asks_no_hub(hub_model, stalled_hub):
    stalled_hub.release.set()
    line = failure("--model", hub_model, "--policy", POLICY, "--offline", env=stalled_hub.env)
    assert "example/encoder" in line
    assert not stalled_hub.asked.is_set()


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "../roberta/tokenizer.json"])
@pytest.mark.parametrize("damage", ["missing", "cut"])
def test_a_missing_or_damaged_model_file(model, name, damage):
    path = model / name
    if damage == "missing":
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[:-40])
    assert path.name in failure("--model", model, "--policy", POLICY)


@pytest.mark.parametrize(
    ("name", "text"),
    [("bad.tsv", "a\tb\tc\na\tb\n"), ("bad.ttl", "<urn:a> <urn:b> <urn:c> .\n<urn:a> oops .\n")],
)
def test_a_damaged_graph_is_named_with_its_line(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert re.search(rf"{name}\D+2\b", failure(*TINY_MODELS, "--graph", tmp_path / name))


@pytest.mark.parametrize(
    ("flags", "env", "said"),
    [
        (["--model", "other=/no/such/model"], {}, "/no/such/model is not a folder"),
        (["--model", f"other={POLICY}"], {}, "policy"),
        (["--model", CHOICE], {}, 'twice for the name "choice"'),
        (["--policy", f"pets={POLICY}"], {}, "add --graph pets=PATH"),
        (["--graph", "my graph=a.tsv"], {}, "a name is"),
        (["--graph", "pets="], {}, "names no path"),
        (["--port", "http"], {}, '--port is "http"'),
        (["--port", "65536"], {}, "from 0 to 65535"),
        (["--max-queue", "0"], {}, "--max-queue"),
        (["--threads", "1.5"], {}, "whole number"),
        (["--request-timeout", "nan"], {}, "--request-timeout"),
        (["--max-connections", "15"], {}, "from 16 to"),
        (["--max-request-memory", "1"], {}, "from 128 to"),
        (["--access-log", "al"], {}, 'did you mean "all"'),
        (["--device", "tpu"], {}, "tpu"),
        (["--kernels", "sse"], {}, "sse"),
        (["--precision", "f8"], {}, "f8"),
        (["--cors-origin", "https://a.example/"], {}, "with no path"),
        (["--api-key-file", "/no/such/keys"], {}, "/no/such/keys"),
        (["--api-key-file", "/dev/null"], {}, "holds no key"),
        (["films"], {}, "takes only flags"),
        ([], {"ERGO_API_KEY": ";"}, "holds no key"),
        ([], {"ERGO_MAX_QUEUE": "many"}, 'ERGO_MAX_QUEUE is "many"'),
        ([], {"ERGO_OFFLINE": "maybe"}, "ERGO_OFFLINE"),
    ],
)
def test_a_bad_setting(tiny, flags, env, said):
    assert said in failure(*tiny, *flags, env=env)


def test_connections_are_checked_against_open_files(tiny):
    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (200, 200))

    said = failure(*tiny, "--max-connections", 100, preexec_fn=few_files)
    assert "needs 280 open files, and the limit is 200" in said


def test_a_port_in_use(tiny, server):
    assert re.search("in use.*--port", failure(*tiny, "--port", server.port))


def test_variables_stand_for_flags_and_the_flag_wins(start_server, staff_file):
    env = {
        "ERGO_MODEL": f"a={CHOICE};b={CHOICE}",
        "ERGO_POLICY": POLICY,
        "ERGO_GRAPH": "ignored=/no/such/graph",
        "ERGO_MAX_QUEUE": 5,
        "ERGO_REQUEST_TIMEOUT": 7,
        "ERGO_KERNELS": "portable",
    }
    info = start_server("--graph", staff_file, "--max-queue", 9, env=env).get("/v1/info").json
    assert [model["name"] for model in info["models"]] == ["a", "b", "policy"]
    assert info["kernels"] == "portable"
    assert (info["limits"]["max_queue"], info["limits"]["request_timeout_seconds"]) == (9, 7)


def test_the_port_variable_of_kubernetes_is_ignored():
    def complaint(port):  # The missing key file ends the start before any port is opened.
        flags = ["--api-key-file", "/no/such/keys"]
        return run_ergo("serve", *flags, env={"ERGO_PORT": port}).stderr

    assert "ERGO_PORT" in complaint("eighty")
    assert "/no/such/keys" in complaint("tcp://127.0.0.1:8080")


def test_what_ergo_ships_is_found_from_the_program(start_server, tmp_path):
    program = tmp_path / "ergo/build/debug/ergo"
    program.parent.mkdir(parents=True)
    shutil.copy(ERGO, program)
    assert "cannot find examples/films" in failure(program=program)

    copy_seeded_models(tmp_path / "ergo/models")
    (tmp_path / "ergo/examples").symlink_to(ROOT / "examples")
    server = start_server(program=program, cwd="/")
    assert [graph["name"] for graph in server.get("/v1/graphs").json["graphs"]] == ["films"]

    server.get("/health")  # The greeting is whole by now.
    commands = re.findall(r"^ *(curl .*)$", server.log, re.MULTILINE)
    outputs = [subprocess.check_output([*shlex.split(it), "--noproxy", "*"]) for it in commands]
    choice, complex_question = map(json.loads, outputs)
    assert "answer" in choice
    assert "Linda Hamilton" in [entity["label"] for entity in complex_question["entities"]]
