"""A mixed load at ten times the measured capacity, among rude clients and reloads.

    overload.py SECONDS

Every reply must be the one that its request gets from an idle server, or a 429. The seeded models
run on the slow reference kernels and one thread, so that one client process can offer that much.
"""

import asyncio
import collections
import itertools
import json
import multiprocessing
import os
import random
import re
import signal
import statistics
import sys
import time
from pathlib import Path

from clients import Polite, be_rude, probe_health, rude_openings
from harness import TINY_MODELS, Server, wait_for
from samples import ANALYZE, ASK, CHOOSE, PETS_QUESTION, TABLE_1, numbered_question

MIB = 1 << 20
TIMES = 10
RUDE_PER_SECOND, STALL_SECONDS, POLITE_CONNECTIONS = 50, 8, 48
FLAGS = ["--kernels", "ref", "--threads", 1, "--max-queue", 16]
FLAGS += ["--max-connections", 128, "--client-timeout", 5]
ID = b'"@ID@"'


def make_mix():
    """(route, body), with ID where each request's own number goes."""
    films = ["Who directed The Terminator?", "How many films did Linda Hamilton star in?"]
    choices = [numbered_question(number) | {"id": "@ID@"} for number in range(12)]
    mix = [(CHOOSE, it | {"context": TABLE_1 * 2 + it["context"]}) for it in choices]
    mix += [(ASK, {"id": "@ID@", "question": it}) for it in films]
    mix += [
        (ASK, {"id": "@ID@", **PETS_QUESTION}),
        (ANALYZE, {"id": "@ID@", "text": TABLE_1}),
        (CHOOSE, [choices[0], {"id": "@ID@", "question": 1}, choices[5], choices[7]]),
        (CHOOSE, choices[0] | {"influence": True}),
        (ASK, {"id": "@ID@", "qestion": "Who?"}),
    ]
    return [(path, json.dumps(body).encode()) for path, body in mix] + [(ANALYZE, b'{"text": ')]


class Load:
    def __init__(self, server):
        self.server, self.mix, self.random = server, make_mix(), random.Random(1)
        self.polite = Polite(server.port, POLITE_CONNECTIONS)
        self.numbers = itertools.count()
        self.right, self.wrong = {}, []
        self.counts, self.rude = collections.Counter(), collections.Counter()
        self.resident = []

    async def ask(self, path, body):
        """The first reply to a body is the right one."""
        own = b'"r%d"' % next(self.numbers)
        try:
            status, head, reply = await self.polite.post(path, body.replace(ID, own))
        except (OSError, EOFError) as error:
            self.wrong.append(f"{body[:80]}: {error!r}")
            return
        got = status, re.sub(rb'"timing_ms":{.*?}', b"", reply.replace(own, ID))
        if status == 429 and b"Retry-After: " in head and b'"queue_full"' in reply:
            self.counts["refused"] += 1
        elif got == self.right.setdefault(body, got) and status < 500:
            self.counts["right"] += 1
        else:
            self.wrong.append(f"{body[:80]}: {status} {reply[:300]}")

    async def measure_capacity(self, rounds):
        """Requests a second, from three clients that keep the worker busy and are never refused."""
        for request in self.mix:
            await self.ask(*request)
        requests = iter(self.mix * rounds)

        async def client():
            for request in requests:
                await self.ask(*request)

        start = time.monotonic()
        await asyncio.gather(client(), client(), client())
        assert not self.counts["refused"] and not self.wrong, self.wrong
        self.counts.clear()
        return len(self.mix) * rounds / (time.monotonic() - start)

    async def ask_one(self):
        await self.ask(*self.random.choice(self.mix))

    async def send_large_body(self):
        await self.ask(ANALYZE, b'{"text": "It rains."}'.ljust(4 * MIB))

    async def send_rude_client(self):
        openings = rude_openings(self.random, self.mix[0][1])
        name = self.random.choice(list(openings))
        self.rude[name] += 1
        opening, stays = openings[name]
        seconds = STALL_SECONDS if stays else self.random.random() / 20
        await be_rude(self.server.port, opening, seconds, self.random.random() < 0.5)

    async def reload(self):
        self.server.signal(signal.SIGHUP)

    async def note_memory(self):
        self.resident.append(self.server.memory("VmRSS") / MIB)

    async def offer(self, rate, seconds):
        """Start each kind of client at its own steady rate, whatever the replies do."""
        rates = {
            self.ask_one: rate,
            self.send_rude_client: RUDE_PER_SECOND,
            self.send_large_body: 0.5,
            self.reload: 0.5,
            self.note_memory: 4,
        }
        started, start = collections.Counter(), time.monotonic()
        polite, others = set(), set()
        while (elapsed := time.monotonic() - start) < seconds and len(self.wrong) < 100:
            for act, per_second in rates.items():
                tasks = polite if act == self.ask_one else others
                while started[act] < elapsed * per_second and len(tasks) < 1000:
                    started[act] += 1
                    task = asyncio.create_task(act())
                    tasks.add(task)
                    task.add_done_callback(lambda it, tasks=tasks: self.ended(it, tasks))
            await asyncio.sleep(0.01)
        offered = self.counts.total() / elapsed
        await asyncio.gather(*polite, *others)
        self.polite.close()
        return offered

    def ended(self, task, tasks):
        tasks.discard(task)
        if task.exception():
            self.wrong.append(repr(task.exception()))


