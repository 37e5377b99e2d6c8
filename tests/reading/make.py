"""Renders the scenes that the tests here read, or those named. Needs Chromium, Playwright, Pillow and the corpus's fonts."""

import io
import shutil
import sys
from pathlib import Path

from hard_text import HARD_TEXT
from interfaces import INTERFACES
from PIL import Image
from playwright.sync_api import sync_playwright

IMAGES = Path(__file__).resolve().parent / "images"
STYLE = """
* { box-sizing: border-box; margin: 0 }
body { display: inline-block; position: relative; padding: 16px; font: 15px/24px Inter, "Noto Sans CJK SC"; background: #fff; color: #222 }
pre { font: 14px/19px "DejaVu Sans Mono"; background: #1e1e1e; color: #d4d4d4; padding: 12px 60px 12px 28px; position: relative }
pre div { margin: 0 -60px 0 -28px; padding-left: 28px }
i { position: absolute }
td { border: 1px solid #888; padding: 1px 3px }
"""
PROSE = "The harbour was closed for most of the winter, and the ferry ran only on calm days. "
CELL = '<td style="border-width: 0 1px; border-color: #ccc; padding: 4px 22px; {}">{}'
ROWS = "".join(
    "<tr>" + CELL.format("width: 220px", name) + "".join(CELL.format("", cell) for cell in cells)
    for name, *cells in map(str.split, ["Name CPU Memory Disk", "Browser 4% 812 0.1", "Editor 2% 305 0.4", "Shell 0% 12 0.0"])
)
CARD = '<p style="width: 110px; padding: 16px; border-radius: 8px; background: #fff; box-shadow: 0 1px 4px #0003">{}<br>{}</p>'

