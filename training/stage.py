"""Whole pictures of text that is hard to find: on photographs, turned, in columns, under seals and watermarks, and through a camera."""

import math
import random
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

import camera
from compose import Composer, Drawn
from degrade import rescaled
from glyphs import Plane
from photos import photos
from screens.spoil import Pixels
from screens.sprites import sprites

WIDTH, HEIGHT = 384, 320
# A line's band, in ems: its middle lies this far above the baseline, and it is this high.
BAND_RISE, BAND_HEIGHT = 0.35, 1.25
# Composing a line costs more than placing it, so this many are kept to choose from.
KEPT_LINES = 400
UNPLACED_KINDS = ("lone", "rule", "box", "icon", "fine_print")
Matrix = NDArray[np.float64]


@dataclass
class Placed:
    line: Drawn
    # From the line's pixels to the picture's.
    matrix: Matrix
    # "text"; "column", whose characters stand one above another; or "watermark".
    role: str = "text"

    def band(self, left: float, right: float, height: float) -> Matrix:
        """The corners, clockwise from the top left, of a stretch of the line that is `height` ems high."""
        middle, half = self.line.baseline - BAND_RISE * self.line.size, height * self.line.size / 2
        corners = [(left, middle - half), (right, middle - half), (right, middle + half), (left, middle + half)]
        return np.asarray(cv2.perspectiveTransform(np.array([corners]), self.matrix)[0], np.float64)


def span(line: Drawn) -> tuple[int, int]:
    left, _, width, _ = cv2.boundingRect((line.ink > 0.1).view(np.uint8))
    return left, left + width


