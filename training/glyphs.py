"""Shapes text with HarfBuzz and rasterises it with FreeType, as browsers and desktops do."""

import ctypes
from dataclasses import dataclass, field
from functools import cache

import freetype
import numpy as np
import uharfbuzz as hb
from freetype import raw
from numpy.typing import NDArray

import alphabet
from fonts import Font
from paths import CACHE
from strikes import strikes

Plane = NDArray[np.float32]
UNHINTED = freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP
LIGHT_HINTING = freetype.FT_LOAD_TARGET_LIGHT | freetype.FT_LOAD_NO_BITMAP
FULL_HINTING = freetype.FT_LOAD_NO_BITMAP
BLACK_AND_WHITE = freetype.FT_LOAD_TARGET_MONO
NO_LIGATURES = {"liga": False, "calt": False}


@cache
def load(font: Font) -> tuple[freetype.Face, hb.Font]:
    path = str(CACHE / font.path)
    return freetype.Face(path, font.index), hb.Font(hb.Face(hb.Blob.from_file_path(path), font.index))


def can_draw(font: Font, text: str) -> bool:
    if font.pixels:
        return all(character in strikes()[font] for character in text)
    shaper = load(font)[1]
    return all(shaper.get_nominal_glyph(ord(c)) for c in set(text))


@dataclass
class Mark:
    """A drawn character: its label, the x of its centre and its advance in pixels, its face, and the em in pixels."""

    character: str
    centre: float
    advance: float
    font: Font
    em: float = 0


@dataclass
class Pen:
    """Draws along one baseline of `ink`, whose values are coverage from 0 to 1."""

    ink: Plane
    x: float
    baseline: int
    hinting: int
    whole_pixels: bool
    tracking: float
    slant: float
    ligatures: bool
    marks: list[Mark] = field(default_factory=list)

    def stamp(self, face: freetype.Face, glyph: int, x: float, rise: int, strength: float) -> tuple[int, int]:
        """Draws one glyph; returns the left and right of its ink."""
        handle = face._FT_Face
        shift = freetype.Vector(0 if self.whole_pixels else int(x % 1 * 64), 0)
        raw.FT_Set_Transform(handle, ctypes.byref(freetype.Matrix(0x10000, int(self.slant * 0x10000), 0, 0x10000)), ctypes.byref(shift))
        failed = raw.FT_Load_Glyph(handle, glyph, self.hinting | freetype.FT_LOAD_RENDER)
        slot = handle.contents.glyph.contents
        bitmap = slot.bitmap
        left = (round(x) if self.whole_pixels else int(x)) + slot.bitmap_left
        top = self.baseline - rise - slot.bitmap_top
        if failed or not bitmap.rows:
            return left, left
        pixels = np.frombuffer(ctypes.string_at(bitmap.buffer, bitmap.rows * bitmap.pitch), np.uint8).reshape(bitmap.rows, -1)
        if bitmap.pixel_mode == freetype.FT_PIXEL_MODE_MONO:
            pixels = np.unpackbits(pixels, axis=1) * np.uint8(255)
        return self.paste(pixels[:, : bitmap.width] * np.float32(strength / 255), left, top)

    def paste(self, coverage: Plane, left: int, top: int) -> tuple[int, int]:
        rows, width = coverage.shape
        if min(left, top) < 0 or top + rows > self.ink.shape[0] or left + width > self.ink.shape[1]:
            return left, left
        self.ink[top : top + rows, left : left + width] += coverage
        return left, left + width

    def mark(self, characters: str, ink: tuple[int, int], advance: float, font: Font, size: float) -> None:
        """Labels one glyph, which may be a ligature, and moves past it."""
        for i, character in enumerate(characters):
            share = advance / len(characters)
            off_centre = character in alphabet.FULL_WIDTH or character in "“”‘’" or font.family.startswith("DSEG") and character != " "
            self.marks.append(Mark(character, sum(ink) / 2 if off_centre else self.x + (i + 0.5) * share, share, font, size))
        self.x += advance + (round(self.tracking * size) if self.whole_pixels else self.tracking * size)

    def write_bitmaps(self, text: str, font: Font, strength: float) -> None:
        for character in text:
            bits, width, left, top, advance = strikes()[font][character]
            ink = round(self.x) + left, round(self.x) + left
            if bits:
                coverage = np.unpackbits(np.frombuffer(bits, np.uint8)).reshape(-1, -(-width // 8) * 8)[:, :width]
                ink = self.paste(coverage * np.float32(strength), ink[0], self.baseline - top)
            self.mark(character, ink, advance, font, font.pixels)

    def write(self, text: str, font: Font, size: float, strength: float, label: str | None = None) -> None:
        if font.pixels:
            return self.write_bitmaps(text, font, strength)
        face, shaper = load(font)
        face.set_char_size(round(size * 64))
        buffer = hb.Buffer()
        buffer.add_codepoints([ord(c) for c in text])
        buffer.guess_segment_properties()
        hb.shape(shaper, buffer, None if self.ligatures else NO_LIGATURES)
        scale = size / face.units_per_EM
        infos = buffer.glyph_infos
        ends = [info.cluster for info in infos[1:]] + [len(text)]
        for info, place, end in zip(infos, buffer.glyph_positions, ends, strict=True):
            advance = round(place.x_advance * scale) if self.whole_pixels else place.x_advance * scale
            ink = self.stamp(face, info.codepoint, self.x + place.x_offset * scale, round(place.y_offset * scale), strength)
            characters = text[info.cluster : end]
            if label and text[info.cluster] != " ":
                characters = label if advance > 0.2 * size else ""
            elif label:
                characters = " "
            self.mark(characters, ink, advance, font, size)

    def icon(self, font: Font, glyph: int, size: float, rise: int, strength: float) -> None:
        face = load(font)[0]
        face.set_char_size(round(size * 64))
        left, right = self.stamp(face, glyph, self.x, rise, strength)
        if right > left:
            self.marks.append(Mark(alphabet.ICON, (left + right) / 2, right - left, font))
            self.x = right
