"""What the screen model is shown of a page, and what it should answer for each cell. `src/screen/` reads the same layout."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from .spoil import Item, Pixels

# The body text's font size in the model's input, in pixels.
INPUT_EM = 7
# Input pixels along the side of an output cell.
CELL = 4
PLANES = 4
# Class 0 is none of these.
KINDS = ("button", "input", "select", "checkbox", "radio", "toggle", "slider", "tab", "tag")
CONTROL_EDGES, ICON, ICON_EDGES = slice(10, 14), 14, slice(15, 19)
FLAGS = ("current", "selected", "table", "chart", "diagram", "code", "picture", "dialog", "drawn", "text")
FLAG = {name: index for index, name in enumerate(FLAGS, ICON_EDGES.stop)}
OUTPUTS = ICON_EDGES.stop + len(FLAGS)
# A cell tells how far away each edge of its element is, up to this many cells.
FARTHEST_EDGE = 4
RIM_WEIGHT = 2
# How much a cell counts in the loss of each area, against a cell of a control.
AREA_WEIGHTS = {
    "selected": 1,
    "table": 0.3,
    "chart": 0.2,
    "diagram": 0.3,
    "code": 0.1,
    "picture": 0.2,
    "dialog": 0.1,
    "drawn": 1,
    "text": 0.2,
}
Maps = NDArray[np.float16]


def planes(pixels: Pixels, step: float) -> Pixels:
    """One pixel for each `step` of the page's: luma, two of chroma, and the strongest edge, which keeps hairlines."""
    height, width = pixels.shape[:2]
    rows, columns = (np.floor(np.arange(math.ceil(side / step - 1e-6)) * step).astype(int) for side in (height, width))
    edges = np.zeros_like(pixels)
    edges[1:] = cv2.absdiff(pixels[1:], pixels[:-1])
    edges[:, 1:] = cv2.max(edges[:, 1:], cv2.absdiff(pixels[:, 1:], pixels[:, :-1]))
    red, green, blue = cv2.split(edges)
    strongest = np.maximum.reduceat(np.maximum.reduceat(cv2.max(cv2.max(red, green), blue), rows), columns, axis=1)
    ys, xs = np.append(rows, height), np.append(columns, width)
    corners = cv2.integral(pixels)[ys][:, xs]
    mean = np.diff(np.diff(corners, axis=0), axis=1) / np.outer(np.diff(ys), np.diff(xs))[:, :, None]
    luma = mean @ np.array([0.299, 0.587, 0.114])
    chroma = [128 + (mean[:, :, channel] - luma) / 2 for channel in (2, 0)]
    stacked: Pixels = np.stack([luma, *chroma, np.sqrt(strongest * 255.0)]).round().astype(np.uint8)
    return stacked


def cells_of(box: list[float]) -> tuple[slice, slice]:
    """The cells whose centres lie in a box that is given in cells; at least one each way."""

    def along(start: float, length: float) -> slice:
        middle, half = start + length / 2, max(length, 1) / 2
        return slice(max(0, math.ceil(middle - half - 0.5)), max(0, math.ceil(middle + half - 0.5)))

    return along(box[1], box[3]), along(box[0], box[2])


class Targets:
    """The right value of each output, and its weight in the loss. The class of control is in the first plane alone."""

    def __init__(self, rows: int, columns: int) -> None:
        self.values, self.weights = np.zeros((2, OUTPUTS, rows, columns), np.float16)
        self.clear((slice(None), slice(None)))

    def clear(self, at: tuple[slice, slice]) -> None:
        self.values[:, *at], self.weights[:, *at] = 0, 0
        for plane, weight in {0: 1, ICON: 1, **{FLAG[name]: weight for name, weight in AREA_WEIGHTS.items()}}.items():
            self.weights[plane, *at] = weight

    def element(self, plane: int, value: int, edges: slice, box: list[float]) -> float:
        """Gives the weight of its cells, which is higher for a small element."""
        at = cells_of(box)
        ys, xs = (np.arange(side)[part] + 0.5 for side, part in zip(self.values.shape[1:], at, strict=True))
        weight = min(4.0, max(0.8, 7 / math.sqrt(max(1, len(ys) * len(xs)))))
        # The cells just outside it are what keeps it apart from its neighbours.
        rim = cells_of([box[0] - 1, box[1] - 1, box[2] + 2, box[3] + 2])
        self.weights[plane, *rim][(self.values[plane, *rim] == 0) & (self.weights[plane, *rim] > 0)] = RIM_WEIGHT
        self.values[plane, *at], self.weights[plane, *at], self.weights[edges, *at] = value, weight, weight
        distances = xs - box[0], ys[:, None] - box[1], box[0] + box[2] - xs, box[1] + box[3] - ys[:, None]
        for index, distance in enumerate(distances, edges.start):
            self.values[index, *at] = np.minimum(distance, FARTHEST_EDGE)
        return weight

    def add(self, item: Item, cell: float) -> None:
        kind, box = item["kind"], [value / cell for value in item["box"]]
        at = cells_of(box)
        if kind in ("dialog", "popup"):
            self.clear(at)
        if kind == "drawn":
            strokes = np.zeros(self.values.shape[1:], np.uint8)
            cv2.polylines(strokes, [(np.array(line) / cell).astype(np.int32) for line in item["strokes"]], False, 1)
            self.weights[FLAG[kind]][cv2.dilate(strokes, np.ones((3, 3), np.uint8)) > self.values[FLAG[kind]]] = 0
            self.values[FLAG[kind]][strokes > 0], self.weights[FLAG[kind]][strokes > 0] = 1, 2
        elif kind in AREA_WEIGHTS:
            self.values[FLAG[kind], *at] = 1
            self.weights[FLAG[kind], *at] *= 4 if kind == "selected" else 1
        elif kind == "unlabelled-text":
            self.weights[FLAG["text"], *at] = 0
        elif kind == "ignore" or kind == "icon" and not item["whole"]:
            self.weights[ICON, *at] = 0
        elif kind == "icon":
            self.element(ICON, 1, ICON_EDGES, box)
        elif kind in KINDS and not item["whole"]:
            self.weights[0, *at] = 0
        elif kind in KINDS:
            weight = self.element(0, KINDS.index(kind) + 1, CONTROL_EDGES, box)
            # Which tab is current shows only beside the others. The control reader tells the other states, from nearer.
            self.values[FLAG["current"], *at], self.weights[FLAG["current"], *at] = item.get("state") == "on", 2 * weight * (kind == "tab")
            self.weights[FLAG["selected"], *at] *= kind != "tab"


def answers(items: list[Item], rows: int, columns: int, step: float) -> Maps:
    """Values and weights, as [2, OUTPUTS, rows, columns]."""
    targets = Targets(rows, columns)
    for item in sorted(items, key=lambda item: (item["front"], item["kind"] not in ("dialog", "popup"))):
        targets.add(item, step * CELL)
    return np.stack([targets.values, targets.weights])
