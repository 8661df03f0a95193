"""A busy server. Work is made slow with the reference kernels, and watched through the metrics."""

import contextlib
import json
import select
import signal
import socket
import struct
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import wait_for
from samples import ANALYZE, ASK, CHOOSE, PETS_QUESTION, QUESTION, logits, numbered_question

SLOW = {**QUESTION, "context": "word " * 600, "truncate": True, "explain": "none"}
ENDLESS = {**QUESTION, "context": "It rains. " * 60, "influence": True}  # 61 passes.
DEPTH = 'ergo_queue_depth{queue="model:choice"}'
DROPPED = 'ergo_dropped_questions_total{queue="model:choice"}'


@pytest.fixture
def start_slow(start_server, tiny):
    return lambda *flags: start_server(*tiny, "--kernels", "ref", "--threads", 1, *flags)


@contextlib.contextmanager
def busy(server, count=64):
    """A connection whose `count` slow questions have been admitted."""
    with server.connect() as connection:
        connection.send("POST", CHOOSE, [SLOW] * count)
        wait_for(lambda: server.metrics()[DEPTH])
        yield connection


def wait_until_idle(server):
    wait_for(lambda: server.metrics()[DEPTH] == 0)


def is_listening(server):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", server.port)) == 0


def test_a_full_queue_refuses_an_array_whole(start_slow):
    server = start_slow("--max-queue", 70)
    with busy(server):
        reply = server.post(CHOOSE, [QUESTION] * 64)
        assert (reply.status, reply.json["code"]) == (429, "queue_full")
        assert int(reply.headers["Retry-After"]) >= 1
        assert server.metrics()[DEPTH] <= 64
    wait_until_idle(server)
    assert "answer" in server.choose(QUESTION)


def test_an_array_may_not_be_longer_than_the_queue(start_server, tiny):
    server = start_server(*tiny, "--max-queue", 3)
    assert server.get("/v1/info").json["limits"]["max_array_items"] == 3
    assert len(server.choose([QUESTION] * 3)) == 3
    assert server.post(CHOOSE, [QUESTION] * 4).json["code"] == "too_long"


def test_health_and_short_work_do_not_wait_behind_long_work(start_slow):
    server = start_slow()
    with busy(server):
        assert server.get("/health/ready").status == 200
        assert server.post(ANALYZE, {"text": "It rains."}).status == 200
        assert server.ask(PETS_QUESTION)["entities"]
        assert server.metrics()[DEPTH] > 0


@pytest.mark.parametrize("how", [socket.SHUT_RDWR, socket.SHUT_WR])
def test_work_for_a_client_that_left_is_dropped(start_slow, how):
    server = start_slow()
    with busy(server) as connection:
        connection.http.sock.shutdown(how)
        wait_until_idle(server)
    metrics = server.metrics()
    assert metrics[DROPPED] > 32
    assert metrics.get('ergo_batch_size_sum{queue="model:choice"}', 0) < 32
    assert metrics[f'ergo_requests_total{{route="{CHOOSE}",status="499"}}'] == 1


def test_a_missed_deadline_is_504_and_its_work_is_dropped(start_slow):
    server = start_slow("--request-timeout", 0.2)
    with server.connect() as connection:
        reply = connection.request("POST", CHOOSE, [SLOW] * 64)
        assert (reply.status, reply.json["code"]) == (504, "deadline_exceeded")
        wait_until_idle(server)
    assert server.metrics().get('ergo_batch_size_sum{queue="model:choice"}', 0) < 64


def test_a_request_that_is_getting_on_outlives_its_first_deadline(start_slow):
    server = start_slow("--request-timeout", 1.5, "--progress-timeout", 600)
    with server.connect() as connection:
        connection.send("POST", CHOOSE, [QUESTION] + [ENDLESS] * 63)
        assert select.select([connection.http.sock], [], [], 2) == ([], [], [])
        assert server.metrics()[DEPTH] > 0


def test_a_request_that_has_stopped_getting_on_is_504(start_slow):
    server = start_slow("--request-timeout", 0.2, "--progress-timeout", 0.001)
    assert server.post(CHOOSE, [QUESTION] + [ENDLESS] * 63).status == 504


def test_only_a_timeout_that_is_given_is_a_fixed_deadline(server, start_slow):
    def timeouts(it):
        limits = it.get("/v1/info").json["limits"]
        return limits["request_timeout_seconds"], limits["progress_timeout_seconds"]

    assert timeouts(server) == (120, 120)
    assert timeouts(start_slow("--request-timeout", 7)) == (7, 0)


def test_a_long_array_takes_turns_with_other_requests(start_slow):
    server = start_slow()
    with busy(server):
        assert "answer" in server.choose(QUESTION)
        assert server.metrics()[DEPTH] > 32


