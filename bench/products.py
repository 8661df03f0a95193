"""The encoder's matrix products against this processor's peak and oneDNN, and what else takes time.

The weights of several layers take turns, so that they come from memory as they do in a pass.
Figures are medians, with quartiles in brackets. Run it on an idle machine.
"""

import contextlib
import ctypes
import functools
import os
import statistics
from concurrent.futures import ThreadPoolExecutor
from ctypes import c_double, c_size_t, c_void_p

import torch
from engine import Chooser, Device, narrow_precisions
from ergo_train.choice.network import Logiformer
from timing import ROOT, let_threads_settle, processor, read_flags, spread, timed

ROW_COUNTS = (16, 32, 64, 128, 256, 512, 1024)
LAYERS = 3
PEAK_SECONDS = 0.02

probes = ctypes.CDLL(str(ROOT / os.environ.get("ERGO_BUILD", "build") / "bench/probes.so"))
probes.probe_peak.restype = c_double
probes.probe_product_create.restype = c_void_p


def ergo_product(device, weight, x):
    made = probes.probe_product_create(
        device.device,
        c_void_p(weight.data_ptr()),
        *map(c_size_t, weight.shape),
        c_void_p(x.data_ptr()),
        c_size_t(len(x)),
    )
    return lambda rows: probes.probe_product_run(c_void_p(made), c_size_t(rows))


def onednn_product(weight, x):
    """PyTorch's copy of oneDNN, with the weights laid out beforehand as ergo's are."""
    packed = torch.ops.mkldnn._reorder_linear_weight(weight, 256)
    bias = weight.flatten()[: len(weight)].clone()
    return lambda rows: torch.ops.mkldnn._linear_pointwise(x[:rows], packed, bias, "none", [], "")


def make_products(make, shapes):
    return [
        [make(torch.randn(shape), torch.randn(max(ROW_COUNTS), shape[1])) for shape in shapes]
        for _ in range(LAYERS)
    ]


def time_shapes(layers, rows):
    """Seconds for each shape."""
    let_threads_settle()
    layers[-1][1](rows)  # Wakes the threads.
    by_layer = [[timed(product, rows) for product in layer] for layer in layers]
    return [statistics.fmean(times) for times in zip(*by_layer, strict=True)]


def report_products(args, shapes, wide, narrow):
    sides = {
        device.precision: make_products(functools.partial(ergo_product, device), shapes)
        for device in (wide, *narrow)
    }
    sides["oneDNN f32"] = make_products(onednn_product, shapes)
    if "bf16" in sides:
        sides["oneDNN bf16"] = make_products(
            lambda weight, x: onednn_product(weight.bfloat16(), x.bfloat16()), shapes
        )
    print("Percent of the f32 peak, which is measured in each turn")
    print("rows  peak GFLOP/s", *(f"{name:17}" for name in sides), "f32 by shape", *shapes)
    with ThreadPoolExecutor(wide.threads) as pool:
        for rows in ROW_COUNTS:
            work = [2 * rows * outputs * inputs for outputs, inputs in shapes]
            peaks, whole, parts = [], {name: [] for name in sides}, []
            for _ in range(max(2, args.turns // 2)):
                let_threads_settle()
                lengths = [c_double(PEAK_SECONDS)] * wide.threads
                peaks.append(peak := sum(pool.map(probes.probe_peak, lengths)))
                seconds = {name: time_shapes(layers, rows) for name, layers in sides.items()}
                for name, times in seconds.items():
                    whole[name].append(100 * sum(work) / sum(times) / peak)
                parts.append(
                    [100 * w / t / peak for w, t in zip(work, seconds["f32"], strict=True)]
                )
            print(
                f"{rows:4}  {statistics.median(peaks) / 1e9:12.0f}",
                *(f"{spread(shares, '.0f'):17}" for shares in whole.values()),
                *(f"{statistics.median(shares):.0f}" for shares in zip(*parts, strict=True)),
                flush=True,
            )


def report_the_rest(args, chooser):
    probes.probe_watch(chooser.device)
    inside, shares = c_double.in_dll(probes, "probe_linear_seconds"), []
    for row in args.turn_rows:
        inside.value = 0
        seconds = timed(chooser.choose, [row])
        shares.append(100 * (1 - inside.value / seconds))
    print(
        f"Percent of an f32 pass outside linear maps, attention included: {spread(shares, '.1f')}"
    )


def main():
    args = read_flags(__doc__)
    layer = Logiformer.load(args.model).encoder.layers[0]
    inner, width = layer.intermediate["dense"].weight.shape
    shapes = [(3 * width, width), (width, width), (inner, width), (width, inner)]
    with (
        Chooser(args.model, args.kernels, args.threads, progress=True) as wide,
        contextlib.ExitStack() as devices,
        torch.inference_mode(),
    ):
        narrow = [
            devices.enter_context(Device(args.kernels, args.threads, precision))
            for precision in narrow_precisions(args.kernels)
        ]
        torch.set_num_threads(wide.threads)
        print(f"{processor()}, {wide.threads} threads, {wide.kernels} kernels", flush=True)
        report_products(args, shapes, wide, narrow)
        report_the_rest(args, wide)


if __name__ == "__main__":
    main()
