"""The real program's GPU workers, with the emulator's faults in the place of a GPU's."""

import contextlib
import re
import socket
from pathlib import Path

import pytest
from cuda_support import (
    EMULATED,
    SANITIZED,
    assert_close,
    complex_question,
    install,
    needs_toolkit,
    question,
    reshaped_models,
)
from harness import Server, run_ergo, wait_for

pytestmark = needs_toolkit
CHOOSE, ASK = "/v1/multiple-choice", "/v1/complex-question"


class Machine:
    """An installed ergo whose GPUs do as `set` says: see tests/cuda/emulator."""

    def __init__(self, folder):
        self.program = install(folder, SANITIZED / "ergo", EMULATED)
        self.models = reshaped_models(folder / "models", 1)
        self.path = folder / "settings"

    def set(self, words):
        self.path.with_suffix(".new").write_text(words)
        self.path.with_suffix(".new").replace(self.path)

    def options(self, words, debug):
        self.set(words)
        env = {"EMULATOR_SETTINGS": self.path, "ERGO_CUDA_DEBUG": debug}
        return {"program": self.program, "env": env}

    @contextlib.contextmanager
    def serve(self, words, *flags, tokens=1, debug=""):
        flags = [*self.models, "--max-batch-tokens", tokens, *flags]
        with Server(*flags, **self.options(words, debug)) as server:
            try:
                yield server.wait_until_ready()
            finally:
                self.set(words)

    def refusal(self, words, *flags, debug=""):
        flags = ["--port", 0, *self.models, "--max-batch-tokens", 1, *flags]
        result = run_ergo("serve", *flags, **self.options(words, debug))
        assert result.returncode == 1
        (line,) = result.stderr.splitlines()
        return line


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    return Machine(tmp_path_factory.mktemp("machine"))


@pytest.fixture(scope="module")
def cpu(machine):
    with Server(*machine.models, "--device", "cpu") as server:
        yield server.wait_until_ready()


@pytest.fixture(scope="module")
def gpu(tmp_path_factory):
    """One GPU, found by `auto`, and its machine."""
    machine = Machine(tmp_path_factory.mktemp("one"))
    with machine.serve("", "--threads", 5, tokens=300, debug="trace") as server:
        yield server, machine


def held(server):
    return re.findall(r"held: a stream of GPU (\d)", server.log)


@contextlib.contextmanager
def piled_up(server, machine, path, bodies, workers=2, then=""):
    """Send each body on its own while the GPUs hang. Afterwards the list holds the replies."""
    replies, before = [], len(held(server))
    machine.set("hold " + then)
    with contextlib.ExitStack() as stack:
        stack.callback(machine.set, then)
        links = [stack.enter_context(server.connect()) for _ in bodies]
        for count, (link, body) in enumerate(zip(links, bodies, strict=True), 1):
            link.send("POST", path, body)
            wait_for(lambda count=count: len(held(server)) == before + min(count, workers))
            wait_for(lambda count=count: depth(server) == count)
        yield replies
        machine.set(then)
        replies += [link.receive() for link in links]


def depth(server):
    return sum(v for name, v in server.metrics().items() if name.startswith("ergo_queue_depth"))


def assert_right(replies, wanted):
    assert_close([reply.json for reply in replies], wanted, 0.02)


def test_auto_takes_the_gpu_and_keeps_a_host_thread_for_each_core(gpu):
    server, _ = gpu
    info = server.get("/v1/info").json
    assert (info["device"], info["precision"], info["workers"]) == ("cuda:0", "f16", 1)
    assert "warning" not in server.log
    names = [path.read_text() for path in Path(f"/proc/{server.process.pid}/task").glob("*/comm")]
    hosts = 3 * 5 + 16  # Five places for each weight of work, and the spare threads.
    assert (names.count("ergo-host\n"), names.count("ergo-worker\n")) == (hosts, 2)


def test_different_questions_of_like_size_replay_one_graph(gpu, cpu):
    server, _ = gpu
    rows = [question(0) | {"context": "It rains" + " a lot" * i} for i in range(9)]
    for row in rows[:4]:  # Either worker may take one, and each has graphs of its own.
        server.choose(row)
    before = len(server.log)
    for row in rows[4:]:
        assert_close(server.choose(row), cpu.choose(row), 0.02)
    trace = server.log[before:]
    assert trace.count("graph of") >= 2 * (len(rows[4:]) - 1)  # The encoder's, and the head's.


def test_complex_questions_are_batched_across_requests(gpu, cpu):
    server, machine = gpu
    rows = [complex_question(i) for i in range(8)]
    with piled_up(server, machine, ASK, rows) as replies:
        pass
    assert_right(replies, cpu.ask(rows))
    metrics = server.metrics()
    assert metrics['ergo_batch_size_sum{queue="policy"}'] == 16  # Each is read, and reranked.
    assert metrics['ergo_batch_size_count{queue="policy"}'] <= 5 + 8


