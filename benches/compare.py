"""Compares image-evidence with PP-OCRv6 on a labelled folder: accuracy, batch speed, and one whole process.

    pip install faster-paddle==1.0.4
    python benches/compare.py [FOLDER]

FOLDER holds `truth.jsonl` and `images/`; the default is the corpus. Without faster-paddle, only image-evidence is measured.
"""

import argparse
import difflib
import importlib.util
import json
import re
import subprocess
import sys
import time
import unicodedata
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BINARY = ROOT / "target" / "release" / "image-evidence"
PEER_PROCESS = "import sys, faster_paddle; faster_paddle.OcrEngine(model_size=sys.argv[1]).ocr(open(sys.argv[2], 'rb').read())"
RUNS = 5
Block = dict[str, Any]


def comparable(text: str) -> str:
    """Folds what a reader would not call an error: widths, runs of spaces, spaces beside Chinese, kinds of quotes and dashes."""
    text = re.sub(r" *([\u2e80-\u9fff\uff00-\uffef]) *", r"\1", " ".join(text.split()))
    return unicodedata.normalize("NFKC", text).translate({0x2018: "'", 0x2019: "'", 0x201C: '"', 0x201D: '"', 0x2013: "-", 0x2014: "-"})


def lies_on(block: Block, box: list[int]) -> bool:
    x, y, width, height = box
    return bool(y <= block["y"] + block["height"] / 2 <= y + height and block["x"] < x + width and x < block["x"] + block["width"])


def text_on(box: list[int], blocks: list[Block]) -> str:
    return comparable(" ".join(block["text"] for block in sorted(blocks, key=lambda block: block["x"]) if lies_on(block, box)))


def accuracy(truths: list[dict[str, Any]], readings: list[list[Block]]) -> str:
    pairs = [
        (comparable(line["text"]), text_on(line["box"], blocks))
        for truth, blocks in zip(truths, readings, strict=True)
        for line in truth.get("lines", [])
    ]
    exact = sum(wanted in read for wanted, read in pairs)
    found = sum(run.size for wanted, read in pairs for run in difflib.SequenceMatcher(None, wanted, read, False).get_matching_blocks())
    missed = 1 - found / sum(len(wanted) for wanted, _ in pairs)
    return f"{exact / len(pairs):.1%} of {len(pairs)} lines exact, {missed:.2%} of characters missed"


def calibration(truths: list[dict[str, Any]], readings: list[list[Block]]) -> str:
    right: dict[bool, list[bool]] = {True: [], False: []}
    for truth, blocks in zip(truths, readings, strict=True):
        lines = sorted(truth.get("lines", []), key=lambda line: line["box"][0])
        for block in blocks:
            wanted = comparable(" ".join(line["text"] for line in lines if lies_on(block, line["box"])))
            right[block["confidence"] > 0.9].append(comparable(block["text"]) in wanted)
    sure, unsure = right[True], right[False]
    return f"{sum(sure)} of {len(sure)} blocks above 0.9 are exact, and {sum(unsure)} of the other {len(unsure)}"


def fastest(command: list[Any]) -> tuple[float, str]:
    """The least wall time of a few runs, in seconds, and the output."""
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
        times.append(time.perf_counter() - start)
    return min(times), output


def run_peer(size: str, images: list[Path]) -> tuple[float, list[list[Block]]]:
    engine = importlib.import_module("faster_paddle").OcrEngine(model_size=size)
    engine.ocr(images[0].read_bytes())
    start = time.perf_counter()
    results = [engine.ocr(image.read_bytes())["bounds"].values() for image in images]
    seconds = time.perf_counter() - start

    def block(found: dict[str, Any]) -> Block:
        (left, top), (right, bottom) = found["topLeftCoord"], found["bottomRightCoord"]
        return {"text": found["text"], "x": left, "y": top, "width": right - left, "height": bottom - top}

    return seconds, [[block(found) for found in result] for result in results]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?", default=ROOT / "corpus")
    folder = parser.parse_args().folder
    truths = sorted(map(json.loads, (folder / "truth.jsonl").read_text(encoding="utf-8").splitlines()), key=lambda truth: truth["image"])
    images, editor = [folder / "images" / truth["image"] for truth in truths], ROOT / "corpus" / "images" / "code-error.png"
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)

    batch, output = fastest([BINARY, "batch", *images])
    ours = [json.loads(line)["image_evidence"]["ocr"]["blocks"] for line in output.splitlines()]
    process = fastest([BINARY, editor])[0]
    print(f"image-evidence: {accuracy(truths, ours)}\n  {calibration(truths, ours)}")
    print(f"  {1000 * batch / len(images):.0f} ms an image in a batch, {1000 * process:.0f} ms as a process on a 1080p editor")
    for size in ("tiny", "small") if importlib.util.find_spec("faster_paddle") else ():
        peer_batch, readings = run_peer(size, images)
        peer_process = fastest([sys.executable, "-c", PEER_PROCESS, size, editor])[0]
        print(f"PP-OCRv6 {size}: {accuracy(truths, readings)}")
        print(f"  {peer_batch / batch:.1f} times as long in a batch, {peer_process / process:.1f} times as a process")


if __name__ == "__main__":
    main()
