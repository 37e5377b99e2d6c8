"""Turns a clean line into what the product's cropper would hand the recogniser (see `src/ocr/builtin/crop.rs`)."""

import random
from dataclasses import dataclass, replace

import cv2
import numpy as np

from compose import Drawn
from glyphs import Mark, Plane

# Of a line as the reader sees it, in pixels.
HEIGHT = 20
# Of the lines of each kind, the share that is scaled down after drawing.
SHRUNK_SHARE = {"amount": 0.6, "number": 0.35, "fine_print": 0.8, "lone": 0.05, "bitmap": 0.05, "segments": 0.1}


@dataclass
class Cut:
    """A line cut out of a picture, at the picture's own scale."""

    plane: Plane
    marks: list[Mark]
    kind: str
    # How much wider than high it is to be scaled.
    stretch: float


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
        stripe, period = ink[y : y + weight, left:right], rng.randint(2, 8) if chance < 0.012 else 1  # dotted or dashed, or solid
        np.maximum(stripe, strength * (np.arange(stripe.shape[1]) % period <= 0.45 * period), out=stripe)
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


def rescaled(line: Drawn, size: float, interpolation: int) -> Drawn:
    height, width = (max(4, round(side * size / line.size)) for side in line.ink.shape)
    across, down = width / line.ink.shape[1], height / line.ink.shape[0]
    ink = np.asarray(cv2.resize(line.ink, (width, height), interpolation=interpolation), np.float32)
    marks = [Mark(mark.character, mark.centre * across, mark.advance * across, mark.font, mark.em * down) for mark in line.marks]
    return Drawn(ink, marks, line.size * down, round(line.baseline * down), line.kind)


def shrunk(line: Drawn, rng: random.Random) -> Drawn:
    """As in a screenshot that a chat or a document has scaled down."""
    least = 8.0 if any(mark.character >= "\u4e00" for mark in line.marks) else 5.6
    size = min(rng.uniform(least, least + 4.5), line.size * 0.95)
    interpolation = rng.choice([cv2.INTER_AREA, cv2.INTER_CUBIC, cv2.INTER_CUBIC, cv2.INTER_LINEAR])
    if interpolation != cv2.INTER_AREA:
        line.ink = np.asarray(cv2.GaussianBlur(line.ink, (0, 0), line.size / size * rng.uniform(0.15, 0.4)), np.float32)
    line = rescaled(line, size, interpolation)
    if rng.random() < 0.4:  # the ringing of a Lanczos filter
        line.ink = np.maximum(line.ink + (line.ink - cv2.blur(line.ink, (3, 3))) * rng.uniform(0.2, 0.7), -0.05)
    return line


def cross(line: Drawn, box: tuple[int, int, int, int], rng: random.Random) -> tuple[int, int]:
    """Draws what touches or crosses a line and is no part of it: rules, connectors, pen strokes. Gives its new left and right."""
    (left, top, right, bottom), ink, chance = box, line.ink, rng.random()
    strength = float(ink.max()) * rng.uniform(0.3, 0.9)
    if chance < (0.025 if line.kind in ("number", "amount", "fine_print") else 0.004) and len(line.marks) > 1:
        for x in rng.sample([max(0, left - rng.randint(0, 2)), min(ink.shape[1] - 1, right - 1 + rng.randint(0, 2))], rng.randint(1, 2)):
            ink[:, x] = np.maximum(ink[:, x], strength)
            left, right = min(left, x), max(right, x + 1)
    elif chance > 0.98 and line.size >= 10 and len(line.marks) > 1:
        strokes = np.zeros(ink.shape, np.uint8)
        for _ in range(rng.randint(1, 2)):
            # An upright stroke would be an I or an l.
            x, y, lean = rng.randint(left, right), rng.randint(top, bottom), rng.choice([-1, 1]) * 0.5 * 20 ** rng.random()
            cv2.line(strokes, (int(x - 50 * lean), y - 50), (int(x + 50 * lean), y + 50), 255, 1 + (rng.random() < 0.3), cv2.LINE_AA)
        np.maximum(ink, strokes * np.float32(strength / 255), out=ink)
    return left, right


