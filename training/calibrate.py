"""Reads degraded text in fonts that training never sees, and fits the score in `src/structure/marks/doubt.rs` to its errors."""

import argparse
import json
import random
import subprocess
import tempfile
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from compose import Composer
from degrade import Cut, degrade
from screens.measure import BINARY

KINDS = ("code", "tokens", "english", "number", "amount", "fine_print", "chinese")
LINES_ON_A_SHEET, MARGIN = 24, 16
# The evidence gives a confidence rounded down to this.
CONFIDENCE_STEP = 0.01


@dataclass
class Outcome:
    text: str
    confidence: float
    is_right: bool
    is_doubted: bool


def plain(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).split())


def draw(count: int) -> list[list[Cut]]:
    """Sheets of lines of about one size."""
    rng, noise = random.Random(0), np.random.default_rng(0)
    composer, cuts = Composer(rng, held_out=True), list[Cut]()
    while len(cuts) < count:
        line = composer.line()
        is_text = line.kind in KINDS and all(mark.em for mark in line.marks)
        if is_text and (cut := degrade(line, rng, noise)) and cut.marks:
            cuts.append(cut)
    cuts.sort(key=lambda cut: cut.marks[0].em)
    return [cuts[first : first + LINES_ON_A_SHEET] for first in range(0, count, LINES_ON_A_SHEET)]


def save(cuts: list[Cut], path: Path) -> int:
    """Gives the distance from one line to the next."""
    pitch = 2 * max(len(cut.plane) for cut in cuts) + MARGIN
    sheet = np.zeros((pitch * len(cuts), max(cut.plane.shape[1] for cut in cuts) + 2 * MARGIN), np.float32)
    for row, cut in enumerate(cuts):
        sheet[row * pitch + MARGIN :, MARGIN:][: len(cut.plane), : cut.plane.shape[1]] = cut.plane
    cv2.imwrite(str(path), np.clip(235 - 215 * sheet, 0, 255).astype(np.uint8))
    return pitch


def read(sheets: list[list[Cut]], binary: Path) -> list[Outcome]:
    with tempfile.TemporaryDirectory() as folder:
        pitches = [save(cuts, Path(folder) / f"{index:04}.png") for index, cuts in enumerate(sheets)]
        output = subprocess.run([binary, "batch", "--mask", "off", folder], check=True, stdout=subprocess.PIPE).stdout
    outcomes = []
    for cuts, pitch, record in zip(sheets, pitches, output.splitlines(), strict=True):
        blocks = sorted(json.loads(record)["image_evidence"]["ocr"]["blocks"], key=lambda block: block["x"])
        for row, cut in enumerate(cuts):
            if own := [block for block in blocks if block["y"] // pitch == row]:
                wanted, text = "".join(mark.character for mark in cut.marks), "".join(block["text"] for block in own)
                confidence = float(np.prod([block["confidence"] + CONFIDENCE_STEP / 2 for block in own]))
                is_doubted = any(span.get("mark") == "doubtful" for block in own for span in block.get("spans", []))
                outcomes.append(Outcome(wanted, min(confidence, 1 - CONFIDENCE_STEP / 2), plain(text) == plain(wanted), is_doubted))
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=2400)
    parser.add_argument("--binary", type=Path, default=BINARY)
    args = parser.parse_args()
    outcomes = read(draw(args.lines), args.binary)
    confidences, right = np.array([(outcome.confidence, outcome.is_right) for outcome in outcomes]).T

    def surprise(power: float) -> float:
        return float(-np.log(np.where(right, confidences**power, 1 - confidences**power)).mean())

    power = min(np.arange(0.5, 4, 0.05), key=surprise)
    print(f"{len(outcomes)} of {args.lines} lines read, {right.mean():.1%} of them exactly. CALIBRATION = {power:.2f}")
    for low, high in zip([0, 0.3, 0.6, 0.8, 0.9, 0.97], [0.3, 0.6, 0.8, 0.9, 0.97, 1], strict=True):
        chosen = (low <= confidences**power) & (confidences**power < high)
        print(f"score {low} to {high}: {chosen.sum()} lines, {right[chosen].mean():.1%} right")
    for name, is_number in (("numbers", True), ("other lines", False)):
        own = [outcome for outcome in outcomes if (not any(map(str.isalpha, outcome.text))) == is_number]
        shares = [np.mean([outcome.is_doubted for outcome in own if outcome.is_right == is_right]) for is_right in (False, True)]
        print(f"{name}: {shares[0]:.1%} of the wrong ones are doubted, and {shares[1]:.1%} of the right ones")


if __name__ == "__main__":
    main()
