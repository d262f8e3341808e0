"""The encoder that users download: a BERT in ONNX, quantised to bytes."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import numpy_helper


@dataclass(frozen=True)
class Quantised:
    """A matrix as bytes, and the tensor that holds them in the graph."""

    tensor: str
    steps: NDArray[np.int8]
    scale: NDArray[np.float32]
    zero: NDArray[np.int8]

    def values(self) -> NDArray[np.float32]:
        return (self.steps.astype(np.float32) - self.zero.astype(np.float32)) * self.scale


class BaseModel:
    def __init__(self, path: Path) -> None:
        self.file = path.read_bytes()
        graph = onnx.load_from_string(self.file).graph
        self.tensors = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
        # The matrices have numbers for names, but the nodes that use them are named after their modules.
        self._matrices = {
            node.name.removesuffix("/MatMul_quant").strip("/").replace("/", "."): node.input[1]
            for node in graph.node
            if node.op_type == "MatMulInteger"
        }
        if not self._matrices:
            raise ValueError(f"{path} is not a quantised BERT")
        self.depth = sum(name.endswith("query") for name in self._matrices)
        # The first attention splits its queries into heads by a shape whose third part is their number.
        makers = {output: node for node in graph.node for output in node.output}
        split = next(node for node in graph.node if node.name.endswith("/attention/self/Reshape"))
        count = makers[makers[split.input[1]].input[2]]
        self.heads = int(numpy_helper.to_array(count.attribute[0].t).item())

    def matrix(self, module: str) -> Quantised:
        """A linear module's weights, with a row for each input; or a table of embeddings."""
        tensor = self._matrices.get(module, f"{module}.weight_quantized")
        stem = tensor.removesuffix("_quantized")
        scale, zero = self.tensors[f"{stem}_scale"], self.tensors[f"{stem}_zero_point"]
        return Quantised(tensor, self.tensors[tensor], scale, zero)
