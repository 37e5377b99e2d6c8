"""Bitmap fonts: those of X11 and of Wine, and the sizes that Chinese fonts carry drawn by hand."""

import gzip
import io
import pickle
import re
from collections.abc import Iterator
from functools import cache

import freetype

import alphabet
from fonts import Font
from paths import CACHE

# Its rows as bits, each padded to whole bytes; then in pixels its width, its left and top from the pen, and its advance.
Bitmap = tuple[bytes, int, int, int, int]
X11_FILES = re.compile(r"(\d+x\d+B?|ter-u1[2-8][nb]_unicode|(helv|cour|lu[t]?|tim)[RB]S?1[0248]|wenquanyi_\w+|unifont)\.pcf\.gz")
EMBEDDING_FILES = ("uming.ttc", "wqy-zenhei.ttc", "tahoma.ttf", "tahomabd.ttf", "ms_sans_serif.ttf", "fixedsys.ttf", "system.ttf")
SIZES = range(10, 21)  # pixels


def faces() -> Iterator[tuple[str, freetype.Face]]:
    for path in sorted((CACHE / "bitmap-fonts").rglob("*.pcf*")):
        if X11_FILES.fullmatch(path.name.removesuffix(".gz") + ".gz"):
            yield path.name, freetype.Face(io.BytesIO(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()))
    for path in sorted(path for name in EMBEDDING_FILES for path in (CACHE / "fonts").rglob(name)):
        collection = (freetype.Face(str(path), index) for index in range(freetype.Face(str(path)).num_faces))
        yield from [(path.name, face) for face in collection if face.has_fixed_sizes][:1]


def bitmaps(face: freetype.Face) -> dict[str, Bitmap]:
    found = {}
    for character in filter(face.get_char_index, alphabet.ASCII + alphabet.second_head()):
        face.load_char(character, freetype.FT_LOAD_DEFAULT)
        slot, bitmap = face.glyph, face.glyph.bitmap
        if slot.format == freetype.FT_GLYPH_FORMAT_BITMAP and bitmap.pixel_mode == freetype.FT_PIXEL_MODE_MONO:
            padded, used = bytes(bitmap.buffer), -(-bitmap.width // 8)
            bits = b"".join(padded[row * bitmap.pitch :][:used] for row in range(bitmap.rows))
            found[character] = (bits, bitmap.width, slot.bitmap_left, slot.bitmap_top, round(slot.advance.x / 64))
    return found


def build() -> dict[Font, dict[str, Bitmap]]:
    found = {}
    for name, face in faces():
        for index, size in enumerate(face.available_sizes):
            if (pixels := round(size.y_ppem / 64)) in SIZES:
                face.select_size(index)
                drawn, bold = bitmaps(face), bool(face.style_flags & freetype.FT_STYLE_FLAG_BOLD)
                if all(character in drawn for character in "iW0"):
                    drawn.setdefault(" ", (b"", 0, 0, 0, drawn["i"][-1]))
                    mono, serif = drawn["i"][-1] == drawn["W"][-1], name.startswith(("tim", "uming", "wenquanyi"))
                    found[Font(name, index, name, bold, False, mono, 700 if bold else 400, serif, pixels)] = drawn
    return found


@cache
def strikes() -> dict[Font, dict[str, Bitmap]]:
    saved = CACHE / "strikes.pickle"
    if not saved.exists():
        saved.write_bytes(pickle.dumps(build()))
    loaded: dict[Font, dict[str, Bitmap]] = pickle.loads(saved.read_bytes())
    return loaded
