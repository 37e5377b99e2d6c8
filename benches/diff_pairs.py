"""Scores `image-evidence diff` on generated pairs of screenshots, each with three known edits.

Needs Chromium on the PATH and `pip install playwright pillow`.
"""

import argparse
import io
import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image
from playwright.sync_api import Page, sync_playwright

Change = dict[str, Any]
Box = dict[str, float]

THEMES = [("#FFFFFF", "#1F2937", "#F3F4F6"), ("#18181B", "#E4E4E7", "#27272A"), ("#FDF6E3", "#333333", "#EEE8D5")]
FONTS = ["Inter", "Liberation Sans", "DejaVu Sans", "Liberation Serif", "Noto Sans CJK SC"]
PAGE = """<meta charset=utf-8><style>
body {{ margin: 0; background: {0}; color: {1}; font: {size}px '{font}', 'Noto Sans CJK SC' }}
#bar {{ background: #1E3A8A; color: white; padding: 14px 24px }} main {{ padding: 8px 32px }}
#card {{ background: {2}; width: 420px; padding: 8px 20px; border-radius: 8px }}
button {{ font: inherit; color: white; background: #2563EB; border: 0; border-radius: 6px; width: 130px; height: 38px }}
aside {{ position: absolute; left: 640px; top: 90px }} span, h2 {{ display: inline-block }}
</style><div id=bar>Orders and invoices</div><main><h2 id=title>Account settings</h2>
<div id=card><p><span id=total>Total due: 1,284.50</span><p><span id=state>订单状态：等待付款</span></div>
<p><label><input id=check type=checkbox> Send me a receipt</label>
<p><button id=save>Save</button> &emsp; <button id=export>Export</button>
<div id=lower><hr width=460 align=left><p>Changes apply to new orders only.<p>Contact support for refunds.</div></main>
<aside><p><span id=tip>Three reports are ready</span><p><span id=link>View the history</span>
<p style="margin: 60px 0"><span id=badge>Trial ends soon</span>
<p><span id=alert style="visibility: hidden">Payment was declined</span></aside>"""


@dataclass
class Edit:
    element: str
    script: str
    is_named_by: Callable[[Change], bool]


def kind(name: str, **fields: object) -> Callable[[Change], bool]:
    return lambda change: change["change"] == name and all(change[key] == value for key, value in fields.items())


def recoloured(colour: str, tolerance: int) -> Callable[[Change], bool]:
    def is_near(other: str) -> bool:
        return all(abs(a - b) <= tolerance for a, b in zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True))

    return lambda change: change["change"] == "color" and is_near(change["to"])


def edits(rng: random.Random) -> list[Edit]:
    dx, dy, gap, digit = rng.randint(5, 90), rng.randint(-20, 20), rng.randint(20, 70), rng.choice("0123679")
    return [
        Edit("total", f"e.textContent = 'Total due: 1,2{digit}4.50'", kind("text")),
        Edit("state", "e.textContent = '订单状态：已经发货'", kind("text")),
        Edit("title", "e.textContent = 'Billing settings'", kind("text")),
        Edit("tip", "e.style.visibility = 'hidden'", kind("vanished")),
        Edit("alert", "e.style.visibility = 'visible'", kind("appeared")),
        Edit("badge", f"e.style.translate = '{dx}px {dy}px'", kind("moved", dx=dx, dy=dy)),
        Edit("export", f"e.style.translate = '{dx}px 0'", kind("moved", dx=dx, dy=0)),
        Edit("lower", f"e.style.translate = '0 {gap}px'", kind("moved", dx=0, dy=gap)),
        Edit("save", "e.style.background = '#16A34A'", recoloured("#16A34A", 8)),
        Edit("bar", "e.style.background = '#7F1D1D'", recoloured("#7F1D1D", 8)),
        Edit("link", "e.style.color = '#DC2626'", recoloured("#DC2626", 80)),
        Edit("check", "e.checked = true", kind("state", to="on")),
        Edit("card", "e.style.width = '500px'", kind("resized")),
    ]


def overlaps(a: Box, b: Box) -> bool:
    return all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in [("x", "width"), ("y", "height")])


def shoot(page: Page, path: Path) -> Path:
    Image.open(io.BytesIO(page.screenshot())).convert("RGB").save(path, quality=75)
    return path


def make_pair(page: Page, rng: random.Random, stem: Path, index: int) -> tuple[list[Path], list[tuple[Edit, list[Box]]]]:
    """Every third pair has JPEG noise, and every fourth a second image of another size."""
    page.set_viewport_size({"width": 1000, "height": 640})
    page.set_content(PAGE.format(*rng.choice(THEMES), size=rng.randint(13, 18), font=rng.choice(FONTS)))
    before = shoot(page, stem.with_suffix(".before.jpg" if index % 6 == 0 else ".before.png"))
    made = []
    for edit in rng.sample(edits(rng), 3):
        script = f"e => {{ const box = e.getBoundingClientRect(); {edit.script}; return [box, e.getBoundingClientRect()] }}"
        made.append((edit, page.locator(f"#{edit.element}").evaluate(f"e => ({script})(e).map(box => box.toJSON())")))
    if index % 4 == 1:
        page.set_viewport_size({"width": 1000, "height": 720})
    return [before, shoot(page, stem.with_suffix(".after.jpg" if index % 3 == 0 else ".after.png"))], made


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="target/release/image-evidence")
    parser.add_argument("--pairs", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder for the images")
    args = parser.parse_args()
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
    rng = random.Random(args.seed)
    named = invented = extra = 0
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = args.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        for index in range(args.pairs):
            files, made = make_pair(page, rng, folder / str(index), index)
            changes = json.loads(subprocess.check_output([args.binary, "diff", *files]))["changes"]
            left = list(changes)
            for edit, boxes in made:
                hits = [c for c in changes if edit.is_named_by(c) and any(overlaps(c, box) for box in boxes)]
                named += bool(hits)
                left = [change for change in left if change not in hits]
                if not hits:
                    print(f"pair {index}: missed #{edit.element}: {edit.script}")
            for change in left:
                is_edited = any(overlaps(change, box) for _, boxes in made for box in boxes)
                is_vague = is_edited and change["change"] == "other"
                extra, invented = extra + is_vague, invented + (not is_vague)
                print(f"pair {index}: {'unnamed' if is_vague else 'invented'} {json.dumps(change, ensure_ascii=False)}")
    print(f"named {named} of {3 * args.pairs} edits; invented {invented}; unnamed areas on edited elements {extra}")


if __name__ == "__main__":
    main()