async def measure(load, seconds):
    load.capacity = await load.measure_capacity(max(2, min(30, round(seconds / 6))))
    processes = multiprocessing.get_context("spawn")
    stop, results = processes.Event(), processes.Queue()
    probe = processes.Process(target=probe_health, args=(load.server.port, stop, results))
    probe.start()
    try:
        load.offered = await load.offer(TIMES * load.capacity, seconds)
    finally:
        stop.set()
        load.health = results.get(timeout=600)
        probe.join()


def run(seconds):
    """The Load, once it has been checked for all that does not depend on the machine's speed."""
    with Server(*TINY_MODELS, *FLAGS) as server:
        server.wait_until_ready()
        files = f"/proc/{server.process.pid}/fd"
        server.get("/health")
        before = len(os.listdir(files))
        load = Load(server)
        asyncio.run(measure(load, seconds))
        assert not load.wrong, f"{len(load.wrong)} wrong replies: {load.wrong[:5]}"
        assert load.counts["right"] and load.counts["refused"]
        assert load.health and None not in load.health, "a health probe failed"

        def all_given_back():
            load.metrics = server.metrics()
            held = [v for k, v in load.metrics.items() if re.search("_depth|request_memory_b", k)]
            tasks = Path(files).with_name("task").glob("*/children")
            solvers = sum(len(each.read_text().split()) for each in tasks)  # Each keeps a socket.
            return not any(held) and len(os.listdir(files)) <= before + 1 + solvers

        wait_for(all_given_back)
        assert not [name for name in load.metrics if 'status="5' in name]
        assert load.metrics['ergo_graph_reloads_total{result="failed"}'] == 0
    return load


def main(seconds):
    load = run(seconds)
    health = sorted(1000 * it for it in load.health)
    size = len(load.resident) // 4
    quarters = [statistics.median(load.resident[i * size : (i + 1) * size]) for i in range(4)]
    reloads = load.metrics['ergo_graph_reloads_total{result="ok"}']
    rows = {
        "Capacity": f"{load.capacity:.0f} requests a second",
        "Offered": f"{load.offered:.0f} a second, {load.offered / load.capacity:.1f} times that",
        "Replies": f"{load.counts['right']:,} right, {load.counts['refused']:,} 429, no other",
        "Rude clients": "; ".join(f"{n:,} {name}" for name, n in sorted(load.rude.items())),
        "Reloads": f"{reloads:,.0f}",
        "Health, ms": f"median {statistics.median(health):.1f}, 99th percentile "
        f"{health[len(health) * 99 // 100]:.1f}, longest {health[-1]:.1f}; "
        f"{sum(it > 20 for it in health)} of {len(health):,} over 20",
        "Resident MiB": f"{', '.join(f'{it:.1f}' for it in quarters)} (each quarter's median); "
        f"at most {max(load.resident):.1f}",
    }
    print(f"| {seconds:g} seconds | |\n|---|---|")
    for name, value in rows.items():
        print(f"| {name} | {value} |")
    shortfalls = {
        "the client could not offer enough": load.offered < 0.95 * TIMES * load.capacity,
        "memory grew": quarters[3] > quarters[1] * 1.05 + 1,
        "health was slow": health[len(health) * 99 // 100] > 20,
    }
    return "; ".join(name for name, fell_short in shortfalls.items() if fell_short) or 0


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1])))
