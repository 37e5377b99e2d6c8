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

Plane = NDArray[np.float32]
UNHINTED = freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP
LIGHT_HINTING = freetype.FT_LOAD_TARGET_LIGHT | freetype.FT_LOAD_NO_BITMAP
FULL_HINTING = freetype.FT_LOAD_NO_BITMAP
BLACK_AND_WHITE = freetype.FT_LOAD_TARGET_MONO
NO_LIGATURES = {"liga": False, "calt": False}


@cache
def load(font: Font) -> tuple[freetype.Face, hb.Font]:
    return freetype.Face(font.path, font.index), hb.Font(hb.Face(hb.Blob.from_file_path(font.path), font.index))


def can_draw(font: Font, text: str) -> bool:
    shaper = load(font)[1]
    return all(shaper.get_nominal_glyph(ord(c)) for c in set(text))


@dataclass
class Mark:
    """A drawn character: its label, the x of its centre and its advance in pixels, and its face."""

    character: str
    centre: float
    advance: float
    font: Font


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
        rows, width = bitmap.rows, bitmap.width
        if failed or not rows or min(left, top) < 0 or top + rows > self.ink.shape[0] or left + width > self.ink.shape[1]:
            return left, left
        pixels = np.frombuffer(ctypes.string_at(bitmap.buffer, rows * bitmap.pitch), np.uint8).reshape(rows, -1)
        if bitmap.pixel_mode == freetype.FT_PIXEL_MODE_MONO:
            pixels = np.unpackbits(pixels, axis=1) * np.uint8(255)
        self.ink[top : top + rows, left : left + width] += pixels[:, :width] * np.float32(strength / 255)
        return left, left + width

    def write(self, text: str, font: Font, size: float, strength: float, label: str | None = None) -> None:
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
            advance = place.x_advance * scale + self.tracking * size
            advance = round(advance) if self.whole_pixels else advance
            left, right = self.stamp(face, info.codepoint, self.x + place.x_offset * scale, round(place.y_offset * scale), strength)
            characters = text[info.cluster : end]
            if label and text[info.cluster] != " ":
                characters = label if advance > 0.2 * size else ""
            elif label:
                characters = " "
            for i, character in enumerate(characters):
                share = advance / len(characters)
                off_centre = character in alphabet.FULL_WIDTH or character in "“”‘’"
                self.marks.append(Mark(character, (left + right) / 2 if off_centre else self.x + (i + 0.5) * share, share, font))
            self.x += advance

    def icon(self, font: Font, glyph: int, size: float, rise: int, strength: float) -> None:
        face = load(font)[0]
        face.set_char_size(round(size * 64))
        left, right = self.stamp(face, glyph, self.x, rise, strength)
        if right > left:
            self.marks.append(Mark(alphabet.ICON, (left + right) / 2, right - left, font))
            self.x = right
