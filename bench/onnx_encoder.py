"""An encoder's weights as an ONNX graph, from `ids`, `positions` and `bias` to `states`.

`bias` is [batch, 1, tokens, tokens], and is added to attention's scores. The fused form has the
operators that ONNX Runtime's own optimiser leaves in a BERT.
"""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

MICROSOFT = "com.microsoft"


class Graph:
    def __init__(self):
        self.nodes, self.constants = [], []

    def __call__(self, operator, *inputs, **attributes):
        """Add a node, and return its output. An input is a name, or the value of a constant."""
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        self.nodes.append(helper.make_node(operator, names, [f"v{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def constant(self, value):
        array = value.detach().numpy() if hasattr(value, "detach") else np.array(value)
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def linear(self, x, module):
        return self("Add", self("MatMul", x, module.weight.T), module.bias)

    def norm(self, x, module):
        return self("LayerNormalization", x, module.weight, module.bias, epsilon=module.eps)


def plain_layer(g, x, layer):
    q, k, v = (
        g("Transpose", g("Reshape", g.linear(x, linear), [0, 0, layer.heads, -1]), perm=order)
        for linear, order in zip(
            layer.attention["self"].values(),
            ([0, 2, 1, 3], [0, 2, 3, 1], [0, 2, 1, 3]),
            strict=True,
        )
    )
    scale = np.float32((layer.heads / len(layer.output.dense.weight)) ** 0.5)
    weights = g("Softmax", g("Add", g("Mul", g("MatMul", q, k), scale), "bias"), axis=-1)
    mixed = g("Reshape", g("Transpose", g("MatMul", weights, v), perm=[0, 2, 1, 3]), [0, 0, -1])

    def output(module, inside, residual):
        return g.norm(g("Add", g.linear(inside, module.dense), residual), module.LayerNorm)

    x = output(layer.attention["output"], mixed, x)
    return output(layer.output, g("Gelu", g.linear(x, layer.intermediate["dense"])), x)


def fused_layer(g, x, layer):
    def output(module, inside, residual):
        norm, product = module.LayerNorm, g("MatMul", inside, module.dense.weight.T)
        rest = residual, norm.weight, norm.bias, module.dense.bias
        return g("SkipLayerNormalization", product, *rest, epsilon=norm.eps, domain=MICROSOFT)

    q, k, v = (g.linear(x, linear) for linear in layer.attention["self"].values())
    mixed = g(
        "MultiHeadAttention", q, k, v, "", "", "bias", num_heads=layer.heads, domain=MICROSOFT
    )
    x = output(layer.attention["output"], mixed, x)
    dense = layer.intermediate["dense"]
    inside = g("BiasGelu", g("MatMul", x, dense.weight.T), dense.bias, domain=MICROSOFT)
    return output(layer.output, inside, x)


def build(encoder, fused):
    g, tables = Graph(), encoder.embeddings
    places = tables["position_embeddings"].weight[encoder.first_position :]
    places = g("Gather", places + tables["token_type_embeddings"].weight[0], "positions")
    words = g("Gather", tables["word_embeddings"].weight, "ids")
    x = g.norm(g("Add", words, places), tables["LayerNorm"])
    for layer in encoder.layers:
        x = (fused_layer if fused else plain_layer)(g, x, layer)
    g.nodes[-1].output[0] = "states"
    value, rows = helper.make_tensor_value_info, ["batch", "tokens"]
    inputs = [value(name, TensorProto.INT64, rows) for name in ("ids", "positions")]
    inputs.append(value("bias", TensorProto.FLOAT, ["batch", 1, "tokens", "tokens"]))
    outputs = [value("states", TensorProto.FLOAT, [*rows, encoder.width])]
    graph = helper.make_graph(g.nodes, "encoder", inputs, outputs, g.constants)
    sets = [helper.make_opsetid("", 20), helper.make_opsetid(MICROSOFT, 1)]
    return helper.make_model(graph, opset_imports=sets, ir_version=10)
