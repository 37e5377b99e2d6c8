"""Indexes the fetched fonts by what they can draw."""

import pickle
import random
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import freetype
from fontTools.ttLib import TTFont

from paths import CACHE, SOURCES

FOREIGN_SCRIPTS = {
    "kana": (0x3041, 0x3093),
    "katakana": (0x30A2, 0x30F3),
    "hangul": (0xAC00, 0xD7A3),
    "cyrillic": (0x430, 0x44F),
    "arabic": (0x627, 0x63A),
    "hebrew": (0x5D0, 0x5EA),
    "thai": (0xE01, 0xE2E),
    "devanagari": (0x915, 0x939),
}
ICON_PACKAGES = re.compile("awesome|material|codicons|bootstrap|lucide|remix")
# Faces whose glyphs are not the letters that they are mapped to, or that no screen uses.
ODD_FACES = re.compile(
    r"symbol[^a]|D050000L|ding|marlett|monoisome|Z003|chorus|caps|csc|sc-|initials|keyboard|math|hairline|outline|dunh|unsl|quot"
    r"|Libertine_I|Biolinum_K|STIX(?!General)|SC\d|AllSC|-(100|200|900)-|Thin|latin-ext",
    re.IGNORECASE,
)
WEIGHT_WORDS = re.compile(r" (Extra|Semi|Demi|Ultra)? ?(Light|Medium|Bold|Black|Heavy|Thin|Condensed|Display|Regular).*", re.IGNORECASE)
WEIGHTS = {"demi ?light": 350, "light": 300, "medium": 500, "semi ?bold|demi": 600, "extra ?bold|black|heavy": 800, "bold": 700}
# An icon that is a picture of a character cannot be told from the character.
CHARACTER_ICONS = re.compile(
    r"alpha|numeric|roman|format|type|text|letter|plus|^add|subtract|^remove$|minus|dash|equal|^at|hash|pound|slash|currency|dollar|percent|asterisk"
    r"|exclam|question|^help$|^info$|brace|bracket|paren|code|dot|\d|ab|italic|bold|font|than|^x|close|tally|sign|yen|euro"
    r"|^check(-lg|-bold)?$|^done$|^(long.)?arrow.(thin.)?(left|right|up|down|back|forward)$"
)


SERIF_FAMILIES = re.compile(
    r"Serif|Roman|Sung|Ming|Kai|Garamond|Merriweather|Lora|Playfair|Baskerville|Crimson|Gelasio|Bitter|Caladea|Charis|Libertine|Vollkorn"
    r"|STIX|Slab|Bookman|C059|P052|Termes|Pagella|Bonum|Schola|BabelStone|XiaoWei"
)


@dataclass(frozen=True)
class Font:
    # Within the cache folder.
    path: str
    index: int
    family: str
    bold: bool
    italic: bool
    mono: bool
    # As CSS counts it.
    weight: int
    serif: bool
    # The size of a bitmap font, whose `path` is its name among the strikes.
    pixels: int = 0


@dataclass
class Catalogue:
    """Faces by role (see `roles_of`) and family; icons as (face, glyph) pairs."""

    roles: dict[str, dict[str, list[Font]]]
    icons: list[tuple[Font, int]]


def font_files() -> list[Path]:
    for packed in sorted((CACHE / "fonts").glob("@fontsource*/**/*.woff")):
        wanted = re.search(r"-(latin|chinese-simplified)-([3-8]00-normal|[47]00-italic)", packed.name)
        if wanted and not packed.with_suffix(".ttf").exists():
            font = TTFont(packed, lazy=True, recalcBBoxes=False)
            font.flavor = None
            font.save(packed.with_suffix(".ttf"))
    for packed in (CACHE / "fonts").glob("bootstrap-icons/**/*.woff"):
        font = TTFont(packed, lazy=True)
        font.flavor = None
        font.save(packed.with_suffix(".ttf"))
    found = (path for path in (CACHE / "fonts").rglob("*") if path.suffix in {".ttf", ".otf", ".ttc"} and not path.is_symlink())
    return sorted(found)


