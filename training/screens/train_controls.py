"""Trains the control reader, which tells a control's kind and state from close up, on folders of drawn pages."""

import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

from fit import arguments, fit
from pool import Batch, Example

from .network import CONTROL_SIDE, CONTROL_STATES, ControlReader
from .records import endless, share_inside
from .spoil import Item, Pixels
from .targets import KINDS

# As in the engine, in ems: the margin around a control, the least side of a window, and the most that is shown of its height.
MARGIN, LEAST_SIDE, MOST_HEIGHT = 0.35, 1.8, 3.2
# How far the engine's box is off, in ems, and by what factor its em is.
BOX_ERROR, EM_ERROR = 0.07, 1.18


def windows(picture: Image.Image, box: list[float], em: float) -> Pixels:
    """The left end of a box, twice as wide as it is high, then its middle and its right end. `src/screen/controls.rs` cuts the same."""
    x, y, width, height = box[0], box[1], box[2], min(box[3], MOST_HEIGHT * em)
    side = round(max(height + 2 * MARGIN * em, LEAST_SIDE * em))
    top, middle = round(y + (height - side) / 2), round(x + (width - side) / 2)
    parts = [(min(round(x - MARGIN * em), middle), 2), (middle, 1), (max(round(x + width + MARGIN * em) - side, middle), 1)]
    crops = (
        picture.crop((left, top, left + count * side, top + side)).resize((count * CONTROL_SIDE, CONTROL_SIDE), 2) for left, count in parts
    )
    return np.concatenate([np.asarray(crop) for crop in crops], axis=1)


def others(rng: random.Random, items: list[Item], em: float) -> list[list[float]]:
    """Boxes that hold no control: icons, avatars, alerts, chat bubbles, nodes, padded text, and places in drawings."""
    boxes = [item["box"] for item in items if item["kind"] in ("icon", "ignore")]
    boxes = rng.sample(boxes, min(len(boxes), 7))
    alike = [item["box"] for item in items if item["kind"] == "look-alike" and item["whole"]]
    boxes += rng.sample(alike, min(len(alike), 5))
    texts = [item["box"] for item in items if item["kind"] == "text" and item["box"][3] < 3 * em]
    for x, y, width, height in rng.sample(texts, min(len(texts), 7)):
        across, down, more = rng.uniform(0.3, 1.5) * em, rng.uniform(0.1, 0.7) * em, rng.choice([0, 0, 8]) * em
        beside = [x - 1.4 * em, y + height / 2 - em / 2, em, em]
        boxes.append(rng.choice([[x - across, y - down, width + 2 * across + more, height + 2 * down]] * 2 + [beside]))
    for x, y, width, height in (item["box"] for item in items if item["kind"] in ("chart", "diagram", "picture")):
        boxes += [
            [x + rng.random() * width, y + rng.random() * height, rng.choice([1, 2, 6]) * em, rng.uniform(1, 2) * em] for _ in range(3)
        ]
    controls = [item["box"] for item in items if item["kind"] in KINDS and item["kind"] != "tab"]
    return [box for box in boxes if not any(min(share_inside(box, other), share_inside(other, box)) > 0.15 for other in controls)]


def examples(folders: list[Path], seed: int) -> Iterator[Example]:
    """A label is the class, then whether each state holds."""
    rng = random.Random(seed)
    for pixels, items, em in endless(rng, folders):
        picture = Image.fromarray(pixels)
        labelled = [(box, [0] * (1 + len(CONTROL_STATES))) for box in others(rng, items, em)]
        for item in items:
            if item["kind"] in KINDS and item["kind"] != "tab" and item["whole"] and not item.get("dimmed"):
                states = [item.get("state") == state or bool(item.get(state)) for state in CONTROL_STATES]
                labelled += [(item["box"], [KINDS.index(item["kind"]) + 1, *states])] * (1 + any(states[1:]))
        for box, label in labelled * 2:
            rough = [value + rng.gauss(0, BOX_ERROR * em) for value in box]
            yield {"crops": windows(picture, rough, em * EM_ERROR ** rng.uniform(-1, 1)), "labels": np.array(label)}


def planes(crops: Tensor) -> Tensor:
    """Luma, two of chroma, and how far the luma is from the top left's, stretched so that faint borders show."""
    red, green, blue = crops.unbind(3)
    luma = 0.299 * red + 0.587 * green + 0.114 * blue
    change = luma - luma[:, :1, :1]
    return torch.stack([(luma - 128) / 64, (blue - luma) / 64, (red - luma) / 64, change.sign() * change.abs().sqrt() / 6], 3).permute(
        0, 3, 1, 2
    )


def main() -> None:
    parser = arguments(__doc__, batch=96, reuse=6)
    parser.add_argument("folders", type=Path, nargs="+")
    args = parser.parse_args()
    torch.manual_seed(args.seed)
    rng, model = random.Random(args.seed), ControlReader()

    def step(batch: Batch) -> dict[str, Tensor]:
        # Swapped channels give other hues, and a mix with grey gives other themes' strength of colour.
        crops, labels = batch["crops"][..., rng.choice([[0, 1, 2], rng.sample(range(3), 3)])].float(), batch["labels"]
        crops = crops.lerp(crops.mean(3, keepdim=True), 0.3 * torch.rand_like(crops[:, :1, :1, :1]) ** 2)
        kinds, states = model(planes(crops)).float().split([len(KINDS) + 1, len(CONTROL_STATES)], 1)
        is_control = (labels[:, :1] > 0).float()
        return {
            "kinds": functional.cross_entropy(kinds, labels[:, 0], label_smoothing=0.01),
            "states": len(CONTROL_STATES) * functional.binary_cross_entropy_with_logits(states, labels[:, 1:].float(), is_control),
        }

    fit(model, lambda seed: examples(args.folders, seed), step, args)


if __name__ == "__main__":
    main()
