"""Draws pages from real interface libraries, with each element's CSS as truth. Every second page has three planted faults.

Needs Chromium on the PATH and what `training/fetch.py screens` downloads. `score.py` scores the folder.
"""

import argparse
import html
import json
import random
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

HERE = Path(__file__).parent
TRAINING = HERE.parent.parent / "training"
sys.path.insert(0, str(TRAINING))

from paths import CACHE  # noqa: E402
from screens import kits, render  # noqa: E402
from screens.look import MONO, SANS, SERIF, draw_look  # noqa: E402

TUNING = ["bootstrap", "ant-design", "element-plus", "arco", "bulma", "daisyui", "fomantic", "vant"]
HELD_OUT = ["view-ui", "uikit", "spectre", "varlet", "tdesign", "primer", "layui", "pico"]
# The class of a library's own card, where one element makes it.
CARDS = {"bootstrap": "card p-3", "bulma": "box", "fomantic": "ui segment", "uikit": "uk-card uk-card-default uk-card-small uk-card-body"}
CARDS |= {"primer": "Box p-3"}
FAULTS = ["overlap", "overflow", "cut_off", "broken_image", "low_contrast", "misaligned", "uneven_gap"]
SCALES = [1, 1, 1, 2, 1, 1.5]
SIZE = {"width": 1040, "height": 680}
ACTIONS = ["Save", "Cancel", "Export", "Delete", "Send now", "Preview", "Add item", "Publish", "Retry", "Download", "保存", "取消订单"]
NOUNS = ["Revenue", "Orders", "Refunds", "Visitors", "Storage", "Invoices", "Members", "Tickets", "Payouts", "Quota", "本月收入", "用户"]
CAPTIONS = ["Up 12% this week", "Updated today", "Needs review", "Three are pending", "Since January", "No change", "较上月增长"]
SENTENCE = "Changes apply to new orders only, and anyone who already has a link keeps access until the billing period ends in March."


def box_style(rng: random.Random, ground: str, line: str) -> str:
    shadow = f"0 {rng.choice([1, 2, 4, 8])}px {rng.choice([3, 6, 8, 12, 20])}px rgba(0,0,0,{rng.choice([0.1, 0.15, 0.2, 0.3])})"
    border = f"border:{rng.choice([1, 1, 1, 2, 3])}px solid {line}"
    edge = rng.choice([border, border, f"box-shadow:{shadow}", f"{border};box-shadow:{shadow}", ""])
    radius, padding = rng.choice([0, 2, 4, 6, 8, 10, 12, 16, 20]), rng.choice([10, 12, 16, 20, 24])
    return f"background:{ground};{edge};border-radius:{radius}px;padding:{padding}px"