def describe(path: Path, index: int, face: freetype.Face) -> Font:
    name = f"{face.family_name.decode()} {face.style_name.decode()}"
    widths = {face.get_advance(face.get_char_index(c), freetype.FT_LOAD_NO_SCALE) for c in "ilmW"}
    family = WEIGHT_WORDS.sub("", face.family_name.decode())
    bold = bool(re.search("bold|black|heavy|demi(?!light)", name, re.IGNORECASE))
    italic, is_serif = bool(re.search("italic|oblique", name, re.IGNORECASE)), bool(SERIF_FAMILIES.search(family))
    weight = next((weight for word, weight in WEIGHTS.items() if re.search(word, name, re.IGNORECASE)), 400)
    return Font(str(path.relative_to(CACHE)), index, family, bold, italic, len(widths) == 1, weight, is_serif)


def roles_of(font: Font, face: freetype.Face) -> list[str]:
    def draws(characters: str) -> bool:
        return all(face.get_char_index(c) for c in characters)

    if font.family.startswith("DSEG"):
        return ["segments"] if re.match("DSEG(7|14) (Classic|Modern)", font.family) else []
    roles = [script for script, ends in FOREIGN_SCRIPTS.items() if draws("".join(map(chr, ends)))]
    if draws("的这说们"):
        return [*roles, "han"]
    other_script = font.family.startswith("Noto") and font.family not in {"Noto Sans", "Noto Serif", "Noto Sans Mono", "Noto Mono"}
    if draws("aZ0{@") and not other_script:
        roles.append("mono" if font.mono else "sans")
    return roles + [role for role in ("poster", "ligatures") if font.family in SOURCES[role]]


def build_catalogue() -> Catalogue:
    roles: dict[str, dict[str, list[Font]]] = defaultdict(lambda: defaultdict(list))
    icons = []
    for path in font_files():
        for index in range(freetype.Face(str(path)).num_faces):
            face = freetype.Face(str(path), index)
            font = describe(path, index, face)
            if ICON_PACKAGES.search(str(path.relative_to(CACHE))):
                if face.has_glyph_names:
                    names = ((glyph, face.get_glyph_name(glyph).decode()) for glyph in range(4, face.num_glyphs))
                    icons += [(font, glyph) for glyph, name in names if not CHARACTER_ICONS.search(name)]
            elif face.is_scalable and not re.search(r" (JP|KR|HK|TW MBE)$|(Mono|Serif) CJK TC", font.family):
                if not ODD_FACES.search(path.name) or font.family in SOURCES["common"] and "Thin" not in path.name:
                    for role in roles_of(font, face):
                        roles[role][font.family].append(font)
    return Catalogue({role: dict(families) for role, families in roles.items()}, icons)


@cache
def catalogue() -> Catalogue:
    saved = CACHE / "fonts.pickle"
    if not saved.exists():
        saved.write_bytes(pickle.dumps(build_catalogue()))
    loaded: Catalogue = pickle.loads(saved.read_bytes())
    return loaded


class FontPicker:
    """Picks a family first, so that one with fifty faces is no likelier than one with two."""

    def __init__(self, rng: random.Random, held_out: bool) -> None:
        self.rng = rng
        self.families: dict[str, list[list[Font]]] = {}
        for role, families in catalogue().roles.items():
            names = [name for name in families if (name in SOURCES["held_out"]) == held_out] or list(families)
            self.families[role] = [families[name] for name in names for _ in range(self.weight(name, role))]

    @staticmethod
    def weight(family: str, role: str) -> int:
        if family == "Noto Sans CJK SC" and role == "han":
            return 22
        if family in SOURCES["common"]:
            return 6
        return 3 if role == "han" and re.match("Noto|AR PL UMing CN|Droid", family) else 1

    def family(self, role: str) -> list[Font]:
        return self.rng.choice(self.families[role])

    def face(self, family: list[Font], bold: bool = False, italic: bool = False) -> Font:
        faces = [font for font in family if (font.bold, font.italic) == (bold, italic)]
        return self.rng.choice(faces or [font for font in family if not font.italic] or family)
