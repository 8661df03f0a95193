"""Forked processes that each take a whole batch, and so wait neither for Python's lock nor for one
another. They share the weights, which may move on by a few steps while a gradient is worked out."""

import contextlib
import multiprocessing
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from typing import Any

import torch
from torch import nn

Score = tuple[float, float]  # The loss, and the share right.
Learn = Callable[[int], Score]  # Fills the gradients for a step.

_inherited: list[Any] = []


def _start(learn: Learn, weights: list[nn.Parameter]) -> None:
    _inherited[:] = learn, weights


def _work(step: int) -> tuple[Score, list[Any]]:
    learn, weights = _inherited
    for weight in weights:
        weight.grad = None
    return learn(step), [None if each.grad is None else each.grad.numpy() for each in weights]


@contextlib.contextmanager
def crew_of(size: int, network: nn.Module, learn: Learn) -> Iterator[Learn]:
    """What stands for `learn`: it takes the gradients of whichever batch ends first."""
    if size == 1:
        yield learn
        return
    weights = [each for each in network.parameters() if each.requires_grad]
    for weight in weights:
        weight.share_memory_()
    busy: set[Future[tuple[Score, list[Any]]]] = set()

    def take(step: int) -> Score:
        if not busy:
            busy.update(pool.submit(_work, step + i) for i in range(size))
        done = wait(busy, return_when=FIRST_COMPLETED).done.pop()
        busy.remove(done)
        busy.add(pool.submit(_work, step + size))
        score, gradients = done.result()
        for weight, gradient in zip(weights, gradients, strict=True):
            weight.grad = None if gradient is None else torch.from_numpy(gradient)
        return score

    fork = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(size, fork, _start, (learn, weights)) as pool:
        yield take