def move(x: float, y: float, degrees: float = 0) -> Matrix:
    """Turns anticlockwise about the origin, then moves."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, sin, x], [-sin, cos, y], [0, 0, 1]])


def stacked(line: Drawn, pitch: float) -> Drawn:
    """The Han characters of a line, each turned a quarter anticlockwise, so that they stand upright when the line runs downwards."""
    side, marks = round(line.size * 1.1), [mark for mark in line.marks if mark.character >= "\u4e00"]
    top, step = round(line.baseline - BAND_RISE * line.size - side / 2), round(pitch * line.size)
    ink = np.zeros((line.ink.shape[0], step * len(marks) + 2 * side), np.float32)
    for index, mark in enumerate(marks):
        cell = np.rot90(line.ink[top : top + side, max(0, round(mark.centre - side / 2)) :][:, :side])
        ink[top : top + cell.shape[0], index * step :][:, : cell.shape[1]] += cell
    return replace(line, ink=np.minimum(ink, 1), marks=marks)


class Stage:
    def __init__(self, rng: random.Random, noise: np.random.Generator, composer: Composer) -> None:
        self.rng, self.noise, self.composer = rng, noise, composer
        self.lines: list[Drawn] = []
        self.photos = [np.asarray(cv2.imread(str(path), cv2.IMREAD_COLOR_RGB), np.uint8) for path in photos()]
        self.canvas: Pixels = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
        self.taken = np.zeros((HEIGHT, WIDTH), np.uint8)

    def add_lines(self, count: int) -> None:
        wanted = max(len(self.lines) + count, KEPT_LINES // 4)
        while len(self.lines) < wanted:
            line = self.composer.line(self.rng.choice([None, self.rng.uniform(20, 34)]))
            if line.kind not in UNPLACED_KINDS:
                self.lines.append(line)
        del self.lines[:-KEPT_LINES]

    def line(self, size: float, is_han: bool = False) -> Drawn:
        """A line at this size, by preference one that need not be much enlarged."""
        lines = [line for line in self.lines if line.kind == "chinese" and line.marks[0].character >= "\u4e00"] if is_han else self.lines
        line = max(self.rng.sample(lines, min(3, len(lines))), key=lambda line: min(line.size, 0.7 * size))
        return rescaled(line, size, cv2.INTER_AREA if size < line.size else cv2.INTER_LINEAR)

    def colour(self, grey: float | None = None) -> list[float]:
        """Any colour, or one about as light as `grey`."""
        rng, tint = self.rng, self.rng.choice([0, 12, 70])
        return [rng.uniform(0, 255) if grey is None else min(255, max(0, grey + rng.uniform(-tint, tint))) for _ in range(3)]

    def paint(self, cover: Plane, colour: list[float], at: tuple[slice, slice]) -> None:
        flat = np.empty_like(self.canvas[at])
        flat[:] = np.array(colour, np.uint8)
        self.canvas[at] = cv2.blendLinear(flat, self.canvas[at], cover, 1 - cover)

    def lay_ground(self) -> bool:
        """Gives whether it is a photograph."""
        rng, chance = self.rng, self.rng.random()
        if chance < 0.33:
            photo = rng.choice(self.photos)
            share = rng.uniform(0.25, 1) * min(photo.shape[0] / HEIGHT, photo.shape[1] / WIDTH)
            rows, columns = int(HEIGHT * share), int(WIDTH * share)
            part = photo[rng.randint(0, photo.shape[0] - rows) :, rng.randint(0, photo.shape[1] - columns) :][:rows, :columns]
            self.canvas[:] = cv2.resize(part, (WIDTH, HEIGHT))[:, :: rng.choice([1, -1]), rng.sample(range(3), 3)]
            return True
        shade = rng.choice([250, 250, 235, 20, 30, rng.uniform(0, 255)])
        corners = [self.colour() for _ in range(4)] if chance < 0.42 else [self.colour(shade)] * 4
        self.canvas[:] = cv2.resize(np.array(corners, np.uint8).reshape(2, 2, 3), (WIDTH, HEIGHT))
        for _ in range(rng.choice([0, 0, 1, 3])):
            x, y, fill = rng.randint(-99, WIDTH), rng.randint(-99, HEIGHT), self.colour(rng.choice([shade, shade, None]))
            cv2.rectangle(self.canvas, (x, y), (x + rng.randint(20, 400), y + rng.randint(20, 300)), fill, rng.choice([-1, -1, 1, 2]))
        return False

    def scribble(self) -> None:
        """What charts, diagrams and pens draw."""
        rng, colour, weight = self.rng, self.colour(self.rng.choice([None, 128, 200])), self.rng.choice([1, 1, 1, 2, 3])
        x, y, reach, chance = rng.randrange(WIDTH), rng.randrange(HEIGHT), rng.randint(8, 120), rng.random()
        if chance < 0.3:
            step = rng.choice([2, 5, 30])
            points = [(x + i * step, y + int(rng.gauss(0, reach / 5))) for i in range(-rng.randint(2, 60), 30)]
            cv2.polylines(self.canvas, [np.array(points)], False, colour, weight, cv2.LINE_AA)
        elif chance < 0.45:
            cv2.ellipse(self.canvas, (x, y), (reach, rng.randint(8, 60)), 0, 0, 360, colour, weight, cv2.LINE_AA)
        elif chance < 0.7:
            tip = rng.choice([(x + 2 * reach, y), (x, y + reach), (rng.randrange(WIDTH), rng.randrange(HEIGHT))])
            cv2.arrowedLine(self.canvas, (x, y), tip, colour, weight, cv2.LINE_AA, tipLength=0.08)
        elif chance < 0.85:
            for at in range(x % reach, WIDTH, reach + 12):
                cv2.line(self.canvas, *rng.choice([((at, 0), (at, HEIGHT)), ((0, at), (WIDTH, at))]), colour)
        else:  # a QR code, or a row of small bars
            module, count = rng.randint(2, 5), rng.randint(12, 30)
            bits = self.noise.random((rng.choice([count, 1]), count)) < 0.5
            part = self.canvas[y : y + module * count, x : x + module * count]
            if not self.taken[y : y + module * count, x : x + module * count].any():
                part[cv2.resize(bits.view(np.uint8), part.shape[1::-1], interpolation=cv2.INTER_NEAREST) > 0] = colour

    def add_icons(self) -> None:
        rng, side, colour = self.rng, self.rng.randint(12, 48), self.colour()
        x, y, pitch = rng.randrange(WIDTH - side), rng.randrange(HEIGHT - side), int(side * rng.uniform(1.15, 2.2))
        step = rng.choice([(pitch, 0), (0, pitch)])
        for index in range(rng.randint(1, 8)):
            left, top = x + index * step[0], y + index * step[1]
            at = slice(top, top + side), slice(left, left + side)
            if left + side <= WIDTH and top + side <= HEIGHT and not self.taken[at].any():
                pixels, _, is_coloured = rng.choice(sprites(held_out=False))
                small = cv2.resize(pixels, (side, side), interpolation=cv2.INTER_AREA).astype(np.float32)
                self.paint(small[:, :, 3] / 255, [0, 0, 0] if is_coloured else colour, at)
                self.canvas[at] = np.minimum(self.canvas[at] + small[:, :, :3] * is_coloured, 255)

    def cover_of(self, placed: list[Placed]) -> Plane:
        cover = np.zeros((HEIGHT, WIDTH), np.float32)
        for each in placed:
            x, y, width, height = cv2.boundingRect(each.band(0, each.line.ink.shape[1], 2).astype(np.int32))
            part = cover[max(0, y) : max(0, y + height), max(0, x) : max(0, x + width)]
            if part.size:
                part += cv2.warpAffine(each.line.ink, (move(-max(0, x), -max(0, y)) @ each.matrix)[:2], part.shape[::-1])
        return np.minimum(cover, 1)

    def paragraph(self, size: float) -> list[Placed]:
        """Lines at one angle, where nothing has been put yet."""
        rng, chance = self.rng, self.rng.random()
        is_column = chance < 0.07 and size >= 12
        degrees = -90 if is_column else rng.choice([90, 90, -90]) if chance < 0.13 else rng.uniform(-65, 65) if chance < 0.24 else 0
        leading, spacing = size * rng.choice([rng.uniform(1.02, 1.3), rng.uniform(1.2, 2.6)]), rng.choice([1.02, rng.uniform(1, 1.6)])
        x, y = rng.uniform(-30, WIDTH * 0.7), rng.uniform(0, HEIGHT * 0.8)
        origin, placed = move(x + 100 * is_column, HEIGHT - y if degrees > 30 else y - 40 * is_column, degrees), []
        claimed, stagger = np.zeros_like(self.taken), rng.choice([0, math.tan(math.radians(degrees))]) * (abs(degrees) < 80)
        for row in range(rng.choice([1, 2, 4, 8, 24])):
            line = stacked(self.line(size, is_han=True), spacing) if is_column else self.line(size)
            at = origin @ move(row * leading * stagger - span(line)[0], row * leading - line.baseline)
            each, own = Placed(line, at, "column" if is_column else "text"), np.zeros_like(self.taken)
            left, right = span(line)
            cv2.fillConvexPoly(own, each.band(left - 0.9 * size, right + 0.9 * size, 1.2).astype(np.int32), 1)
            if not own.any():
                break
            if not (own & self.taken).any():
                placed.append(each)
                claimed |= own
        self.taken |= claimed
        return placed

    def write(self, placed: list[Placed], on_photo: bool) -> None:
        rng, cover, size = self.rng, self.cover_of(placed), placed[0].line.size
        x, y, width, height = cv2.boundingRect((cover > 0.1).view(np.uint8))
        at = slice(max(0, y - 6), y + height + 6), slice(max(0, x - 6), x + width + 6)
        cover, behind = cover[at], self.canvas[at].mean(axis=2)[cover[at] > 0.1]
        if not behind.size:
            return
        darkest, lightest = np.percentile(behind[::7], [8, 92])
        is_light = 255 - lightest > darkest
        room = 255 - lightest if is_light else darkest
        if room < 60 or size > 15 and rng.random() < (0.4 if on_photo else 0.08):
            is_light, reach = rng.random() < 0.8, max(1, round(size * rng.uniform(0.03, 0.1)))
            edge = cv2.dilate(cover, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1,) * 2))
            edge = rng.choice([edge, edge, np.roll(cv2.GaussianBlur(edge, (0, 0), reach), 1, axis=0)])
            self.paint(np.asarray(edge, np.float32), self.colour(15 if is_light else 245), at)
            grey = 250.0 if is_light else 20.0
        else:
            grey = (lightest if is_light else darkest) + (1 if is_light else -1) * rng.choice([room, rng.uniform(60, room)])
        self.paint(cover, self.colour(grey), at)

    def add_watermark(self) -> list[Placed]:
        rng = self.rng
        line, degrees = self.line(rng.uniform(12, 44)), rng.uniform(12, 45) * rng.choice([1, 1, 1, -1])
        across, down = line.ink.shape[1] + rng.uniform(0, 120), line.size * rng.uniform(2.5, 9)
        origin = move(rng.uniform(0, 100), rng.uniform(100, HEIGHT), degrees)
        places = [(column + row % 2 / 2, row) for row in range(-int(330 / down), int(330 / down) + 1) for column in range(-2, 3)]
        placed = [Placed(line, origin @ move(column * across, row * down), "watermark") for column, row in places]
        colour = self.colour(rng.choice([0 if self.canvas.mean() > 110 else 255] * 3 + [None]))
        self.paint(self.cover_of(placed) * np.float32(rng.uniform(0.08, 0.3)), colour, (slice(None), slice(None)))
        return placed

    def add_seal(self, size: float) -> None:
        """A ring of characters round a star, in ink that lets the print show through."""
        rng, radius = self.rng, size * self.rng.uniform(2.8, 5)
        x, y, seal = rng.uniform(60, WIDTH - 60), rng.uniform(60, HEIGHT - 60), np.zeros((HEIGHT, WIDTH), np.uint8)
        cv2.circle(seal, (int(x), int(y)), int(radius), 255, max(1, int(radius / 20)), cv2.LINE_AA)
        star = [(move(x, y, 36 * i) @ (0, -radius * (0.12 if i % 2 else 0.3), 1))[:2] for i in range(10)]
        cv2.fillPoly(seal, [np.array(star, np.int32)], 255, cv2.LINE_AA)
        line, around = self.line(radius * 0.3, is_han=True), []
        for index, mark in enumerate(line.marks[:11]):
            cell = replace(line, ink=line.ink[:, max(0, int(mark.centre - mark.advance / 2)) : int(mark.centre + mark.advance / 2) + 1])
            around.append(Placed(cell, move(x, y, 120 - 25 * index) @ move(-mark.advance / 2, -0.62 * radius - line.baseline)))
        cover = np.maximum(self.cover_of(around), seal / np.float32(255)) * rng.uniform(0.55, 0.95)
        absorbed = np.array(rng.choice([(0.1, 0.85, 0.85)] * 4 + [(0.8, 0.7, 0.2)]), np.float32)
        self.canvas[:] = self.canvas * (1 - cover[:, :, None] * absorbed)

    def scene(self, new_lines: int) -> tuple[Pixels, list[Placed]]:
        rng, placed = self.rng, list[Placed]()
        self.add_lines(new_lines)
        self.taken[:] = 0
        on_photo, body = self.lay_ground(), 9.5 * 3 ** rng.random() ** 1.3
        is_photographed = not on_photo and rng.random() < 0.4
        for _ in range(0 if on_photo else rng.choice([0, 0, 1, 3])):
            self.scribble()
        for _ in range(rng.choice([0, 1, 2, 3]) if on_photo else rng.randint(2, 6)):
            size = rng.choice([body, body, 10 * 6.5 ** rng.random()])
            if paragraph := self.paragraph(max(size, 13 if on_photo or is_photographed else 0)):
                self.write(paragraph, on_photo)
                placed += paragraph
        for _ in range(rng.choice([0, 0, 1, 3])):
            self.add_icons()
        if rng.random() < 0.2:
            self.scribble()
        if rng.random() < 0.16:
            placed += self.add_watermark()
        elif self.canvas.mean() > 150 and rng.random() < 0.25:
            self.add_seal(max(body, 14))
        pixels, view = camera.photograph(self.canvas, rng, self.noise) if is_photographed else (self.canvas.copy(), np.eye(3))
        return camera.saved(pixels, rng), [replace(each, matrix=view @ each.matrix) for each in placed]
