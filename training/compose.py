"""Composes one line: picks its text, fonts and colours' strengths, and draws it clean."""

import random
import re
from dataclasses import dataclass, replace

import cv2
import numpy as np

import alphabet
import glyphs
from fonts import FOREIGN_SCRIPTS, Font, FontPicker, catalogue
from glyphs import Mark, Pen, Plane
from screens.sprites import coloured_inks
from strikes import strikes
from texts import Writer

KINDS = {
    "code": 14, "tokens": 10, "english": 13, "number": 8, "amount": 6, "fine_print": 14, "chinese": 38, "signs": 4.5, "science": 3.5,
    "caption": 4.5, "lone": 3, "lone_han": 2.5, "rule": 1.2, "icon": 3.5, "foreign": 2, "box": 1, "operators": 2, "segments": 1,
}  # fmt: skip
# Of the lines of these kinds, the share that is in a bitmap font.
BITMAP_SHARE = {"code": 0.08, "tokens": 0.1, "english": 0.05, "number": 0.05, "chinese": 0.09, "lone": 0.08, "rule": 0.1, "lone_han": 0.05}
# What is drawn with another character than it is labelled with.
LABELS = {"\N{MINUS SIGN}": "-"}
MONO_SHARE = {
    "code": 0.85,
    "tokens": 0.65,
    "box": 1.0,
    "rule": 0.9,
    "lone": 0.6,
    "number": 0.3,
    "operators": 1.0,
    "english": 0.15,
    "fine_print": 0.02,
    "chinese": 0.1,
}
WIDE_RUN = re.compile(f"([\u4e00-\u9fff{alphabet.FULL_WIDTH}]+)")
SHIFTED = alphabet.RAISED | alphabet.LOWERED
SHIFTED_RUN = re.compile(f"([{''.join(alphabet.RAISED)}]+|[{''.join(alphabet.LOWERED)}]+)")


@dataclass
class Drawn:
    ink: Plane
    marks: list[Mark]
    size: float
    baseline: int
    kind: str


def single_spaced(marks: list[Mark]) -> list[Mark]:
    kept: list[Mark] = []
    for mark in marks:
        if mark.character != " " or (kept and kept[-1].character != " "):
            kept.append(mark)
        elif kept:
            kept[-1].centre += mark.advance / 2
            kept[-1].advance += mark.advance
    return kept[:-1] if kept and kept[-1].character == " " else kept


