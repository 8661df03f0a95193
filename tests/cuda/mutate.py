"""`make cuda-mutations`: plant faults in a copy of the CUDA back end, one at a time, and see that
the operation tests catch each on the emulator. The argument is the sanitized build's folder."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# The fault; the file under kernels/cuda; a text, and what its last occurrence becomes; the tests.
MUTATIONS = [
    ("no barrier before a tile is refilled", "flash.cuh", "__syncthreads();", "", "attention*"),
    ("values not transposed", "flash.cuh", "load_matrices<true>", "load_matrices<false>", "att*"),
    ("keys past the end are weighed", "flash.cuh", ": -INFINITY;", ": 0;", "attention*"),
    ("no barrier between queries", "attention.cuh", "__syncthreads();", "", "wide*"),
    ("a gate is written while it is read", "rows.cuh", "__syncwarp();", "", "row*"),
    ("an empty sequence for cuDNN", "pack.cuh", "return {1, 1};", "return {0, 0};", "attention*"),
    ("an earlier batch's NaNs stay", "pack.cuh", "if (is_last)", "if (false)", "attention*"),
    (
        "vectors at odd addresses",
        "operations.c",
        "t.offset | t.columns | t.stride",
        "t.columns",
        "row*",
    ),
    ("too little shared memory", "operations.c", "room * sizeof(float)", "room", "attention*"),
    ("a weight not transposed", "matmul.c", "= CUBLAS_OP_T", "= CUBLAS_OP_N", "linear*"),
    ("alignment promised falsely", "matmul.c", "bits & (~bits + 1)", "bits ? 256 : 0", "linear*"),
    ("sums in 16 bits", "matmul.c", "SCHEME_COMPUTE_TYPE", "SCHEME_MASK", "linear*"),
    (
        "heads and rows swapped",
        "sdpa_graph.c",
        "width, heads * width, 1",
        "longest * width, width, 1",
        "att*",
    ),
    ("32-bit offsets", "sdpa_graph.c", "CUDNN_DATA_INT64", "CUDNN_DATA_INT32", "attention*"),
    ("keys overrun their room", "sdpa.c", " && keys <= it->key_rows", "", "many*"),
    ("results read before the wait", "memory.c", "if (ergo_cuda_wait(cuda))", "if (true)", "row*"),
    (
        "a mirror is never sent",
        "memory.c",
        "part, bytes, cudaMemcpyHostToDevice",
        "part, bytes * 0, cudaMemcpyHostToDevice",
        "row*",
    ),
]


def try_out(copy, build, file, tests):
    """Why the tests failed, or None."""
    make = ["make", "-s", "SANITIZE=address,undefined", "BUILD=build", "build/cuda/emulated.so"]
    subprocess.run(make, cwd=copy, check=True, capture_output=True)
    result = subprocess.run(
        [build / "tests/unit/test_kernels", copy / "build/cuda/emulated.so", "f16", tests],
        env=os.environ | {"ERGO_CUDA_DEBUG": "no-cudnn" if file == "flash.cuh" else ""},
        capture_output=True,
        text=True,
    )
    why = re.search(
        "emulator: .*|AddressSanitizer: \\S+|runtime error: .{26}|case .*", result.stderr
    )
    return (why[0][:110] if why else f"exit {result.returncode}") if result.returncode else None


def main():
    build, survivors = Path(sys.argv[1]).resolve(), 0
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        shutil.copy(ROOT / "Makefile", copy)
        for name in "kernels", "scripts", "tests/cuda":
            shutil.copytree(ROOT / name, copy / name)
        shutil.copytree(build / "cuda", copy / "build/cuda")
        for file in "flash.cuh", "":
            if why := try_out(copy, build, file, "*"):
                sys.exit(f"the tests fail with no fault planted: {why}")
        for fault, file, old, new, tests in MUTATIONS:
            path = copy / "kernels/cuda" / file
            source = path.read_text()
            before, found, after = source.rpartition(old)
            assert found, f"{file} no longer has {old}"
            path.write_text(before + new + after)
            why = try_out(copy, build, file, tests)
            path.write_text(source)
            survivors += not why
            print(f"{fault:38} {why or 'NOT CAUGHT'}", flush=True)
    sys.exit(f"{survivors} were not caught" if survivors else 0)


if __name__ == "__main__":
    main()