def compose(rng: random.Random, kit: kits.Kit) -> dict[str, object]:
    """The argument of `show` in the training pages' script."""
    look, size = draw_look(rng, kit), rng.choice(kit.get("sizes", [""]))
    shade = "dark" if look.dark else "light"

    def widget(kind: str, style: str = "", **values: str) -> str:
        if kind not in kit:
            return ""
        flags = {shade} | ({"disabled"} if kind != "tag" and rng.random() < 0.08 else set())
        markup = kits.fill(kit[kind], rng, flags, **{"size": size, "icon": "", "placeholder": "", "value": ""} | values)
        attributes = f'class="g-widget {"g-field" if kind == "input" else ""}" style="{style}" data-box="{kind}"'
        if "vue" not in kit:
            return f"<span {attributes}>{markup}</span>"
        return f'<span {attributes} data-vue="{html.escape(kits.fill(kit.get("around", "$widget"), rng, {shade}, widget=markup))}"></span>'

    def row(parts: list[str], like: bool = False) -> str:
        gap = rng.choice([8, 10, 12, 16, 20, 24])
        return f'<div style="display:flex;align-items:center;gap:{gap}px" data-row {"data-like" if like else ""}>{"".join(parts)}</div>'

    def text(words: str, style: str = "", role: str = "") -> str:
        return f'<div data-text="{role}" style="{style}">{words}</div>'

    own = kit["name"] not in CARDS or rng.random() < 0.4
    card_style = box_style(rng, rng.choice([look.shade(0.06), look.tint(0.1), look.shade(0.09)]), look.shade(0.25)) if own else ""
    figure, muted = f"font-size:{rng.choice([20, 24, 28, 32])}px;font-weight:{rng.choice([400, 700])}", f"color:{look.shade(0.7)}"

    def card(noun: str) -> str:
        lines = text(noun) + text(f"{rng.randint(10, 98000):,}", figure, "figure") + text(rng.choice(CAPTIONS), muted, "caption")
        style = f"{card_style};box-sizing:border-box;width:188px;margin:0;flex:none;display:block;color:{look.ink};line-height:1.4"
        return f'<div data-box="card" class="{"" if own else CARDS[kit["name"]]}" style="{style}">{lines}</div>'

    photo = "data:image/svg+xml," + html.escape(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 8 6'><path d='M0 0h8v6H0' fill='skyblue'/>"
        "<path d='M0 6l3-4 2 2 1-1 2 3' fill='seagreen'/></svg>"
    )
    family = rng.choice([look.font] * 3 + [f"'{rng.choice(SERIF)}'", f"'{rng.choice(MONO)}'", f"'{rng.choice(SANS)}'"])
    sections = [
        row([card(noun) for noun in rng.sample(NOUNS, 4)], like=True),
        row([widget("button", text=action) for action in rng.sample(ACTIONS, rng.choice([4, 5]))], like=True),
        row([widget("input", "width:200px", **{rng.choice(["value", "placeholder"]): noun}) for noun in rng.sample(NOUNS, 3)]),
        row([widget("tag", text=noun) for noun in rng.sample(NOUNS, 3)]),
        text(SENTENCE, f"white-space:normal;width:360px;font-family:{family};line-height:{rng.randint(20, 24)}px", "paragraph"),
        row([f'<img src="{photo}" alt="{rng.choice(["Avatar", "Cover"])}" style="width:80px;height:60px">', text("Owner", role="note")]),
    ]
    rng.shuffle(sections)
    bar = f"background:{rng.choice([look.accent, '#1f2937'])};color:#fff;padding:14px 24px;font-size:18px"
    main = text(rng.choice(NOUNS), "font-size:26px;font-weight:700") + "".join(sections)
    return {
        "html": f'<div style="{bar}">Acme Admin</div><div style="padding:20px 28px;display:grid;gap:22px">{main}</div>',
        "style": f"width:100vw;height:100vh;background:{look.ground};color:{look.ink};font-family:{look.font};font-size:{look.size}px",
        "root": {attribute: kits.fill(value, rng, {shade}) for attribute, value in kit.get("root", {}).items()},
        "vue": kit.get("vue"),
    }


def shell(kit: kits.Kit, scratch: Path) -> Path:
    """An empty page that has loaded the library."""
    addresses = [(CACHE / "libraries" / name).as_uri().replace("%40", "@") for name in kit["files"].split()]
    tags = [f'<link rel="stylesheet" href="{it}">' if it.endswith(".css") else f'<script src="{it}"></script>' for it in addresses]
    style = (TRAINING / "screens/page.css").read_text() + kit.get("style", "")
    script = ";".join([(TRAINING / "screens/page.js").read_text(), kit.get("script", ""), (HERE / "truth.js").read_text()])
    path = scratch / "shell.html"
    path.write_text(
        f'<!doctype html><meta charset="utf-8">{"".join(tags)}<style>{style}</style><div id="page"></div><script>{script}</script>'
    )
    return path


def draw(browser: Browser, kit: kits.Kit, scratch: Path, args: argparse.Namespace) -> list[str]:
    truths = []
    for scale in sorted(set(SCALES)):
        tab = browser.new_page(viewport={"width": SIZE["width"], "height": SIZE["height"]}, device_scale_factor=scale)
        tab.goto(shell(kit, scratch).as_uri())
        for index in (index for index in range(args.pages) if SCALES[index // 2 % len(SCALES)] == scale):
            name = f"{kit['name']}-{args.seed}-{index}.png"
            rng = random.Random(name)
            tab.evaluate("page => show(page)", compose(rng, kit))
            plans = [{"kind": kind, "dice": [rng.random() for _ in range(3)]} for kind in rng.sample(FAULTS, 3 * (index % 2))]
            truth = tab.evaluate("plans => plantAndMeasure(plans)", plans)
            tab.screenshot(path=args.folder / name)
            truths.append(json.dumps({"image": name, "scale": scale} | truth, ensure_ascii=False))
        tab.close()
    return truths


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=12, help="for each library")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--held-out", action="store_true", help="draw with the libraries that no tolerance was chosen on")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        scratch = Path(name)
        render.use_fetched_fonts()
        browser, libraries = render.launch(playwright), kits.load()
        truths = [line for it in (HELD_OUT if args.held_out else TUNING) for line in draw(browser, libraries[it], scratch, args)]
    (args.folder / "truth.jsonl").write_text("\n".join(truths) + "\n")


if __name__ == "__main__":
    main()