SCENES = {
    "marks-in-code": """<pre>error: cannot find value `total`
  |
3 |     return self.__name__(_first_item)
  |            ^^^^^^^^^^^^^ not found
}</pre>""",
    "highlights": """<pre><span style="background: #e5e510; color: #000"> main branch </span> nothing to commit
<span style="background: #11a8cd; color: #fff"> build passed </span> in 42 seconds</pre>""",
    "guides": """<pre><i style="left: 70px; top: 31px; width: 1px; height: 57px; background: #555"></i>\
<i style="left: 8px; top: 54px; width: 11px; height: 11px; border-radius: 6px; background: #e51400"></i>\
 7   while running {
 8       let event = next();
 9       handle(event);
10       redraw();
11   }</pre>""",
    "diff": """<pre>  let total = 0;
<div style="background: #4b1818">- let limit = 10;</div><div style="background: #16401c">+ let limit = 20;</div>  return total;</pre>""",
    "styles": f"""<h1 style="font-size: 26px; line-height: 44px">Release notes</h1><p>{PROSE}</p><p><s>Old price was higher</s></p>
<p><u>Read the manual</u></p><p style="color: #aaa">Not available yet</p>
<p>The build <span style="color: #d11">failed</span> on Monday morning</p>""",
    "selection": """<div style="width: 220px"><p style="padding: 3px 12px">Inbox</p>
<p style="padding: 3px 12px; background: #cfe3ff">Drafts</p>
<p style="padding: 3px 12px">Archive</p><p style="padding: 3px 12px">Deleted items</p></div>""",
    "drawn-on": """<p style="line-height: 44px; width: 380px; padding-left: 16px">
General<br>Privacy settings<br>Updates<br>About this device</p>
<i style="left: 20px; top: 64px; width: 150px; height: 36px; border: 3px solid #f00"></i>
<svg style="position: absolute; left: 165px; top: 120px" width="140" height="70">
<path d="M130 10 L20 46" stroke="#f00" stroke-width="4"/><path d="M4 51 L22 35 L28 54 Z" fill="#f00"/></svg>""",
    "dimmed-page": f"""<div style="width: 620px; height: 330px">{PROSE * 9}</div><i style="inset: 0; background: #0009"></i>
<i style="left: 176px; top: 110px; width: 300px; padding: 24px; border-radius: 10px; background: #fff; font-style: normal">
Could not save the file<br>The disk is full</i>""",
    "columns": f"""<div style="display: flex; gap: 50px"><div style="line-height: 33px">Overview<br>Install<br>Settings<br>Questions</div>
<div style="width: 420px">{PROSE * 3}</div></div>""",
    "tight-cells": """<table style="border-collapse: collapse; margin: 8px"><tr><td>Name<td>Mask<td>Hosts<tr><td>Office<td>255.0.0.0<td>16
<tr><td>Laboratory<td>255.255.0.0<td>256</table>""",
    "turned": f"""<div style="width: 620px; height: 220px">{PROSE}
<i style="left: -30px; top: 140px; rotate: -90deg; font-style: normal">Revenue per month</i>
<i style="left: 160px; top: 130px; rotate: -45deg; font-style: normal">United Kingdom</i></div>""",
    "tilted": """<p style="rotate: 2deg; padding: 20px; font-size: 22px">Your device ran into a problem and needs to restart</p>""",
    "coverage": """<p>Café à Zürich: 25 € or £21 → done ✓</p><p>繁體中文的軟體設定與網路連線</p><p>温度（±2）、湿度；“正常”。</p>""",
    "tree": """<pre style="line-height: 16px">demo
├── source
│   ├── engine.rs
│   └── input
│       └── decode.rs
└── tests</pre>""",
    "traceback": """<pre style="line-height: 16px">Traceback (most recent call last):
    return _default_decoder.decode(text)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
ValueError: nothing to decode</pre>""",
    "shown-spaces": """<pre>function main() {{
{0}{0}{0}{0}const{0}total{0}={0}items.length;
}}</pre>""".format('<span style="color: #4a4a4a">·</span>'),
    "bevelled-button": """<div style="background: #f0f0f0; padding: 20px; margin: -16px">The disk is full<p style="margin-top: 14px;
width: 96px; text-align: center; border: 2px solid; border-color: #fff #696969 #696969 #fff; outline: 1px solid #555">Retry</p></div>""",
    "drawn-under": """<p>The module could not be found on this computer</p>
<i style="left: 100px; top: 35px; width: 135px; height: 3px; background: #f30"></i>""",
    "sidebar-and-table": f"""<div style="display: flex; margin: -16px"><div style="width: 200px; padding: 16px; background: #f0f0f0;
line-height: 41px">Processes<br>Services<br>Details</div><table style="border-collapse: collapse">{ROWS}</table></div>""",
    "secrets": """<pre>export API_KEY=sk-Zq81LmT4xVb7Rk2WcN9dYh3P
git checkout 3f9a1c7e5b2d48f0a6c1e9b7d3f5a2c8e4b6d0f1
psql postgres://app:Tr4ck9Lemon@db.internal/shop</pre>""",
    "headline": """<p style="font: bold 72px/90px 'DejaVu Sans'">Mountain road</p><p>The line reopens after two years</p>""",
    "title": """<p style="font-size: 110px; line-height: 150px; padding: 0 30px">三国目录第一</p>""",
    "dark-checkbox": """<p style="background: #18181b; color: #eee; font-size: 18px; padding: 20px; margin: -16px">
<input type=checkbox> Send me a receipt</p>""",
    "options": """<p><input type=radio checked> Monthly <input type=radio> Yearly</p><p style="margin-top: 12px">Password<br>
<input type=password value=hunter22 style="width: 200px; height: 26px"></p>""",
    "json": """<pre>{
  "a": [
    1
  ],
  "b": {
    "c": null
  }
}</pre>""",
    "gradient": """<p style="margin: -16px; padding: 30px; font-size: 18px; color: #fff;
background: linear-gradient(90deg, #f06, #60f, #08c)">
Deploy in seconds, scale to millions of users.</p>""",
    "shadowed-cards": f"""<div style="display: flex; gap: 16px; margin: -16px; padding: 20px; zoom: 2; background: #f3f4f6">
{CARD.format("Users", 117)}{CARD.format("Errors", 25)}{CARD.format("Queue", 48)}</div>""",
    "scripts": """<p>Plain English stays</p><p>これはテストのメッセージです</p><p>파일을 저장할 수 없습니다</p>
<p style="font-family: DejaVu Sans">Не удалось сохранить файл</p><p style="font-family: DejaVu Sans">تعذر حفظ الملف على القرص</p>""",
}


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=["--force-color-profile=srgb"]).new_page()
        for name, body in (SCENES | INTERFACES | HARD_TEXT).items():
            if sys.argv[1:] and name not in sys.argv:
                continue
            page.set_content(f"<!doctype html><style>{STYLE}</style><body>{body}")
            Image.open(io.BytesIO(page.locator("body").screenshot())).convert("RGB").save(IMAGES / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
