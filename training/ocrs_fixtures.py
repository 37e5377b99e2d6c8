"""Writes tiny models with the inputs and outputs of ocrs's, and an image that they read, to tests/data/ocrs.

They let real text go through the real crate without its published weights. Nothing is trained: the detector spreads bright
pixels into words, and the recogniser matches templates of one font's capitals and digits. Needs Debian's fonts-dejavu-core.
"""

import string
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from PIL import Image, ImageDraw, ImageFont

FOLDER = Path(__file__).resolve().parent.parent / "tests" / "data" / "ocrs"
LINES = ["DISK FULL ON NODE 47", "RETRY IN 35 SECONDS"]

# The crate's default alphabet, whose first E stands for the euro sign. Class 0 is the blank.
ALPHABET = " " + string.digits + string.punctuation + "E" + string.ascii_uppercase + string.ascii_lowercase
KNOWN = " " + string.digits + string.ascii_uppercase.replace("Q", "")  # Q's tail would change the height of its line

FONT = ImageFont.truetype("DejaVuSansMono-Bold.ttf", 30)
CELL = round(FONT.getlength("M"))
CAP_HEIGHT = 22
WORD_MARGIN = 3  # pixels that the crate adds around a detected word
LINE_HEIGHT, STEP = 64, 4  # the recogniser's input height, and input pixels to one output
DENSE: dict[str, Any] = {"strides": [1, 1], "dilations": [1, 1]}  # the defaults, which rten wants spelled out


def drawn(lines: list[str], size: tuple[int, int], left: int, baseline: int) -> Image.Image:
    image = Image.new("L", size)
    for row, line in enumerate(lines):
        for column, character in enumerate(line):
            ImageDraw.Draw(image).text((left + column * CELL, baseline + 60 * row), character, fill=255, font=FONT, anchor="ls")
    return image


def save(name: str, nodes: list[onnx.NodeProto], shapes: tuple[list[Any], list[Any]], weights: dict[str, Any]) -> None:
    ends = [[helper.make_tensor_value_info(end, TensorProto.FLOAT, shape)] for end, shape in zip(("image", "output"), shapes, strict=True)]
    initializers = [numpy_helper.from_array(np.asarray(value), key) for key, value in weights.items()]
    model = helper.make_model(helper.make_graph(nodes, name, ends[0], ends[1], initializers), opset_imports=[helper.make_opsetid("", 17)])
    onnx.checker.check_model(model)
    onnx.save(model, FOLDER / f"{name}.onnx")


def detector() -> None:
    """[batch, 1, 800, 600] of -0.5 to 0.5 in; the chance that each pixel is in a word out."""
    nodes = [
        helper.make_node("MaxPool", ["image"], ["spread"], kernel_shape=[1, 13], **DENSE, pads=[0, 6, 0, 6]),
        helper.make_node("Mul", ["spread", "gain"], ["logit"]),
        helper.make_node("Sigmoid", ["logit"], ["output"]),
    ]
    save("text-detection", nodes, (["batch", 1, 800, 600], ["batch", 1, 800, 600]), {"gain": np.float32(40)})


def recogniser() -> None:
    """[batch, 1, 64, width] in; [width / 4, batch, 97] log probabilities out."""
    height = CAP_HEIGHT + 2 * WORD_MARGIN - 1
    rows = LINE_HEIGHT // STEP
    columns = round(CELL * rows / height) | 1
    cells = [
        drawn([character], (CELL, height), 0, CAP_HEIGHT + WORD_MARGIN).resize((columns, rows), Image.Resampling.BOX) for character in KNOWN
    ]
    templates = np.stack([np.asarray(cell, np.float32)[None] / 255 - 0.5 for cell in cells])
    classes = np.zeros((len(ALPHABET) + 1, len(KNOWN), 1, 1), np.float32)
    for index, character in enumerate(KNOWN):
        classes[ALPHABET.rindex(character) + 1, index] = 1
    blank = np.zeros(len(ALPHABET) + 1, np.float32)
    blank[0] = 1
    along = [0, columns // 2, 0, columns // 2]
    reach = columns * 3 // 5
    nodes = [
        helper.make_node("AveragePool", ["image"], ["small"], kernel_shape=[STEP, STEP], strides=[STEP, STEP]),
        # fit = worst - |patch - template|^2, from its expansion
        helper.make_node("Conv", ["small", "templates", "offsets"], ["product"], **DENSE, pads=along),
        helper.make_node("Mul", ["small", "small"], ["squares"]),
        helper.make_node("Conv", ["squares", "ones"], ["energy"], **DENSE, pads=along),
        helper.make_node("Sub", ["product", "energy"], ["fit"]),
        # The blank wins wherever a step nearby fits better.
        helper.make_node("ReduceMax", ["fit"], ["best"], axes=[1]),
        helper.make_node("MaxPool", ["best"], ["nearby"], kernel_shape=[1, 2 * reach + 1], **DENSE, pads=[0, reach, 0, reach]),
        helper.make_node("Sub", ["fit", "nearby"], ["behind"]),
        helper.make_node("Add", ["behind", "lead"], ["ahead"]),
        helper.make_node("Min", ["ahead", "fit"], ["score"]),
        helper.make_node("Mul", ["score", "gain"], ["sharp"]),
        helper.make_node("Conv", ["sharp", "classes", "blank"], ["logits"], **DENSE, pads=[0] * 4),
        helper.make_node("Squeeze", ["logits", "row_axis"], ["flat"]),
        helper.make_node("Transpose", ["flat"], ["steps"], perm=[2, 0, 1]),
        helper.make_node("LogSoftmax", ["steps"], ["output"], axis=2),
    ]
    worst = 0.08 * rows * columns
    weights = {
        "templates": 2 * templates,
        "offsets": (worst - (templates**2).sum(axis=(1, 2, 3))).astype(np.float32),
        "ones": np.ones_like(templates[:1]),
        "lead": np.float32(0.01),
        "gain": np.float32(1000),
        "classes": classes,
        "blank": blank,
        "row_axis": np.array([2], np.int64),
    }
    save("text-recognition", nodes, (["batch", 1, LINE_HEIGHT, "width"], ["steps", "batch", len(ALPHABET) + 1]), weights)


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    detector()
    recogniser()
    drawn(LINES, (440, 150), 30, 50).save(FOLDER / "capitals.png", optimize=True)
