"""Trains the icon namer on the icon families, and reports how it names the families that it never saw."""

import html
import io
import random

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from playwright.sync_api import sync_playwright
from torch import Tensor
from torch.nn import functional

from paths import CACHE

from . import icons
from .composer import USUAL_ICONS
from .fit import arguments, fit
from .network import ICON_SIDE, IconNamer
from .render import launch
from .spoil import Pixels

SPRITE, SPRITES_ACROSS = 48, 32
BATCH = 192
# As in the engine: ink differs from the ground by this share of the most that any pixel does, and a name needs this probability.
INK_SHARE, SURE = 0.25, 0.5
CLASSES = [*icons.NAMES, icons.UNLISTED]
# Each icon as premultiplied RGBA, with its class and whether it has colours of its own.
Sprite = tuple[Pixels, int, bool]


def draw_sprites(drawings: list[icons.Icon]) -> Pixels:
    sheets = []
    with sync_playwright() as playwright:
        tab = launch(playwright).new_page(viewport={"width": SPRITE * SPRITES_ACROSS, "height": SPRITE * SPRITES_ACROSS})
        for first in range(0, len(drawings), SPRITES_ACROSS**2):
            # Gradients are found by ids, which icons share, so an icon that has any is an image of its own.
            tags = (
                f'<img src="data:image/svg+xml,{html.escape(icon.svg.replace("%", "%25").replace("#", "%23"))}">'
                if " id=" in icon.svg
                else icon.svg
                for icon in drawings[first : first + SPRITES_ACROSS**2]
            )
            style = f"body {{ margin: 0; display: flex; flex-wrap: wrap }} body > * {{ width: {SPRITE}px; height: {SPRITE}px }}"
            tab.set_content(f"<!doctype html><style>{style}</style><body>{''.join(tags)}")
            sheet = np.array(Image.open(io.BytesIO(tab.screenshot(omit_background=True))).convert("RGBA").convert("RGBa"))
            sheets.append(sheet.reshape(SPRITES_ACROSS, SPRITE, SPRITES_ACROSS, SPRITE, 4).swapaxes(1, 2).reshape(-1, SPRITE, SPRITE, 4))
    return np.concatenate(sheets)[: len(drawings)]


def sprites(held_out: bool) -> list[Sprite]:
    drawings = [icon for family in icons.families(held_out).values() for named in family.values() for icon in named]
    saved = CACHE / f"sprites-{len(drawings)}.npy"
    if not saved.exists():
        np.save(saved, draw_sprites(drawings))
    pairs = zip(np.load(saved), drawings, strict=True)
    return [(pixels, CLASSES.index(icon.name), icon.family in icons.COLORED) for pixels, icon in pairs if pixels[:, :, 3].max() > 200]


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


def examples(rng: random.Random, chosen: list[Sprite]) -> tuple[Tensor, Tensor]:
    return torch.from_numpy(np.stack([crop(rng, *on_screen(rng, sprite)) for sprite in chosen])), torch.tensor([s[1] for s in chosen])


def report(model: IconNamer) -> str:
    crops, wanted = examples(random.Random(0), sprites(held_out=True))
    with torch.no_grad():
        chance, named = model.eval()(crops).softmax(1).max(1)
    listed, given = wanted < len(icons.NAMES), (named < len(icons.NAMES)) & (chance >= SURE)
    right = (given & (named == wanted)).sum()
    return (
        f"held-out families: {right / listed.sum():.1%} of {listed.sum()} listed icons named right, and {right / given[listed].sum():.1%} "
        f"of their names right; {given[~listed].float().mean():.1%} of {(~listed).sum()} unlisted icons given a name"
    )


def main() -> None:
    args = arguments(__doc__).parse_args()
    torch.manual_seed(args.seed)
    cv2.setNumThreads(1)
    rng, model, by_class = random.Random(args.seed), IconNamer(), [list[Sprite]() for _ in CLASSES]
    for sprite in sprites(held_out=False):
        by_class[sprite[1]].append(sprite)
    weights = [len(members) ** 0.65 * (2 if name in USUAL_ICONS else 1) for name, members in zip(CLASSES, by_class, strict=True)]
    recent: list[tuple[Tensor, Tensor]] = []

    def step() -> dict[str, Tensor]:
        # Making an example costs more than learning from it, so each is used four times.
        recent.append(examples(rng, [rng.choice(members) for members in rng.choices(by_class, weights, k=BATCH // 4)]))
        del recent[:-2000]
        crops, wanted = (torch.cat(parts) for parts in zip(recent[-1], *rng.choices(recent, k=3), strict=True))
        return {"names": functional.cross_entropy(model(crops.contiguous(memory_format=torch.channels_last)), wanted, label_smoothing=0.01)}

    fit(model, step, args)
    print(report(model))


if __name__ == "__main__":
    main()
