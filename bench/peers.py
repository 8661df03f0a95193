"""One encoder in ONNX Runtime, OpenVINO and PyTorch, under each setting that may be the fastest.

Each function here yields (precision, remark, run), where run(feeds) gives the states.
"""

import copy
import functools
import os
import sys
from pathlib import Path

import onnx
import onnx_encoder
import torch
from ergo_train.encoder import Linear

# Both libraries report their use over the network as they are imported, unless this comes first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
sys.modules["openvino_telemetry"] = None

import onnxruntime  # noqa: E402
import openvino  # noqa: E402
from onnxruntime import quantization  # noqa: E402


def onnx_runtime(encoder, threads, folder):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1

    def start(path):
        session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        return lambda feeds: session.run(None, feeds)[0]

    for remark in "plain", "fused":
        onnx.save(onnx_encoder.build(encoder, remark == "fused"), path := folder / f"{remark}.onnx")
        yield "f32", remark, start(path)
    quantization.quantize_dynamic(
        path,
        narrow := folder / "int8.onnx",
        ["MatMul"],
        reduce_range="vnni" not in Path("/proc/cpuinfo").read_text(),  # Or its sums saturate.
        per_channel=True,
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
    )
    yield "int8", "fused", start(narrow)


def open_vino(encoder, threads, folder):
    onnx.save(onnx_encoder.build(encoder, fused=False), path := folder / "vino.onnx")
    core = openvino.Core()
    able = core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    for precision in ["f32"] + ["bf16"] * ("BF16" in able):
        settings = {
            "PERFORMANCE_HINT": "LATENCY",
            "INFERENCE_NUM_THREADS": threads,
            "INFERENCE_PRECISION_HINT": precision,
        }
        request = core.compile_model(path, "CPU", settings).create_infer_request()
        yield precision, "latency", lambda feeds, request=request: request.infer(feeds)[0]


def _lay_out_for_onednn(encoder):
    """What torch.compile does to frozen linear maps."""
    for linear in encoder.modules():
        if isinstance(linear, Linear):
            packed = torch.ops.mkldnn._reorder_linear_weight(linear.weight, 256)
            linear.forward = lambda x, weight=packed, bias=linear.bias: (
                torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")
            )
    return encoder


@torch.inference_mode()
def run_in_torch(encoder, feeds):
    ids, positions, bias = (torch.from_numpy(feeds[name]) for name in ("ids", "positions", "bias"))
    x = encoder.embed(ids, positions, torch.zeros_like(ids))
    for layer in encoder.layers:
        x = layer(x, bias[:, 0].to(x.dtype))
    return x.float().numpy()


def pytorch(encoder, threads, _):
    torch.set_num_threads(threads)
    yield "f32", "eager", functools.partial(run_in_torch, encoder)
    types = {"f32": torch.float32}
    if "bf16" in Path("/proc/cpuinfo").read_text():  # Elsewhere it is emulated, slowly.
        types["bf16"] = torch.bfloat16
    for precision, dtype in types.items():
        packed = _lay_out_for_onednn(copy.deepcopy(encoder).to(dtype))
        yield precision, "oneDNN", functools.partial(run_in_torch, packed)


PEERS = {
    f"ONNX Runtime {onnxruntime.__version__}": onnx_runtime,
    f"OpenVINO {openvino.__version__.split('-')[0]}": open_vino,
    f"PyTorch {torch.__version__.split('+')[0]}": pytorch,
}
