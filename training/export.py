"""Writes a checkpoint to `models/` as ONNX, and reads it back for a run that resumes."""

import argparse
import hashlib
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

import alphabet
from degrade import HEIGHT
from network import CHANNELS, CONTEXT, STYLES, Recogniser
from pairs import pack_pairs
from paths import CACHE, MODELS
from spelling import pack_triples

FILES = ("reader.onnx", "namer.onnx")
# These depend on the text alone. Delete one to have it counted again.
TABLES = {"pairs.bin": pack_pairs, "triples.bin": pack_triples}


class Graph:
    """Keeps the weights under their PyTorch names. Batch norm is folded by constant nodes, which rten evaluates on load."""

    def __init__(self, model: Recogniser) -> None:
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
        name, value = f"{self.names[module]}.{field}", getattr(module, field).detach().contiguous().numpy()
        self.constants[name] = numpy_helper.from_array(value.astype(np.float16) if value.ndim > 1 else value, name)
        return self.op("Cast", name, to=TensorProto.FLOAT) if value.ndim > 1 else name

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
        return self.op("Conv", x, weight, bias, **shape)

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


def write_reader(model: Recogniser, path: Path) -> None:
    graph, x = Graph(model), "strip"
    for layer in model.stem:
        x = graph.layer(x, layer)
    for block in model.blocks:
        mixed = graph.layer(graph.op("Mul", x, "mask"), block.mix)
        x = graph.op("Add", x, graph.layer(graph.op("Relu", graph.layer(mixed, block.expand)), block.reduce))
    scale, shift = graph.scale_and_shift(model.norm)
    frames = graph.op("Transpose", graph.op("Reshape", x, graph.constant([CHANNELS, -1])))
    features = graph.op("Add", graph.op("Mul", frames, scale), shift)
    logits = graph.op("Reshape", graph.layer(features, model.first), graph.constant([-1, alphabet.FIRST_CLASSES + STYLES]))
    columns = [(0, alphabet.FIRST_CLASSES), (alphabet.FIRST_CLASSES, alphabet.FIRST_CLASSES + STYLES)]
    classes, styles = (graph.op("Slice", logits, graph.constant([a]), graph.constant([b]), graph.constant([1])) for a, b in columns)
    outputs = {"features": features, "classes": graph.op("Softmax", classes), "styles": styles}
    graph.save(path, {"strip": [1, 1, HEIGHT, "width"], "mask": [1, 1, 1, "frames"]}, outputs)


def write_namer(model: Recogniser, path: Path) -> None:
    graph, x = Graph(model), "context"
    for layer in model.second:
        x = graph.layer(x, layer)
    graph.save(path, {"context": ["characters", len(CONTEXT) * CHANNELS]}, {"names": graph.op("Softmax", x)})


def write(model: Recogniser, folder: Path) -> None:
    write_reader(model, folder / FILES[0])
    write_namer(model, folder / FILES[1])
    (folder / "alphabet.txt").write_text(alphabet.second_head(), encoding="utf-8")
    for name, pack in TABLES.items():
        if not (folder / name).exists():
            (folder / name).write_bytes(pack())
    digest = hashlib.sha256(b"".join((folder / name).read_bytes() for name in (*FILES, *TABLES)))
    (folder / "version.txt").write_text(digest.hexdigest()[:8])


def read_weights(folder: Path) -> dict[str, Tensor]:
    state = Recogniser().state_dict()
    for name in FILES:
        for tensor in onnx.load(folder / name).graph.initializer:
            if tensor.name in state:
                state[tensor.name] = torch.tensor(numpy_helper.to_array(tensor)).float()
    return state


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path, nargs="?", default=CACHE / "checkpoint.pt")
    trained = Recogniser()
    trained.load_state_dict(torch.load(parser.parse_args().checkpoint))
    write(trained, MODELS)
