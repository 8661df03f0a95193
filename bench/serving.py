"""What an operator feels of `ergo serve`: threads, start-up, memory, overhead and waiting.

Figures are medians, with quartiles in brackets. It needs wrk. Run it on an idle machine.
"""

import contextlib
import itertools
import json
import re
import statistics
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from engine import narrow_precisions
from harness import Server, run
from sizing import LARGEST, peak_megabytes, processor_seconds
from timing import ROOT, in_turns, processor, ratio, read_flags, serve_flags, spread, timed

BOOKS = ROOT / "bench/books"
STARTS, WRK_SECONDS, BUSY_CLIENTS, ROUNDS = 7, 3, 6, 3
SENTENCES = "The ferry sails only if the fog lifts. Unless it sails, the mail stays on the island."


def post(server, path, body):
    """Without the tests' check against the contract, which would take a core."""
    with server.connect() as connection:
        connection.send("POST", path, body)
        reply = connection.http.getresponse()
        assert reply.status == 200, reply.read()
        return reply.read()


def report_start(flags):
    seconds = []
    for _ in range(STARTS):
        start = time.perf_counter()
        with Server(*flags) as server:
            server.wait_until_ready()
            seconds.append(time.perf_counter() - start)
    print(f"  seconds until ready: {spread(seconds)}")


def report_threads(flags, rows):
    with Server(*flags, "--threads", 1) as one, Server(*flags, "--threads", 2) as two:
        sides = {
            server.wait_until_ready(): lambda row, s=server: post(s, "/v1/multiple-choice", row)
            for server in (one, two)
        }
        print(f"  two threads against one: {ratio(*in_turns(sides, rows).values())}")


def report_overhead(server, name, text):
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder) / "post.lua"
        script.write_text(f'wrk.method = "POST"\nwrk.body = [=[{json.dumps({"text": text})}]=]\n')
        before, url = processor_seconds(server), f"http://{server.host}:{server.port}/v1/analyze"
        printed = run("wrk", "-t1", "-c8", f"-d{WRK_SECONDS}s", "-s", script, url)
    assert "Non-2xx" not in printed and "Socket errors" not in printed, printed
    count = int(re.search(r"(\d+) requests in", printed)[1])
    cost = 1000 * (processor_seconds(server) - before) / count
    print(
        f"  /v1/analyze of {name}, {len(text.split())} words: {count / WRK_SECONDS:.0f} a second, "
        f"{cost:.3f} ms of processor time each"
    )


@contextlib.contextmanager
def kept_busy(server, rows):
    stop = threading.Event()

    def keep_asking(first):
        for row in itertools.cycle(rows[first % len(rows) :: BUSY_CLIENTS]):
            if stop.is_set():
                return
            post(server, "/v1/multiple-choice", row)

    with ThreadPoolExecutor(BUSY_CLIENTS) as clients:
        loops = [clients.submit(keep_asking, first) for first in range(BUSY_CLIENTS)]
        try:
            yield
        finally:
            stop.set()
        for loop in loops:
            loop.result()


def report_waiting(server, rows):
    lines = (BOOKS / "questions.jsonl").read_text().strip().split("\n") * ROUNDS
    bodies = [{"question": json.loads(line)["question"]} for line in lines]

    def ask_all():
        times = [1000 * timed(post, server, "/v1/complex-question", body) for body in bodies]
        p99 = statistics.quantiles(times, n=100, method="inclusive")[-1]
        return f"median {statistics.median(times):.0f} ms, p99 {p99:.0f} ms"

    print(f"  peak memory when ready: {peak_megabytes(server):.0f} MB")
    print(f"  {len(bodies)} complex questions, idle: {ask_all()}")
    with kept_busy(server, rows):
        print(f"  the same beside {BUSY_CLIENTS} multiple-choice clients: {ask_all()}")
    print(f"  peak memory: {peak_megabytes(server):.0f} MB", end="")
    post(server, "/v1/multiple-choice", LARGEST)
    print(f"; after the longest passage with 16 options: {peak_megabytes(server):.0f} MB")


def main():
    args = read_flags(__doc__)
    print(processor())
    for precision in *narrow_precisions(args.kernels), "f32":
        flags = [*serve_flags(args), "--precision", precision, "--graph", BOOKS]
        print(precision, flush=True)
        report_start(flags)
        report_threads(flags, args.turn_rows)
        with Server(*flags) as server:
            report_waiting(server.wait_until_ready(), args.rows)
    print("The server alone")
    with Server(*serve_flags(args)) as server:
        report_overhead(server.wait_until_ready(), "two sentences", SENTENCES)
        report_overhead(server, "a passage", args.rows[0]["context"])


if __name__ == "__main__":
    main()