def invert_some(plane: Plane, line: Drawn, rng: random.Random) -> None:
    """Inverse video, or a block cursor on a character."""
    first = rng.randrange(len(line.marks))
    start, end = line.marks[first], line.marks[min(len(line.marks) - 1, first + rng.choice([0, 0, 2, 5]))]
    part = plane[:, max(0, round(start.centre - start.advance / 2)) : round(end.centre + end.advance / 2)]
    part[:] = rng.uniform(0.5, 1) * (1 - part)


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
    out = cv2.pow(np.maximum(ink, 0), rng.uniform(0.6, 1.45))
    chance = rng.random()
    if size < 10 and chance > 0.75:  # a page that was drawn larger and scaled down
        out = cv2.GaussianBlur(out, (0, 0), rng.uniform(0.3, 0.48))
    elif chance < 0.22:
        side = rng.uniform(0.08, 0.22)
        out = cv2.filter2D(out, -1, np.array([[side, 1 - 2 * side, side]], np.float32))
    elif chance < 0.33 and size >= 11:
        out = cv2.GaussianBlur(out, (0, 0), rng.uniform(0.3, 0.25 + size * 0.028))
    elif chance > 0.97 and size >= 13:  # out of focus, or a thumbnail that was enlarged
        out = cv2.GaussianBlur(out, (0, 0), size * rng.uniform(0.045, 0.085))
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


def compress(plane: Plane, jpeg_share: float, rng: random.Random, noise: np.random.Generator) -> Plane:
    chance = rng.random()
    if chance < 0.04:
        return plane + noise.standard_normal(plane.shape, np.float32) * rng.uniform(0.01, 0.06)
    if chance > jpeg_share:
        return plane
    contrast = rng.uniform(70, 230)
    floor = rng.uniform(0, 255 - contrast)
    grey = np.clip(plane * contrast + floor, 0, 255).astype(np.uint8)
    packed = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(45, 92)])[1]
    return (np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE), np.float32) - floor) / contrast


def stretch(line: Drawn, scale: float, rng: random.Random) -> float:
    """How much wider than high the line is scaled. The product narrows lines that keep to a grid (`src/ocr/builtin/crop.rs`)."""
    is_latin = all(ord(mark.character) < 0x2E80 for mark in line.marks)
    if len(line.marks) >= 7 and is_latin and line.marks[-1].font.mono and rng.random() < 0.7:
        pitch = float(np.median([mark.advance for mark in line.marks]))
        return min(max(rng.uniform(9, 10.4) / (pitch * scale), 0.68), 1.1)
    if line.size >= 10 and rng.random() < (0.06 if is_latin else 0.01):
        return rng.uniform(0.72, 0.95)
    return rng.uniform(0.94, 1.16)


def degrade(clean: Drawn, rng: random.Random, noise: np.random.Generator) -> Cut | None:
    line = replace(clean, ink=clean.ink.copy())
    decorate(line, rng)
    if line.kind == "caption" and line.marks[0].character.isascii() and rng.random() < 0.35:  # as heavy as poster type
        line.ink = np.asarray(cv2.dilate(line.ink, np.ones((rng.randint(1, 3), rng.randint(2, 3)), np.uint8)), np.float32)
    is_shrunk = line.size >= 10.5 and rng.random() < SHRUNK_SHARE.get(line.kind, 0.13)
    if is_shrunk:
        line = shrunk(line, rng)
    elif line.kind == "bitmap" and rng.random() < 0.3:  # on a screen that scales old programs
        line = rescaled(line, line.size * rng.choice([1.25, 1.5, 2]), rng.choice([cv2.INTER_LINEAR, cv2.INTER_CUBIC, cv2.INTER_NEAREST]))
    elif line.kind != "bitmap" or rng.random() < 0.2:
        line.ink = soften(line.ink, line.size, rng)
    box = ink_box(line, rng)
    if box is None or box[3] - box[1] < 3:
        return None
    (left, right), top, bottom = cross(line, box, rng), box[1], box[3]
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
    if line.kind in ("code", "tokens", "bitmap") and len(line.marks) > 5 and line.size >= 11 and rng.random() < 0.012:
        invert_some(plane, line, rng)
    if not is_shrunk or rng.random() < 0.3:
        plane = add_background(plane, line.size, line.kind == "caption", rng, noise)
    plane = compress(plane, 0.55 if is_shrunk else 0.27, rng, noise)
    left, right = max(0, left - 1), min(plane.shape[1], right + 1)
    marks = [Mark(mark.character, mark.centre - left, mark.advance, mark.font, mark.em) for mark in line.marks]
    return Cut(plane[top:bottom, left:right], marks, "shrunk" if is_shrunk else line.kind, stretch(line, HEIGHT / (bottom - top), rng))
