"""Turns a clean line into what the product's cropper would hand the recogniser (see `src/ocr/builtin/crop.rs`)."""

import random

import cv2
import numpy as np
from PIL import Image

from compose import Drawn
from glyphs import Plane

HEIGHT = 20
SIDE_PADDING = 4  # pixels of the scaled line


def texture(noise: np.random.Generator, shape: tuple[int, ...], grain: float) -> Plane:
    coarse = noise.standard_normal((int(shape[0] / grain) + 2, int(shape[1] / grain) + 2), np.float32)
    return np.asarray(cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC), np.float32)


def decorate(line: Drawn, rng: random.Random) -> None:
    """Underlines, squiggles, strike-through and carets, none of which is text."""
    ink, size, chance = line.ink, line.size, rng.random()
    if chance > 0.115 or len(line.marks) < 4 or line.kind == "fine_print":
        return
    first = rng.choice([0, rng.randrange(len(line.marks) - 3)])
    start, end = line.marks[first], line.marks[rng.choice([-1, rng.randrange(first + 3, len(line.marks))])]
    left, right = int(start.centre - start.advance / 2), int(end.centre + end.advance / 2)
    weight, strength = max(1, round(size / 15)), rng.uniform(0.4, 1)
    y = line.baseline + max(1, round(size * rng.uniform(0.05, 0.25)))
    if chance < 0.055:
        stripe = ink[y : y + weight, left : right : 2 if chance < 0.005 else 1]
        np.maximum(stripe, strength, out=stripe)
    elif chance < 0.085:
        rows, columns = np.ogrid[: ink.shape[0], left : min(right, ink.shape[1])]
        wave = y + size * 0.08 + np.sin(columns * 6.28 / (size * rng.uniform(0.3, 0.7))) * size * rng.uniform(0.06, 0.12)
        np.maximum(ink[:, left:right], strength * np.clip(0.5 + weight / 2 - abs(rows - wave), 0, 1), out=ink[:, left:right])
    elif chance < 0.097:
        y = line.baseline - round(size * 0.3)
        ink[y : y + weight, left:right] = ink.max()
    else:
        after_a_space = int(line.marks[-1].centre + 1.5 * line.marks[-1].advance)
        x = rng.choice([right, max(0, left - weight // 2), min(after_a_space, ink.shape[1] - weight)])
        ink[line.baseline - int(size * 1.05) : line.baseline + int(size * 0.35), x : x + weight] = strength


def ink_box(line: Drawn, rng: random.Random) -> tuple[int, int, int, int] | None:
    left, top, width, height = cv2.boundingRect((line.ink > 0.12 * line.ink.max()).view(np.uint8))
    if width == 0:
        return None
    bottom, size = top + height, line.size
    # The line finder gives low marks the height of their row, or failing that centres them.
    if height < 0.55 * size and rng.random() < 0.4:
        top = top + height // 2 - round(size * 0.45)
        bottom = top + round(size * 0.9)
    elif height < 0.3 * size or rng.random() < (0.6 if height < 0.45 * size else 0.15):
        top, bottom = min(top, line.baseline - round(size * 0.76)), max(bottom, line.baseline + round(size * 0.21))
    slack = [0, 0, 0, 0, 1, 1, round(size * rng.uniform(0, 0.25))]
    return left, max(0, top - rng.choice(slack)), left + width, min(line.ink.shape[0], bottom + rng.choice(slack))


def soften(ink: Plane, size: float, rng: random.Random) -> Plane:
    """Gamma, stroke weight, ClearType's horizontal filter, rescaling and camera tilt."""
    out = cv2.pow(ink, rng.uniform(0.6, 1.45))
    chance = rng.random()
    if size < 10 and chance > 0.75:  # a page that was drawn larger and scaled down
        out = cv2.GaussianBlur(out, (0, 0), rng.uniform(0.3, 0.48))
    elif chance < 0.22:
        side = rng.uniform(0.08, 0.22)
        out = cv2.filter2D(out, -1, np.array([[side, 1 - 2 * side, side]], np.float32))
    elif chance < 0.33 and size >= 11:
        out = cv2.GaussianBlur(out, (0, 0), rng.uniform(0.3, 0.25 + size * 0.028))
    elif chance < 0.36 and size >= 14:
        out = np.maximum(out, np.roll(out, 1, axis=1) * rng.uniform(0.5, 1))
    if rng.random() < 0.2:
        tilt = rng.uniform(-0.25, 0.25) * size / out.shape[1] * (rng.random() < 0.3)
        move = np.array([[1, 0, 0], [tilt, 1, rng.uniform(-0.5, 0.5)]], np.float32)
        out = cv2.warpAffine(out, move, out.shape[::-1], flags=rng.choice([cv2.INTER_LINEAR, cv2.INTER_CUBIC]))
    return np.asarray(out, np.float32)


def add_background(ink: Plane, size: float, is_caption: bool, rng: random.Random, noise: np.random.Generator) -> Plane:
    chance, width = rng.random(), ink.shape[1]
    if chance < (0.3 if is_caption else 0.015) and size > 15:
        outline = cv2.dilate(ink, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (rng.choice([3, 5]),) * 2))
        photo = np.clip(texture(noise, ink.shape, size * rng.uniform(0.2, 2)) * rng.uniform(0.05, 0.35), -0.9, 0.8)
        return np.asarray((photo * (1 - outline) - rng.uniform(0, 1) * outline) * (1 - ink) + ink, np.float32)
    if chance < 0.08:
        background = texture(noise, ink.shape, size * rng.uniform(0.3, 4)) * rng.uniform(0.02, 0.13)
    elif chance < 0.16:
        background = np.zeros_like(ink)
        left = rng.randrange(width)
        background[:, left : rng.choice([left + 1, rng.randint(left, width)])] = rng.uniform(-0.3, 0.25)
    else:
        return ink
    return np.asarray(background * (1 - ink) + ink, np.float32)


def compress(plane: Plane, rng: random.Random, noise: np.random.Generator) -> Plane:
    chance = rng.random()
    if chance < 0.04:
        return plane + noise.standard_normal(plane.shape, np.float32) * rng.uniform(0.01, 0.06)
    if chance > 0.3:
        return plane
    contrast = rng.uniform(70, 230)
    floor = rng.uniform(0, 255 - contrast)
    grey = np.clip(plane * contrast + floor, 0, 255).astype(np.uint8)
    packed = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(45, 92)])[1]
    return (np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE), np.float32) - floor) / contrast


