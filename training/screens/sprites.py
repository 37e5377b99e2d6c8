"""The icon families as small pictures."""

import html
import io
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from playwright.sync_api import sync_playwright

from paths import CACHE

from . import icons
from .render import launch
from .spoil import Pixels

SPRITE, SPRITES_ACROSS = 48, 32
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


@cache
def sprites(held_out: bool) -> list[Sprite]:
    saved = CACHE / f"sprites-{'held-out' if held_out else 'train'}.npz"
    if not saved.exists():
        drawings = [icon for family in icons.families(held_out).values() for named in family.values() for icon in named]
        labels = [(CLASSES.index(icon.name), icon.family in icons.COLORED) for icon in drawings]
        np.savez(saved, pixels=draw_sprites(drawings), labels=labels)
    stored = np.load(saved)
    pairs = zip(stored["pixels"], stored["labels"].tolist(), strict=True)
    return [(pixels, name, bool(colored)) for pixels, (name, colored) in pairs if pixels[:, :, 3].max() > 200]


@cache
def coloured_inks() -> list[list[NDArray[np.float32]]]:
    """Each emoji and coloured icon by its distance from the ground, from 0 to 1: on black, and on white."""
    coloured = [pixels.astype(np.float32) / 255 for pixels, _, colored in sprites(held_out=False) if colored]
    luma = np.array([0.3, 0.5, 0.2], np.float32)
    lights = (np.asarray(sprite[:, :, :3] @ luma, np.float32) for sprite in coloured)
    return [[light, np.asarray(sprite[:, :, 3] - light, np.float32)] for sprite, light in zip(coloured, lights, strict=True)]
