"""Draws charts, diagrams and QR codes whose contents are known.

    make.py LIBRARIES                        the images that the tests in this folder read
    make.py LIBRARIES --sample DIR --seed N  one of every kind, at random sizes and qualities, to measure on

LIBRARIES is a node_modules folder with echarts, chart.js, mermaid and @viz-js/viz.
Needs Chromium, the DejaVu and Noto CJK fonts, Playwright, Pillow, Matplotlib and segno.
"""

import argparse
import io
import json
import random
import shutil
import sys
from pathlib import Path

import random_charts
import random_diagrams
import scenes
from PIL import Image
from playwright.sync_api import sync_playwright

IMAGES = Path(__file__).resolve().parent / "images"
MAKERS = {"chart": random_charts, "diagram": random_diagrams}
# The figures that the tests read, each with its scale. A name ends in its seed.
TESTED = {
    "chart-echarts-bar-0.png": 1.25,
    "chart-chartjs-stacked-0.png": 1.25,
    "chart-matplotlib-level-0.png": 1.25,
    "chart-echarts-line-0.png": 1.25,
    "chart-echarts-area-0.png": 1.25,
    "chart-echarts-pie-0.png": 1.25,
    "chart-chartjs-scatter-2.png": 1,
    "chart-echarts-combo-0.png": 1.25,
    "chart-echarts-heat-1.png": 1.5,
    "chart-matplotlib-heat-2.png": 1,
    "chart-matplotlib-histogram-0.png": 1.25,
    "chart-matplotlib-log-0.png": 1.25,
    "chart-matplotlib-curve-0.png": 1.25,
    "diagram-mermaid-flow-1.png": 1.5,
    "diagram-mermaid-groups-0.png": 1.25,
    "diagram-mermaid-sequence-2.jpg": 1,
    "diagram-mermaid-classes-0.png": 1.25,
    "diagram-mermaid-mindmap-1.png": 1.5,
    "diagram-graphviz-flow-2.png": 1,
    "diagram-graphviz-plain-0.png": 1.25,
    "diagram-drawn-elbows-0.png": 1.25,
    "diagram-drawn-icons-0.png": 1.25,
}


def photograph(browser, libraries, figure, scale):
    if figure.png:
        return figure.png
    page = browser.new_page(device_scale_factor=scale, viewport={"width": 2400, "height": 1200})
    # Graphviz resolves a URL against that of the page.
    page.goto(Path(__file__).resolve().with_name("blank.html").as_uri())
    style = ";".join(f"{name}:{value}" for name, value in figure.style.items())
    frame = f"display:inline-block;margin:0;padding:12px;background:{figure.background}"
    page.set_content(f'<!doctype html><body style="{frame}"><div id="figure" style="{style}">{figure.html}</div>')
    if figure.library:
        page.add_script_tag(path=libraries / figure.library)
        page.evaluate(figure.script)
    png = page.locator("body").screenshot()
    page.close()
    return png


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("libraries", type=Path)
    parser.add_argument("--sample", type=Path)
    parser.add_argument("--seed", type=int, nargs="+", default=[0])
    args = parser.parse_args()
    folder, lines = args.sample or IMAGES, []
    folder.mkdir(parents=True, exist_ok=True)
    kinds = [f"{family}-{library}-{kind}" for family, maker in MAKERS.items() for library, own in maker.KINDS.items() for kind in own]
    names = [f"{kind}-{seed}" for seed in args.seed for kind in kinds] if args.sample else [Path(file).stem for file in TESTED]
    if not args.sample:
        for name, image in scenes.images().items():
            image.convert("RGB").save(folder / f"{name}.png", optimize=True)
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
        browser = playwright.chromium.launch(executable_path=chromium, args=["--force-color-profile=srgb"])
        for name in names:
            family, library, kind, _ = name.split("-")
            rng = random.Random(name)
            scale, suffix = rng.choice([1, 1, 1.25, 1.5, 2]), rng.choice(["png", "png", "png", "jpg"])
            if not args.sample:
                suffix = "jpg" if f"{name}.jpg" in TESTED else "png"
                scale = TESTED[f"{name}.{suffix}"]
            figure = MAKERS[family].make(rng, library, kind, scale)
            image = Image.open(io.BytesIO(photograph(browser, args.libraries, figure, scale))).convert("RGB")
            image.save(folder / f"{name}.{suffix}", quality=80, optimize=True)
            lines.append(json.dumps({"image": f"{name}.{suffix}", "scene": kind} | figure.truth, ensure_ascii=False))
    (folder / "truth.jsonl").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
