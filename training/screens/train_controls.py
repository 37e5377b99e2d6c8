"""Trains the control reader, which tells a control's kind and state from close up, on folders of drawn pages."""

import json
import random
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

from .fit import arguments, fit
from .network import CONTROL_SIDE, CONTROL_STATES, ControlReader
from .records import share_inside
from .spoil import Item, Pixels
from .targets import KINDS

BATCH = 96
# As in the engine, in ems: the margin around a control, the least side of a window, and the most that is shown of its height.
MARGIN, LEAST_SIDE, MOST_HEIGHT = 0.35, 1.8, 3.2
# How far the engine's box is off, in ems, and by what factor its em is.
BOX_ERROR, EM_ERROR = 0.07, 1.18
# The class, and whether each state holds.
Label = list[int]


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
    """Boxes that hold no control: icons, avatars, padded text, and places in drawings."""
    boxes = [item["box"] for item in items if item["kind"] in ("icon", "ignore")]
    boxes = rng.sample(boxes, min(len(boxes), 7))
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


def examples(rng: random.Random, folder: Path) -> list[tuple[Pixels, Label]]:
    found = []
    for record in map(json.loads, (folder / "truth.jsonl").read_text(encoding="utf-8").splitlines()):
        picture, em = Image.open(folder / record["image"]).convert("RGB"), record["em"]
        labelled = [(box, [0] * (1 + len(CONTROL_STATES))) for box in others(rng, record["items"], em)]
        for item in record["items"]:
            if item["kind"] in KINDS and item["kind"] != "tab" and item["whole"] and not item.get("dimmed"):
                states = [item.get("state") == state or bool(item.get(state)) for state in CONTROL_STATES]
                labelled += [(item["box"], [KINDS.index(item["kind"]) + 1, *states])] * (1 + any(states[1:]))
        for box, label in labelled:
            rough = [value + rng.gauss(0, BOX_ERROR * em) for value in box]
            found.append((windows(picture, rough, em * EM_ERROR ** rng.uniform(-1, 1)), label))
    return found


def planes(crops: Pixels) -> Tensor:
    """Luma, two of chroma, and how far the luma is from the top left's, stretched so that faint borders show."""
    red, green, blue = torch.from_numpy(crops).float().unbind(3)
    luma = 0.299 * red + 0.587 * green + 0.114 * blue
    change = luma - luma[:, :1, :1]
    return torch.stack([(luma - 128) / 64, (blue - luma) / 64, (red - luma) / 64, change.sign() * change.abs().sqrt() / 6], 3).permute(
        0, 3, 1, 2
    )


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    args = parser.parse_args()
    torch.manual_seed(args.seed)
    rng, model = random.Random(args.seed), ControlReader()
    pool = [example for folder in args.folders for example in examples(rng, folder)]

    def step() -> dict[str, Tensor]:
        chosen = rng.choices(pool, k=BATCH)
        # Swapped channels give other hues.
        crops = np.stack([crop for crop, _ in chosen])[..., rng.choice([[0, 1, 2], rng.sample(range(3), 3)])]
        labels = torch.tensor([label for _, label in chosen])
        kinds, states = model(planes(crops)).split([len(KINDS) + 1, len(CONTROL_STATES)], 1)
        is_control = (labels[:, :1] > 0).float()
        return {
            "kinds": functional.cross_entropy(kinds, labels[:, 0], label_smoothing=0.01),
            "states": len(CONTROL_STATES) * functional.binary_cross_entropy_with_logits(states, labels[:, 1:].float(), is_control),
        }

    fit(model, step, args)


if __name__ == "__main__":
    main()
