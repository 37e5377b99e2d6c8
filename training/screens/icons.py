"""The icon families: each drawing as SVG, under the name that the namer should give it."""

import json
import pickle
import random
import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from paths import CACHE, SOURCES

SYNONYMS: dict[str, str] = tomllib.loads((Path(__file__).parent / "icon_names.toml").read_text())
NAMES = list(SYNONYMS)
UNLISTED = "unlisted"
COLORED = SOURCES["screens"]["colored_icons"]
STYLE_WORDS = re.compile(
    r"^(baseline|outline|round|sharp|twotone|bxs?|md|ios)-|-(outlined?|filled|fill|line|solid|regular|twotone|rounded|sharp|bold|light"
    r"|thin|duotone|1[026]|2[048]|32|48)$"
)
# Families that give a usual name to another drawing. None leaves the icon out.
EXCEPTIONS: dict[str, dict[str, str | None]] = {
    "ep": {
        **{f"arrow-{way}": f"chevron-{way}" for way in ("left", "right", "up", "down")},
        **{"right": "arrow-right", "back": "arrow-left", "warning": "circled-exclamation", "message": "mail", "notification": None},
    },
    "ant-design": {"menu-fold": "menu", "stop": "blocked", "clear": None, "select": None, "group": None, "notification": None},
    "codicon": {"error": "circled-cross", "stop-circle": "stop", "settings": "sliders", "files": "copy"},
    "carbon": {"warning": "circled-exclamation", "run": None, "navigation": None},
    "ph": {"cross": None, "question": "help"},
    "mdi": {"alert": "warning", "run": None, "cross": None, "select": None, "group": None, "pin": "pin", "navigation": None},
    "octicon": {"alert": "warning", "stop": None},
    "material-symbols": {"cancel": "circled-cross", "error": "circled-exclamation", "remove": "minus", "pin": None, "filter": None},
    "ic": {"cancel": "circled-cross", "error": "circled-exclamation", "remove": "minus", "pin": None, "filter": None},
    "fluent": {"alert": "bell"},
    "ri": {"alert": "warning"},
}
# Words whose drawing differs from family to family, and which stand for their name only in these.
ONLY_IN = {
    "cross": "radix-icons akar-icons oui",
    "navigation": "fluent",
    "select": "ep",
    "view": "ep carbon",
    "clear": "ic",
    "block": "ic material-symbols bx",
    "group": "ic material-symbols ri bx",
    "run": "codicon",
    "options": "ion famicons fluent eva",
    "notification": "carbon ri tdesign mingcute",
    "ok": "flat-color-icons",
}


# Characters that stand as icons in tables and messages.
GLYPHS = {"check": "✓✔", "close": "✗✘✕✖", "warning": "⚠", "star": "★☆", "heart": "♥❤", "settings": "⚙", "chevron-down": "▼▾"}
GLYPHS |= {"chevron-up": "▲▴", "dot": "●", "edit": "✎", "mail": "✉", "menu": "☰", "more": "⋮⋯"}


@dataclass(frozen=True)
class Icon:
    family: str
    name: str
    svg: str


def plain_name(name: str) -> str:
    while (shorter := STYLE_WORDS.sub("", name)) != name:
        name = shorter
    return name


def read_family(family: str) -> dict[str, list[Icon]]:
    data = json.loads((CACHE / "libraries" / "@iconify-json" / family / "icons.json").read_text())
    name_of: dict[str, str | None] = {word: name for name, words in SYNONYMS.items() for word in words.split()}
    # An icon such as "user-plus" is neither its first word's nor clearly something else, so it teaches nothing.
    related = {part for word in name_of for part in word.split("-")[:1]} | {"circle", "error", "cancel", "remove", "letter", "number"}
    related |= {"alpha", "numeric", "text", "format", "square", "slash", "point", "minimize", "horizontal", "keycap", "digit"}
    name_of |= {word: None for word, families in ONLY_IN.items() if family not in families.split()} | EXCEPTIONS.get(family, {})
    found: dict[str, list[Icon]] = defaultdict(list)
    aliases = {alias: data["icons"].get(to["parent"]) for alias, to in data.get("aliases", {}).items() if len(to) == 1}
    for own_name, drawing in (data["icons"] | aliases).items():
        plain = plain_name(own_name)
        is_unlisted = related.isdisjoint(plain.split("-")) and len(plain) > 2 and own_name not in aliases
        name = name_of.get(own_name) or name_of.get(plain, UNLISTED if is_unlisted else None)
        if name and drawing and len(drawing["body"]) < 6000:
            box = [drawing.get(key, data.get(key, usual)) for key, usual in (("left", 0), ("top", 0), ("width", 16), ("height", 16))]
            if 0.6 < box[2] / box[3] < 1.4:
                view = " ".join(map(str, box))
                found[name].append(Icon(family, name, f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view}">{drawing["body"]}</svg>'))
    found[UNLISTED] = random.Random(0).sample(found[UNLISTED], min(400, len(found[UNLISTED])))
    return dict(found)


def glyph_family() -> dict[str, list[Icon]]:
    def drawn(character: str, font: str) -> str:
        letter = f'<text x="10" y="16" text-anchor="middle" font-size="16" font-family="{font}" fill="currentColor">{character}</text>'
        return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 20">{letter}</svg>'

    fonts = ("DejaVu Sans", "DejaVu Sans Mono", "Noto Sans CJK SC")
    return {name: [Icon("glyphs", name, drawn(c, font)) for c in characters for font in fonts] for name, characters in GLYPHS.items()}


@cache
def families(held_out: bool) -> dict[str, dict[str, list[Icon]]]:
    """Icons by family and name."""
    saved = CACHE / "icons.pickle"
    if not saved.exists():
        names = [package.split("@")[0] for package in SOURCES["screens"]["icons"].split()]
        saved.write_bytes(pickle.dumps({name: read_family(name) for name in names}))
    loaded: dict[str, dict[str, list[Icon]]] = pickle.loads(saved.read_bytes())
    loaded["glyphs"] = glyph_family()
    return {name: icons for name, icons in loaded.items() if (name in SOURCES["screens"]["held_out_icons"]) == held_out}
