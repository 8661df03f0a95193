"""What can be proved of the CUDA back end without a GPU: see docs/gpu.md."""

import ctypes
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import torch
from cuda_support import (
    BUILD,
    EMULATED,
    FIXTURES,
    LIBRARY,
    SANITIZED,
    assert_close,
    complex_question,
    install,
    models_in,
    needs_toolkit,
    question,
    reshaped_models,
)
from ergo_train import native
from harness import ROOT, run_ergo

sys.path.append(str(ROOT / "tests/cuda"))
import baseline
import seeded

pytestmark = needs_toolkit
needs_no_gpu = pytest.mark.skipif(Path("/dev/nvidiactl").exists(), reason="this machine has a GPU")
BARE = models_in(FIXTURES)


def run(*command, **variables):
    env = os.environ | {name: str(value) for name, value in variables.items()}
    result = subprocess.run(command, env=env, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


# 1. The real library, built with warnings as errors.


def test_the_library_exports_one_function_and_checks_its_version():
    names = run("nm", "-D", "--defined-only", LIBRARY).split()[2::3]
    assert names == ["ergo_cuda_ops"]
    version = int(re.search(r"ERGO_OPS_VERSION = (\d+)", (ROOT / "kernels/ops.h").read_text())[1])
    script = (
        "import ctypes, sys; get = ctypes.CDLL(sys.argv[1]).ergo_cuda_ops;"
        "get.restype = ctypes.c_void_p; print([n for n in range(1000) if get(n)])"
    )
    assert run(sys.executable, "-c", script, LIBRARY) == f"[{version}]\n"


@needs_no_gpu
def test_the_real_library_says_why_it_has_no_gpu(tmp_path, start_server):
    program = install(tmp_path, BUILD / "ergo", LIBRARY)
    cause = "there is no NVIDIA driver|looking for a GPU"
    refused = run_ergo("serve", "--port", 0, "--device", "cuda", *BARE, program=program)
    assert refused.returncode == 1
    assert re.fullmatch(f"ergo: cannot open cuda: ({cause}).*--device cpu\n", refused.stderr)
    server = start_server(*BARE, program=program)
    assert re.search(f"no GPU is used: ({cause})", server.log)
    assert server.get("/v1/info").json["device"] == "cpu"


def test_libergo_looks_beside_itself(tmp_path):
    shutil.copy(BUILD / "libergo.so", tmp_path)
    (tmp_path / "libergo_cuda.so").write_text("not a library")
    options, error = (ctypes.c_char_p * 4)(b"cuda"), native._Error()
    library = ctypes.CDLL(str(tmp_path / "libergo.so"))
    assert library.ergo_device_open(options, ctypes.byref(ctypes.c_void_p()), ctypes.byref(error))
    assert f"does not load ({tmp_path}/libergo_cuda.so" in error.message.decode()


# 2. The real cuDNN.


def test_cudnn_has_an_engine_for_every_graph():
    report = run(BUILD / "cuda/test_engines", LD_LIBRARY_PATH=BUILD / "cuda/stub")
    assert "[  PASSED  ] 6 test(s)" in report


# 3. The back end's source on the emulator, under AddressSanitizer.


def test_every_operation_matches_the_reference(tmp_path):
    def test(precision, debug, settings, only, expected, absent):
        path = tmp_path / f"{precision} {debug} {settings}"
        path.write_text(settings)
        program = SANITIZED / "tests/unit/test_kernels"
        words = "trace," + debug
        log = run(program, EMULATED, precision, only, ERGO_CUDA_DEBUG=words, EMULATOR_SETTINGS=path)
        ran = set(re.findall(r"cuda:0: ([a-z-]+) \d+ x", log))
        assert set(expected.split()) <= ran and not ran & set(absent.split()), (path.name, ran)

    rows = "embed norm copy pool add blend bias bias-gelu"
    cases = [
        ("f16", "", "", "*", f"cublas cudnn attend {rows}", "slow-product"),
        ("f32", "", "", "*", f"cublas attend {rows}", "cudnn flash"),
        ("bf16", "no-cudnn", "", "*", f"cublas flash {rows}", "cudnn"),
        ("bf16", "", "", "attention_*", "cudnn", "flash"),
        ("f16", "", "sm=75", "attention_*", "flash", "cudnn"),
        ("f16", "", "sm=89 cudnn=91800", "attention_forgets*", "attend", "cudnn"),
        ("f16", "", "sm=80 cudnn=91801", "attention_forgets*", "cudnn", "flash"),
        ("f16", "", "sm=90 cudnn=91500", "attention_forgets*", "cudnn", "flash"),
        ("f16", "no-flash", "no-engine", "attention_*", "attend", "cudnn flash"),
        ("f16", "no-vectors", "no-algorithm", "linear_*", "slow-product", "cublas"),
        ("f16", "sync", "no-epilogue", "linear_*", "cublas bias", "slow-product"),
    ]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda case: test(*case), cases))


