"""Running ergo from the folder that `make gpu-kit` packs, with only Python's own library."""

import contextlib
import http.client
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests/fixtures"
POLICY, SHIPS = FIXTURES / "v2/policy", FIXTURES / "graphs/ships.ttl"
PATIENCE_SECONDS = 240

LAY_OUT = """
import json, sys
from ergo_train.native import Tokenizer
tokenizer = Tokenizer(sys.argv[1])
print(json.dumps([tokenizer.choice_layout(row, 512, 0.5) for row in json.load(sys.stdin)]))
"""


class CheckError(Exception):
    pass


@dataclass
class Kit:
    folder: Path
    libraries: tuple = ()  # Further folders for the dynamic loader.

    def environment(self, debug=""):
        """ERGO_CUDA_DEBUG is the caller's, and then `debug`."""
        paths = [self.folder / "lib", *self.libraries, os.environ.get("LD_LIBRARY_PATH")]
        words = [os.environ.get("ERGO_CUDA_DEBUG"), debug]
        return {k: v for k, v in os.environ.items() if not k.startswith("ERGO_")} | {
            "LD_LIBRARY_PATH": ":".join(str(path) for path in paths if path),
            "ERGO_CUDA_DEBUG": ",".join(filter(None, words)),
            "ERGO_LIBRARY": str(self.folder / "libergo.so"),
            "PYTHONPATH": str(ROOT / "train"),
        }

    def run(self, *command, debug="", text=None):
        """Its standard output, if it succeeds."""
        result = subprocess.run(
            list(map(str, command)),
            env=self.environment(debug),
            input=text,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE_SECONDS,
        )
        if result.returncode:
            raise CheckError(f"exit {result.returncode}\n{(result.stdout + result.stderr)[-2500:]}")
        return result.stdout

    def lay_out(self, tokenizer, questions):
        """In a process of its own, which keeps the kit's libraries apart from PyTorch's."""
        return json.loads(
            self.run(sys.executable, "-c", LAY_OUT, tokenizer, text=json.dumps(questions))
        )

    @contextlib.contextmanager
    def serve(self, model, *flags, debug="", device="cuda", policy=POLICY, graph=SHIPS):
        command = [self.folder / "ergo", "serve", "--port", "0", "--device", device, *flags]
        command += ["--model", model, "--policy", policy, "--graph", graph]
        with tempfile.NamedTemporaryFile("r") as log, open(log.name, "a") as stderr:
            process = subprocess.Popen(
                list(map(str, command)), env=self.environment(debug), stderr=stderr
            )
            served = Served(process, log)
            try:
                yield served.await_port()
            finally:
                process.terminate()
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(30)
                process.kill()
                served.log += log.read()
            if process.wait():
                raise CheckError(f"ergo ended with {process.returncode}\n{served.log[-2500:]}")


class Served:
    def __init__(self, process, log_file):
        self.process, self.log_file, self.log = process, log_file, ""

    def await_port(self):
        started = time.monotonic()
        while not (ready := re.search(r"ready at http://\S+:(\d+)\n", self.log)):
            time.sleep(0.05)
            ended = self.process.poll() is not None
            self.log += self.log_file.read()
            if ended or time.monotonic() - started > PATIENCE_SECONDS:
                raise CheckError(f"ergo did not get ready\n{self.log[-2500:]}")
        self.port, self.start_seconds = int(ready[1]), time.monotonic() - started
        return self

    def connect(self):
        """For a `with` block."""
        link = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)
        return contextlib.closing(link)


def encode(questions):
    """The body for one question or a list, with no explanations."""
    if isinstance(questions, list):
        return json.dumps([row | {"explain": "none"} for row in questions]).encode()
    return json.dumps(questions | {"explain": "none"}).encode()


def post(link, path, body):
    link.request("POST", path, body)
    reply = link.getresponse()
    text = reply.read()
    if reply.status != 200 or b'"error"' in text:
        raise CheckError(f"HTTP {reply.status}: {text[:600].decode(errors='replace')}")
    return text


def choose(link, body):
    return post(link, "/v1/multiple-choice", body)


def ask(link, body):
    return post(link, "/v1/complex-question", body)
