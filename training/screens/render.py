"""Draws labelled interface pages with Chromium. The same seed gives the same pages."""

import argparse
import base64
import os
import random
import shutil
import sys
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import Browser, Error, Playwright, sync_playwright

from paths import CACHE

from . import kits, records
from .composer import Composer
from .layout import compose

HERE = Path(__file__).parent
FIGURE_LIBRARIES = "echarts/dist/echarts.min.js chart.js/dist/chart.umd.min.js mermaid/dist/mermaid.min.js @viz-js/viz/dist/viz-global.js"
# Loading a library takes as long as drawing several pages, so each draws a run of them.
PAGES_IN_A_RUN = 24
SCALES = [1] * 7 + [1.25, 1.25, 1.5, 1.5, 2, 2]
PHONE_SCALES = [1, 1.5, 2, 2, 3]


def use_fetched_fonts() -> None:
    config = CACHE / "screen-fonts.conf"
    # Chromium cannot draw with these when they are system fonts.
    refused = "<selectfont><rejectfont><glob>*.woff*</glob><glob>*.t1</glob><glob>*.pfb</glob></rejectfont></selectfont>"
    config.write_text(f"<fontconfig><include>/etc/fonts/fonts.conf</include><dir>{CACHE / 'fonts'}</dir>{refused}</fontconfig>")
    os.environ["FONTCONFIG_FILE"] = str(config)


def launch(playwright: Playwright) -> Browser:
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
    flags = ["--force-color-profile=srgb", "--allow-file-access-from-files", "--disable-gpu", "--disable-background-networking"]
    return playwright.chromium.launch(executable_path=chromium, args=flags)


def shell(kit: kits.Kit) -> Path:
    """An empty page that has loaded the library."""
    tags = []
    for name in (*kit.get("files", "").split(), *FIGURE_LIBRARIES.split()):
        address = (CACHE / "libraries" / name).as_uri().replace("%40", "@")
        kind = "module" if kit.get("module") and name not in FIGURE_LIBRARIES else "text/javascript"
        tags.append(
            f'<link rel="stylesheet" href="{address}">' if name.endswith(".css") else f'<script type="{kind}" src="{address}"></script>'
        )
    style, script = (HERE / "page.css").read_text() + kit.get("style", ""), (HERE / "page.js").read_text() + kit.get("script", "")
    path = CACHE / f"shell-{kit['name']}.html"
    path.write_text(
        f'<!doctype html><meta charset="utf-8">{"".join(tags)}<style>{style}</style><div id="page"></div><script>{script}</script>'
    )
    return path


def draw_run(browser: Browser, kit: kits.Kit, names: list[str], folder: Path) -> None:
    tab = browser.new_page(no_viewport=True)
    tab.goto(shell(kit).as_uri())
    devtools = tab.context.new_cdp_session(tab)
    for name in names:
        rng = random.Random(name)
        page = Composer(rng, kit)
        layout, look = compose(page), page.look
        scale = rng.choice(PHONE_SCALES if layout.scene == "phone" else SCALES)
        screen = {"width": layout.width, "height": layout.height, "deviceScaleFactor": scale, "mobile": False}
        devtools.send("Emulation.setDeviceMetricsOverride", screen)
        # Many dark pages leave the browser's own controls light.
        scheme = rng.choice([page.shade, "light"]) if kit["name"] == "browser" else page.shade
        style = f"width:{layout.width}px;height:{layout.height}px;background:{look.ground};color:{look.ink};color-scheme:{scheme};"
        style += f"font-family:{look.font};font-size:{look.size}px"
        root = {attribute: kits.fill(value, rng, {page.shade}) for attribute, value in kit.get("root", {}).items()}
        try:
            shown = tab.evaluate("page => show(page)", {"html": layout.html, "style": style, "root": root, "vue": kit.get("vue")})
        except Error as error:
            print(f"{name} is left out: {error.message.splitlines()[0]}", file=sys.stderr)
            continue
        shot = base64.b64decode(devtools.send("Page.captureScreenshot", {"optimizeForSpeed": True})["data"])
        pixels = cv2.imdecode(np.frombuffer(shot, np.uint8), cv2.IMREAD_COLOR_RGB)
        items = shown["items"] + [text | {"kind": "text"} for text in shown["texts"]]
        records.write(folder, name, pixels, items, scale, scene=layout.scene, library=kit["name"])
    tab.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1, help="a new one adds new pages to the folder")
    parser.add_argument("--held-out", action="store_true", help="draw only with the libraries and icons that training never sees")
    parser.add_argument("--library", nargs="*", help="draw only with these")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    use_fetched_fonts()
    cv2.setNumThreads(1)
    chosen = [
        kit for name, kit in kits.load().items() if (name in args.library if args.library else kit.get("held_out", False) == args.held_out)
    ]
    turns = [kit for kit in chosen for _ in range(kit.get("weight", 1))]
    random.Random(args.seed).shuffle(turns)
    run = min(PAGES_IN_A_RUN, -(-args.pages // len(turns)))
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for turn, first in enumerate(range(0, args.pages, run)):
            kit = turns[turn % len(turns)]
            names = [f"{args.seed}-{index:04}-{kit['name']}" for index in range(first, min(first + run, args.pages))]
            draw_run(browser, kit, names, args.folder)


if __name__ == "__main__":
    main()
