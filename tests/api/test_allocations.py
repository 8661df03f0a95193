"""Each allocation of a request fails in turn, in ergo and in its libraries.

A run tries ERGO_ALLOCATIONS evenly spread ones for each request, or all with 0. A leak shows in the
exit status under AddressSanitizer, where each piece of an arena is an allocation of its own.
"""

import http.client
import json
import mmap
import os
import re

import pytest
from harness import ERGO, INFERRING, ROOT, SANITIZER, TINY_MODELS, Server, wait_for
from samples import ANALYZE, ASK, CHOOSE

MOST = int(os.environ.get("ERGO_ALLOCATIONS", 40))
FOR_EVER = 1 << 62

CHOICE = {"context": "If it rains, we stay.", "question": "So?", "options": ["We stay.", "No."]}
TRIPLES = [["Ada", "works in", "Sales"], ["Ada", "salary", 5200.123456789012], ["Lin", "type", "x"]]
PLAN = ROOT / "tests/fixtures/v1/plan/share.json"
REQUESTS = {
    "choice": ("POST", CHOOSE, CHOICE | {"id": "an id of some length", "influence": True}),
    "proof": ("POST", CHOOSE, CHOICE | {"question": "It rains. What follows?"}),
    "served graph": ("POST", ASK, {"question": "Who works in Reserch?", "graph": "staff"}),
    "inline graph": ("POST", ASK, {"question": "Who works in Sales?", "triples": TRIPLES}),
    "files": ("POST", "/v1/files", {"files": [{"name": "a.csv", "text": "name,age\nPip,3"}]}),
    "plan": ("POST", ASK, {"graph": "shop", "plan": json.loads(PLAN.read_text())}),
    "inference": ("POST", ASK, {"question": "Falcons", "graph": "town", "infer": True}),
    "split": ("POST", "/v1/split", {"text": "It rains. So?\n(A) We stay.\n(B) We go."}),
    "array": ("POST", ANALYZE, [{"text": "Cats purr unless cats hiss."}, {"id": 2, "txt": 1}]),
    "refusal": ("POST", CHOOSE, CHOICE | {"model": "choise"}),
    "not JSON": ("POST", ANALYZE, b'{"text": "It rains and rains", 1}'),
    "graph": ("GET", "/v1/graphs/staff", None),
    "info": ("GET", "/v1/info", None),
    "health": ("GET", "/health", None),
    "metrics": ("GET", "/metrics", None),
}

pytestmark = pytest.mark.skipif(SANITIZER == "thread", reason="its malloc cannot be replaced")


@pytest.fixture(scope="module")
def failing(tmp_path_factory, staff_file, hasty_policy):
    """A server, with `plan`: the count of allocations, and the first and last that fail."""
    path = tmp_path_factory.mktemp("failing") / "plan"
    path.write_bytes(bytes(24))
    env = {
        "LD_PRELOAD": ERGO.parent / "tests/proofs/failing_malloc.so",
        "FAILING_MALLOC": path,
        "ASAN_OPTIONS": "verify_asan_link_order=0",
    }
    flags = [*TINY_MODELS, *INFERRING, "--graph", staff_file, "--threads", 1]
    flags += ["--policy", f"town={hasty_policy}", "--access-log", "off"]
    flags += ["--graph", ROOT / "examples/shop"]
    with path.open("r+b") as file, Server(*flags, env=env) as server:
        server.plan = memoryview(mmap.mmap(file.fileno(), 0)).cast("q")
        yield server.wait_until_ready()


def attempt(server, request, first=0, last=0):
    """The status and the text, or None if the connection was closed."""
    server.plan[0], server.plan[1], server.plan[2] = 0, first, last
    try:
        with server.connect() as connection:
            connection.send(*request)
            reply = connection.http.getresponse()
            text = reply.read().decode()
    except (ConnectionError, http.client.HTTPException):
        return None
    finally:
        server.plan[2] = 0
    if request[1] == "/metrics" and reply.status == 200:
        return 200, re.findall("^#.*", text, re.MULTILINE)
    return reply.status, re.sub(r'"timing_ms":{.*?}|files-\w+', "", text)


@pytest.mark.parametrize("lasting", [False, True], ids=["once", "from then on"])
@pytest.mark.parametrize("name", REQUESTS)
def test_a_failed_allocation_gives_an_error_or_the_right_reply(failing, name, lasting):
    attempt(failing, REQUESTS[name])
    right = attempt(failing, REQUESTS[name])
    count, errors = failing.plan[0], 0
    tried = range(1, count + 1, -(-count // MOST) if MOST else 1)
    for number in tried:
        got = attempt(failing, REQUESTS[name], number, FOR_EVER if lasting else number)
        assert failing.process.poll() is None, f"at allocation {number}: {failing.log}"
        if got != right:
            errors += 1
            assert got is None or '"status":500' in got[1], f"at allocation {number}: {got}"
    assert errors > len(tried) / 2
    assert attempt(failing, REQUESTS[name]) == right
    idle = {"ergo_request_memory_bytes": 0, 'ergo_queue_depth{queue="policy"}': 0}
    wait_for(lambda: idle.items() <= failing.metrics().items())
    print(f"{name}: {len(tried)} of {count} allocations failed, and {errors} gave an error")
