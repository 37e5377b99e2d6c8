"""Trains the line finder, which marks the middle of each line of text in a scene. `src/ocr/builtin/finder.rs` reads its answers."""

import math
import random
from collections.abc import Iterator

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from compose import Composer
from fit import arguments, fit
from pool import Batch, Example
from screens.network import CellNetwork
from stage import HEIGHT, WIDTH, Placed, Stage, span

# Pixels along the side of a cell of the output. The core of a line is marked twice as finely, in the first four planes.
CELL = 4
WATERMARK, LOG_EM, COSINE, SINE, COLUMN, OUTPUTS = range(4, 10)
# In ems: the height of a line's core, and how far it stops short of the ends of the ink.
CORE_HEIGHT, CORE_INSET = 0.34, 0.1
# The em in pixels whose log is given as zero.
USUAL_EM = 20


def fill(plane: np.ndarray, corners: np.ndarray, pixel: int, value: float) -> None:
    cv2.fillConvexPoly(plane, ((corners / pixel - 0.5) * 16).round().astype(np.int32), value, shift=4)


def answers(placed: list[Placed]) -> Example:
    """The planes of the output, then one that is 1 where a line's size and direction are asked for."""
    core, cells = np.zeros((HEIGHT // 2, WIDTH // 2), np.float32), np.zeros((OUTPUTS + 1, HEIGHT // CELL, WIDTH // CELL), np.float32)
    for each in sorted(placed, key=lambda each: each.role != "watermark"):
        (left, right), size = span(each.line), each.line.size
        inset = min(CORE_INSET * size, (right - left) / 4)
        corners = each.band(left + inset, right - inset, CORE_HEIGHT)
        if each.role == "watermark":
            fill(cells[WATERMARK], corners, CELL, 1)
        else:
            fill(core, corners, 2, 1)
        along, em = corners[1] - corners[0], np.linalg.norm(corners[3] + corners[2] - corners[1] - corners[0]) / 2 / CORE_HEIGHT
        values = math.log(em / USUAL_EM), *(along / max(1e-6, float(np.linalg.norm(along)))), each.role == "column", 1
        for plane, value in zip(cells[LOG_EM:], values, strict=True):
            fill(plane, corners, CELL, float(value))
    cells[:4] = core.reshape(HEIGHT // CELL, 2, WIDTH // CELL, 2).transpose(1, 3, 0, 2).reshape(4, *cells.shape[1:])
    return {"cells": cells.astype(np.float16)}


def examples(seed: int) -> Iterator[Example]:
    rng = random.Random(seed)
    stage = Stage(rng, np.random.default_rng(seed), Composer(rng, held_out=False))
    while True:
        pixels, placed = stage.scene(new_lines=1)
        yield {"pixels": pixels} | answers(placed)


def losses(model: CellNetwork, batch: Batch) -> dict[str, Tensor]:
    pixels, wanted = (batch["pixels"][..., torch.randperm(3).tolist()] - 128.0) / 64, batch["cells"].float()
    chances = torch.rand(2, len(pixels), 1, 1, 1, device=pixels.device)
    pixels = pixels * (0.6 + 0.5 * chances[0]) * torch.where(chances[1] < 0.15, -1, 1)
    found, asked = model(pixels.permute(0, 3, 1, 2)).float(), wanted[:, OUTPUTS]
    cores = functional.binary_cross_entropy_with_logits(found[:, :LOG_EM], wanted[:, :LOG_EM], 1 + 0.5 * wanted[:, :LOG_EM])
    errors = functional.smooth_l1_loss(found[:, LOG_EM:COLUMN], wanted[:, LOG_EM:COLUMN], reduction="none", beta=0.05)
    column = functional.binary_cross_entropy_with_logits(found[:, COLUMN], wanted[:, COLUMN], reduction="none")
    share = asked / asked.sum().clamp_min(1)
    return {"cores": 15 * cores, "em": 2 * (errors[:, 0] * share).sum(), "direction": ((errors[:, 1:].sum(1) + column) * share).sum()}


def main() -> None:
    args = arguments(__doc__, batch=3, reuse=4).parse_args()
    torch.manual_seed(args.seed)
    model = CellNetwork("finder.onnx", 3, [24, 40, 64, 96], OUTPUTS)
    torch.nn.init.constant_(model.head[-1].bias[:LOG_EM], -3)
    fit(model, examples, lambda batch: losses(model, batch), args)


if __name__ == "__main__":
    main()
