"""A page's colours, fonts and measures, drawn at random."""

import colorsys
import random
from dataclasses import dataclass

from .kits import Kit

SANS = ["Liberation Sans"] * 3 + ["Inter"] * 3 + ["Roboto", "Roboto", "Open Sans", "Lato", "Cantarell", "Carlito", "Tahoma", "DejaVu Sans"]
SANS += ["Noto Sans CJK SC", "Nimbus Sans", "Clear Sans"]
SERIF = ["Liberation Serif", "Nimbus Roman", "C059", "P052", "DejaVu Serif"]
MONO = ["DejaVu Sans Mono", "Liberation Mono", "Fira Code", "JetBrains Mono", "Hack", "Inconsolata", "Nimbus Mono PS"]
HAN = ["Noto Sans CJK SC"] * 4 + ["WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "AR PL UMing CN"]
RED, GREEN, AMBER, BLUE = "#e5484d", "#2da44e", "#f5a623", "#2f81f7"


def hsl(hue: float, saturation: float, lightness: float) -> str:
    return "#" + bytes(round(255 * part) for part in colorsys.hls_to_rgb(hue % 1, min(max(lightness, 0), 1), saturation)).hex()


def mix(base: str, other: str, share: float) -> str:
    pairs = zip(bytes.fromhex(base[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def vivid(rng: random.Random) -> str:
    return hsl(rng.choice([rng.random(), rng.gauss(0.6, 0.04)]), rng.uniform(0.5, 1), rng.uniform(0.36, 0.6))


@dataclass(frozen=True)
class Look:
    dark: bool
    ground: str
    ink: str
    accent: str
    line: str
    font: str
    mono: str
    size: int  # of body text, in CSS pixels
    radius: int
    gap: int

    def shade(self, share: float) -> str:
        """The ground, moved this far towards the ink."""
        return mix(self.ground, self.ink, share)

    def tint(self, share: float) -> str:
        return mix(self.ground, self.accent, share)


def draw_look(rng: random.Random, kit: Kit) -> Look:
    dark = kit.get("dark_only", False) or not kit.get("light_only") and rng.random() < 0.35
    hue, cast = rng.choice([0.6, rng.random()]), rng.choice([0, 0, rng.uniform(0, 0.3)])
    ground = hsl(hue, cast, rng.uniform(0.03, 0.24) if dark else rng.choice([1, 1, 1, rng.uniform(0.9, 0.99)]))
    ground = rng.choice(kit.get("ground", [ground]))
    ink = hsl(hue, cast, rng.uniform(0.72, 1) if dark else rng.uniform(0, 0.33))
    size = rng.choice([14, 15, 16, 17] if kit.get("mobile") else [11, 12, 12] if "ground" in kit else [12, 13, 13, 14, 14, 14, 14, 15, 16])
    han = rng.choice(HAN)
    line = mix(ground, ink, rng.choice([rng.uniform(0.05, 0.14), rng.uniform(0.1, 0.35)]))
    fonts = f"'{rng.choice(SANS)}', '{han}'", f"'{rng.choice(MONO)}', '{han}'"
    return Look(
        dark,
        ground,
        ink,
        mix(vivid(rng), "#ffffff", 0.2 * dark),
        line,
        *fonts,
        size,
        rng.choice([0, 0, 2, 3, 4, 4, 6, 6, 8, 12]),
        rng.choice([rng.randint(1, 5), rng.randint(4, 16), rng.randint(6, 16)]),
    )
