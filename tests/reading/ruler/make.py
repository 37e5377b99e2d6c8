"""Renders the pages that `ruler.rs` measures and compares. Needs Chromium, Playwright, Pillow and DejaVu Sans."""

import io
import shutil
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

HERE = Path(__file__).parent
ICON = '<svg width=18 height=18 viewBox="0 0 24 24" fill=none stroke=currentColor stroke-width=2 stroke-linecap=round>{}</svg>'
SEARCH = ICON.format('<circle cx=10 cy=10 r=7 /><path d="M15 15l6 6" />')
MENU = ICON.format('<path d="M3 5h18M3 12h18M3 19h18" />')
NAMES = "Alder Birch Cedar Elm Fir Hazel Larch Maple Oak Pine Rowan Spruce Walnut Willow Yew".split()
ROWS = "".join(f"<tr><td>{name}<td>{['packed', 'shipped'][index % 3 % 2]}<td>{index * 37 + 12}.500" for index, name in enumerate(NAMES))
STYLE = """<meta charset=utf-8><style>
* { box-sizing: border-box; margin: 0 } body { font: 16px/24px "DejaVu Sans"; color: #111827; background: #F3F4F6 }
header { position: sticky; top: 0; display: flex; gap: 12px; align-items: center; padding: 12px 24px; background: #1F2937; color: #FFF }
main { padding: 20px 24px } .row { display: flex; gap: 16px; margin-bottom: 24px; white-space: nowrap }
.card { width: 160px; padding: 16px; background: #FFF; border: 1px solid #D1D5DB; border-radius: 8px } .card b { font-size: 24px }
button { font: inherit; padding: 8px 20px; border: 0; border-radius: 6px; background: #2563EB; color: #FFF }
#note { width: 360px; padding: 20px; background: #FFF; border-radius: 12px; box-shadow: 0 4px 12px rgba(0,0,0,.2) }
table { width: 100%; border-collapse: collapse } td { width: 33%; padding: 6px 8px; border-bottom: 1px solid #D1D5DB }
</style>"""
CARDS = [
    ("Revenue", "48,210", "Up this month"),
    ("Orders", "1,302", "Since January"),
    ("Refunds", "14", "Needs review"),
    ("Seats", "96", "All in use"),
]
DASHBOARD = f"""<header>{SEARCH} Sales overview</header><main>
<div class=row>{"".join(f"<div class=card><p>{a}<p><b>{b}</b><p>{c}</div>" for a, b, c in CARDS)}</div>
<div class=row><button>Save</button><button>Preview</button><button>Publish</button></div>
<div id=note>Changes apply to new orders only, and links keep working until March.</div>
<p id=foot style="margin-top: 30px">Updated every hour</main>"""
LIST = f"<header>Timber yard</header><main><table><tr style='font-weight: 700'><td>Wood<td>State<td>Price{ROWS}</table></main>"
PRELUDE = (
    "const all = (selector) => document.querySelectorAll(selector), css = (selector, n, text) => all(selector)[n].style.cssText += text;"
)

# The page, and a script that edits it.
PAGES = {
    "good.png": (DASHBOARD, ""),
    "faulty.png": (
        DASHBOARD,
        """css('.card p', 2, 'margin-top: -22px'); all('.card p')[5].textContent = 'Since the first of Jan';
        css('.card', 2, 'margin-left: 20px; overflow: hidden'); all('.card p')[8].textContent = 'Needs another review today';
        all('.card p')[11].innerHTML = '<img src="data:image/png,none" alt=Owner>';
        css('button', 1, 'translate: 0 5px'); css('#foot', 0, 'color: #CDD0D5')""",
    ),
    "restyled.png": (
        DASHBOARD,
        f"""css('button', 0, 'border-radius: 20px'); css('.card', 1, 'border-color: #DC2626'); css('#foot', 0, 'font-size: 13px');
        css('#note', 0, 'box-shadow: 0 1px 4px rgba(0,0,0,.3)'); all('svg')[0].outerHTML = '{MENU}'""",
    ),
    "list.png": (LIST, ""),
    "list.jpg": (LIST, ""),
    "list-scrolled.png": (LIST, "all('td')[20].textContent = '999.000'; scrollTo(0, 110)"),
    "list-longer.png": (LIST, "all('tr')[4].insertAdjacentHTML('afterend', '<tr><td>Ebony<td>delayed<td>77.250')"),
    "list-comma.jpg": (LIST, "all('td')[8].textContent = '49,500'"),
}


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium") or sys.exit("chromium is not on PATH"))
        for name, (markup, script) in PAGES.items():
            page = browser.new_page(viewport={"width": 760 if markup == DASHBOARD else 480, "height": 440})
            page.set_content(f"<!doctype html>{STYLE}{markup}")
            page.evaluate(f"async () => {{ {PRELUDE} {script}; await Promise.allSettled([...all('img')].map((it) => it.decode())) }}")
            Image.open(io.BytesIO(page.screenshot())).convert("RGB").save(HERE / name, quality=75, optimize=True)


if __name__ == "__main__":
    main()
