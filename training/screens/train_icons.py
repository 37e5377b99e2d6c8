"""Trains the icon namer on the icon families, and reports how it names the families that it never saw."""

import random
from collections.abc import Iterator

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor
from torch.nn import functional

from fit import arguments, fit
from pool import Batch, Example, batch_of

from . import icons
from .composer import USUAL_ICONS
from .network import ICON_SIDE, IconNamer
from .spoil import Pixels
from .sprites import CLASSES, SPRITE, Sprite, sprites

# As in the engine: ink differs from the ground by this share of the most that any pixel does, and a name needs this probability.
INK_SHARE, SURE = 0.25, 0.5


def on_screen(rng: random.Random, sprite: Sprite) -> tuple[Pixels, NDArray[np.float32]]:
    """The icon as a screenshot shows it, and the colour behind it."""
    pixels, _, colored = sprite
    side, grey = int(11 * 4 ** rng.random() ** 1.5), rng.choice([255, rng.randint(215, 255), rng.randint(0, 60)])
    shifted = cv2.copyMakeBorder(pixels, *(rng.randint(3, 6) for _ in range(4)), cv2.BORDER_CONSTANT)
    small = cv2.resize(shifted, (side + 2, side + 2), interpolation=cv2.INTER_AREA).astype(np.float32)
    cover = (small[:, :, 3:] / 255) ** rng.uniform(0.7, 1.3)
    ground, ink = np.full(3, grey, np.float32), np.array([rng.randrange(256) for _ in range(3)], np.float32)
    if rng.random() < 0.5 or abs(ink.mean() - grey) < 40:
        ink[:] = abs(grey - rng.randint(70, 200)) if grey > 127 else grey + rng.randint(70, 195)
    shown = ground * (1 - cover) + (small[:, :, :3] if colored else ink * cover)
    if not colored and rng.random() < 0.15:
        # A mark on a solid shape is often white, whatever is behind the shape.
        outside = np.pad((cover[:, :, 0] > 0.5).astype(np.uint8), 1)
        cv2.floodFill(outside, None, (0, 0), 1)
        holes = (1 - outside[1:-1, 1:-1, None]).astype(np.float32)
        shown += holes * (1 - cover) * (255 - ground) * (holes.mean() < 0.12)
    result: Pixels = shown.clip(0, 255).astype(np.uint8)
    if rng.random() < 0.04:
        cv2.circle(result, (side * 5 // 6, side // 4), side // 6 + 1, (240, 60, 60), -1, cv2.LINE_AA)
    if rng.random() < 0.2:
        result = cv2.GaussianBlur(result, (3, 3), rng.uniform(0.3, 0.8))
    if rng.random() < 0.2:
        result = cv2.imdecode(cv2.imencode(".jpg", result, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(45, 92)])[1], cv2.IMREAD_COLOR)
    return result, ground


def crop(rng: random.Random, pixels: Pixels, ground: NDArray[np.float32]) -> NDArray[np.float32]:
    """The ink in the middle of a square: its distance from the ground, and whether it is lighter or darker."""
    change = pixels - ground
    distance = np.maximum(np.maximum(abs(change[:, :, 0]), abs(change[:, :, 1])), abs(change[:, :, 2]))
    most = max(distance.max(), 1)
    x, y, width, height = cv2.boundingRect((distance >= most * INK_SHARE).astype(np.uint8))
    side = (max(width, height) + 2) * rng.uniform(0.95, 1.06)
    left, top = (start + length / 2 - side / 2 + rng.gauss(0, 0.025) * side + SPRITE for start, length in ((x, width), (y, height)))
    planes = (Image.fromarray(cv2.copyMakeBorder(plane / most, *[SPRITE] * 4, cv2.BORDER_CONSTANT)) for plane in (distance, change.mean(2)))
    return np.stack(
        [
            np.asarray(plane.resize((ICON_SIDE, ICON_SIDE), Image.Resampling.BILINEAR, (left, top, left + side, top + side)))
            for plane in planes
        ]
    )


def example(rng: random.Random, sprite: Sprite) -> Example:
    return {"crops": crop(rng, *on_screen(rng, sprite)), "names": np.array(sprite[1])}


def examples(seed: int) -> Iterator[Example]:
    rng, by_class = random.Random(seed), [list[Sprite]() for _ in CLASSES]
    for sprite in sprites(held_out=False):
        by_class[sprite[1]].append(sprite)
    weights = [len(members) ** 0.65 * (2 if name in USUAL_ICONS else 1) for name, members in zip(CLASSES, by_class, strict=True)]
    while True:
        yield from (example(rng, rng.choice(members)) for members in rng.choices(by_class, weights, k=100))


def report(model: IconNamer) -> str:
    rng = random.Random(0)
    crops, wanted = batch_of([example(rng, sprite) for sprite in sprites(held_out=True)]).values()
    with torch.no_grad():
        chance, named = model.eval()(crops).softmax(1).max(1)
    listed, given = wanted < len(icons.NAMES), (named < len(icons.NAMES)) & (chance >= SURE)
    right = (given & (named == wanted)).sum()
    return (
        f"held-out families: {right / listed.sum():.1%} of {listed.sum()} listed icons named right, and {right / given[listed].sum():.1%} "
        f"of their names right; {given[~listed].float().mean():.1%} of {(~listed).sum()} unlisted icons given a name"
    )


def main() -> None:
    args = arguments(__doc__, batch=192, reuse=4).parse_args()
    torch.manual_seed(args.seed)
    model = IconNamer()

    def step(batch: Batch) -> dict[str, Tensor]:
        return {"names": functional.cross_entropy(model(batch["crops"]).float(), batch["names"], label_smoothing=0.01)}

    fit(model, examples, step, args)
    print(report(model))


if __name__ == "__main__":
    main()
