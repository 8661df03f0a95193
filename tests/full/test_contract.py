"""Outside tools against api/openapi.yaml. ERGO_EXAMPLES sets how many cases each route gets."""

import http.client
import os
import re
import sys
import threading
import urllib.parse
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import contract
import pytest
from harness import ROOT, TINY_MODELS, Server, environment, run

TOOLS = Path(sys.prefix) / "contract/bin"  # Made by `make contract-tools`.
PROOFS = ROOT / "tests/proofs"
KEY, PREFIX = "made-up", "/team/ergo"


@pytest.fixture(scope="module")
def server():
    flags = [*TINY_MODELS, "--threads", 1, "--access-log", "all"]
    with Server(*flags, env={"ERGO_API_KEY": KEY}) as server:
        yield server.wait_until_ready()


@pytest.fixture
def proxied(server):
    """The URL of the server, behind a proxy that takes PREFIX off."""

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            assert self.path.startswith(PREFIX + "/")
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            link = http.client.HTTPConnection(server.host, server.port)
            link.request(self.command, self.path.removeprefix(PREFIX), body, dict(self.headers))
            reply = link.getresponse()
            self.send_response_only(reply.status)
            for header in reply.getheaders():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(reply.read())
            link.close()

        do_POST = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{proxy.server_port}{PREFIX}"
        proxy.shutdown()


def test_schemathesis_finds_nothing(server, tmp_path):
    url = f"http://{server.host}:{server.port}"
    examples = os.environ.get("ERGO_EXAMPLES", "10")
    flags = f"--checks all --max-examples {examples} --seed 1 --generation-database none --no-color"
    env = {"SCHEMATHESIS_HOOKS": PROOFS / "schemathesis_hooks.py", "no_proxy": "127.0.0.1"}
    report = run(
        *(TOOLS / "schemathesis", "run", contract.PATH, "--url", url, *flags.split()),
        *("--header", f"Authorization: Bearer {KEY}"),
        cwd=tmp_path,
        env=environment(env),
        timeout=None,
    )
    print(report[report.index("Test cases:") :])
    answered = {it["route"] for it in server.access_log() if it["status"] == 200}
    assert answered == set(contract.DOCUMENT["paths"])


def test_a_generated_client_works_under_a_path_prefix(proxied, tmp_path):
    env = environment({"PATH": f"{TOOLS}:{os.environ['PATH']}", "PYTHONPATH": tmp_path})
    flags = ["--path", contract.PATH, "--meta", "none", "--output-path", tmp_path / "ergo_client"]
    report = run("sh", "-c", 'openapi-python-client generate "$@" 2>&1', "sh", *flags, env=env)
    # It has no parser for YAML, so it gives that one reply as bytes.
    assert re.findall("WARNING.*", report) == ["WARNING parsing GET /openapi.yaml within default."]
    base = urllib.parse.urljoin(f"{proxied}/openapi.yaml", contract.DOCUMENT["servers"][0]["url"])
    run(TOOLS / "python", PROOFS / "use_client.py", base, KEY, env=env)
