"""Runs the real `ergo` program, and talks to it.

ERGO_BUILD names the build folder, and ERGO_SANITIZE its sanitizers.
"""

import functools
import http.client
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import contract

ROOT = Path(__file__).resolve().parents[1]
ERGO = ROOT / os.environ.get("ERGO_BUILD", "build") / "ergo"
CHOICE = ROOT / "tests/fixtures/v1/choice"
POLICY = ROOT / "tests/fixtures/v2/policy"  # It takes every operation, and always reranks.
TINY_MODELS = ["--model", CHOICE, "--policy", POLICY]
EMBEDDINGS = ROOT / "tests/fixtures/v1/embeddings"  # make_embeddings.py describes its graph.
INFERRING = ["--graph", f"town={EMBEDDINGS}/graph.tsv", "--embeddings", f"town={EMBEDDINGS}"]

SANITIZER = os.environ.get("ERGO_SANITIZE", "")

# Only ever reached by a hang, or by a first download.
PATIENCE_SECONDS = 600


def environment(extra=None):
    """Ours, less the developer's own ERGO_* settings."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("ERGO_")}
    return kept | {name: str(value) for name, value in (extra or {}).items()}


def copy_policy(folder, **settings):
    """A copy of the seeded policy, with these settings in its config.json."""
    shutil.copytree(POLICY, folder)
    config = json.loads((POLICY / "config.json").read_text())
    config["encoder"]["name"] = str(POLICY / config["encoder"]["name"])
    (folder / "config.json").write_text(json.dumps(config | settings))
    return folder


def copy_seeded_models(folder):
    """Lay them out as the shipped ones are."""
    shutil.copytree(CHOICE.parent, folder)
    copy_policy(folder / "policy")


def run_ergo(*args, env=None, program=ERGO, **options):
    """Run a command to its end. `options` go to subprocess.run."""
    result = subprocess.run(
        [program, *map(str, args)],
        env=environment(env),
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE_SECONDS,
        **options,
    )
    assert not re.search("Sanitizer|runtime error", result.stderr), result.stderr
    return result


def run(*command, timeout=PATIENCE_SECONDS, **options):
    """The output of any other program, which must succeed. `options` go to subprocess.run."""
    result = subprocess.run(
        list(map(str, command)), capture_output=True, encoding="utf-8", timeout=timeout, **options
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def wait_for(condition, seconds=60):
    """Poll until `condition` returns something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.005)
    return value


def abridges(shown, whole):
    """Whether `shown` is `whole`, less some members and items."""
    if isinstance(shown, dict):
        return all(name in whole and abridges(shown[name], whole[name]) for name in shown)
    if isinstance(shown, list):
        rest = iter(whole)
        return all(any(abridges(item, other) for other in rest) for item in shown)
    return shown == whole


def refuse_constant(name):
    raise AssertionError(f"{name} is not JSON")


class Reply:
    def __init__(self, response):
        self.status = response.status
        self.headers = response.headers
        self.text = response.read().decode("utf-8")

    @functools.cached_property
    def json(self):
        return json.loads(self.text, parse_constant=refuse_constant)


class Connection:
    """One keep-alive connection. Every reply that it reads is held against the contract."""

    def __init__(self, port, host="127.0.0.1"):
        self.http = http.client.HTTPConnection(host, port, timeout=PATIENCE_SECONDS)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.http.close()

    def send(self, method, path, body=None, headers=None):
        """A dict or a list goes as JSON, bytes as they are, and an iterator in chunks."""
        if isinstance(body, dict | list):
            body = json.dumps(body, ensure_ascii=False).encode()
        self.sent = method, path
        self.http.request(method, path, body, headers or {})

    def receive(self):
        reply = Reply(self.http.getresponse())
        if self.sent[0] != "HEAD" and reply.status != 204:
            contract.check_reply(*self.sent, reply)
        return reply

    def request(self, *args, **options):
        self.send(*args, **options)
        return self.receive()


class Server:
    """`ergo serve` on a free loopback port. Leaving its `with` block checks for a clean exit."""

    def __init__(self, *args, env=None, port=0, program=ERGO, cwd=None):
        self.host, self.port = "127.0.0.1", port
        self.exit_checked = False
        self.folder = tempfile.TemporaryDirectory()
        self.log_path = Path(self.folder.name) / "log"
        with self.log_path.open("wb") as log:
            self.process = subprocess.Popen(
                [program, "serve", "--port", str(port), *map(str, args)],
                env=environment(env),
                cwd=cwd,
                stderr=log,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            if not self.exit_checked:
                self.signal()
                assert self.wait() == 0, self.log
        finally:
            self.process.kill()
            self.process.wait()
            self.folder.cleanup()

    @property
    def log(self):
        return self.log_path.read_text(encoding="utf-8", errors="replace")

    def access_log(self):
        return [json.loads(line) for line in self.log.split("\n")[:-1] if line.startswith("{")]

    def memory(self, name):
        """Bytes of "VmRSS", "VmHWM" or "VmData"."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(rf"{name}:\s*(\d+)", status)[1]) << 10

    def reload(self, number=signal.SIGHUP):
        """Send the signal, and return the line that tells how the reload ended."""
        start = len(self.log)
        self.signal(number)
        return wait_for(lambda: re.search(r"ergo: .*reload.*\n", self.log[start:]))[0]

    def wait_until_ready(self):
        def ready_line():
            assert self.process.poll() is None, self.log
            return re.search(r"ready at http://(127\.0\.0\.\d+|0\.0\.0\.0):(\d+)\n", self.log)

        host, port = wait_for(ready_line, PATIENCE_SECONDS).groups()
        self.host, self.port = host.replace("0.0.0.0", "127.0.0.1"), int(port)
        return self

    def signal(self, number=signal.SIGTERM):
        self.process.send_signal(number)

    def wait(self):
        """Its exit status, which the caller must check."""
        self.exit_checked = True
        return self.process.wait(PATIENCE_SECONDS)

    def connect(self):
        return Connection(self.port, self.host)

    def request(self, *args, **options):
        with self.connect() as connection:
            return connection.request(*args, **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, body, **options):
        return self.request("POST", path, body, **options)

    def answer(self, path, body):
        """The JSON of a POST that must succeed."""
        reply = self.post(path, body)
        assert reply.status == 200, reply.text
        return reply.json

    def choose(self, body):
        return self.answer("/v1/multiple-choice", body)

    def ask(self, body):
        return self.answer("/v1/complex-question", body)

    def metrics(self):
        """Each sample's value, under its name and labels as written."""
        lines = self.get("/metrics").text.splitlines()
        samples = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return {name: float(value) for name, value in samples}
