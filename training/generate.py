"""Rows of labelled lines for the reader. Run it to see a sheet of samples."""

import math
import random
import sys
from collections.abc import Iterator
from functools import cache

import cv2
import numpy as np
from PIL import Image

import alphabet
import bands
from compose import Composer
from degrade import HEIGHT, Cut, degrade, texture
from pool import Example
from stage import Stage

# In pixels of a row.
FRAME = 4  # per frame of the trunk
STEP = 2  # per output of the first head
GAP = 12  # masked, between lines: the reach of one residual block
SIDE_PADDING = 4
ROW_WIDTH, WIDEST_LINE = 1024, 640
# Ink of the wrong sign counts this much when a crop is brought to full strength.
NEGATIVE_SHARE = 0.7
MOST_MARKS = 160
# The columns of an example's marks. `CLASS` is 0 past the last mark, and `NAME` is -1 where the first head says all.
CLASS, NAME, CENTRE, ADVANCE, MONO, BOLD, SERIF, WEIGHT, LOG_EM, KIND = range(10)
KINDS = (
    "code tokens english number amount fine_print chinese signs science caption lone lone_han rule icon foreign box operators segments "
    "bitmap shrunk scene clutter"
).split()
# The chance that a scene is made in place of one line. It gives several.
SCENE_CHANCE = 0.04


@cache
def classes() -> dict[str, tuple[int, int]]:
    first = {character: (index, -1) for index, character in enumerate(alphabet.FIRST_HEAD, 1)}
    return first | {character: (alphabet.WIDE, index) for index, character in enumerate(alphabet.second_head())}


def inner_width(cut: Cut) -> int:
    return max(2, round(cut.plane.shape[1] * HEIGHT / cut.plane.shape[0] * cut.stretch))


def padded_width(cut: Cut) -> int:
    return -(-(inner_width(cut) + 2 * SIDE_PADDING) // FRAME) * FRAME


def lay_out(cuts: list[Cut], rng: random.Random) -> Example:
    """The lines end to end, the mask that is 1 at each frame of a line, and the marks."""
    row = np.zeros((HEIGHT, ROW_WIDTH), np.int8)
    mask, marks, x = np.zeros(ROW_WIDTH // FRAME, np.int8), [], GAP
    for cut in cuts:
        picture, width, gain = Image.fromarray(cut.plane), inner_width(cut), rng.uniform(0.9, 1.08)
        crop = np.asarray(picture.resize((width, HEIGHT), Image.Resampling.BILINEAR))
        strength = np.float32(127 * gain / max(float(crop.max()), -NEGATIVE_SHARE * float(crop.min()), 0.02))
        row[:, x + SIDE_PADDING :][:, :width] = np.rint(np.clip(crop * strength, -127, 127))
        scale, kind = width / cut.plane.shape[1], KINDS.index(cut.kind)
        for mark in cut.marks:
            font, centre = mark.font, x + SIDE_PADDING + min(max(mark.centre * scale, -2), width + 2)
            style = font.mono, font.bold, font.serif, (font.weight - 400) / 300, math.log(mark.em / len(cut.plane)) if mark.em else math.nan
            marks.append((*classes()[mark.character], centre, mark.advance * scale, *style, kind))
        mask[x // FRAME : (x + padded_width(cut)) // FRAME] = 1
        x += padded_width(cut) + GAP
    table = np.zeros((MOST_MARKS, KIND + 1), np.float32)
    table[: len(marks)] = np.reshape(marks, (-1, KIND + 1))
    return {"strips": row, "mask": mask, "marks": table}


def cuts(seed: int, held_out: bool) -> Iterator[Cut]:
    rng, noise = random.Random(seed), np.random.default_rng(seed)
    composer = Composer(rng, held_out)
    stage = Stage(rng, noise, composer)
    while True:
        chance, found = rng.random(), list[Cut | None]()
        if chance < SCENE_CHANCE:
            pixels, placed = stage.scene(new_lines=5)
            found += [bands.cut(pixels, each, rng) for each in rng.sample(placed, min(len(placed), 16)) if each.role == "text"]
            if not placed:
                top, left, height = rng.randrange(250), rng.randrange(200), rng.randint(12, 50)
                found.append(Cut(bands.ink_plane(pixels[top : top + height, left : left + rng.randint(20, 180)]), [], "clutter", 1))
        elif chance < SCENE_CHANCE + 0.025:
            shape = (HEIGHT, rng.randint(12, 110))
            scrap = sum(texture(noise, shape, grain) * rng.random() * grain**0.5 for grain in (1.5, 3, 7, 16))
            found.append(Cut(np.asarray(np.tanh(scrap * rng.choice([0.2, 0.5, 2])), np.float32), [], "clutter", 1))
        else:
            line = composer.line()
            found += [degrade(line, rng, noise) for _ in range(2)]
        yield from (cut for cut in found if cut and cut.plane.size and inner_width(cut) <= WIDEST_LINE)


def rows(seed: int, held_out: bool = False) -> Iterator[Example]:
    rng, source, waiting = random.Random(seed), cuts(seed, held_out), list[tuple[Cut, int]]()
    while True:
        while len(waiting) < 24:
            cut = next(source)
            waiting.append((cut, padded_width(cut) + GAP))
        chosen, left_over, free, count = [], [], ROW_WIDTH - GAP, 0
        for cut, width in waiting:
            if width <= free and count + len(cut.marks) <= MOST_MARKS:
                chosen.append(cut)
                free, count = free - width, count + len(cut.marks)
            else:
                left_over.append((cut, width))
        waiting = left_over
        yield lay_out(chosen, rng)


if __name__ == "__main__":
    sheet = np.vstack([np.pad(row["strips"], 2) for row, _ in zip(rows(0), range(40), strict=False)])
    cv2.imwrite(sys.argv[1], np.clip(200 - sheet * 1.57, 0, 255).astype(np.uint8))
