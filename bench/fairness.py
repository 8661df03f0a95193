"""How long a light question takes while other clients keep the server full of heavy ones.

Run it as `PYTHONPATH=tests .venv/bin/python bench/fairness.py [--seconds N] [SERVE_FLAG...]`.
"""

import argparse
import json
import os
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from harness import Server

ROUTE = "/v1/complex-question"
LIGHT = json.dumps({"question": "Who directed The Terminator?", "graph": "films"}).encode()
HEAVY_CLIENTS, TRIPLES, PAUSE_SECONDS = 16, 50_000, 0.05


def heavy_body() -> bytes:
    """As many inline triples as a request may have."""
    chance = random.Random(0)
    relations = ["knows", "manages", "works with", "trained", "lives near", "writes to"]
    triples = [
        [f"Person {n % 10_000}", chance.choice(relations), f"Person {chance.randrange(10_000)}"]
        for n in range(TRIPLES)
    ]
    question = "Who manages the people who know someone who trained Person 7?"
    return json.dumps({"question": question, "triples": triples}).encode()


def timed(server: Server, body: bytes) -> float:
    """Milliseconds until the reply begins."""
    with server.connect() as connection:
        start = time.perf_counter()
        connection.send("POST", ROUTE, body)
        reply = connection.http.getresponse()
        elapsed = time.perf_counter() - start
        text = reply.read()
    assert reply.status == 200, text
    return 1000 * elapsed


def report(name: str, times: list[float]) -> None:
    times = sorted(times)
    median, p99 = (times[int(share * len(times))] for share in (0.5, 0.99))
    print(
        f"{name}: {len(times)} requests; median {median:.0f} ms, p99 {p99:.0f}, max {times[-1]:.0f}"
    )


def ask_lightly(server: Server, seconds: float) -> list[float]:
    times, end = [], time.monotonic() + seconds
    while time.monotonic() < end:
        times.append(timed(server, LIGHT))
        time.sleep(PAUSE_SECONDS)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30)
    args, flags = parser.parse_known_args()
    body, stop = heavy_body(), threading.Event()

    def ask_heavily(server: Server) -> list[float]:
        times = []
        while not stop.is_set():
            times.append(timed(server, body))
        return times

    with Server(*flags) as server, ThreadPoolExecutor(HEAVY_CLIENTS) as clients:
        server.wait_until_ready()
        report("light, alone", ask_lightly(server, args.seconds / 5))
        heavy = [clients.submit(ask_heavily, server) for _ in range(HEAVY_CLIENTS)]
        try:
            report("light, under load", ask_lightly(server, args.seconds))
        finally:
            stop.set()
        report("heavy", [it for client in heavy for it in client.result()])
    print(f"load average: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
