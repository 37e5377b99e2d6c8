"""The recogniser: a convolutional trunk, a first head for every step, and a second head for wide characters."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

import alphabet

CHANNELS = 192
REACH = 3  # frames that a block sees on each side
STYLES = 2  # monospaced, bold
STEPS_PER_FRAME = 2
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
        rows, padded = gradient[0, :, 0].T, functional.pad(frames[0, :, 0].T, (0, 0, REACH, REACH))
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


class Recogniser(nn.Module):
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
        self.first = nn.Linear(CHANNELS, STEPS_PER_FRAME * (alphabet.FIRST_CLASSES + STYLES))
        self.second = nn.Sequential(
            nn.Linear(len(CONTEXT) * CHANNELS, 640),
            nn.ReLU(inplace=True),
            nn.Linear(640, 160),
            nn.LayerNorm(160),
            nn.Linear(160, len(alphabet.second_head())),
        )

    def forward(self, strip: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """From [1, 1, 20, width] and [1, 1, 1, frames] to features [frames, channels] and logits [steps, classes + styles]."""
        frames = self.stem(strip)
        for block in self.blocks:
            frames = block(frames, mask)
        features = self.norm(frames).permute(0, 2, 3, 1).reshape(-1, CHANNELS)
        return features, self.first(features).reshape(-1, alphabet.FIRST_CLASSES + STYLES)

    def name(self, features: Tensor, frames: Tensor) -> Tensor:
        """Second-head logits for the characters centred on `frames`."""
        around = (frames[:, None] + torch.tensor(CONTEXT)).flatten()
        logits: Tensor = self.second(features.index_select(0, around).reshape(len(frames), -1))
        return logits
