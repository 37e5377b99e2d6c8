"""Renders a validation set with Chromium, in fonts that training never sees: the corpus's pages, and pages of generated text."""

import argparse
import html
import io
import json
import os
import random
import shutil
import sys
from pathlib import Path
from typing import Any

from PIL import Image
from playwright.sync_api import Page, sync_playwright

import glyphs
from fonts import FontPicker
from paths import CACHE, HERE
from texts import Writer

CORPUS = HERE.parent / "corpus"
# (background, text, dim text, accent)
THEMES = [
    ("#FFFFFF", "#1F2328", "#6E7781", "#0969DA"),
    ("#1E1E1E", "#D4D4D4", "#6A9955", "#CE9178"),
    ("#FDF6E3", "#586E75", "#859900", "#CB4B16"),
    ("#282A36", "#F8F8F2", "#7282B4", "#FF79C6"),
    ("#F2F3F5", "#333333", "#999999", "#D4380D"),
    ("#012456", "#EEEDF0", "#A0A0A0", "#F9F1A5"),
]
SUBSTITUTE_FONTS = """(families) => {
  const used = [...document.querySelectorAll("body, body *")].map((element) => [element, getComputedStyle(element).fontFamily]);
  for (const [element, names] of used) {
    element.style.fontFamily = names.replace(/"?([^", ][^",]*)"?/g, (all, name) => families[name] ? `"${families[name]}"` : all);
  }
}"""
BOX_KEYS = ("panes", "pictures")


def install_fonts(fonts: FontPicker, folder: Path) -> Path:
    """Writes a fontconfig file that adds the held-out faces to the system's."""
    faces = (font for role in ("sans", "mono", "han") for family in fonts.families[role] for font in family)
    folders = "".join(f"<dir>{path}</dir>" for path in sorted({(CACHE / font.path).parent for font in faces}))
    config = folder / "fonts.conf"
    no_web_fonts = "<selectfont><rejectfont><glob>*.woff*</glob></rejectfont></selectfont>"
    config.write_text(f"<fontconfig><include>/etc/fonts/fonts.conf</include>{folders}{no_web_fonts}</fontconfig>", encoding="utf-8")
    return config


def substitutes(fonts: FontPicker, rng: random.Random) -> dict[str, str]:
    """A held-out family for each that the corpus's pages use."""
    roles = {"Inter": "sans", "DejaVu Sans Mono": "mono"}
    # Only one Chinese family can be spared from training, so half of the pages keep Noto Sans.
    if rng.random() < 0.5:
        roles["Noto Sans CJK SC"] = "han"
    # A file's own name for its family, which may hold its weight, is the one that the browser knows.
    return {name: glyphs.load(fonts.face(fonts.family(role)))[0].family_name.decode() for name, role in roles.items()}


def text_page(kind: str, writer: Writer, rng: random.Random) -> str:
    background, *inks = rng.choice(THEMES)
    corpus, size = writer.corpus, rng.choice([12, 13, 14, 15, 16])
    source = {"code": corpus.code, "english": corpus.english, "chinese": corpus.chinese}.get(kind)
    lines = [" ".join((rng.choice(source) if source else writer.tokens(40)).split())[: 45 if kind == "chinese" else 80] for _ in range(32)]
    family = '"DejaVu Sans Mono", "Noto Sans CJK SC"' if kind in {"code", "terminal"} else '"Inter", "Noto Sans CJK SC"'
    rows = "".join(f'<div style="color: {rng.choices(inks, [4, 1, 1])[0]}">{html.escape(line.strip())}</div>' for line in lines)
    style = f"font: {size}px/{rng.uniform(1.25, 1.7):.2f} {family}; font-variant-ligatures: none; white-space: pre; padding: 16px"
    return (
        f'<!doctype html><meta charset="utf-8"><body data-dominant="{background}" '
        f"style='margin: 0; box-sizing: border-box; width: 900px; height: 920px; background: {background}; {style}'>{rows}</body>"
    )


def scaled(value: Any, scale: float, key: str = "") -> Any:
    """The truth, with every box in device pixels."""
    if isinstance(value, dict):
        return {name: scaled(item, scale, name) for name, item in value.items()}
    if isinstance(value, list):
        return [scaled(item, scale, key) for item in value]
    return round(value * scale) if key in ("box", "size", *BOX_KEYS) else value


def render(page: Page, source: Path, families: dict[str, str], target: Path, scale: float) -> dict[str, Any]:
    page.goto(source.as_uri())
    page.evaluate(SUBSTITUTE_FONTS, families)
    truth = page.evaluate((CORPUS / "truth.js").read_text(encoding="utf-8"))
    page.set_viewport_size({"width": truth["size"][0], "height": truth["size"][1]})
    Image.open(io.BytesIO(page.screenshot())).convert("RGB").save(target, quality=80)
    return {**scaled(truth, scale), "image": target.name, "scene": source.stem}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder.resolve()
    (folder / "images").mkdir(parents=True, exist_ok=True)
    rng = random.Random(1)
    writer, held_out = Writer(rng), FontPicker(rng, held_out=True)
    os.environ["FONTCONFIG_FILE"] = str(install_fonts(held_out, folder))
    pages = [page for page in sorted((CORPUS / "pages").glob("*.html")) if page.stem != "landscape"] * 2
    records = []
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
        browser = playwright.chromium.launch(executable_path=chromium, args=["--force-color-profile=srgb"])
        sources: list[Path | str] = [*pages, *["code", "terminal", "english", "chinese"] * 6]
        for index, source in enumerate(sources):
            if isinstance(source, str):
                kind, source = source, folder / f"{source}-text.html"
                source.write_text(text_page(kind, writer, rng), encoding="utf-8")
            scale, extension = rng.choice([1, 1, 1, 1.25, 1.5, 2]), rng.choice(["png", "png", "png", "jpg"])
            page = browser.new_page(device_scale_factor=scale)
            records.append(
                render(page, source, substitutes(held_out, rng), folder / "images" / f"{index:02}-{source.stem}.{extension}", scale)
            )
            page.close()
    (folder / "truth.jsonl").write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), encoding="utf-8")


if __name__ == "__main__":
    main()
