"""What happens to a screenshot on its way to us: drawn on, cropped, framed, rescaled and compressed."""

import math
import random
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Item = dict[str, Any]
# Red is by far the commonest pen.
PENS = [(255, 0, 0), (237, 28, 36), (255, 59, 48), (230, 60, 50)] * 2 + [
    (255, 128, 0),
    (255, 0, 255),
    (0, 190, 60),
    (0, 110, 255),
    (255, 210, 0),
]


def loop(rng: random.Random, box: list[float], scale: float) -> tuple[str, NDArray[np.float64]]:
    """A rectangle, an ellipse or a loop by hand around `box`."""
    left, top = box[0] - rng.uniform(3, 16) * scale, box[1] - rng.uniform(3, 12) * scale
    right, bottom = box[0] + box[2] + rng.uniform(3, 60) * scale, box[1] + box[3] + rng.uniform(3, rng.choice([12, 70])) * scale
    if rng.random() < 0.7:
        return "box", np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])
    wobble = rng.choice([0, 0.07])
    turn = np.linspace(0, 2 * math.pi * (1 + wobble), 60)
    reach = 0.6 * (1 + wobble * np.sin(turn * rng.uniform(1.2, 3) + rng.uniform(0, 6)))
    return "circle", np.stack(
        [(left + right) / 2 + reach * (right - left) * np.cos(turn), (top + bottom) / 2 + reach * (bottom - top) * np.sin(turn)], 1
    )


def draw_on(rng: random.Random, pixels: Pixels, targets: list[list[float]], scale: float) -> list[Item]:
    """Marks some of the `targets` as a person would. Each mark's `strokes` are the lines that its pen went along."""
    pen, width, marks = rng.choice(PENS), max(1, round(rng.uniform(1.2, 5) * scale)), []
    for number, box in enumerate(rng.sample(targets, min(len(targets), rng.randint(1, 5))), 1):
        if rng.random() < 0.55:
            shape, line = loop(rng, box, scale)
            strokes = [line]
        else:
            shape, angle = "arrow", rng.uniform(0, 2 * math.pi)
            back, side = np.array([math.cos(angle), math.sin(angle)]), np.array([-math.sin(angle), math.cos(angle)])
            tip = np.array(box[:2]) + np.array(box[2:]) / 2 + back * (np.array(box[2:]) / 2 + 6 * scale)
            tail, head = tip + back * rng.uniform(40, 170) * scale, rng.uniform(9, 20) * scale
            barbs = np.array([tip + back * head + side * head * 0.45, tip, tip + back * head - side * head * 0.45])
            strokes = [np.array([tail, tip]), barbs]
            if rng.random() < 0.7:
                cv2.fillPoly(pixels, [barbs.astype(np.int32)], pen, cv2.LINE_AA)
            if rng.random() < 0.3:
                taper = np.array([tail, tip + back * head + side * head * 0.25, tip + back * head - side * head * 0.25])
                cv2.fillPoly(pixels, [taper.astype(np.int32)], pen, cv2.LINE_AA)
        cv2.polylines(pixels, [line.astype(np.int32) for line in strokes], False, pen, max(1, width - 1), cv2.LINE_AA)
        if rng.random() < 0.3:
            x, y = (strokes[0][0] - (22 * scale, 0)).astype(int).tolist()
            cv2.putText(pixels, str(number), (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.7 * scale, pen, max(1, round(1.6 * scale)), cv2.LINE_AA)
        corners = np.concatenate(strokes)
        around = [*corners.min(0).tolist(), *np.ptp(corners, axis=0).tolist()]
        marks.append(
            {"kind": "drawn", "shape": shape, "box": around, "strokes": [line.tolist() for line in strokes], "whole": True, "front": True}
        )
    return marks


def in_window(rng: random.Random, pixels: Pixels, scale: float) -> tuple[Pixels, int]:
    """The page on a margin, with the shadow of a window. Also gives the margin."""
    margin, (height, width) = round(rng.uniform(12, 56) * scale), pixels.shape[:2]
    ground = rng.choice([(255, 255, 255), (0, 0, 0), tuple(rng.randrange(256) for _ in range(3))])
    small = np.full(((height + 2 * margin) // 8, (width + 2 * margin) // 8, 3), ground, np.uint8)
    small[margin // 7 : (margin + height) // 8 + 1, margin // 8 : (margin + width) // 8] //= 2
    framed: Pixels = cv2.resize(cv2.GaussianBlur(small, (0, 0), margin / 24), (width + 2 * margin, height + 2 * margin))
    framed[margin : margin + height, margin : margin + width] = pixels
    return framed, margin


def moved(item: Item, shift: float, factor: float) -> Item:
    x, y, width, height = item["box"]
    item = item | {"box": [round(factor * value) for value in (x + shift, y + shift, width, height)]}
    if "strokes" in item:
        item["strokes"] = [(factor * (np.array(line) + shift)).round().astype(int).tolist() for line in item["strokes"]]
    return item


def spoil(rng: random.Random, pixels: Pixels, items: list[Item], scale: float) -> tuple[Pixels, list[Item], float]:
    """Gives the new pixels, the items where they now lie, and the new number of pixels to a CSS pixel."""
    targets = [item["box"] for item in items if item["kind"] in ("text", "button", "input", "checkbox", "select") and item["whole"]]
    if rng.random() < 0.22:
        items = items + draw_on(rng, pixels, targets, scale)
    margin, factor = 0, 1.0
    lone = [item["box"] for item in items if item["kind"] in ("table", "chart", "diagram")]
    if len(lone) == 1 and not any(item["kind"] in ("input", "button", "tab", "checkbox", "icon") for item in items) and rng.random() < 0.5:
        left, top, width, height = lone[0]
        margin = -max(0, int(min(left, top)) - 2)
        pixels = pixels[-margin : int(top + height) + 3, -margin : int(left + width) + 3]
    elif rng.random() < 0.15:
        pixels, margin = in_window(rng, pixels, scale)
    if rng.random() < 0.25:
        factor = rng.uniform(0.6 / scale, 1.15)
        pixels = cv2.resize(pixels, None, fx=factor, fy=factor, interpolation=rng.choice([cv2.INTER_AREA, cv2.INTER_CUBIC]))
    if rng.random() < 0.25:
        packed = cv2.imencode(".jpg", pixels[:, :, ::-1], [cv2.IMWRITE_JPEG_QUALITY, rng.randint(45, 92)])[1]
        pixels = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR_RGB), np.uint8)
    return pixels, [moved(item, margin, factor) for item in items], scale * factor
