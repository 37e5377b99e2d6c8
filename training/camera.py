"""What a camera does to a screen or a page: perspective, glow, moiré, uneven light, blur and noise."""

import math
import random

import cv2
import numpy as np
from numpy.typing import NDArray

from degrade import texture
from glyphs import Plane
from screens.spoil import Pixels


def moire(shape: tuple[int, ...], rng: random.Random) -> Plane:
    """Curved fringes from -1 to 1, out of step between the three colours."""
    rows, columns = np.arange(shape[0], dtype=np.float32)[:, None], np.arange(shape[1], dtype=np.float32)
    rate, angle = 2 * math.pi / (2.2 * 8 ** rng.random() ** 2), rng.choice([0, math.pi / 2, rng.uniform(0, math.pi)]) + rng.gauss(0, 0.1)
    bend = rng.gauss(0, 0.0007) * columns**2 + rng.gauss(0, 0.0007) * rows**2 + rng.gauss(0, 0.0005) * rows * columns
    phase, lag = rate * (math.cos(angle) * columns + math.sin(angle) * rows) + bend, rng.choice([0, 2.1, rng.uniform(0, 2.1)])
    return np.asarray(cv2.merge([np.sin(phase + lag * channel) for channel in range(3)]), np.float32)


def photograph(page: Pixels, rng: random.Random, noise: np.random.Generator) -> tuple[Pixels, NDArray[np.float64]]:
    """The photograph, and the matrix from the page's pixels to its own."""
    height, width = page.shape[:2]
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    skewed = corners + noise.normal(0, rng.choice([0, 6, 16]), (4, 2)).astype(np.float32)
    degrees = rng.gauss(0, 3.5) + rng.choices([0, 90, 180, -90], [88, 4, 4, 4])[0]
    turn = np.vstack([cv2.getRotationMatrix2D((width / 2, height / 2), degrees, rng.uniform(0.95, 1.15)), (0, 0, 1)])
    view = turn @ cv2.getPerspectiveTransform(corners, skewed)
    light = cv2.warpPerspective(page, view, (width, height), borderValue=(rng.choice([0, 40, 255]),) * 3).astype(np.float32)
    if page.mean() < 90 and rng.random() < 0.6:  # bright letters glow, and burn out
        light = light * rng.uniform(0.8, 1.5) + cv2.GaussianBlur(light, (0, 0), rng.uniform(1, 2.5)) * rng.uniform(0.2, 0.9)
    if rng.random() < 0.55:
        light *= 1 + rng.uniform(0.04, 0.3) * moire(light.shape, rng)
    light = cv2.GaussianBlur(light, (0, 0), rng.uniform(0.3, 1), sigmaY=rng.uniform(0.3, 1))
    shade = 0.9 + texture(noise, light.shape, rng.uniform(120, 400)) * rng.uniform(0, 0.16)
    haze = texture(noise, light.shape, rng.uniform(1, 2.5)) * rng.uniform(0, 9) + rng.uniform(0, 30)
    return np.clip(light * shade[:, :, None] + haze[:, :, None], 0, 255).astype(np.uint8), view


def saved(pixels: Pixels, rng: random.Random) -> Pixels:
    if rng.random() < 0.45:
        return pixels
    packed = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(35, 92)])[1]
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR), np.uint8)
