"""The network that the screen model and the line finder are, the control reader and the icon namer, and how each is written as ONNX."""

from pathlib import Path

from torch import Tensor, nn
from torch.nn import functional

from fit import Network
from network import normalised
from onnx_graph import Graph

from . import icons
from .targets import KINDS

ICON_SIDE = CONTROL_SIDE = 24
CONTROL_STATES = ("on", "mixed", "disabled", "placeholder")


def conv(inputs: int, outputs: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    return normalised(nn.Conv2d(inputs, outputs, 3, stride, dilation, dilation, bias=False))


class Level(nn.Module):
    """Halves the resolution, works there and in the levels below, and gives the result at the resolution that it took."""

    def __init__(self, widths: list[int]) -> None:
        super().__init__()
        outer, inner, *rest = widths
        self.down = conv(outer, inner, stride=2)
        self.before = nn.ModuleList(conv(inner, inner, dilation=dilation) for dilation in ([1] if rest else [1, 2, 2]))
        self.below = Level([inner, *rest]) if rest else None
        self.after = nn.ModuleList([conv(inner, inner)] if rest else [])
        self.up = nn.Conv2d(inner, 4 * outer, 1)

    def forward(self, outer: Tensor) -> Tensor:
        x = self.down(outer).relu_()
        for layer in self.before:
            x = x + layer(x).relu_()
        x = self.below(x) if self.below else x
        for layer in self.after:
            x = x + layer(x).relu_()
        return outer + functional.pixel_shuffle(self.up(x), 2)

    def write(self, graph: Graph, outer: str) -> str:
        x = graph.op("Relu", graph.layer(outer, self.down))
        for layer in self.before:
            x = graph.op("Add", x, graph.op("Relu", graph.layer(x, layer)))
        x = self.below.write(graph, x) if self.below else x
        for layer in self.after:
            x = graph.op("Add", x, graph.op("Relu", graph.layer(x, layer)))
        return graph.op("Add", outer, graph.op("DepthToSpace", graph.layer(x, self.up), blocksize=2, mode="CRD"))


class CellNetwork(Network):
    """From [pages, planes, height, width] to [pages, outputs, height / 4, width / 4]. The sides are multiples of 32."""

    def __init__(self, file: str, planes: int, widths: list[int], outputs: int) -> None:
        super().__init__()
        self.files, self.planes, top = (file,), planes, widths[0]
        self.stem = nn.Sequential(normalised(nn.Conv2d(planes, top, 4, 4, bias=False)), nn.ReLU(True), conv(top, top), nn.ReLU(True))
        self.levels = Level(widths)
        self.head = nn.Sequential(normalised(nn.Conv2d(top, 48, 1, bias=False)), nn.ReLU(True), nn.Conv2d(48, outputs, 1))

    def outputs(self) -> list[nn.Module]:
        return [self.head[-1]]

    def forward(self, planes: Tensor) -> Tensor:
        cells: Tensor = self.head(self.levels(self.stem(planes)))
        return cells

    def write(self, folder: Path) -> None:
        graph, x = Graph(self), "planes"
        for layer in self.stem:
            x = graph.layer(x, layer)
        x = self.levels.write(graph, x)
        for layer in self.head:
            x = graph.layer(x, layer)
        graph.save(folder / self.files[0], {"planes": [1, self.planes, "height", "width"]}, {"cells": x})


class CropClassifier(Network):
    """Convolutions from crops of one `shape` down to a row of logits each."""

    shape: tuple[int, int, int]

    def __init__(self, steps: list[nn.Sequential], outputs: int) -> None:
        super().__init__()
        self.head = nn.Sequential(
            *(layer for step in steps for layer in (step, nn.ReLU(True))), nn.Conv2d(steps[-1][0].out_channels, outputs, 1)
        )

    def outputs(self) -> list[nn.Module]:
        return [self.head[-1]]

    def forward(self, crops: Tensor) -> Tensor:
        logits: Tensor = self.head(crops).flatten(1)
        return logits

    def write(self, folder: Path) -> None:
        graph, x = Graph(self), "crops"
        for layer in self.head:
            x = graph.layer(x, layer)
        graph.save(folder / self.files[0], {"crops": ["count", *self.shape]}, {"logits": graph.op("Flatten", x)})


class ControlReader(CropClassifier):
    """Gives a logit for no control, one for each kind, and one for each state."""

    files, shape = ("controls.onnx",), (4, CONTROL_SIDE, 4 * CONTROL_SIDE)

    def __init__(self) -> None:
        steps = [normalised(nn.Conv2d(4, 24, 4, 2, 1, bias=False)), conv(24, 40, 2), conv(40, 40), conv(40, 64, 2)]
        steps += [normalised(nn.Conv2d(64, 80, 3, (1, 2), (0, 1), bias=False)), normalised(nn.Conv2d(80, 128, (1, 6), bias=False))]
        super().__init__(steps, len(KINDS) + 1 + len(CONTROL_STATES))


class IconNamer(CropClassifier):
    """Gives a logit for each name, and a last one for an icon that is not listed."""

    files, shape = ("icons.onnx",), (2, ICON_SIDE, ICON_SIDE)

    def __init__(self) -> None:
        steps = [normalised(nn.Conv2d(2, 24, 4, 2, 1, bias=False)), conv(24, 32), conv(32, 56, 2), conv(56, 56), conv(56, 96, 2)]
        super().__init__([*steps, normalised(nn.Conv2d(96, 160, 3, bias=False))], len(icons.NAMES) + 1)

    def write(self, folder: Path) -> None:
        super().write(folder)
        (folder / "icons.txt").write_text("\n".join(icons.NAMES) + "\n")
