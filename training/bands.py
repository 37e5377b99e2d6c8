"""Cuts a line out of a scene as the product does after the line finder has marked it (see `src/ocr/builtin/band.rs`)."""

import random

import cv2
import numpy as np

from degrade import Cut
from glyphs import Mark, Plane
from screens.spoil import Pixels
from stage import BAND_HEIGHT, Placed, span

# The background is measured anew about this often along a line, in heights of its band.
BACKGROUND_STRETCH = 4
# A band that correlates less with its clean ink is beyond reading.
LEAST_LIKENESS = 0.45
CHANNEL_WEIGHTS, LUMA = np.array([0.3, 0.5, 0.2], np.float32), np.array([0.3, 0.55, 0.15], np.float32)


def ink_plane(band: Pixels) -> Plane:
    """Each pixel's distance from the median colour of its stretch, with the sign that makes most of the ink positive."""
    height, width = band.shape[:2]
    parts = np.array_split(band[::2, ::2], max(1, width // (BACKGROUND_STRETCH * height)), axis=1)
    medians = np.array([[np.sort(part.reshape(-1, 3), axis=0)[part.size // 6] for part in parts]], np.float32)
    change = band - cv2.resize(medians, (width, 1))
    plane = np.copysign(np.abs(change) @ CHANNEL_WEIGHTS, change @ LUMA)
    return np.asarray(plane * np.sign((plane * np.abs(plane)).sum()), np.float32)


def cut(pixels: Pixels, placed: Placed, rng: random.Random) -> Cut | None:
    """The part of the line that lies within the picture, in a band that is off as the finder's are."""
    line, size = placed.line, placed.line.size

    def is_inside(mark: Mark) -> bool:
        corners = placed.band(mark.centre - mark.advance / 2, mark.centre + mark.advance / 2, 1)
        return bool(corners.min() >= 0 and (corners.max(axis=0) <= pixels.shape[1::-1]).all())

    first = next((at for at, mark in enumerate(line.marks) if mark.character != " " and is_inside(mark)), None)
    if first is None:
        return None
    last = next(at for at in range(len(line.marks))[::-1] if line.marks[at].character != " " and is_inside(line.marks[at]))
    marks, (ink_left, ink_right) = line.marks[first : last + 1], span(line)
    left = marks[0].centre - marks[0].advance / 2 if first else ink_left - size * rng.uniform(0.05, 0.6)
    right = marks[-1].centre + marks[-1].advance / 2 if last < len(line.marks) - 1 else ink_right + size * rng.uniform(0.05, 0.6)
    ems = BAND_HEIGHT * 1.2 ** rng.uniform(-1, 1)
    corners = placed.band(left, right, ems)
    down = (corners[3] - corners[0]) / ems
    corners += np.array([rng.gauss(0, 0.05), rng.gauss(0, 0.05)])[[0, 1, 1, 0], None] * down
    width, height = (max(4, round(float(np.linalg.norm(corners[end] - corners[0])))) for end in (1, 3))
    level = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    matrix = cv2.getPerspectiveTransform(corners.astype(np.float32) - 0.5, level - 0.5)
    band = np.asarray(cv2.warpPerspective(pixels, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE), np.uint8)
    plane = ink_plane(band)
    likeness = np.corrcoef(
        plane.ravel(), cv2.warpPerspective(line.ink, matrix @ placed.matrix, (width, height)).ravel() + 1e-6 * plane.ravel()
    )
    if not abs(likeness[0, 1]) >= LEAST_LIKENESS:
        return None
    across, up = width / (right - left), height / (ems * size)
    marks = [Mark(mark.character, (mark.centre - left) * across, mark.advance * across, mark.font, mark.em * up) for mark in marks]
    # Outlined letters come out with either sign.
    return Cut(plane * (-1 if rng.random() < 0.04 else 1), marks, "scene", rng.uniform(1.05, 1.35))
