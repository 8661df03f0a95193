"""`make gpu-check`: test and time the CUDA back end on a GPU. docs/gpu.md describes the steps.

A failure does not stop the later checks, and the table at the end has every result.
"""

import argparse
import functools
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import answers
import baseline
import seeded
import torch
from kit import FIXTURES, POLICY, ROOT, CheckError, Kit, choose, encode

STEPS = ("operations", "parity", "answers", "sanitizer", "bench", "profile")
TOLERANCES = {"f32": 0.001, "f16": 0.02, "bf16": 0.15}  # Of a logit, over 1 + its size.
AIM_RATE, AIM_MILLISECONDS, AIM_RATIO = 5000, 2, 2
BATCH_TOKENS, ARRAY, CLIENTS = 16384, 64, 8


class Check:
    def __init__(self, options, scratch):
        self.options, self.scratch, self.lines, self.failures = options, scratch, [], 0
        self.kit = Kit(options.kit.resolve(), (options.cuda / "lib64",))
        self.library = self.kit.folder / "libergo_cuda.so"
        self.library.unlink(missing_ok=True)
        shutil.copy(options.library, self.library)
        self.rehearsal = options.rehearse
        self.device = "cpu" if self.rehearsal else "cuda"
        self.flags = ["--max-batch-tokens", "512"] if self.rehearsal else []
        has_bf16 = self.rehearsal or torch.cuda.get_device_capability() >= (8, 0)
        self.precisions = ["f32", "f16", "bf16"] if has_bf16 else ["f32", "f16"]
        self.model = functools.cache(self.write_model)

    def attempt(self, name, work, *arguments):
        started = time.monotonic()
        try:
            result = work(*arguments)
        except (CheckError, OSError, RuntimeError, subprocess.TimeoutExpired) as error:
            print(f"--- {name}\n{error}", flush=True)
            result = f"FAILED: {str(error).splitlines()[0][:120]}"
            self.failures += 1
        self.lines.append(f"{name:36} {time.monotonic() - started:4.0f} s  {result}")
        print(self.lines[-1], flush=True)

    def write_model(self, name):
        size = seeded.SIZES["toy" if self.rehearsal else name]
        return self.scratch / name, seeded.write_model(self.scratch / name, size), size

    def pytorch(self, name, questions, dtype):
        """A function that gives the questions' logits."""
        network = baseline.Network(*self.model(name)[1:], self.device, dtype)
        layouts = self.kit.lay_out(seeded.TOKENIZER, questions)
        batch = baseline.make_batch(layouts, self.device, dtype)
        return lambda: network.logits(batch).float().cpu()

    def test_operations(self, precision, debug="", tool=()):
        self.kit.run(*tool, self.kit.folder / "test_kernels", self.library, precision, debug=debug)
        return "passed"

    def operations(self):
        for precision in self.precisions:
            self.attempt(f"operations {precision}", self.test_operations, precision, "sync")
        self.attempt("operations f16 no-cudnn", self.test_operations, "f16", "sync,no-cudnn")

    def compare(self, name, precision, debug):
        """ergo against PyTorch in f32, on ragged questions in one array and then one by one."""
        questions = seeded.questions(4 if self.rehearsal else ARRAY, 2.5)
        wanted = self.pytorch(name, questions, torch.float32)()
        flags = [*self.flags, "--precision", precision]
        serving = self.kit.serve(self.model(name)[0], *flags, debug=debug)
        with serving as ergo, ergo.connect() as link:
            replies = json.loads(choose(link, encode(questions)))
            replies += [json.loads(choose(link, encode(row))) for row in questions]
        got = torch.tensor([option["logit"] for reply in replies for option in reply["options"]])
        error = ((got.view(2, -1) - wanted).abs() / (1 + wanted.abs())).max().item()
        answers.refuse_fall_back(ergo.log)
        if not error <= TOLERANCES[precision]:
            raise CheckError(f"logits are off by {error:.2g}; {TOLERANCES[precision]} is allowed")
        device = re.search("device cuda:0: (.*), host", ergo.log)[1]
        return f"off by {error:.2g}; ready in {ergo.start_seconds:.0f} s; {device}"

    def parity(self):
        cases = [("base", "f16", ""), ("base", "f16", "no-cudnn"), ("large", "f16", "")]
        cases += [("base", other, "") for other in self.precisions if other != "f16"]
        for case in cases:
            self.attempt(f"parity {' '.join(case)}", self.compare, *case)

    def answers(self):
        """With the shipped weights, whose outliers no seeded ones have."""
        shelf, policy, count = ROOT / "models", ROOT / "models/policy", None
        if self.rehearsal:
            shelf, policy, count = FIXTURES / "v1", POLICY, 3
        for name in ["choice"] if self.rehearsal else self.options.models.split(","):
            arguments = self.kit, shelf / name, policy, self.flags, count
            self.attempt(f"answers {name}", answers.compare, *arguments)

    def sanitize_model(self, tool, debug):
        flags = ["--device", "cuda", "--max-batch-tokens", "512", "--model", self.model("toy")[0]]
        text = json.dumps(seeded.questions(6, 2))
        self.kit.run(*tool, self.kit.folder / "ergo", "choose", *flags, "-", debug=debug, text=text)
        return "passed" if tool else "ran, but not under compute-sanitizer"

    def sanitizer(self):
        program = shutil.which("compute-sanitizer") or self.options.cuda / "bin/compute-sanitizer"

        def tool(name):
            # The libraries probe for features, and every call of ours is checked anyway.
            flags = ["--tool", name, "--error-exitcode", "9", "--report-api-errors", "no"]
            return [] if self.rehearsal else [program, *flags]

        if not self.rehearsal:
            self.attempt("memcheck operations", self.test_operations, "f16", "", tool("memcheck"))
        self.attempt("memcheck model", self.sanitize_model, tool("memcheck"), "")
        for name in "racecheck", "synccheck":  # On our own kernels alone.
            self.attempt(f"{name} model", self.sanitize_model, tool(name), "no-cudnn,no-cublas")

    def rate(self, ergo, questions):
        """Questions a second through HTTP, with the queue kept full."""
        body = encode(questions)

        def client(seconds):
            end, count = time.monotonic() + seconds, 0
            with ergo.connect() as link:
                while time.monotonic() < end:
                    choose(link, body)
                    count += len(questions)
            return count

        with ThreadPoolExecutor(CLIENTS) as pool:
            list(pool.map(client, [self.options.seconds / 4] * CLIENTS))
            started = time.monotonic()
            count = sum(pool.map(client, [self.options.seconds] * CLIENTS))
            return count / (time.monotonic() - started)

    def latency(self, ergo, questions):
        """The medians of the forward pass and of the round trip, once the graphs are made."""
        passes, trips = [], []
        with ergo.connect() as link:
            for body in [encode(row) for row in questions] * 4:
                started = time.perf_counter()
                text = choose(link, body)
                trips.append(1000 * (time.perf_counter() - started))
                passes.append(json.loads(text)["timing_ms"]["compute"])
        return (statistics.median(times[len(times) // 2 :]) for times in (passes, trips))

    def time_pytorch(self, questions):
        def median_seconds(rows):
            run, times = self.pytorch("base", rows, torch.float16), []
            for _ in range(4 if self.rehearsal else 40):
                started = time.perf_counter()
                run()
                times.append(time.perf_counter() - started)
            return statistics.median(times[len(times) // 2 :])

        self.their_rate = len(questions) / median_seconds(questions)
        alone = 1000 * median_seconds(questions[:1])
        return self.figures(f"{self.their_rate:.0f} a second; {alone:.2f} ms alone")

    def time_ergo(self, questions, debug):
        with self.kit.serve(self.model("base")[0], *self.flags, debug=debug) as ergo:
            alone, trip = self.latency(ergo, questions)
            rate = self.rate(ergo, questions)
        ratio = rate / self.their_rate
        met = [rate >= AIM_RATE, alone < AIM_MILLISECONDS, ratio >= AIM_RATIO]
        return self.figures(
            f"{rate:.0f} a second; {alone:.2f} ms alone ({trip:.2f} with HTTP); {ratio:.2f} times "
            f"PyTorch; the H100's aims: {', '.join('met' if it else 'NOT MET' for it in met)}"
        )

    def figures(self, text):
        return "ran; a rehearsal has no figures" if self.rehearsal else text

    def bench(self):
        questions = seeded.questions(2 if self.rehearsal else BATCH_TOKENS // 200, 1.05)
        layouts = self.kit.lay_out(seeded.TOKENIZER, questions)
        tokens = statistics.mean(len(layout["ids"]) for layout in layouts)
        self.their_rate = float("nan")
        self.attempt(f"bench PyTorch, {tokens:.0f} tokens", self.time_pytorch, questions)
        for debug in "", "no-cudnn", "no-cudnn,no-graphs":
            self.attempt(f"bench ergo {debug}", self.time_ergo, questions[:ARRAY], debug)

    def print_profile(self):
        questions = seeded.questions(2 if self.rehearsal else ARRAY, 1.05)
        serving = self.kit.serve(self.model("base")[0], *self.flags, debug="profile")
        with serving as ergo, ergo.connect() as link:
            for _ in range(1 if self.rehearsal else 30):
                choose(link, encode(questions))
        for table in ergo.log.split("profile: command")[1:]:
            print("command" + "\n".join(re.sub("ergo.*profile: ", "", table).splitlines()[:25]))
        return "printed above, for each stream"

    def profile(self):
        self.attempt("profile", self.print_profile)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kit", type=Path)
    parser.add_argument("library", type=Path, help="libergo_cuda.so")
    parser.add_argument("steps", nargs="*", help=f"some of {', '.join(STEPS)} (all but the last)")
    parser.add_argument("--cuda", type=Path, default=Path("/usr/local/cuda"), help="the toolkit")
    parser.add_argument("--models", default="choice,deduction", help="shipped ones, for answers")
    parser.add_argument("--seconds", type=float, default=4, help="for each measure of a rate")
    parser.add_argument("--rehearse", action="store_true", help="the library is the emulator")
    options = parser.parse_intermixed_args()
    if unknown := set(options.steps) - set(STEPS):
        parser.error(f"there is no step {unknown.pop()}; use {', '.join(STEPS)}")
    if not (options.kit / "ergo").exists():
        sys.exit(f"{options.kit} is missing; run `make gpu-kit` where ergo builds, and bring it")
    if not options.rehearse and not torch.cuda.is_available():
        sys.exit("PyTorch finds no GPU, so nothing was checked")
    hardware = "a rehearsal, not a GPU run" if options.rehearse else torch.cuda.get_device_name()
    with tempfile.TemporaryDirectory() as scratch:
        check = Check(options, Path(scratch))
        for step in options.steps or STEPS[: None if options.rehearse else -1]:
            getattr(check, step)()
    print(f"\n{hardware}; PyTorch {torch.__version__}", *check.lines, sep="\n")
    sys.exit(f"{check.failures} failed" if check.failures else 0)


if __name__ == "__main__":
    main()
