"""The reader: a convolutional trunk, a first head for every step, and a second head for wide characters."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

import alphabet
from degrade import HEIGHT
from fit import Network
from generate import FRAME, STEP
from onnx_graph import Graph

CHANNELS = 192
REACH = 3  # frames that a block sees on each side
# The logits of monospaced, bold and serif; (weight - 400) / 300; and the log of the em over the crop's height.
STYLES = 5
# The second head reads these frames, counted from the character's centre.
CONTEXT = (-1, 0, 1)


def normalised(conv: nn.Conv2d) -> nn.Sequential:
    return nn.Sequential(conv, nn.BatchNorm2d(conv.out_channels, momentum=0.05))


class Sweep(torch.autograd.Function):
    """A depthwise convolution along the line. On a CPU, torch's own backward pass for it takes a quarter of each step."""

    @staticmethod
    def forward(ctx: Any, frames: Tensor, weight: Tensor) -> Tensor:
        ctx.save_for_backward(frames, weight)
        return functional.conv2d(frames, weight, padding=(0, REACH), groups=CHANNELS)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor]:
        (frames, weight), (gradient,) = ctx.saved_tensors, gradients
        # Rows start and end with a masked gap, so they can be taken as one.
        rows, inputs = (tensor.permute(0, 2, 3, 1).reshape(-1, CHANNELS) for tensor in (gradient, frames))
        padded = functional.pad(inputs, (0, 0, REACH, REACH))
        taps = torch.stack([(rows * padded[tap : tap + len(rows)]).sum(0) for tap in range(2 * REACH + 1)], dim=1)
        return functional.conv2d(gradient, weight.flip(3), padding=(0, REACH), groups=CHANNELS), taps.reshape(weight.shape)


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.mix = normalised(nn.Conv2d(CHANNELS, CHANNELS, (1, 2 * REACH + 1), padding=(0, REACH), groups=CHANNELS, bias=False))
        self.expand = nn.Conv2d(CHANNELS, 2 * CHANNELS, 1)
        self.reduce = nn.Conv2d(2 * CHANNELS, CHANNELS, 1)

    def forward(self, frames: Tensor, mask: Tensor) -> Tensor:
        """The mask zeroes the gaps between lines, so that no line sees its neighbour in the strip."""
        depthwise, norm = self.mix
        mixed = norm(Sweep.apply(frames * mask.to(frames.dtype), depthwise.weight.to(frames.dtype)))
        change: Tensor = self.reduce(self.expand(mixed).relu_())
        return frames + change


class Reader(Network):
    files = ("reader.onnx", "namer.onnx")

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            nn.Conv2d(1, 32, 4, 2, 1),
            nn.ReLU(inplace=True),
            normalised(nn.Conv2d(32, 64, 3, 2, 1, bias=False)),
            nn.ReLU(inplace=True),
            normalised(nn.Conv2d(64, 96, 3, (2, 1), 1, bias=False)),
            nn.ReLU(inplace=True),
            normalised(nn.Conv2d(96, CHANNELS, (3, 1), bias=False)),
        )
        self.blocks = nn.ModuleList(Block() for _ in range(4))
        self.norm = nn.BatchNorm2d(CHANNELS, momentum=0.05)
        self.first = nn.Linear(CHANNELS, FRAME // STEP * (alphabet.FIRST_CLASSES + STYLES))
        self.second = nn.Sequential(
            nn.Linear(len(CONTEXT) * CHANNELS, 640),
            nn.ReLU(inplace=True),
            nn.Linear(640, 160),
            nn.LayerNorm(160),
            nn.Linear(160, len(alphabet.second_head())),
        )

    def outputs(self) -> list[nn.Module]:
        # Orthogonalising the second head's first layer would take a fifth of each step on a CPU.
        return [self.first, self.second[0], self.second[-1]]

    def forward(self, strips: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        """From [rows, height, width] and [rows, frames] to features [rows, frames, channels] and logits [rows, steps, classes + styles]."""
        frames = self.stem(strips[:, :, :, None].permute(0, 3, 1, 2))
        for block in self.blocks:
            frames = block(frames, masks[:, None, None])
        features = self.norm(frames)[:, :, 0].transpose(1, 2)
        return features, self.first(features).reshape(len(strips), -1, alphabet.FIRST_CLASSES + STYLES)

    def name_at(self, features: Tensor, rows: Tensor, frames: Tensor) -> Tensor:
        """Second-head logits for the characters centred on `frames` of `rows`."""
        around = (rows * features.shape[1] + frames)[:, None] + torch.tensor(CONTEXT, device=rows.device)
        logits: Tensor = self.second(features.flatten(0, 1).index_select(0, around.flatten()).reshape(-1, len(CONTEXT) * CHANNELS))
        return logits

    def write(self, folder: Path) -> None:
        graph, x = Graph(self), "strip"
        for layer in self.stem:
            x = graph.layer(x, layer)
        for block in self.blocks:
            mixed = graph.layer(graph.op("Mul", x, "mask"), block.mix)
            x = graph.op("Add", x, graph.layer(graph.op("Relu", graph.layer(mixed, block.expand)), block.reduce))
        scale, shift = graph.scale_and_shift(self.norm)
        frames = graph.op("Transpose", graph.op("Reshape", x, graph.constant([CHANNELS, -1])))
        features = graph.op("Add", graph.op("Mul", frames, scale), shift)
        logits = graph.op("Reshape", graph.layer(features, self.first), graph.constant([-1, alphabet.FIRST_CLASSES + STYLES]))
        columns = [(0, alphabet.FIRST_CLASSES), (alphabet.FIRST_CLASSES, alphabet.FIRST_CLASSES + STYLES)]
        classes, styles = (graph.op("Slice", logits, graph.constant([a]), graph.constant([b]), graph.constant([1])) for a, b in columns)
        outputs = {"features": features, "classes": graph.op("Softmax", classes), "styles": styles}
        graph.save(folder / self.files[0], {"strip": [1, 1, HEIGHT, "width"], "mask": [1, 1, 1, "frames"]}, outputs)
        graph, x = Graph(self), "context"
        for layer in self.second:
            x = graph.layer(x, layer)
        graph.save(folder / self.files[1], {"context": ["characters", len(CONTEXT) * CHANNELS]}, {"names": graph.op("Softmax", x)})
