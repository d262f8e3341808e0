"""Writes a checkpoint as an ONNX graph that holds only what was trained.

The graph names the base model's file as its external data. Each matrix is that file's bytes plus a few
steps of their scale, which the runtime adds once, as it loads. So the graph compresses well, and runs as
fast as the base model.
"""

import argparse
import math
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper
from torch import nn

from base_model import BaseModel, Quantised
from checker_model import NORM_EPSILON, Checker, Layer, Linear, load_trained

#: The name under which the engine hands the base model's file to the runtime.
BASE_FILE = "base.onnx"
#: Larger weights would overflow the 16-bit sums of processors without VNNI.
MAX_STEPS = 64
OPSET = 20
IR_VERSION = 9
GZIP = 16 + zlib.MAX_WBITS


class Graph:
    def __init__(self, base: BaseModel) -> None:
        self.base = base
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: list[TensorProto] = []

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def constant(self, values: ArrayLike | torch.Tensor) -> str:
        array = values.detach().numpy() if isinstance(values, torch.Tensor) else np.asarray(values)
        name = f"t{len(self.tensors)}"
        self.tensors.append(numpy_helper.from_array(array, name))
        return name

    def borrowed(self, matrix: Quantised) -> str:
        """A tensor that stays in the base model's file."""
        data = matrix.steps.tobytes()
        kind = helper.np_dtype_to_tensor_dtype(matrix.steps.dtype)
        tensor = TensorProto(name=matrix.tensor, data_type=kind, dims=matrix.steps.shape)
        tensor.data_location = TensorProto.EXTERNAL
        for key, value in {
            "location": BASE_FILE,
            "offset": self.base.file.index(data),
            "length": len(data),
        }.items():
            tensor.external_data.add(key=key, value=str(value))
        self.tensors.append(tensor)
        return matrix.tensor

    def embed(self, module: str, ids: str) -> str:
        table = self.base.matrix(module)
        rows = self.node("Gather", self.borrowed(table), ids)
        return self.node("DequantizeLinear", rows, self.constant(table.scale), self.constant(table.zero))

    def norm(self, norm: nn.LayerNorm, *terms: str) -> str:
        weights = self.constant(norm.weight), self.constant(norm.bias)
        total = self.node("Add" if len(terms) == 2 else "Sum", *terms)
        return self.node("LayerNormalization", total, *weights, epsilon=NORM_EPSILON)

    def linear(self, linear: Linear, states: str) -> str:
        base = linear.base
        steps = np.round(linear.weight.detach().numpy().T / base.scale).clip(-MAX_STEPS, MAX_STEPS)
        terms = self.borrowed(base), self.constant((steps - base.steps).astype(np.int8))
        total = self.node("Add", *(self.node("Cast", term, to=TensorProto.INT32) for term in terms))
        weights = self.node("Cast", total, to=TensorProto.INT8)
        scale, zero, bias = self.constant(base.scale), self.constant(base.zero), self.constant(linear.bias)
        return self.node("DynamicQuantizeMatMul", states, weights, scale, zero, bias, domain="com.microsoft")

    def layer(self, layer: Layer, states: str) -> str:
        def by_head(linear: Linear, order: list[int]) -> str:
            split = self.node("Reshape", self.linear(linear, states), self.constant([0, layer.heads, -1]))
            return self.node("Transpose", split, perm=order)

        query, key, value = (
            by_head(layer.query, [1, 0, 2]),
            by_head(layer.key, [1, 2, 0]),
            by_head(layer.value, [1, 0, 2]),
        )
        scale = self.constant(np.float32(1 / math.sqrt(len(layer.query.bias) / layer.heads)))
        attention = self.node("Softmax", self.node("Mul", self.node("MatMul", query, key), scale))
        attended = self.node("Transpose", self.node("MatMul", attention, value), perm=[1, 0, 2])
        merged = self.linear(layer.merge, self.node("Reshape", attended, self.constant([0, -1])))
        states = self.norm(layer.attention_norm, states, merged)
        widened = self.node("Gelu", self.linear(layer.widen, states))
        return self.norm(layer.output_norm, states, self.linear(layer.narrow, widened))


def to_onnx(model: Checker, base: BaseModel) -> onnx.ModelProto:
    graph = Graph(base)
    marks = graph.node(
        "Gather", graph.constant(model.marks), graph.node("Reshape", "marks", graph.constant([-1, 3]))
    )
    states = graph.norm(
        model.norm,
        graph.embed("embeddings.word_embeddings", "ids"),
        graph.embed("embeddings.position_embeddings", "positions"),
        graph.constant(model.segment),
        graph.node("ReduceSum", marks, graph.constant([1]), keepdims=0),
    )
    for layer in model.layers:
        assert isinstance(layer, Layer)
        states = graph.layer(layer, states)
    scores = graph.node(
        "Gemm", states, graph.constant(model.head.weight), graph.constant(model.head.bias), transB=1
    )
    shapes = {"ids": ["pieces"], "positions": ["pieces"], "marks": ["three_for_each_piece"]}
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, shape) for name, shape in shapes.items()]
    outputs = [helper.make_tensor_value_info(scores, TensorProto.FLOAT, ["pieces", 1])]
    return helper.make_model(
        helper.make_graph(graph.nodes, "checker", inputs, outputs, graph.tensors),
        opset_imports=[helper.make_opsetid("", OPSET), helper.make_opsetid("com.microsoft", 1)],
        ir_version=IR_VERSION,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", type=Path, help="the encoder's ONNX file")
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    base = BaseModel(options.base)
    model = load_trained(base, options.checkpoint)
    # The steps are small numbers that never repeat in runs, so looking for those only makes the file larger.
    packer = zlib.compressobj(wbits=GZIP, strategy=zlib.Z_HUFFMAN_ONLY)
    options.output.write_bytes(packer.compress(to_onnx(model, base).SerializeToString()) + packer.flush())


if __name__ == "__main__":
    main()
