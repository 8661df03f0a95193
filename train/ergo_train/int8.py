"""Products with frozen weights in 8 bits, by libergo's kernel (kernels/cpu/int8.h)."""

import ctypes
from ctypes import c_bool, c_size_t, c_void_p
from typing import Any

import torch
from torch import Tensor

from ergo_train import native
from ergo_train.errors import UserError

CALLS_PER_FIT = 256  # The channels' sizes drift as training goes on.


def _call(name: str, result: Any, *arguments: object) -> Any:
    function = native.function(f"int8_{name}")
    function.restype = result
    return function(*(c_void_p(a.data_ptr()) if isinstance(a, Tensor) else a for a in arguments))


class _Source(ctypes.Structure):
    _fields_ = (
        *((name, c_void_p) for name in ("weight", "bias", "mean", "deviation")),
        *((name, c_size_t) for name in ("outputs", "inputs")),
    )


class Matrix:
    """x · Wᵀ + bias. From time to time it is fitted to the channels of the x at hand."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        self.weight, self.bias, self.calls = weight, bias, 0
        self.shape = [c_size_t(size) for size in weight.shape]
        self.size = _call("size", c_size_t, *self.shape)
        self.fitted: Tensor | None = None
        if not self.size or not weight.is_cpu:
            raise UserError(
                "--precision int8 is for a CPU with AVX2, and an encoder whose widths are "
                "multiples of 128"
            )

    @torch.no_grad()
    def _fit(self, x: Tensor) -> Tensor:
        # Gradients have no bias, and no centre either: most of their rows are nearly zero.
        mean = x.new_zeros(x.shape[1]) if self.bias is None else x.mean(0)
        bias = x.new_zeros(len(self.weight)) if self.bias is None else self.bias
        parts = [self.weight.contiguous(), bias, mean, (x - mean).square().mean(0).sqrt()]
        source = _Source(*(part.data_ptr() for part in parts), *self.shape)
        fitted = torch.empty(self.size, dtype=torch.uint8)
        _call("make", None, fitted, ctypes.byref(source))
        return fitted

    def __call__(self, x: Tensor) -> Tensor:
        self.calls += 1
        fitted = self.fitted  # Another thread may replace it.
        if fitted is None or self.calls % CALLS_PER_FIT == 0:
            fitted = self.fitted = self._fit(x)
        y = x.new_empty(len(x), len(self.weight))
        rows = c_size_t(len(x))
        if not _call("linear", c_bool, y, x.contiguous(), rows, fitted):
            raise MemoryError
        return y


class Frozen:
    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self.forward, self.backward = Matrix(weight, bias), Matrix(weight.T, None)


class Product(torch.autograd.Function):
    """A frozen map, with the LoRA update x · Aᵀ · Bᵀ added in full precision."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, a: Tensor, b: Tensor, frozen: Frozen) -> Tensor:
        low = x @ a.T
        ctx.save_for_backward(x, low, a, b)
        ctx.frozen = frozen
        return frozen.forward(x).addmm_(low, b.T)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        x, low, a, b = ctx.saved_tensors
        dy = gradients[0]
        d_low = dy @ b
        dx = ctx.frozen.backward(dy).addmm_(d_low, a) if ctx.needs_input_grad[0] else None
        return dx, d_low.T @ x, (low.T @ dy).T, None
