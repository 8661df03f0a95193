"""Clients that idle, trickle or do not read."""

import contextlib
import json
import select
import socket

import pytest
from harness import SANITIZER, wait_for
from samples import ANALYZE, CHOOSE, QUESTION

MIB = 1 << 20
HELD = "ergo_request_memory_bytes"
# Its reply has over 7 MiB, and costs little to make.
ECHOED = json.dumps([{"text": "a" + "\x01" * 16000 + "a"}] * 40).encode()


def dismissed(server, reason):
    return server.metrics()[f'ergo_dismissed_connections_total{{reason="{reason}"}}']


def head(length):
    return (
        f"POST {ANALYZE} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n".encode()
    )


@pytest.fixture
def connect():
    """connect(server, first) gives a socket with a small window, which has sent `first`."""

    def open_one(server, first=b""):
        link = stack.enter_context(socket.socket())
        link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        link.settimeout(600)
        link.connect((server.host, server.port))
        link.sendall(first)
        return link

    with contextlib.ExitStack() as stack:
        yield open_one


def is_closed(link):
    watch = select.poll()
    watch.register(link, select.POLLRDHUP)
    return bool(watch.poll(0))


@pytest.mark.parametrize("first", [b"", b"GET /hea", head(100) + b"{"], ids=repr)
def test_at_the_limit_the_idlest_connections_make_room(start_server, tiny, connect, first):
    server = start_server(*tiny, "--max-connections", 16)
    links = [connect(server, first) for _ in range(100)]
    assert server.get("/health").status == 200
    assert "answer" in server.choose(QUESTION)
    wait_for(lambda: all(map(is_closed, links[:70])))
    assert not any(map(is_closed, links[-4:]))
    assert server.metrics()["ergo_connections"] <= 16
    assert dismissed(server, "connections") >= 84


@pytest.mark.parametrize(
    ("first", "statuses"), [(b"GET / HTTP/1.1\r\nA: ", []), (head(9999), [408])]
)
def test_trickling_buys_no_time(start_server, tiny, connect, first, statuses):
    server = start_server(*tiny, "--client-timeout", 0.5)
    link = connect(server, first)
    with contextlib.suppress(ConnectionError):
        wait_for(lambda: is_closed(link) or link.sendall(b" "), 20)
    assert dismissed(server, "timeout") == 1
    assert [line["status"] for line in server.access_log()] == statuses


def test_waiting_for_an_answer_is_not_idling(start_server, tiny, connect):
    server = start_server(*tiny, "--client-timeout", 0.5, "--kernels", "ref", "--threads", 1)
    slow = QUESTION | {"context": "It rains. " * 60, "influence": True}
    with server.connect() as waiting:
        waiting.send("POST", CHOOSE, [slow] * 64)
        wait_for(lambda: server.metrics()['ergo_queue_depth{queue="model:choice"}'])
        idle = connect(server)
        wait_for(lambda: is_closed(idle))
        assert not is_closed(waiting.http.sock)


def test_stalled_uploads_give_their_memory_up(start_server, tiny, connect):
    server = start_server(*tiny, "--max-request-memory", 128, "--client-timeout", 15)
    links = [connect(server, head(4 * MIB) + b" " * (4 * MIB - 1)) for _ in range(4)]
    wait_for(lambda: dismissed(server, "memory") == 2)
    assert list(map(is_closed, links)) == [True, True, False, False]
    assert server.post(ANALYZE, b'{"text": "It rains."}'.ljust(4 * MIB)).status == 200


def test_large_bodies_share_a_budget_that_small_ones_do_not_need(start_server, tiny, connect):
    server = start_server(*tiny, "--max-request-memory", 128, "--client-timeout", 6000)
    links = [connect(server, head(4 * MIB) + b" " * (4 * MIB - 1)) for _ in range(4)]
    wait_for(lambda: server.metrics()[HELD] >= 16 * MIB - 4)
    assert server.post(ANALYZE, b'{"text": "It rains."}'.ljust(MIB)).status == 429
    assert server.post(ANALYZE, {"text": "It rains."}).status == 200
    for link in links:
        link.close()
    wait_for(lambda: server.metrics()[HELD] == 0)


def test_unread_replies_give_their_memory_up(start_server, tiny, connect):
    server = start_server(*tiny, "--max-request-memory", 128, "--client-timeout", 10)
    links = [connect(server, head(len(ECHOED)) + ECHOED) for _ in range(2)]
    wait_for(lambda: dismissed(server, "memory") == 1)
    wait_for(lambda: sum(map(is_closed, links)) == 1)
    assert 4 * MIB < server.metrics()[HELD] < 8 * MIB


@pytest.mark.skipif(bool(SANITIZER), reason="its sizes are those of glibc's allocator")
def test_when_memory_is_short_a_large_request_is_refused_whole(start_server, tiny, connect):
    server = start_server(*tiny, "--max-request-memory", 128, "--client-timeout", 6000)
    large = [{"text": "a"}, {"text": "a", "label": [{}] * 370_000}]  # Over 80 MiB, once parsed.
    links = []
    for count in range(1, 6):
        links.append(connect(server, head(len(ECHOED)) + ECHOED))
        wait_for(lambda count=count: len(server.access_log()) == count)
    assert server.post(ANALYZE, large).json["code"] == "queue_full"
    assert "answer" in server.choose(QUESTION)
    for link in links:
        link.close()
    wait_for(lambda: server.metrics()[HELD] == 0)
    assert len(server.answer(ANALYZE, large)) == 2
