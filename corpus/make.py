"""Renders pages/*.html to images/ and writes truth.jsonl from what the browser laid out. See README.md."""

import io
import json
import shutil
import sys
from pathlib import Path
from typing import Any

from PIL import Image
from playwright.sync_api import Page, sync_playwright

CORPUS = Path(__file__).resolve().parent


def render(page: Page, source: Path) -> dict[str, Any]:
    page.goto(source.as_uri())
    truth: dict[str, Any] = page.evaluate((CORPUS / "truth.js").read_text(encoding="utf-8"))
    width, height = truth["size"]
    page.set_viewport_size({"width": width, "height": height})
    name = f"{source.stem}.{truth.pop('extension')}"
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.save(CORPUS / "images" / name, optimize=True, quality=85)
    return {"image": name, "scene": source.stem, **truth}


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH; on Debian, install the package chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--force-color-profile=srgb", "--disable-lcd-text"])
        page = browser.new_page()
        records = [render(page, source) for source in sorted((CORPUS / "pages").glob("*.html"))]
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    (CORPUS / "truth.jsonl").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