class Composer:
    def __init__(self, rng: random.Random, held_out: bool) -> None:
        self.rng = rng
        self.writer = Writer(rng)
        self.covered = set(alphabet.FIRST_HEAD + alphabet.second_head())
        self.fonts = FontPicker(rng, held_out)
        usual = [font for font in strikes() for _ in range(3 if font.mono or font.pixels == 12 else 1)]
        self.bitmap_fonts = {is_han: [font for font in usual if glyphs.can_draw(font, "的") == is_han] for is_han in (False, True)}

    def text(self, kind: str) -> str:
        rng, writer = self.rng, self.writer
        length = rng.choice([rng.randint(2, 10), rng.randint(10, 36), rng.randint(16, 36)])
        if kind == "chinese":
            return writer.chinese(max(1, length // 2))
        if kind == "lone_han":
            return writer.some(alphabet.han()[: alphabet.COMMON_HAN], 1, 1) if rng.random() < 0.5 else writer.chinese(1)[:1]
        if kind == "fine_print":
            return writer.table_cell()
        if kind in ("amount", "segments"):
            return writer.amount() if kind == "amount" else writer.display()
        if kind == "number":
            return " ".join(writer.number() for _ in range(rng.choice([1, 1, 1, 2, 3])))
        if kind == "caption" and rng.random() < 0.15:
            return writer.chinese(max(2, length // 3))
        if kind == "caption":
            return (writer.english(length) if rng.random() < 0.75 else writer.tokens(length)).upper()[:22].strip()
        if kind == "lone":
            return rng.choice(
                [writer.some(alphabet.ASCII[1:], 1, 2), writer.some("{}[]()|;,-^+", 1, 3), '"""', writer.some("0123456789", 1, 1)]
            )
        write = {"code": writer.code, "tokens": writer.tokens, "signs": writer.signs, "box": writer.box_drawing, "rule": writer.underlining}
        write |= {"science": writer.science, "operators": writer.operators}
        return write.get(kind, writer.english)(length)

    def font_size(self, kind: str) -> float:
        rng, band = self.rng, 1.0 if kind in ("caption", "segments") else self.rng.random()
        if kind == "fine_print" and band < 0.45:
            return rng.uniform(6.6, 10)
        if band < 0.06:
            return rng.uniform(9.5 if kind == "chinese" else 7.5, 11)
        if band < 0.7:
            return rng.choice([11, 12, 12, 12, 13, 13, 13.33, 14, 14, 15, 16, 16])
        return rng.uniform(11, 22) if band < 0.88 else rng.uniform(22, 34)

    def new_pen(self, size: float, length: int, kind: str) -> Pen:
        rng = self.rng
        modes = [glyphs.UNHINTED, glyphs.LIGHT_HINTING, glyphs.FULL_HINTING, glyphs.BLACK_AND_WHITE]
        hinted = 11 <= size <= 24 and kind != "icon"
        hinting = rng.choices(modes, [40, 33, 23, 4 if 12 <= size <= 16 else 0])[0] if hinted else glyphs.UNHINTED
        whole_pixels = hinting in modes[2:] or (hinting == glyphs.LIGHT_HINTING and rng.random() < 0.5)
        tracking = rng.choices([0, rng.uniform(-0.03, 0.04), rng.uniform(0.04, 0.12)], [75, 22, 3])[0]
        if kind == "caption":
            tracking = rng.uniform(-0.04, rng.choice([0.03, 0.25])) if rng.random() < 0.6 else 0
        if kind in ("caption", "english", "chinese") and rng.random() < (0.12 if kind == "caption" else 0.015):
            tracking = rng.uniform(0.15, 0.5)
        ink = np.zeros((int(size * 2.2) + 8, int(size * (length * (1.15 + tracking) + 16))), np.float32)
        slant = 0.2 if rng.random() < 0.02 else 0.0
        return Pen(
            ink,
            size + rng.random(),
            int(size * 1.45) + 4,
            hinting,
            whole_pixels,
            tracking,
            slant,
            kind == "operators" or rng.random() < 0.5,
        )

    def add_icon(self, pen: Pen, size: float) -> None:
        rng = self.rng
        side, strength = size * rng.uniform(0.9, 1.4), rng.uniform(0.4, 1)
        if rng.random() < 0.15:
            emoji = cv2.resize(rng.choice(rng.choice(coloured_inks())), (round(side * 1.15),) * 2, interpolation=cv2.INTER_AREA)
            left, right = pen.paste(np.asarray(emoji * strength, np.float32), int(pen.x), pen.baseline - round(side * 0.92))
            pen.marks.append(Mark(alphabet.ICON, (left + right) / 2, right - left, catalogue().icons[0][0]))
            pen.x = right
            return
        if rng.random() < 0.75:
            font, glyph = rng.choice(catalogue().icons)
            start = pen.x
            pen.icon(font, glyph, side, -round(side * 0.12), strength)
            if pen.x > start and rng.random() < 0.3:
                self.shade_icon(pen, int(start), side)
            return
        # Legend swatches, check boxes and radio buttons.
        half = max(3, round(side * rng.uniform(0.35, 0.5)))
        x, y = int(pen.x) + half, pen.baseline - round(size * 0.35)
        thickness = rng.choice([-1, 1, max(1, half // 5)])
        if rng.random() < 0.55:
            cv2.rectangle(pen.ink, (x - half, y - half), (x + half, y + half), strength, thickness)
        else:
            big = np.zeros((8 * half + 4, 8 * half + 4), np.float32)
            cv2.circle(big, (4 * half + 2, 4 * half + 2), 4 * half - 1, strength, max(-1, 4 * thickness))
            if rng.random() < 0.4:
                cv2.circle(big, (4 * half + 2, 4 * half + 2), 2 * half, strength * (thickness > 0), -1)
            pen.ink[y - half : y + half + 1, x - half : x + half + 1] += cv2.resize(big, (2 * half + 1,) * 2, interpolation=cv2.INTER_AREA)
        pen.marks.append(Mark(alphabet.ICON, x, 2 * half, catalogue().icons[0][0]))
        pen.x = x + half + 1

    def shade_icon(self, pen: Pen, left: int, side: float) -> None:
        """Toolbars and desktops draw icons in several tones."""
        rng = self.rng
        area = pen.ink[max(0, pen.baseline - round(side * 0.85)) : pen.baseline + round(side * 0.12), left : int(pen.x)]
        tones = np.array([[rng.random() for _ in range(4)] for _ in range(4)], np.float32)
        shades = cv2.resize(tones, area.shape[::-1], interpolation=rng.choice([cv2.INTER_NEAREST, cv2.INTER_LINEAR]))
        area[:] = area * (0.4 + 0.6 * shades) if rng.random() < 0.5 else np.maximum(area, shades * rng.uniform(0.15, 0.6))

    def add_gap(self, pen: Pen, size: float) -> None:
        gap = size * self.rng.uniform(0.25, 0.9)
        pen.marks.append(Mark(" ", pen.x + gap / 2, gap, catalogue().icons[0][0]))
        pen.x += gap

    def spans(self, text: str, kind: str) -> list[str]:
        """Pieces that may differ in colour or face, as syntax colouring, links and inline code do."""
        if self.rng.random() > {"code": 0.55, "operators": 0, "segments": 0, "amount": 0}.get(kind, 0.25):
            return [text]
        cuts = [match.start() for match in re.finditer(r"\b", text)]
        cuts = sorted({0, len(text), *self.rng.sample(cuts, min(len(cuts), self.rng.randint(1, 4)))})
        return [text[start:end] for start, end in zip(cuts, cuts[1:], strict=False)]

    def write_run(self, pen: Pen, run: str, font: Font, size: float, strength: float) -> bool:
        """Writes with fallback fonts for missing glyphs; false when no font was found."""
        if len(parts := SHIFTED_RUN.split(run)) > 1:
            write = (self.write_run, self.write_shifted)
            return all(write[index % 2](pen, part, font, size, strength) for index, part in enumerate(parts) if part)
        if glyphs.can_draw(font, run):
            pen.write(run, font, size, strength)
            return True
        parts = re.findall(r"[ -~]+|.", run)
        if len(parts) > 1:
            return all(self.write_run(pen, part, font, size, strength) for part in parts)
        for role in ("mono" if font.mono else "sans", "sans", "sans", "han", "han", "han"):
            fallback = self.fonts.face(self.fonts.family(role))
            if glyphs.can_draw(fallback, run):
                pen.write(run, fallback, size, strength)
                return True
        return False

    def write_shifted(self, pen: Pen, run: str, font: Font, size: float, strength: float) -> bool:
        """Superscripts or subscripts: a font's own, or small digits off the baseline, as browsers draw them."""
        rng, plain = self.rng, "".join(SHIFTED[character] for character in run)
        if rng.random() < 0.3 and glyphs.can_draw(font, run):
            pen.write(run, font, size, strength)
            return True
        shift = round(size * (rng.uniform(0.28, 0.48) if run[0] in alphabet.RAISED else -rng.uniform(0.14, 0.26)))
        first, pen.baseline = len(pen.marks), pen.baseline - shift
        self.write_run(pen, plain.replace("-", rng.choice("-\N{MINUS SIGN}")), font, size * rng.uniform(0.58, 0.84), strength)
        pen.baseline += shift
        for mark, character in zip(pen.marks[first:], run, strict=False):
            mark.character, mark.em = character, size
        return not font.pixels and len(pen.marks) == first + len(run)

    def write_text(self, pen: Pen, text: str, kind: str, size: float) -> bool:
        rng, fonts = self.rng, self.fonts
        mono, bold, italic = (
            rng.random() < MONO_SHARE.get(kind, 0.1),
            rng.random() < (0.8 if kind == "caption" else 0.17),
            rng.random() < 0.07,
        )
        bold &= pen.hinting != glyphs.BLACK_AND_WHITE
        han_family = fonts.family("han")
        own_latin = not mono and rng.random() < (0.5 if kind == "chinese" else 0.06)
        latin_role = "mono" if mono else "poster" if kind == "caption" and rng.random() < 0.45 else "sans"
        family = han_family if own_latin else fonts.family(latin_role)
        if kind in ("operators", "segments"):
            family = fonts.family("ligatures" if kind == "operators" else kind)
        line_font, han_font = fonts.face(family, bold, italic), fonts.face(han_family, bold)
        spans = self.spans(text, kind)
        for span in spans:
            font, span_size, strength = line_font, size, 1.0
            if len(spans) > 1:
                strength, change = rng.choice([1.0, rng.uniform(0.3, 1)]), rng.random()
                if change < 0.2 and not mono:
                    font, span_size = fonts.face(fonts.family("mono"), rng.random() < 0.25), size * rng.uniform(0.85, 1)
                elif change < 0.35:
                    font = fonts.face(family, rng.random() < 0.5, rng.random() < 0.5)
            for index, run in enumerate(WIDE_RUN.split(span)):
                if run and not self.write_run(pen, run, han_font if index % 2 else font, size if index % 2 else span_size, strength):
                    return False
        return True

    def show_spaces(self, pen: Pen, size: float) -> None:
        """The faint dots that editors can draw for spaces."""
        strength, side = self.rng.uniform(0.12, 0.4), max(1, round(size / 10))
        y = pen.baseline - round(size * self.rng.uniform(0.15, 0.4))
        for mark in pen.marks:
            if mark.character == " ":
                pen.ink[y : y + side, int(mark.centre) : int(mark.centre) + side] = strength

    def write_foreign(self, pen: Pen, size: float) -> None:
        rng = self.rng
        script = rng.choice([*FOREIGN_SCRIPTS, "cyrillic", "cyrillic", "kana", "hangul"])
        font = self.fonts.face(self.fonts.family(script), rng.random() < 0.2)
        text = self.writer.foreign(*FOREIGN_SCRIPTS[script], rng.randint(3, 14))
        text = rng.choice([text, text.capitalize()])
        if "kana" in script and glyphs.can_draw(font, "的"):
            for word in text.split():
                pen.write(word[:4], font, size, 1, alphabet.FOREIGN)
                self.write_run(pen, self.writer.some(alphabet.han()[: alphabet.COMMON_HAN], 1, 2), font, size, 1)
        else:
            pen.write(text, font, size, 1, alphabet.FOREIGN)

    def compose_bitmaps(self, text: str, kind: str) -> Drawn | None:
        rng = self.rng
        font = rng.choice(self.bitmap_fonts[kind in ("chinese", "lone_han") or rng.random() < 0.2])
        if not glyphs.can_draw(font, text):
            return None
        pen, size = self.new_pen(font.pixels, len(text) + 3, kind), font.pixels
        pen.whole_pixels, pen.tracking = True, 0
        for span in self.spans(text, kind):
            pen.write(span, font, size, rng.choice([1, 1, rng.uniform(0.4, 1)]))
        ink = np.minimum(pen.ink[:, : int(pen.x + size)], 1)
        # Terminals and old desktops make bold by drawing twice.
        if not font.bold and rng.random() < 0.12:
            ink = np.maximum(ink, np.roll(ink, 1, axis=1))
            pen.marks = [replace(mark, font=replace(font, bold=True, weight=700)) for mark in pen.marks]
        return Drawn(ink, pen.marks, size, pen.baseline, "bitmap" if kind != "lone" else kind)

    def line(self, size: float | None = None) -> Drawn:
        while True:
            drawn = self.compose(size)
            if drawn and (marks := single_spaced(drawn.marks)) and drawn.ink.any():
                for mark in marks:
                    mark.character = LABELS.get(mark.character, mark.character)
                if self.covered.issuperset(mark.character for mark in marks):
                    return replace(drawn, marks=marks)

    def compose(self, size: float | None) -> Drawn | None:
        rng = self.rng
        kind = rng.choices(list(KINDS), list(KINDS.values()))[0]
        text, size = self.text(kind), size or self.font_size(kind)
        if rng.random() < BITMAP_SHARE.get(kind, 0):
            return self.compose_bitmaps(text, kind)
        pen = self.new_pen(size, max(len(text), 20 if kind == "foreign" else 2) + 3, kind)
        is_bare = kind in {"fine_print", "lone_han", "segments", "amount"}
        if kind == "icon" or not is_bare and rng.random() < 0.07:
            for _ in range(rng.choice([1, 1, 2, 3] if kind == "icon" else [1, 1, 1, 1, 2])):
                self.add_icon(pen, size)
                self.add_gap(pen, size)
        elif kind != "foreign" and not is_bare and rng.random() < 0.07:  # a list's number, or the cell to the left
            lead = rng.choice([self.writer.number(), str(rng.randint(1, 12)), self.writer.word()[:5], rng.choice("•|$>-+*")])[:8]
            if not self.write_text(pen, lead, kind, size):
                return None
            self.add_gap(pen, size * 1.4)
        if kind == "foreign":
            self.write_foreign(pen, size)
        elif kind != "icon" and not self.write_text(pen, text, kind, size):
            return None
        if kind == "code" and rng.random() < 0.06:
            self.show_spaces(pen, size)
        if not is_bare and rng.random() < 0.025:
            self.add_gap(pen, size)
            self.add_icon(pen, size)
            if kind in ("english", "chinese") and len(text) < 16 and rng.random() < 0.5:
                self.add_gap(pen, size * 0.6)
                self.write_text(pen, self.text(kind)[:4], kind, size)
        return Drawn(np.minimum(pen.ink[:, : int(pen.x + size)], 1), pen.marks, size, pen.baseline, kind)