def stretch(line: Drawn, scale: float, rng: random.Random) -> float:
    """How much wider than high the line is scaled. The product narrows lines that keep to a grid (`src/ocr/builtin/squeeze.rs`)."""
    is_latin = all(ord(mark.character) < 0x2E80 for mark in line.marks)
    if len(line.marks) >= 7 and is_latin and line.marks[-1].font.mono and rng.random() < 0.7:
        pitch = float(np.median([mark.advance for mark in line.marks]))
        return min(max(rng.uniform(9, 10.4) / (pitch * scale), 0.68), 1.1)
    if line.size >= 10 and rng.random() < (0.06 if is_latin else 0.01):
        return rng.uniform(0.72, 0.95)
    return rng.uniform(0.94, 1.16)


def degrade(line: Drawn, rng: random.Random, noise: np.random.Generator) -> tuple[Plane, list[float]] | None:
    """The scaled crop, and each mark's centre in it."""
    decorate(line, rng)
    if line.kind == "caption" and line.marks[0].character.isascii() and rng.random() < 0.35:  # as heavy as poster type
        line.ink = np.asarray(cv2.dilate(line.ink, np.ones((rng.randint(1, 3), rng.randint(2, 3)), np.uint8)), np.float32)
    line.ink = soften(line.ink, line.size, rng)
    box = ink_box(line, rng)
    if box is None:
        return None
    left, top, right, bottom = box
    if line.kind in {"english", "code", "chinese"} and line.size >= 12 and rng.random() < 0.012:
        # A line that a scrolling pane has cut through cannot be read, and is labelled with nothing.
        kept, line.marks = round(line.size * rng.uniform(0.22, 0.4)), []
        top, bottom = (top, top + kept) if rng.random() < 0.6 else (line.baseline - kept, bottom)
        line.ink[:top] = line.ink[bottom:] = 0
        top, bottom = max(0, top - rng.choice([0, kept // 2, kept])), bottom + rng.choice([0, kept // 2, kept])
        bottom = min(bottom, line.ink.shape[0])
    elif rng.random() < 0.04:  # the tips of a neighbouring line
        rows, source = (top, line.baseline + 1) if rng.random() < 0.5 else (bottom - 1, top + 1)
        line.ink[rows] = np.maximum(line.ink[rows], np.roll(line.ink[source], rng.randint(5, 60)))
    plane = line.ink
    if line.kind != "fine_print" or rng.random() < 0.3:
        plane = compress(add_background(plane, line.size, line.kind == "caption", rng, noise), rng, noise)
    scale = HEIGHT / (bottom - top) * stretch(line, HEIGHT / (bottom - top), rng)
    left, right = max(0, left - 1), min(plane.shape[1], right + 1)
    width = max(2, round((right - left) * scale))
    crop = np.asarray(Image.fromarray(plane[top:bottom, left:right]).resize((width, HEIGHT), Image.Resampling.BILINEAR))
    padded = np.zeros((HEIGHT, (width + 2 * SIDE_PADDING + 3) // 4 * 4), np.float32)
    padded[:, SIDE_PADDING : SIDE_PADDING + width] = np.clip(crop / max(float(crop.max()), 0.02) * rng.uniform(0.85, 1.1), -1, 1)
    return padded, [SIDE_PADDING + (mark.centre - left) * width / (right - left) for mark in line.marks]
