"""The training loop: schedule, progress, and checkpoints that a later run resumes from."""

import contextlib
import signal
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import nn

from ergo_train.encoder import Encoder
from ergo_train.errors import UserError
from ergo_train.folder import trained_weights

SAVE_SECONDS = 600
REPORT_SECONDS = 60
WARM_UP_SHARE, MOST_WARM_UP = 0.06, 300


@dataclass(frozen=True)
class Run:
    out: Path
    steps: int
    encoder_rate: float
    head_rate: float
    recipe: dict[str, Any]  # A checkpoint resumes only under the same recipe.
    encoder_from: int = 0  # The step at which the encoder starts to learn, with its own warm-up.
    cooling_share: float = 1  # Of the steps: the last, over which the rate falls.


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def pick_device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise UserError("--device cuda was asked for, but PyTorch finds no GPU")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


@contextlib.contextmanager
def one_thread_each(encoder: Encoder, precision: str) -> Iterator[int]:
    """How many workers to have. The 8-bit kernel has one thread, so there each thread is a worker;
    otherwise one worker uses them all."""
    threads, workers = torch.get_num_threads(), 1
    if precision == "int8":
        encoder.train_in_8_bits()
        workers = threads
        torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # New threads and processes inherit this.
    try:
        yield workers
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)


@contextlib.contextmanager
def workers_for(encoder: Encoder, precision: str) -> Iterator[tuple[ThreadPoolExecutor, int]]:
    """A pool to share a batch out to, and its size."""
    with one_thread_each(encoder, precision) as workers, ThreadPoolExecutor(workers) as pool:
        yield pool, workers


def _rate_factor(step: int, steps: int, cooling_share: float) -> float:
    warm_up = max(1, min(round(WARM_UP_SHARE * steps), MOST_WARM_UP))
    cooling = max(1, min(cooling_share * steps, steps - warm_up))
    return min((step + 1) / warm_up, 1, (steps - step) / cooling)


def _duration(seconds: float) -> str:
    return f"{int(seconds // 3600)}:{int(seconds % 3600 // 60):02}:{int(seconds % 60):02}"


@contextlib.contextmanager
def _deferred_signals() -> Iterator[list[int]]:
    """Collect SIGINT and SIGTERM, so that a step ends and is saved before the run stops."""
    received: list[int] = []
    numbers = (signal.SIGINT, signal.SIGTERM)
    previous = [signal.signal(n, lambda number, _: received.append(number)) for n in numbers]
    try:
        yield received
    finally:
        for number, handler in zip(numbers, previous, strict=True):
            signal.signal(number, handler)


class Trainer:
    def __init__(self, network: nn.Module, run: Run, export: Callable[[], None]) -> None:
        self.network, self.run, self.export = network, run, export
        self.checkpoint = run.out / "checkpoint.pt"
        self.step = 0
        trained = {n: p for n, p in network.named_parameters() if p.requires_grad}
        self.parameters = list(trained.values())
        self.optimizer = torch.optim.AdamW(
            [
                {"params": [p for n, p in trained.items() if ("encoder." in n) == inside]}
                for inside in (True, False)
            ],
            betas=(0.9, 0.98),
            weight_decay=0.01,
            fused=True,
        )
        if self.checkpoint.exists():
            self._resume()

    def _resume(self) -> None:
        state = torch.load(self.checkpoint, map_location="cpu")
        shapes = {name: weight.shape for name, weight in trained_weights(self.network).items()}
        if changed := [k for k, v in self.run.recipe.items() if state["recipe"].get(k, v) != v]:
            raise UserError(
                f"{self.checkpoint} is from a run with other settings ({', '.join(changed)}); "
                "repeat them, or choose another --out"
            )
        if shapes != {name: weight.shape for name, weight in state["weights"].items()}:
            raise UserError(
                f"{self.checkpoint} is from another version's network; go on from its weights "
                f"with --start-from {self.run.out} and another --out"
            )
        self.network.load_state_dict(state["weights"], strict=False)
        self.optimizer.load_state_dict(state["optimizer"])
        self.step = state["step"]
        say(f"resuming at step {self.step} of {self.run.steps}")

    def _save(self) -> None:
        self.export()
        state = {
            "step": self.step,
            "recipe": self.run.recipe,
            "weights": trained_weights(self.network),
            "optimizer": self.optimizer.state_dict(),
        }
        partial = self.checkpoint.with_suffix(".partial")
        torch.save(state, partial)
        partial.replace(self.checkpoint)

    def _update(self) -> None:
        plans = ((self.run.encoder_rate, self.run.encoder_from), (self.run.head_rate, 0))
        for group, (rate, start) in zip(self.optimizer.param_groups, plans, strict=True):
            group["lr"] = rate * max(
                0, _rate_factor(self.step - start, self.run.steps - start, self.run.cooling_share)
            )
        nn.utils.clip_grad_norm_(self.parameters, 1.0, error_if_nonfinite=True)
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.step += 1

    def train(self, backward: Callable[[int], tuple[float, float]]) -> None:
        """`backward(step)` fills the gradients, and returns the loss and the share right."""
        self.network.train()
        saved = reported = time.monotonic()
        recent: list[tuple[float, float]] = []
        with _deferred_signals() as signals:
            while self.step < self.run.steps and not signals:
                recent.append(backward(self.step))
                self._update()
                now = time.monotonic()
                if now - reported >= REPORT_SECONDS or self.step in (1, self.run.steps):
                    loss, right = (
                        sum(column) / len(recent) for column in zip(*recent, strict=True)
                    )
                    left = (now - reported) / len(recent) * (self.run.steps - self.step)
                    say(
                        f"step {self.step}/{self.run.steps}  loss {loss:.3f}  right {right:.1%}"
                        f"  left {_duration(left)}"
                    )
                    reported, recent = now, []
                if now - saved >= SAVE_SECONDS:
                    self._save()
                    saved = now
            self._save()
        self.network.eval()
        if signals:
            say(f"stopped at step {self.step}; the same command resumes")
            raise SystemExit(128 + signals[0])
