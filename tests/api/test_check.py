"""`ergo check`. Each run is given a port that this test holds."""

import http.server
import re
import socket
import threading

import pytest
from harness import run_ergo, wait_for


def complaint(port, *flags):
    result = run_ergo("check", "--port", port, *flags)
    assert (result.returncode, result.stdout) == (1, "")
    assert re.fullmatch(r"ergo: [^\n]+\n", result.stderr), result.stderr
    return result.stderr


@pytest.fixture
def closed_port():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield closed.getsockname()[1]


def test_it_follows_readiness_and_needs_no_key(start_server, tiny):
    server = start_server(*tiny, "--shutdown-delay", 600, env={"ERGO_API_KEY": "sesame"})
    result = run_ergo("check", "--port", server.port)
    assert (result.returncode, result.stdout, result.stderr) == (0, "ready\n", "")
    server.signal()
    wait_for(lambda: server.get("/health").status == 503)
    assert "is not ready: the server is shutting down" in complaint(server.port)


def test_it_takes_the_settings_of_a_container(server, closed_port):
    proxy = f"http://127.0.0.1:{closed_port}"
    env = {"ERGO_HOST": "0.0.0.0", "http_proxy": proxy, "no_proxy": "", "NO_PROXY": ""}
    assert run_ergo("check", "--port", server.port, env=env).returncode == 0


def test_nothing_listens(closed_port):
    assert f"no answer from http://127.0.0.1:{closed_port}/" in complaint(closed_port)


def test_a_server_that_hangs_is_given_up():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert "Timeout" in complaint(silent.getsockname()[1])


@pytest.mark.parametrize(
    ("status", "body"), [(200, b"<p>" * 9000), (404, b"")], ids=["page", "none"]
)
def test_another_program_is_not_taken_for_ergo(status, body):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as other:
        threading.Thread(target=other.handle_request, daemon=True).start()
        assert f"answers HTTP {status}, but not as ergo does" in complaint(other.server_port)


@pytest.mark.parametrize("form", ["http://127.0.0.1:{}", "127.0.0.1:{}"])
def test_a_url_is_not_a_host(closed_port, form):
    assert "an address alone" in complaint(closed_port, "--host", form.format(closed_port))