def test_a_batch_that_runs_out_of_memory_is_split(gpu, cpu):
    server, machine = gpu
    rows = [question(i) for i in range(8)]
    with piled_up(server, machine, CHOOSE, rows, then="rows=256") as replies:
        pass
    assert_right(replies, cpu.choose(rows))
    assert server.metrics()['ergo_batch_splits_total{queue="model:choice"}'] >= 1

    too_large = question(2) | {"context": "It rains and rains. " * 40}
    assert server.post(CHOOSE, too_large).json["code"] == "out_of_memory"
    machine.set("")
    assert server.get("/health/live").status == 200
    assert_close(server.choose(too_large), cpu.choose(too_large), 0.02)


def test_two_gpus_share_a_queue_and_each_overlaps_two_batches(machine, cpu):
    rows = [question(i) for i in range(5)]
    with machine.serve("gpus=3", "--device", "cuda:0,2", debug="trace") as server:
        assert server.get("/v1/info").json["workers"] == 2
        assert re.findall(r"cuda:(\d): import 1000 x 24", server.log) == ["0", "2"]  # Once each.
        with piled_up(server, machine, CHOOSE, rows, workers=4, then="gpus=3") as replies:
            first, second = held(server)[:2], held(server)[2:]
            assert sorted(first) == sorted(second) == ["0", "2"]
        assert_right(replies, cpu.choose(rows))


@pytest.mark.parametrize(
    ("words", "tokens", "line"),
    [
        # Only the plans for larger batches are wrong, so the check must reach those.
        ("wrong-cudnn=32", 200, "warning: cuda:0 fails its check .* with cuDNN.*differ from"),
        ("short-cudnn=500", 1, "warning: cuda:0 fails its check .* with cuDNN.*the longest input"),
        ("broken-cudnn", 1, "warning: cuda:0 fails its check .* with cuDNN.*EXECUTION_FAILED"),
        ("no-engine no-graphs", 1, "cuDNN has no engine for 3 heads of 8(.|\n)*graphs are off"),
    ],
)
def test_our_kernels_stand_in_for_cudnn(machine, cpu, words, tokens, line):
    with machine.serve(words, "--device", "cuda", tokens=tokens) as server:
        assert re.search(line, server.log)
        assert "device cuda:0: f16, an emulator, attention by ergo's kernels" in server.log
        rows = [question(i) for i in range(3)]
        assert_close(server.choose(rows), cpu.choose(rows), 0.02)


@pytest.mark.parametrize(
    ("words", "flags", "cause"),
    [
        ("wrong-cublas", [], "cuda:0 is refused.*differ from the CPU's by"),
        ("fatal", [], "the device failed.*illegal memory access"),
        ("megabytes=130", [], "no room for the model.*--max-batch-tokens"),
        ("gpus=0", [], "cannot open cuda.*no CUDA-capable device.*--device cpu"),
        ("no-driver", [], "no NVIDIA driver"),
        ("sm=70", [], "is SM 70, and ergo needs SM 75"),
        ("sm=75", ["--precision", "bf16"], "has no bf16 on an emulator; use f16"),
        ("", ["--precision", "int8"], "has no int8"),
        ("", ["--device", "cuda:0,1"], "cannot open cuda:1: CUDA finds 1 GPU,"),
        ("", ["--device", "cuda:0,0"], "names cuda:0 twice"),
    ],
)
def test_a_named_gpu_that_will_not_do_is_refused(machine, words, flags, cause):
    assert re.search(cause, machine.refusal(words, "--device", "cuda", *flags))


def test_an_unknown_switch_is_refused(machine):
    line = machine.refusal("", "--device", "cuda", debug="sync,no-graph")
    assert 'ERGO_CUDA_DEBUG has "no-graph"; use sync' in line


@pytest.mark.parametrize(
    ("words", "line"),
    [
        ("wrong-cublas", "warning: the CPU takes the GPU's place: cuda:0 is refused"),
        ("gpus=0", "no GPU is used: looking for a GPU: no CUDA-capable device"),
    ],
)
def test_auto_takes_the_cpu_and_says_why(machine, cpu, words, line):
    with machine.serve(words) as server:
        assert line in server.log
        assert server.get("/v1/info").json["device"] == "cpu"
        assert_close(server.choose(question(1)), cpu.choose(question(1)), 0)


def test_a_fatal_fault_gives_503_and_fails_liveness(machine):
    with machine.serve("") as server, server.connect() as probe:
        assert probe.request("GET", "/health/live").status == 200
        # A request that is still being sent keeps the server draining, and so able to answer.
        with socket.create_connection(("127.0.0.1", server.port)) as slow:
            slow.sendall(
                f"POST {CHOOSE} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n".encode()
            )
            machine.set("fatal")
            failed = server.post(CHOOSE, question(0))
            assert (failed.status, failed.json["code"]) == (503, "device_lost")
            assert "illegal memory access" in failed.json["detail"]
            live = probe.request("GET", "/health/live")
            assert (live.status, live.json["code"]) == (503, "device_lost")
        assert server.wait() == 1
        assert "the device has failed and ergo must be restarted" in server.log
        assert "Sanitizer" not in server.log
