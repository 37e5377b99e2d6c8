"""Spoils a folder of drawn pages, reads them with the release build, and scores the evidence against their truth."""

import argparse
import json
import random
import re
import subprocess
import tempfile
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PIL import Image

from paths import HERE

from .icons import UNLISTED
from .records import CONTROLS, share_inside, spoiled
from .spoil import Item

BINARY = HERE.parent / "target" / "release" / "image-evidence"
Evidence = dict[str, Any]
# For each measure, its count and what that is out of.
Tally = dict[str, list[int]]


def box(found: Item) -> list[float]:
    return [found["x"], found["y"], found["width"], found["height"]]


def plain(text: str | None) -> str:
    return re.sub(r"[\s:]", "", unicodedata.normalize("NFKC", text or "")).casefold()


def overlap(wanted: Item, found: Item) -> bool:
    return min(share_inside(wanted["box"], box(found)), share_inside(box(found), wanted["box"])) >= 0.5


def lies_on(wanted: Item, found: Item) -> bool:
    return max(share_inside(wanted["box"], box(found)), share_inside(box(found), wanted["box"])) >= 0.5


def add(tally: Tally, measure: str, count: int, of: int = 1) -> None:
    tally[measure] = [tally[measure][0] + count, tally[measure][1] + of]


def add_f1(tally: Tally, measure: str, items: list[Item], found: list[Item], agree: Callable[[Item, Item], bool]) -> None:
    """What is cut off, dimmed behind a dialog, or has no name counts neither way."""
    counts = [item["whole"] and not item.get("dimmed") and item.get("name") != UNLISTED and item["kind"] != "ignore" for item in items]
    wanted = [item for item, counted in zip(items, counts, strict=True) if counted]
    found = [it for it in found if not any(lies_on(item, it) for item, counted in zip(items, counts, strict=True) if not counted)]
    add(tally, measure, 2 * sum(any(agree(item, it) for it in found) for item in wanted), len(wanted) + len(found))


def same_kind_and_state(wanted: Item, found: Item) -> bool:
    state = None if wanted.get("state") == "mixed" else wanted.get("state")
    is_placed = (lies_on if wanted["kind"] == "tab" else overlap)(wanted, found)
    return is_placed and (wanted["kind"], state, wanted.get("disabled", False)) == (found["kind"], found["state"], "disabled" in found)


def same_control(wanted: Item, found: Item) -> bool:
    has_label = plain(wanted["label"]) in plain(found["label"])
    return same_kind_and_state(wanted, found) and has_label and plain(wanted.get("value")) == plain(found.get("value"))


def same_icon(wanted: Item, found: Item) -> bool:
    names = {"circled-cross": ("error", "close"), "circled-exclamation": ("error", "warning"), "dot": ("dot", "breakpoint")}
    return lies_on(wanted, found) and found["name"] in names.get(wanted["name"], (wanted["name"],))


def score(tally: Tally, items: list[Item], evidence: Evidence) -> None:
    def of_kind(*kinds: str) -> list[Item]:
        return [item for item in items if item["kind"] in kinds]

    blocks = sorted(evidence["ocr"]["blocks"], key=lambda block: block["x"])
    for line in of_kind("text"):
        if line["whole"] and line["text"] and not line.get("dimmed") and any(map(str.isalnum, line["text"])):
            add(tally, "lines", plain(line["text"]) in plain("".join(block["text"] for block in blocks if lies_on(line, block))))
    add_f1(tally, "controls: kind and state", of_kind(*CONTROLS), evidence["controls"], same_kind_and_state)
    add_f1(tally, "controls: also label and value", of_kind(*CONTROLS), evidence["controls"], same_control)
    add_f1(tally, "icons", of_kind("icon", "ignore"), evidence["icons"], same_icon)
    add_f1(tally, "selected", of_kind("selected"), [block for block in blocks if "selected" in block["marks"]], lies_on)
    for table in (table for table in of_kind("table") if "rows" in table and not table.get("dimmed")):
        cells = {(r, c, plain(text)) for r, row in enumerate(table["rows"]) for c, text in enumerate(row) if text}
        # A heading may take a row more or less, and a column of checkboxes may be missed.
        grids = [
            {(r + down, c + across, plain(text)) for r, row in enumerate(found["rows"]) for c, text in enumerate(row)}
            for found in evidence["tables"]
            for down in (-1, 0, 1)
            for across in (0, 1)
        ]
        add(tally, "cells", max((len(cells & grid) for grid in grids), default=0), len(cells))
    kinds = {"tables": ["table"], "charts": ["chart"], "diagrams": ["diagram"], "controls": list(CONTROLS)}
    add(tally, "pages given a kind of structure that they lack", any(evidence.get(key) and not of_kind(*own) for key, own in kinds.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    truth = {}
    with tempfile.TemporaryDirectory() as shown:
        for index, line in enumerate((folder / "truth.jsonl").read_bytes().splitlines()):
            pixels, truth[f"{index}.png"], _ = spoiled(random.Random(index), folder, line)
            Image.fromarray(pixels).save(Path(shown) / f"{index}.png", compress_level=1)
        output = subprocess.run([BINARY, "batch", "--mask", "off", shown], check=True, stdout=subprocess.PIPE).stdout
    tally: Tally = defaultdict(lambda: [0, 0])
    for evidence in (json.loads(line)["image_evidence"] for line in output.splitlines()):
        score(tally, truth[Path(evidence["source"]["path"]).name], evidence)
    for measure, (count, of) in tally.items():
        print(f"{measure}: {count / max(of, 1):.1%} of {of}")


if __name__ == "__main__":
    main()