def test_arrays_that_fill_a_queue_leave_room_for_a_lone_question(start_slow):
    server = start_slow("--max-queue", 16)
    with server.connect() as first, server.connect() as second:
        for connection in first, second:
            connection.send("POST", CHOOSE, [ENDLESS] * 8)
        wait_for(lambda: server.metrics()[DEPTH] == 16)
        with server.connect() as lone:
            lone.send("POST", CHOOSE, QUESTION)
            wait_for(lambda: server.metrics()[DEPTH] == 17, 10)
        assert server.post(CHOOSE, [QUESTION] * 2).status == 429


def test_a_light_question_passes_large_inline_graphs_and_their_wait_is_counted(start_server, tiny):
    server = start_server(*tiny)
    triples = [[f"Owner {n % 5000}", "owns", f"Pet {n}"] for n in range(20000)]
    body = json.dumps({"question": "What does Owner 7 own?", "triples": triples}).encode()
    with contextlib.ExitStack() as stack:
        heavy = [stack.enter_context(server.connect()) for _ in range(16)]
        for connection in heavy:
            connection.send("POST", ASK, body)
        light = server.ask(PETS_QUESTION)["timing_ms"]
        last = heavy[-1].receive().json["timing_ms"]
        for connection in heavy[:-1]:
            connection.receive()
    sizes = [line["request_bytes"] for line in server.access_log()]
    assert sizes.index(min(sizes)) < 8
    assert last["queue"] > last["total"] / 2 > light["queue"]


def test_waiting_requests_leave_connections_for_health(start_slow):
    server = start_slow("--max-connections", 16, "--max-queue", 2000)
    with contextlib.ExitStack() as stack:
        for _ in range(14):
            before = server.metrics()[DEPTH]
            stack.enter_context(server.connect()).send("POST", CHOOSE, [SLOW] * 64)
            wait_for(lambda before=before: server.metrics()[DEPTH] > before)
        assert "14 connections are waiting" in server.post(CHOOSE, QUESTION).json["detail"]
        assert server.get("/health").status == 200


def test_clients_that_leave_in_mid_request_or_mid_reply_do_no_harm(start_server, tiny):
    server = start_server(*tiny)
    reset_on_close = struct.pack("ii", 1, 0)
    for _ in range(3):
        with server.connect() as connection:
            connection.send("POST", ANALYZE, b'{"te', {"Content-Length": "1000"})
            connection.http.sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, reset_on_close)
        with server.connect() as connection:
            connection.send("POST", ANALYZE, [{"text": "Cats purr. " * 150}] * 8)
            assert connection.http.sock.recv(4) == b"HTTP"
    wait_for(lambda: server.metrics()["ergo_connections"] == 1)
    assert "answer" in server.choose(QUESTION)


def test_under_overload_every_reply_is_its_own_or_a_429(start_server, tiny):
    server = start_server(*tiny, "--max-queue", 2)
    questions = [{**numbered_question(number), "explain": "none"} for number in range(12)]
    wanted = [logits(server.choose(question)) for question in questions]
    with ThreadPoolExecutor(12) as clients:
        replies = list(clients.map(lambda it: server.post(CHOOSE, it), questions * 8))
    assert {reply.status for reply in replies} in ({200}, {200, 429})
    for number, reply in enumerate(replies):
        if reply.status == 200:
            assert reply.json["id"] == number % 12
            assert logits(reply.json) == pytest.approx(wanted[number % 12], abs=1e-4)
    assert server.metrics()[DEPTH] == 0


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_loses_no_accepted_request(start_slow, number):
    server = start_slow("--drain-timeout", 600)
    with server.connect() as idle, busy(server, 3) as connection:
        idle.request("GET", "/health")
        server.signal(number)
        replies = connection.receive().json
        assert ["answer" in reply for reply in replies] == [True] * 3
        assert server.wait() == 0, server.log


def test_a_draining_server_closes_its_port_and_refuses_new_work(start_slow):
    server = start_slow()
    with server.connect() as early:
        early.request("GET", "/health")
        with busy(server):
            server.signal()
            wait_for(lambda: not is_listening(server))
            reply = early.request("POST", CHOOSE, QUESTION)
            assert (reply.json["code"], reply.headers["Connection"]) == ("draining", "close")
    assert server.wait() == 0, server.log


def test_the_drain_has_a_deadline(start_slow):
    server = start_slow("--drain-timeout", 0.05)
    with busy(server) as connection:
        server.signal()
        assert connection.receive().json["code"] == "draining"
    assert server.wait() == 0, server.log


def test_during_the_shutdown_delay_it_is_unready_and_still_answers(start_server, tiny):
    server = start_server(*tiny, "--shutdown-delay", 3600)
    server.signal()
    wait_for(lambda: server.get("/health/ready").status == 503)
    assert server.get("/health/live").status == 200
    assert "answer" in server.choose(QUESTION)
    server.signal()
    assert server.wait() == 0, server.log
