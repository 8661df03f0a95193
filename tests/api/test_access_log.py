"""The access log, and the headers that tie a request to it."""

import datetime
import os
import re
import socket
import subprocess

import pytest
from harness import ERGO, Connection, environment, wait_for
from samples import ANALYZE, ASK, CHOOSE, PETS_QUESTION, QUESTION

TRACE, PARENT = "4b" * 16, "f0" * 8


def line_of(server, reply):
    (line,) = [
        it for it in server.access_log() if it["request_id"] == reply.headers["X-Request-Id"]
    ]
    return line


def timings(reply):
    entries = reply.headers["Server-Timing"].split(", ")
    return {name: float(value) for name, value in (it.split(";dur=") for it in entries)}


def test_a_line_describes_its_request(server):
    body = b'{"question": "Why?", "options": ["So.", "Not so."]}'
    reply = server.post(CHOOSE, body, headers={"X-Request-Id": "job-7/a"})
    line = line_of(server, reply)
    age = datetime.datetime.now(datetime.UTC) - datetime.datetime.fromisoformat(line.pop("time"))
    assert abs(age) < datetime.timedelta(minutes=10)
    assert line.pop("duration_ms") >= reply.json["timing_ms"]["total"] - 0.01
    assert line == {
        "request_id": "job-7/a",
        "client": "127.0.0.1",
        "method": "POST",
        "route": CHOOSE,
        "status": 200,
        "request_bytes": len(body),
        "reply_bytes": len(reply.text.encode()),
        "queue_ms": reply.json["timing_ms"]["queue"],
        "compute_ms": reply.json["timing_ms"]["compute"],
    }


@pytest.mark.parametrize("sent", [None, "", "a b", 'a","status":0', "a\\", "é", "x" * 129])
def test_an_unfit_id_is_replaced_by_a_new_one(server, sent):
    headers = {} if sent is None else {"X-Request-Id": sent}
    replies = [server.get("/no", headers=headers) for _ in range(2)]
    for reply in replies:
        assert re.fullmatch("[0-9a-f]{32}", line_of(server, reply)["request_id"])


@pytest.mark.parametrize(
    ("sent", "valid"),
    [
        (f"00-{TRACE}-{PARENT}-01", True),
        (f'01-{TRACE}-{PARENT}-01-"more', True),
        (f"00-{TRACE}-{PARENT}-01-more", False),
        (f"ff-{TRACE}-{PARENT}-01", False),
        (f"00-{'0' * 32}-{PARENT}-01", False),
        (f"00-{TRACE}-{'0' * 16}-01", False),
        (f"00-{TRACE.upper()}-{PARENT}-01", False),
        (f'00-{TRACE}-{PARENT}-0"', False),
        (f"00-{TRACE}", False),
    ],
)
def test_only_a_valid_traceparent_is_logged(server, sent, valid):
    line = line_of(server, server.get("/v1/info", headers={"traceparent": sent}))
    wanted = (sent[:55], TRACE) if valid else (None, None)
    assert (line.get("traceparent"), line.get("trace_id")) == wanted


def test_server_timing_agrees_with_the_body(server):
    reply = server.post(ASK, [PETS_QUESTION, {}, PETS_QUESTION])
    found, items = timings(reply), [it["timing_ms"] for it in reply.json if "timing_ms" in it]
    for name in "queue", "compute":
        assert found[name] == max(it[name] for it in items)
    assert found["total"] >= max(it["total"] for it in items) - 0.01
    for other in server.get("/health"), server.post(ASK, {}), server.post(ANALYZE, {"text": "No"}):
        assert list(timings(other)) == ["total"]


def test_nothing_that_a_client_asks_is_logged(start_server, tiny):
    server = start_server(*tiny, "--access-log", "all", env={"ERGO_API_KEY": "secret1"})
    key = {"Authorization": "Bearer secret1", "User-Agent": "secret2"}
    server.post(CHOOSE, QUESTION | {"question": "secret3?", "id": "secret4"}, headers=key)
    server.post(ASK + "?secret5", {"secret6": 1}, headers=key)
    server.get("/v1/graphs/secret7", headers=key)
    server.request("SECRET8", "/secret9")
    server.get("/metrics", headers={"Authorization": "Bearer secret10"})
    assert [(it["method"], it["route"], it["status"]) for it in server.access_log()] == [
        ("POST", CHOOSE, 200),
        ("POST", ASK, 422),
        ("GET", "/v1/graphs/{name}", 404),
        ("other", "other", 404),
        ("GET", "/metrics", 401),
    ]
    assert "secret" not in server.log.lower()


@pytest.mark.parametrize(("flags", "routes"), [([], ["/"]), (["--access-log", "off"], [])])
def test_probes_are_left_out_and_so_may_all_be(start_server, tiny, flags, routes):
    server = start_server(*tiny, *flags)
    for path in "/health", "/health/live", "/health/ready", "/metrics", "/":
        server.get(path)
    assert [it["route"] for it in server.access_log()] == routes


def test_a_log_that_nobody_reads_holds_nothing_up(tiny):
    command = [ERGO, "serve", "--port", "0", *tiny]
    with subprocess.Popen(command, stderr=subprocess.PIPE, bufsize=0, env=environment()) as process:
        try:
            port = next(int(it.split(b":")[-1]) for it in process.stderr if b"ready at" in it)
            request = f"HEAD /no HTTP/1.1\r\nHost: localhost\r\nX-Request-Id: {'x' * 128}\r\n\r\n"
            with socket.create_connection(("127.0.0.1", port), 600) as link:
                for _ in range(4000):
                    link.sendall(request.encode())
                    assert link.recv(4096).startswith(b"HTTP/1.1 404")
            with Connection(port) as connection:
                text = connection.request("GET", "/metrics").text
            lost = int(re.search(r"^ergo_lost_log_lines_total (\d+)", text, re.MULTILINE)[1])
            assert 0 < lost < 4000

            lines = 0
            while lines < 300:  # More than the pipe holds, so these had been kept.
                lines += os.read(process.stderr.fileno(), 1 << 16).count(b"\n")
            process.terminate()
            assert wait_for(lambda: process.poll() is not None) and process.returncode == 0
        finally:
            process.kill()
