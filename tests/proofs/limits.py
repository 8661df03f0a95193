"""Input just past each stated limit, and as far past it as a body allows, under a memory cap.

As a program it prints how long each refusal takes, and fails if one takes over a second.
"""

import json
import sys
import time

from harness import TINY_MODELS, Server
from samples import ANALYZE, ASK, CHOOSE, QUESTION

MIB = 1 << 20
FULL = 4 * MIB - 4096
REQUEST_MEMORY_MIB, CAP_MIB = 256, 320
WHO = {"question": "Who directed The Terminator?"}


def many(item):
    return [item] * (FULL // (len(json.dumps(item, separators=(",", ":"))) + 1))


def cases():
    """The limit, the route, the bodies, and a word that the refusal must have."""
    pin = {"text": "a", "id": "b"}
    yield "Body", ANALYZE, [None, iter([b" " * MIB] * 64)], "4194304"
    yield "Nesting", ANALYZE, [b"[" * 2049, b"[" * FULL], "depth"
    yield "Memory for one body", ANALYZE, [{"text": "a", "label": many({})}], "memory"
    yield "Requests in an array", CHOOSE, [[QUESTION] * 65, many(0)], "limit is 64"
    yield "`id`", CHOOSE, [QUESTION | {"id": "x" * n} for n in (257, FULL)], "limit is 256"
    options = [["a"] * 17, many("a")]
    yield "Options", CHOOSE, [QUESTION | {"options": it} for it in options], "2 to 16"
    texts = ["a " * 600, "a" * FULL, "\u00e9 " * (FULL // 3)]
    bodies = [QUESTION | {"context": text} for text in texts]
    bodies.append(dict.fromkeys(["context", "question"], "a" * 200000))
    bodies[-1]["options"] = ["a " * 100000] * 16
    yield "Tokens of a choice", CHOOSE, bodies, "limit is 512"
    body = QUESTION | {"context": "It is. " * 65, "influence": True}
    yield "Units with `influence`", CHOOSE, [body], "limit is 64"
    texts = ["who " * 129, "w" * FULL, "w " * (FULL // 2)]
    yield "Tokens of a complex question", ASK, [{"question": it} for it in texts], "limit is 128"
    triples = [[["a", "b", "c"]] * 50001, many([0, 0, 0])]
    yield "`triples`", ASK, [WHO | {"triples": it} for it in triples], "to 50000"
    triples = [[["a", f"r{i}", "b"] for i in range(count)] for count in (8193, 50000)]
    yield "Relations in `triples`", ASK, [WHO | {"triples": it} for it in triples], "limit is 8192"
    yield "`pins`", ASK, [WHO | {"pins": it} for it in ([pin] * 17, many(pin))], "0 to 16"
    yield "`max_answers`", ASK, [WHO | {"max_answers": n} for n in (10001, 1e300)], "to 10000"
    yield "Text to analyse", ANALYZE, [{"text": "a" * n} for n in (16385, FULL)], "limit is 16384"
    yield "Syntax edges", ANALYZE, [{"text": "Cats purr. " * 201}, {"text": "x;" * 8192}], "pairs"


def time_refusal(server, path, body, word):
    """With no body, only a length that is past the limit is sent."""
    if isinstance(body, dict | list):
        body = json.dumps(body, separators=(",", ":"), ensure_ascii=False).encode()
    headers = {} if body else {"Content-Length": str(4 * MIB + 1)}
    start = time.monotonic()
    reply = server.post(path, body, headers=headers)
    seconds = time.monotonic() - start
    assert reply.status in (400, 413, 422) and word in reply.json["detail"], reply.text[:500]
    return seconds


def refuse_all():
    """Each limit's slowest refusal, and how far resident memory rose.

    The cap is on resident memory, as a container's is. RLIMIT_DATA would also count what each
    thread's heap has given back, which depends on which threads the requests met.
    """
    with Server(*TINY_MODELS, "--threads", 1, "--max-request-memory", REQUEST_MEMORY_MIB) as server:
        server.wait_until_ready().choose(QUESTION)
        resident = server.memory("VmRSS")
        slowest = {
            name: max(time_refusal(server, path, body, word) for body in bodies)
            for name, path, bodies, word in cases()
        }
        assert "answer" in server.choose(QUESTION)
        assert server.metrics()["ergo_request_memory_bytes"] == 0
        growth = server.memory("VmHWM") - resident
        assert growth < CAP_MIB * MIB
        return slowest, growth


def main():
    slowest, growth = refuse_all()
    print("| Limit | Slowest refusal, ms |\n|---|---|")
    for name, seconds in slowest.items():
        print(f"| {name} | {seconds * 1000:.0f} |")
    print(f"\nResident memory rose by at most {growth // MIB} MiB, under a cap of {CAP_MIB}.")
    return max(slowest.values()) > 1


if __name__ == "__main__":
    sys.exit(main())
