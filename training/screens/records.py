"""Turns a drawn page and its marked items into an image file and a line of `truth.jsonl`, and reads them back."""

import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

from .spoil import Item, Pixels, spoil

SWITCHES = ("checkbox", "radio", "toggle")
CONTROLS = ("button", "input", "select", "slider", "tab", *SWITCHES)
# Of 255. A shadow's outer part is fainter than this, and the faintest border is not.
INK_CONTRAST = 7
# A larger page is mostly photographs, and is saved with loss.
MOST_LOSSLESS_BYTES = 130_000


def tightened(pixels: Pixels, item: Item) -> Item | None:
    """The item with the box of its ink, since a library's widget has margins of its own. None if it drew nothing."""
    x, y, width, height = item["box"]
    left, top = max(0, int(x) - 1), max(0, int(y) - 1)
    patch = pixels[top : int(y + height) + 2, left : int(x + width) + 2].astype(np.int16)
    ground = np.median(np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]]), axis=0)
    ink = np.abs(patch[1:-1, 1:-1] - ground).max(axis=2) >= INK_CONTRAST
    if not ink.any():
        return None
    ink_x, ink_y, ink_width, ink_height = cv2.boundingRect(ink.astype(np.uint8))
    # A field that is only an underline keeps its own height.
    if item["kind"] in ("input", "select") and ink_height < 0.8 * height:
        return item
    return item | {"box": [left + 1 + ink_x, top + 1 + ink_y, ink_width, ink_height]}


def share_inside(box: list[float], other: list[float]) -> float:
    across, down = (max(0, min(box[i] + box[i + 2], other[i] + other[i + 2]) - max(box[i], other[i])) for i in (0, 1))
    return across * down / max(1, box[2] * box[3])


def uncovered(items: list[Item]) -> list[Item]:
    """Leaves out what a dialog or pop-up hides. What it partly hides, or dims, is not `whole`."""
    for cover in [item for item in items if item["kind"] in ("dialog", "popup")]:
        hidden = [(item, 0 if item["front"] else share_inside(item["box"], cover["box"])) for item in items]
        behind_dialog = cover["kind"] == "dialog"
        items = [
            item | {"whole": item["whole"] and share == 0, "dimmed": behind_dialog and not item["front"]}
            for item, share in hidden
            if share < 0.95
        ]
    return items


def body_size(items: list[Item]) -> float:
    """The font size of the middle character, as the engine measures it."""
    sizes = [item["size"] for item in items if item["kind"] == "text" for _ in range(min(item["length"], 40))]
    return float(np.median(sizes or [14]))


def write(folder: Path, name: str, pixels: Pixels, items: list[Item], scale: float, **facts: Any) -> None:
    """`items` are in CSS pixels, of which `pixels` has `scale` to each."""
    items = uncovered([item | {"box": [round(scale * value, 1) for value in item["box"]]} for item in items])
    has_ink_box = ("button", "input", "select", "slider", "icon", "tag", *SWITCHES)
    fitted = (tightened(pixels, item) if item["kind"] in has_ink_box and item["whole"] else item for item in items)
    path, picture = folder / f"{name}.webp", Image.fromarray(pixels)
    picture.save(path, lossless=True, method=1, quality=25)
    if path.stat().st_size > MOST_LOSSLESS_BYTES:
        picture.save(path, method=1, quality=88)
    record = {"image": path.name, "scale": scale, **facts, "items": [item for item in fitted if item]}
    with (folder / "truth.jsonl").open("a", encoding="utf-8") as file:
        file.write(json.dumps(record, ensure_ascii=False) + "\n")


def spoiled(rng: random.Random, folder: Path, line: bytes) -> tuple[Pixels, list[Item], float]:
    """A page of `truth.jsonl` as a user might hand it in: its pixels, its items, and the body text's size in pixels."""
    record = json.loads(line)
    clean = np.asarray(cv2.imread(str(folder / record["image"]), cv2.IMREAD_COLOR_RGB), np.uint8)
    pixels, items, scale = spoil(rng, clean, record["items"], record["scale"])
    return pixels, items, body_size(items) * scale


def endless(rng: random.Random, folders: list[Path]) -> Iterator[tuple[Pixels, list[Item], float]]:
    """Pages in random order, spoiled anew each time. Pages that are added meanwhile join at the next round."""
    while True:
        lines = [(folder, line) for folder in folders for line in (folder / "truth.jsonl").read_bytes().split(b"\n")[:-1]]
        for folder, line in rng.sample(lines, len(lines)):
            yield spoiled(rng, folder, line)