@pytest.fixture(scope="module")
def emulated(tmp_path_factory):
    return install(tmp_path_factory.mktemp("prefix"), SANITIZED / "ergo", EMULATED)


@pytest.mark.parametrize(
    ("precision", "attention", "tolerance"), [("f32", "ergo's", 2e-4), ("f16", "cuDNN", 0.02)]
)
def test_whole_models_match_the_reference(
    emulated, start_server, tmp_path, precision, attention, tolerance
):
    """Both have odd widths in the head, and layers after the shared ones."""
    models = BARE if precision == "f32" else reshaped_models(tmp_path / "models", 2)
    flags = ["--device", "cuda", "--precision", precision, "--max-batch-tokens", 200]
    gpu = start_server(*models, *flags, program=emulated)
    assert f"device cuda:0: {precision}, an emulator, attention by {attention}" in gpu.log
    reference = start_server(*models, "--device", "cpu", "--kernels", "ref")
    questions = [question(i) for i in range(4)] + [{"question": "a", "options": ["b", "c"]}]
    assert_close(gpu.choose(questions), reference.choose(questions), tolerance)
    questions = [complex_question(i) for i in range(3)]
    assert_close(gpu.ask(questions), reference.ask(questions), tolerance)


def test_the_flash_kernel_matches_the_baseline_of_gpu_check(emulated, start_server, tmp_path):
    size = seeded.Size(32, 1, 1, 16, graph_heads=2, graph_layers=1, score_width=16)
    weights = seeded.write_model(tmp_path / "seeded", size)
    questions = seeded.questions(2, 1.5)
    tokenizer = native.Tokenizer(seeded.TOKENIZER)
    layouts = [tokenizer.choice_layout(row, 512, 0.5) for row in questions]
    network = baseline.Network(weights, size, "cpu", torch.float32)
    wanted = network.logits(baseline.make_batch(layouts, "cpu", torch.float32)).tolist()

    flags = ["--model", tmp_path / "seeded", *reshaped_models(tmp_path / "models", 1)[2:]]
    env = {"ERGO_CUDA_DEBUG": "no-cudnn,trace"}
    gpu = start_server(*flags, "--max-batch-tokens", 1, program=emulated, env=env)
    got = [option["logit"] for reply in gpu.choose(questions) for option in reply["options"]]
    assert "cuda:0: flash " in gpu.log
    assert max(wanted) - min(wanted) > 0.2
    assert got == pytest.approx(wanted, abs=0.01)


def test_gpu_check_compares_both_kinds_of_answer_with_the_cpu(tmp_path):
    shutil.copy(SANITIZED / "ergo", tmp_path)
    script = ROOT / "tests/cuda/gpu_check.py"
    report = run(sys.executable, script, tmp_path, EMULATED, "--rehearse", "answers")
    assert re.search(r"answers choice .* 0 of 3 choices and 0 of 3 complex answers differ", report)
