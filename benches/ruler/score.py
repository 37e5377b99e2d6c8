"""Scores `--detail style` and the layout faults on a folder that `pages.py` drew."""

import argparse
import json
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Box = list[float]
# What was checked, whether it was right, and what to show if not.
Check = tuple[str, bool, object]

SIDES = ["top", "right", "bottom", "left"]
# In CSS pixels.
NEAR = 1.01
# A planted element and a fault's box are the same place when they come this near, in CSS pixels.
FAULT_REACH = 4


def walk(element: Json) -> Iterator[Json]:
    yield element
    for child in element.get("children", []):
        yield from walk(child)


def box_of(thing: Json, scale: float) -> Box:
    return [thing[key] / scale for key in ("x", "y", "width", "height")]


def shared(a: Box, b: Box, reach: float = 0) -> float:
    width, height = (min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i]) + reach for i in (0, 1))
    return max(width, 0) * max(height, 0)


def match(elements: list[Json], box: Box, scale: float, least: float) -> Json | None:
    def iou(element: Json) -> float:
        own = box_of(element, scale)
        return shared(own, box) / (own[2] * own[3] + box[2] * box[3] - shared(own, box))

    best = max(elements, key=iou, default=None)
    return best if best and iou(best) >= least else None


def is_near(found: float | None, true: float) -> bool:
    return found is not None and abs(found - true) <= NEAR


def levels_apart(a: str | None, b: str) -> int:
    return max(abs(x - y) for x, y in zip(bytes.fromhex(a[1:]), bytes.fromhex(b[1:]), strict=True)) if a else 255


def check_box(true: Json, found: Json) -> Iterator[Check]:
    """An element that was not found is an empty `found`, and fails every check."""
    border, true_border = found.get("border", {}), true["border"] or {"width": 0}
    yield "boxes found", bool(found), None
    yield "radii", bool(found) and all(is_near(it, true["radius"]) for it in found.get("border_radius", [0])), found.get("border_radius")
    yield (
        "border widths",
        bool(found) and bool(border) == bool(true["border"]) and is_near(border.get("width", 0), true_border["width"]),
        border,
    )
    if true["fill"]:
        # A translucent colour is rounded once by the browser and once by the truth.
        yield "fills", levels_apart(found.get("background"), true["fill"]) <= true["rounding"], found.get("background")
        if true["border"]:
            yield "border colours", levels_apart(border.get("color"), true["border"]["color"]) <= true["rounding"], border
    padding = dict(zip(SIDES, found.get("padding", [None] * 4), strict=True))
    for side, length in true["padding"].items():
        yield f"paddings, {'down' if side in ('top', 'bottom') else 'across'}", is_near(padding[side], length), (side, padding[side])
    if true.get("shadow"):
        opacity, drop, blur = true["shadow"]
        shadow = found.get("box_shadow")
        is_right = shadow and is_near(shadow["y"], drop) and abs(shadow["blur"] - blur) <= 2 and abs(shadow["opacity"] - opacity) <= 0.05
        yield "shadows", bool(is_right), shadow


def check_styles(truth: Json, page: Json) -> Iterator[tuple[Check, object]]:
    scale, elements = truth["scale"], list(walk(page))
    boxes = [it for it in elements if "background" in it or "gradient" in it]
    gaps = {id(child): gap for it in elements if "flow" in it for child, gap in zip(it["children"][1:], it["flow"]["gaps"], strict=True)}
    for row in truth["rows"]:
        for last, true in zip([None, *row], row, strict=False):
            if true:
                found = match(boxes, true["box"], scale, 0.75) or {}
                yield from ((check, true) for check in check_box(true, found))
                if last:
                    gap = true["box"][0] - last["box"][0] - last["box"][2]
                    yield ("gaps", is_near(gaps.get(id(found)), gap), gaps.get(id(found))), (gap, true["box"])
    for true in truth["texts"]:
        found = match([it for it in elements if "font" in it], true["box"], scale, 0.3) or {"font": {}}
        font = found["font"]
        yield ("text colours", found.get("color") == true["color"], found.get("color")), true
        if font.get("exact_color"):
            yield ("text colours given as exact", found["color"] == true["color"], found["color"]), true
        yield ("font sizes", is_near(font.get("size"), true["size"]), font.get("size")), true
        if true["line_height"]:
            yield ("line heights", is_near(font.get("line_height"), true["line_height"]), font.get("line_height")), true


def check_faults(truth: Json, faults: list[Json]) -> Iterator[tuple[Check, object]]:
    def is_at(fault: Json, true: Json) -> bool:
        return shared(box_of(fault, truth["scale"]), true["box"], FAULT_REACH) > 0

    for true in truth["faults"]:
        is_named = any(fault["kind"] == true["kind"] and is_at(fault, true) for fault in faults)
        for name in ("planted faults named", f"  {true['kind']}"):
            yield (name, is_named, [fault["kind"] for fault in faults if is_at(fault, true)]), true
    false = [fault for fault in faults if not any(is_at(fault, true) for true in truth["faults"])]
    yield (f"{'other' if truth['faults'] else 'healthy'} pages with no false fault", not false, false), None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--binary", default="target/release/image-evidence")
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    results = defaultdict(list)
    for truth in map(json.loads, (args.folder / "truth.jsonl").read_text().splitlines()):
        command = [args.binary, "--detail", "style", "--density", str(truth["scale"]), args.folder / truth["image"]]
        evidence = json.loads(subprocess.check_output(command))["image_evidence"]
        styles = [] if truth["faults"] else check_styles(truth, evidence["style"]["page"])
        for (name, is_right, found), true in [*styles, *check_faults(truth, evidence.get("faults", []))]:
            results[name].append(is_right)
            if args.misses and not is_right:
                print(f"{name}: {truth['image']} x{truth['scale']} found {found}, true {true}")
    for name, rights in sorted(results.items(), key=lambda item: item[0].startswith(" ")):
        print(f"{name:36} {sum(rights):4} of {len(rights):4}  {sum(rights) / len(rights):6.1%}")


if __name__ == "__main__":
    main()
