"""The two readers. Each has a convolutional trunk, a first head for every step, and a second head for wide characters."""

from pathlib import Path

import torch
from torch import Tensor, nn

import alphabet
from degrade import HEIGHT
from fit import Network
from generate import FRAME, STEP, ZOOM
from onnx_graph import Graph

REACH = 3  # frames that a block sees on each side
# The logits of monospaced, bold and serif; (weight - 400) / 300; and the log of the em over the crop's height.
STYLES = 5
# The second head reads these frames, counted from the character's centre.
CONTEXT = (-1, 0, 1)


def normalised(conv: nn.Conv2d) -> nn.Sequential:
    return nn.Sequential(conv, nn.BatchNorm2d(conv.out_channels, momentum=0.05))


class Block(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.mix = normalised(nn.Conv2d(channels, channels, (1, 2 * REACH + 1), padding=(0, REACH), groups=channels, bias=False))
        self.expand = nn.Conv2d(channels, 2 * channels, 1)
        self.reduce = nn.Conv2d(2 * channels, channels, 1)

    def forward(self, frames: Tensor, mask: Tensor) -> Tensor:
        """The mask zeroes the gaps between lines, so that no line sees its neighbour in the strip."""
        change: Tensor = self.reduce(self.expand(self.mix(frames * mask.to(frames.dtype))).relu_())
        return frames + change


class Reader(Network):
    def __init__(self, name: str, height: int, stem: list[nn.Conv2d], blocks: int, namer: tuple[int, int, int]) -> None:
        super().__init__()
        self.name, self.height, self.channels, self.names = name, height, stem[-1].out_channels, namer[-1]
        self.files = (f"{name}-reader.onnx", f"{name}-namer.onnx")
        self.stem = nn.Sequential(stem[0], *(layer for conv in stem[1:] for layer in (nn.ReLU(inplace=True), normalised(conv))))
        self.blocks = nn.ModuleList(Block(self.channels) for _ in range(blocks))
        self.norm = nn.BatchNorm2d(self.channels, momentum=0.05)
        self.first = nn.Linear(self.channels, FRAME // STEP * (alphabet.FIRST_CLASSES + STYLES))
        self.second = nn.Sequential(
            nn.Linear(len(CONTEXT) * self.channels, namer[0]),
            nn.ReLU(inplace=True),
            nn.Linear(namer[0], namer[1]),
            nn.LayerNorm(namer[1]),
            nn.Linear(namer[1], namer[2]),
        )

    def outputs(self) -> list[nn.Module]:
        return [self.first, self.second[-1]]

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
        logits: Tensor = self.second(features.flatten(0, 1).index_select(0, around.flatten()).reshape(-1, len(CONTEXT) * self.channels))
        return logits

    def write(self, folder: Path) -> None:
        graph, x = Graph(self), "strip"
        for layer in self.stem:
            x = graph.layer(x, layer)
        for block in self.blocks:
            mixed = graph.layer(graph.op("Mul", x, "mask"), block.mix)
            x = graph.op("Add", x, graph.layer(graph.op("Relu", graph.layer(mixed, block.expand)), block.reduce))
        scale, shift = graph.scale_and_shift(self.norm)
        frames = graph.op("Transpose", graph.op("Reshape", x, graph.constant([self.channels, -1])))
        features = graph.op("Add", graph.op("Mul", frames, scale), shift)
        logits = graph.op("Reshape", graph.layer(features, self.first), graph.constant([-1, alphabet.FIRST_CLASSES + STYLES]))
        columns = [(0, alphabet.FIRST_CLASSES), (alphabet.FIRST_CLASSES, alphabet.FIRST_CLASSES + STYLES)]
        classes, styles = (graph.op("Slice", logits, graph.constant([a]), graph.constant([b]), graph.constant([1])) for a, b in columns)
        outputs = {"features": features, "classes": graph.op("Softmax", classes), "styles": styles}
        graph.save(folder / self.files[0], {"strip": [1, 1, self.height, "width"], "mask": [1, 1, 1, "frames"]}, outputs)
        graph, x = Graph(self), "context"
        for layer in self.second:
            x = graph.layer(x, layer)
        graph.save(folder / self.files[1], {"context": ["characters", len(CONTEXT) * self.channels]}, {"names": graph.op("Softmax", x)})


def quick() -> Reader:
    """It reads every line. Its last name stands for all the characters that it does not know."""
    stem = [nn.Conv2d(1, 24, 4, 2, 1), nn.Conv2d(24, 48, 3, 2, 1, bias=False), nn.Conv2d(48, 80, 3, (2, 1), 1, bias=False)]
    names = len(alphabet.NOT_HAN) + alphabet.COMMON_HAN + 1
    return Reader("quick", HEIGHT, [*stem, nn.Conv2d(80, 144, (3, 1), bias=False)], 4, (448, 128, names))


def careful() -> Reader:
    """It reads what the quick one is unsure of, half as large again."""
    stem = [nn.Conv2d(1, 32, 4, 2, 1), nn.Conv2d(32, 80, (3, 5), (2, 3), 1, bias=False), nn.Conv2d(80, 112, 3, (2, 1), 1, bias=False)]
    return Reader(
        "careful", int(HEIGHT * ZOOM), [*stem, nn.Conv2d(112, 224, (4, 1), bias=False)], 7, (768, 160, len(alphabet.second_head()))
    )
