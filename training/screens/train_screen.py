"""Trains the screen model on folders of drawn pages. Pages that are added while it runs are used too."""

import math
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fit import arguments, fit
from pool import Batch, Example

from . import records, targets
from .network import CellNetwork
from .targets import CELL, CONTROL_EDGES, FLAG, ICON, ICON_EDGES, KINDS, OUTPUTS, PLANES

# Of an example, in cells. Each step trains on a part that is `TRIM` cells smaller, so that it meets the strides anew.
ROWS, COLUMNS, TRIM = 80, 104, 8
# The engine's measure of the body text can be off by this factor.
SCALE_ERROR = 1.22


def sheets(folders: list[Path], seed: int) -> Iterator[Example]:
    """Each is filled from the left with parts of recent pages."""
    rng, recent = random.Random(seed), []
    for pixels, items, em in records.endless(rng, folders):
        step = max(1, em / targets.INPUT_EM * SCALE_ERROR ** rng.uniform(-1, 1))
        page = targets.planes(pixels, step)
        recent.append((page, targets.answers(items, page.shape[1] // CELL, page.shape[2] // CELL, step)))
        del recent[:-40]
        for _ in range(2):
            inputs, wanted = (
                np.full((PLANES, ROWS * CELL, COLUMNS * CELL), 128, np.uint8),
                np.zeros((2, OUTPUTS, ROWS, COLUMNS), np.float16),
            )
            inputs[-1], filled = 0, 0
            while COLUMNS - filled > 20:
                planes, maps = rng.choice(recent)
                rows, columns = min(ROWS, maps.shape[2]), min(COLUMNS - filled, maps.shape[3])
                top, left = (int(np.clip(rng.randint(-8, spare + 8), 0, spare)) for spare in np.subtract(maps.shape[2:], (rows, columns)))
                part = planes[:, top * CELL : (top + rows) * CELL, left * CELL : (left + columns) * CELL]
                inputs[:, : rows * CELL, filled * CELL : (filled + columns) * CELL] = part
                wanted[:, :, :rows, filled : filled + columns] = maps[:, :, top : top + rows, left : left + columns]
                filled += columns + 2
            yield {"planes": inputs, "wanted": wanted}


def recoloured(planes: Tensor) -> Tensor:
    """Scaled as the engine scales it, with the contrast and the hues changed, and at times light for dark."""
    x, chances = planes.float(), torch.rand(6, len(planes), 1, 1, device=planes.device)
    contrast, turn = (0.7 + 0.4 * chances[0]).where(chances[1] < 0.5, 1), 2 * math.pi * chances[2] * (chances[3] < 0.5)
    luma = (x[:, 0] - 128) * contrast * torch.where(chances[4] < 0.25, -1, 1) / 64
    blue, red = ((x[:, plane] - 128) * (0.7 + 0.4 * chances[5]) / 32 for plane in (1, 2))
    hues = turn.cos() * blue - turn.sin() * red, turn.sin() * blue + turn.cos() * red
    return torch.stack([luma, *hues, x[:, 3] * contrast.sqrt() / 96], 3).permute(0, 3, 1, 2)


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
    parser = arguments(__doc__, batch=4, reuse=8)
    parser.add_argument("folders", type=Path, nargs="+")
    args = parser.parse_args()
    torch.manual_seed(args.seed)
    rng, model = random.Random(args.seed), CellNetwork("screen.onnx", PLANES, [32, 48, 64, 96], OUTPUTS)
    torch.nn.init.constant_(model.head[-1].bias[ICON : ICON + 1], -3)
    torch.nn.init.constant_(model.head[-1].bias[ICON_EDGES.stop :], -3)
    torch.nn.init.constant_(model.head[-1].bias[:1], 4)

    def step(batch: Batch) -> dict[str, Tensor]:
        top, left = (max(0, rng.randint(-TRIM // 2, TRIM)) for _ in range(2))
        planes = batch["planes"][:, :, top * CELL : (ROWS - TRIM + top) * CELL, left * CELL : (COLUMNS - TRIM + left) * CELL]
        values, weights = batch["wanted"][..., top : ROWS - TRIM + top, left : COLUMNS - TRIM + left].float().unbind(1)
        return losses(model(recoloured(planes)).float(), values, weights)

    fit(model, lambda seed: sheets(args.folders, seed), step, args)


if __name__ == "__main__":
    main()
