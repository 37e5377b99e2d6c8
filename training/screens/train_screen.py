"""Trains the screen model on folders of drawn pages. Pages that are added while it runs are used too."""

import json
import math
import random
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from . import targets
from .fit import arguments, fit
from .network import ScreenModel
from .spoil import Pixels
from .targets import CELL, CONTROL_EDGES, FLAG, ICON, ICON_EDGES, KINDS, OUTPUTS, PLANES, Maps

# Of a batch, in cells.
CROPS, CROP_ROWS, CROP_COLUMNS = 4, 72, 96
# The engine's measure of the body text can be off by this factor.
SCALE_ERROR = 1.22
MOST_PAGES_IN_MEMORY = 3400


class Pages:
    def __init__(self, folders: list[Path], rng: random.Random) -> None:
        self.folders, self.rng = folders, rng
        self.offsets = dict.fromkeys(folders, 0)
        self.lines: list[tuple[Path, bytes]] = []
        self.waiting: list[tuple[Path, bytes]] = []
        self.ready: list[tuple[Pixels, Maps]] = []

    def prepare_one(self) -> None:
        """Takes in a new page or, when there is none, an old one at a new scale."""
        for folder in self.folders:
            with (folder / "truth.jsonl").open("rb") as file:
                file.seek(self.offsets[folder])
                new = [(folder, line) for line in file if line.endswith(b"\n")]
            self.offsets[folder] += sum(len(line) for _, line in new)
            self.lines += new
            self.waiting += new
        folder, line = self.waiting.pop(self.rng.randrange(len(self.waiting))) if self.waiting else self.rng.choice(self.lines)
        record: dict[str, Any] = json.loads(line)
        step = max(1, record["em"] / targets.INPUT_EM * SCALE_ERROR ** self.rng.uniform(-1, 1))
        planes = targets.planes(cv2.imread(str(folder / record["image"]), cv2.IMREAD_COLOR_RGB), step)
        if len(self.ready) >= min(len(self.lines), MOST_PAGES_IN_MEMORY):
            self.ready.pop(0)
        self.ready.append((planes, targets.answers(record["items"], planes.shape[1] // CELL, planes.shape[2] // CELL, step)))

    def recoloured(self, planes: Pixels) -> Tensor:
        """Scaled as the engine scales it, with the contrast and the hues changed, and at times light for dark."""
        rng, x = self.rng, torch.from_numpy(planes).float()
        contrast, turn = rng.choice([1, rng.uniform(0.7, 1.1)]), rng.choice([0, rng.uniform(0, 2 * math.pi)])
        luma = (x[0] - 128) * (contrast * rng.choice([1, 1, 1, -1]) / 64)
        blue, red = (x[1:3] - 128) * (rng.uniform(0.7, 1.1) / 32)
        cos, sin = math.cos(turn), math.sin(turn)
        return torch.stack([luma, cos * blue - sin * red, sin * blue + cos * red, x[3] * (math.sqrt(contrast) / 96)])

    def batch(self) -> tuple[Tensor, Tensor]:
        """Each crop is filled from the left with parts of pages."""
        inputs = torch.zeros(CROPS, PLANES, CROP_ROWS * CELL, CROP_COLUMNS * CELL)
        wanted = torch.zeros(2, CROPS, OUTPUTS, CROP_ROWS, CROP_COLUMNS)
        for crop in range(CROPS):
            filled = 0
            while CROP_COLUMNS - filled > 20:
                planes, maps = self.rng.choice(self.ready)
                rows, columns = min(CROP_ROWS, maps.shape[2]), min(CROP_COLUMNS - filled, maps.shape[3])
                top, left = (
                    int(np.clip(self.rng.randint(-8, spare + 8), 0, spare)) for spare in (maps.shape[2] - rows, maps.shape[3] - columns)
                )
                part = planes[:, top * CELL : (top + rows) * CELL, left * CELL : (left + columns) * CELL]
                inputs[crop, :, : rows * CELL, filled * CELL : (filled + columns) * CELL] = self.recoloured(part)
                wanted[:, crop, :, :rows, filled : filled + columns] = torch.from_numpy(maps[:, :, top : top + rows, left : left + columns])
                filled += columns + 2
        return inputs.contiguous(memory_format=torch.channels_last), wanted


def losses(cells: Tensor, values: Tensor, weights: Tensor) -> dict[str, Tensor]:
    kinds, control_edges, icon, icon_edges, traits = cells.contiguous().split([len(KINDS) + 1, 4, 1, 4, len(FLAG)], 1)

    def flags(found: Tensor, planes: slice) -> Tensor:
        return functional.binary_cross_entropy_with_logits(found, values[:, planes], weights[:, planes], reduction="sum")

    def edges(found: Tensor, planes: slice) -> Tensor:
        return (functional.smooth_l1_loss(found, values[:, planes], reduction="none", beta=0.1) * weights[:, planes]).sum()

    parts = {
        "kinds": (functional.cross_entropy(kinds, values[:, 0].long(), reduction="none") * weights[:, 0]).sum(),
        "edges": 0.7 * (edges(control_edges, CONTROL_EDGES) + edges(icon_edges, ICON_EDGES)),
        "icons": flags(icon, slice(ICON, ICON + 1)),
        "traits": flags(traits, slice(ICON_EDGES.stop, OUTPUTS)),
    }
    return {name: 10 * loss / values[:, 0].numel() for name, loss in parts.items()}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    args = parser.parse_args()
    torch.manual_seed(args.seed)
    cv2.setNumThreads(1)
    pages, model = Pages(args.folders, random.Random(args.seed)), ScreenModel()
    torch.nn.init.constant_(model.head[-1].bias[ICON : ICON + 1], -3)
    torch.nn.init.constant_(model.head[-1].bias[ICON_EDGES.stop :], -3)
    torch.nn.init.constant_(model.head[-1].bias[:1], 4)
    for _ in range(150):
        pages.prepare_one()

    def step() -> dict[str, Tensor]:
        for _ in range(2 if pages.waiting else pages.rng.random() < 0.25):
            pages.prepare_one()
        inputs, (values, weights) = pages.batch()
        return losses(model(inputs), values, weights)

    fit(model, step, args)


if __name__ == "__main__":
    main()
