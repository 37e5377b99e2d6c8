"""Writes a network as ONNX in a form that training can resume from, and reads it back."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import nn

# A tensor of this many weights is stored as bytes, with a step for each output under its name and this suffix.
LEAST_QUANTISED, STEP = 16_000, ".step"


class Graph:
    """Keeps the weights under their PyTorch names. Batch norm is folded by constant nodes, which rten evaluates on load."""

    def __init__(self, model: nn.Module) -> None:
        self.names = {module: name for name, module in model.named_modules()}
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, TensorProto] = {}

    def constant(self, value: Any, dtype: type = np.int64) -> str:
        name = f"constant{len(self.constants)}"
        self.constants[name] = numpy_helper.from_array(np.array(value, dtype), name)
        return name

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"{kind}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def weight(self, module: nn.Module, field: str) -> str:
        name, value = f"{self.names[module]}.{field}", getattr(module, field).detach().cpu().contiguous().numpy()
        if value.size < LEAST_QUANTISED:
            self.constants[name] = numpy_helper.from_array(value.astype(np.float16) if value.ndim > 1 else value, name)
            return self.op("Cast", name, to=TensorProto.FLOAT) if value.ndim > 1 else name
        step = np.abs(value).max(axis=tuple(range(1, value.ndim)), keepdims=True).clip(1e-12) / np.float32(127)
        self.constants[name] = numpy_helper.from_array((value / step).round().astype(np.int8), name)
        self.constants[name + STEP] = numpy_helper.from_array(step, name + STEP)
        return self.op("Mul", self.op("Cast", name, to=TensorProto.FLOAT), name + STEP)

    def scale_and_shift(self, norm: nn.Module) -> tuple[str, str]:
        deviation = self.op("Sqrt", self.op("Add", self.weight(norm, "running_var"), self.constant(norm.eps, np.float32)))
        scale = self.op("Div", self.weight(norm, "weight"), deviation)
        return scale, self.op("Sub", self.weight(norm, "bias"), self.op("Mul", self.weight(norm, "running_mean"), scale))

    def layer(self, x: str, layer: nn.Module) -> str:
        match layer:
            case nn.ReLU():
                return self.op("Relu", x)
            case nn.Linear():
                product = self.op("MatMul", x, self.op("Transpose", self.weight(layer, "weight")))
                return self.op("Add", product, self.weight(layer, "bias"))
            case nn.LayerNorm():
                return self.op("LayerNormalization", x, self.weight(layer, "weight"), self.weight(layer, "bias"))
            case nn.Sequential():
                conv, (scale, bias) = layer[0], self.scale_and_shift(layer[1])
                weight = self.op("Mul", self.weight(conv, "weight"), self.op("Reshape", scale, self.constant([-1, 1, 1, 1])))
            case _:
                conv, weight, bias = layer, self.weight(layer, "weight"), self.weight(layer, "bias")
        shape = {"kernel_shape": conv.kernel_size, "strides": conv.stride, "pads": conv.padding * 2, "group": conv.groups}
        return self.op("Conv", x, weight, bias, dilations=conv.dilation, **shape)

    def save(self, path: Path, inputs: dict[str, list[Any]], outputs: dict[str, str]) -> None:
        self.nodes += [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        graph = helper.make_graph(
            self.nodes,
            path.stem,
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in inputs.items()],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            list(self.constants.values()),
        )
        onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), path)


def load_weights(model: nn.Module, files: Iterable[Path]) -> None:
    state = model.state_dict()
    for path in files:
        stored = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)).float() for tensor in onnx.load(path).graph.initializer}
        state |= {name: value * stored.get(name + STEP, 1) for name, value in stored.items() if name in state}
    model.load_state_dict(state)
