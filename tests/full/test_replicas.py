"""Real nginx and Prometheus over two replicas of the shipped models."""

import contextlib
import itertools
import re
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from deployed import (
    CHOICE_QUESTION,
    DOCKER,
    FILM_QUESTION,
    answers_both_kinds,
    private_network,
    tool,
)
from harness import run, run_ergo, wait_for
from stack import MAX_QUEUE, Stack

CHOOSE, ASK = "/v1/multiple-choice", "/v1/complex-question"
CLIENTS, MOST_REQUESTS, MOST_SECONDS = 6, 2000, 240


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    assert run_ergo("pull").returncode == 0
    with private_network(), Stack(tmp_path_factory.mktemp("stack")) as stack:
        stack.start()
        with stack.connect() as client:
            stack.reply_with_no_replica = client.request("POST", ASK, FILM_QUESTION)
        replicas = [stack.start_replica(address) for address in ("127.0.0.2", "127.0.0.3")]
        stack.start_prometheus()
        for replica in replicas:
            replica.wait_until_ready()
        stack.wait_until_routed()
        yield stack


def test_nginx_speaks_the_contract(stack):
    assert stack.reply_with_no_replica.status == 503
    with stack.connect() as client:
        answers_both_kinds(client)
        largest = b'{"question": 1, "files": []}'.ljust(32 << 20)
        assert client.request("POST", ASK, largest).json["code"] == "wrong_type"
        assert client.request("POST", ASK, largest + b" ").json["code"] == "body_too_large"


def test_full_queues_say_so_and_shut_nobody_out(stack):
    with contextlib.ExitStack() as clients:
        sent = [clients.enter_context(stack.connect()) for _ in range(6)]
        for client in sent:
            client.send("POST", CHOOSE, [CHOICE_QUESTION] * MAX_QUEUE)
        statuses = [client.receive().status for client in sent]
        assert set(statuses) == {200, 429}
        assert statuses.count(200) >= 2
        answers_both_kinds(sent[0])


def test_every_metric_that_is_named_exists(stack):
    def query(expression):
        return stack.prometheus("query", query=expression)["result"]

    kubernetes = DOCKER / "kubernetes"
    paths = [DOCKER / "prometheus/alerts.yml", *kubernetes.rglob("*.yaml")]
    names = {name for path in paths for name in re.findall(r"\bergo_\w+", path.read_text())}
    autoscaler = yaml.safe_load((kubernetes / "base/autoscaler.yaml").read_text())
    scaled_on = autoscaler["spec"]["metrics"][0]["pods"]["metric"]["name"]
    assert scaled_on in names
    for replica in stack.replicas.values():
        replica.ask(FILM_QUESTION)
        run(tool("promtool"), "check", "metrics", input=replica.get("/metrics").text)
    for name in [*names, 'ergo_requests_total{route=~"/v1/.*", status="200"}']:
        wait_for(lambda name=name: len(query(f"count by (instance) ({name})")) == 2)

    (rule,) = yaml.safe_load((kubernetes / "prometheus-adapter.yaml").read_text())["rules"][
        "custom"
    ]
    assert rule["seriesQuery"].startswith(scaled_on + "{")
    words = {"Series": scaled_on, "GroupBy": "instance", "LabelMatchers": 'job="ergo"'}
    assert len(query(re.sub(r"<<\.(\w+)>>", lambda it: words[it[1]], rule["metricsQuery"]))) == 2

    def states():
        (group,) = stack.prometheus("rules")["groups"]
        return {
            (rule["health"], rule["state"])
            for rule in group["rules"]
            if "Refusing" not in rule["name"]
        }

    wait_for(lambda: states() == {("ok", "inactive")})


@contextlib.contextmanager
def load(stack):
    """Clients that never retry ask all the while. Gives a function that waits for more answers."""
    answered, stop = [], threading.Event()
    deadline = time.monotonic() + MOST_SECONDS

    def ask_away(number):
        requests = itertools.cycle(
            [(ASK, FILM_QUESTION)] * (number + 1) + [(CHOOSE, CHOICE_QUESTION)]
        )
        with stack.connect() as client:
            for path, body in itertools.islice(requests, MOST_REQUESTS):
                reply = client.request("POST", path, body | {"id": number})
                assert (reply.status, reply.json.get("id")) == (200, number), reply.text
                answered.append(path)
                if stop.is_set():
                    return
                assert time.monotonic() < deadline
        raise AssertionError("the load ended before the test did")

    def go_on():
        wanted = len(answered) + 3 * CLIENTS
        wait_for(lambda: len(answered) >= wanted or any(client.done() for client in clients))

    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(ask_away, number) for number in range(CLIENTS)]
        try:
            yield go_on
        finally:
            stop.set()
    for client in clients:
        client.result()
    print(f"{len(answered)} requests were answered")


def test_no_client_sees_a_restart_or_a_crash(stack):
    (first, restarted), (second, killed) = stack.replicas.items()
    start = len(stack.log("nginx"))
    with load(stack) as go_on:
        go_on()
        restarted.signal()
        assert restarted.wait() == 0
        go_on()
        stack.start_replica(first).wait_until_ready()
        go_on()

        # The worst order: it hangs with requests in hand, loses its name, and only then dies.
        killed.signal(signal.SIGSTOP)
        try:
            go_on()
            stack.drop_address(second)
            go_on()
        finally:
            killed.signal(signal.SIGKILL)
            assert killed.wait() == -signal.SIGKILL
        go_on()
        replacement = stack.start_replica("127.0.0.4").wait_until_ready()
        wait_for(lambda: any("ergo_complex_questions" in name for name in replacement.metrics()))

    tries = set(re.findall(r'"POST .* statuses="(.*)"', stack.log("nginx")[start:]))
    assert "502, 200" in tries, "no request met a replica that was gone"
    assert "503, 200" in tries, "no request met a replica that was loading"
    assert any(" : " in it for it in tries), "no request had to start afresh"
