"""The recogniser: a convolutional trunk, a first head for every step, and a second head for wide characters."""

import torch
from torch import Tensor, nn

import alphabet

CHANNELS = 192
STYLES = 2  # monospaced, bold
STEPS_PER_FRAME = 2
# The second head reads these frames, counted from the character's centre.
CONTEXT = (-1, 0, 1)


def normalised(conv: nn.Conv2d) -> nn.Sequential:
    return nn.Sequential(conv, nn.BatchNorm2d(conv.out_channels, momentum=0.05))


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.mix = normalised(nn.Conv2d(CHANNELS, CHANNELS, (1, 7), padding=(0, 3), groups=CHANNELS, bias=False))
        self.expand = nn.Conv2d(CHANNELS, 2 * CHANNELS, 1)
        self.reduce = nn.Conv2d(2 * CHANNELS, CHANNELS, 1)

    def forward(self, frames: Tensor, mask: Tensor) -> Tensor:
        """The mask zeroes the gaps between lines, so that no line sees its neighbour in the strip."""
        change: Tensor = self.reduce(self.expand(self.mix(frames * mask)).relu_())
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
