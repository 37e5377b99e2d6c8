"""Labelled lines, and batches of them laid end to end in one strip. Run it to see a sheet of samples."""

import random
import sys
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

import alphabet
from compose import Composer
from degrade import HEIGHT, SIDE_PADDING, degrade, texture
from glyphs import Mark, Plane

FRAME = 4  # pixels per frame of the trunk
STEP = 2  # pixels per output of the first head
GAP = 12  # masked pixels between lines: the reach of one residual block


@dataclass
class Line:
    pixels: Plane
    marks: list[Mark]
    kind: str

    @property
    def text(self) -> str:
        return "".join(mark.character for mark in self.marks)


def single_spaced(marks: list[Mark]) -> list[Mark]:
    kept: list[Mark] = []
    for mark in marks:
        if mark.character != " " or (kept and kept[-1].character != " "):
            kept.append(mark)
        elif kept:
            kept[-1].centre += mark.advance / 2
            kept[-1].advance += mark.advance
    return kept[:-1] if kept and kept[-1].character == " " else kept


class Generator:
    def __init__(self, seed: int, held_out: bool = False) -> None:
        cv2.setNumThreads(1)
        self.rng = random.Random(seed)
        self.noise = np.random.default_rng(seed)
        self.composer = Composer(self.rng, held_out)
        self.covered = set(alphabet.FIRST_HEAD + alphabet.second_head())

    def clutter(self) -> Line:
        """A scrap of photograph, which reads as nothing."""
        rng = self.rng
        shape = (HEIGHT, FRAME * rng.randint(5, 30))
        pixels = sum(texture(self.noise, shape, grain) * rng.random() * grain**0.5 for grain in (1.5, 3, 7, 16))
        pixels = np.tanh(pixels * rng.choice([0.2, 0.5, 2]))
        pixels = np.asarray(pixels / abs(pixels).max(), np.float32)
        pixels[:, :SIDE_PADDING] = pixels[:, -SIDE_PADDING:] = 0
        return Line(pixels, [], "clutter")

    def line(self) -> Line:
        if self.rng.random() < 0.015:
            return self.clutter()
        while True:
            drawn = self.composer.compose()
            if drawn is None:
                continue
            drawn.marks = single_spaced(drawn.marks)
            degraded = degrade(drawn, self.rng, self.noise) if drawn.marks else None
            if degraded is None or degraded[0].shape[1] > 640:
                continue
            pixels, centres = degraded
            scale = HEIGHT / drawn.size
            centres = [min(max(x, 0), pixels.shape[1] - 1) for x in centres]
            marks = [Mark(m.character, x, m.advance * scale, m.font) for m, x in zip(drawn.marks, centres, strict=True)]
            if all(mark.character in self.covered for mark in marks):
                return Line(pixels, marks, drawn.kind)

    def lines(self, width: int) -> list[Line]:
        """As many lines as fit a strip of `width` pixels."""
        lines, free, misfits = [], width - GAP, 0
        while free > 100 and misfits < 2:
            line = self.line()
            if line.pixels.shape[1] + GAP > free:
                misfits += 1
                continue
            lines.append(line)
            free -= line.pixels.shape[1] + GAP
        return lines


def lay_out(lines: list[Line], width: int) -> tuple[Plane, Plane, list[int]]:
    """The strip, its mask (one value a frame), and the pixel at which each line starts."""
    strip, mask, starts = np.zeros((HEIGHT, width), np.float32), np.zeros(width // FRAME, np.float32), []
    x = GAP
    for line in lines:
        end = x + line.pixels.shape[1]
        strip[:, x:end] = line.pixels
        mask[x // FRAME : end // FRAME] = 1
        starts.append(x)
        x = end + GAP
    return strip, mask, starts


if __name__ == "__main__":
    generator = Generator(0)
    rows = [np.pad(lay_out(generator.lines(1400), 1400)[0], 2) for _ in range(40)]
    Image.fromarray(np.clip(200 - np.vstack(rows) * 200, 0, 255).astype(np.uint8)).save(sys.argv[1])
