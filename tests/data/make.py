"""Writes the same two lines of text in the awkward ways that users' files come in, for tests/files.

Needs Pillow, and Debian's fonts-dejavu-core and fonts-noto-cjk.
"""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

FOLDER = Path(__file__).resolve().parent
LINES = ["Backup stopped at 73 percent", "Check the network cable"]
SIZE = (360, 96)


def page(mode: str, background: object, colors: list[object], lines: list[str] = LINES, font: str = "DejaVuSans.ttf") -> Image.Image:
    image = Image.new(mode, SIZE, background)
    for row, (line, color) in enumerate(zip(lines, colors, strict=True)):
        ImageDraw.Draw(image).text((16, 16 + 36 * row), line, fill=color, font=ImageFont.truetype(font, 20))
    return image


def oriented(orientation: int) -> Image.Exif:
    exif = Image.Exif()
    exif[0x0112], exif[0x011A], exif[0x0128] = orientation, 144, 2
    return exif


def main() -> None:
    kinds = FOLDER / "kinds"
    kinds.mkdir(exist_ok=True)
    plain, blank = page("RGB", "white", ["black"] * 2), Image.new("RGB", SIZE, "red")
    for name, colors in {"black": ["black"] * 2, "white": ["white"] * 2, "both": ["black", "white"]}.items():
        page("RGBA", (0, 0, 0, 0), list(colors)).save(kinds / f"alpha-{name}.png")
    plain.save(kinds / "plain.png", dpi=(192, 192))
    plain.quantize(16).save(kinds / "indexed.png")
    plain.convert("L").convert("I").point(lambda level: level * 257).convert("I;16").save(kinds / "gray16.png")
    plain.convert("CMYK").save(kinds / "cmyk.jpg", quality=80, dpi=(300, 300))
    plain.save(kinds / "progressive.jpg", quality=85, progressive=True)
    plain.quantize(16).save(kinds / "indexed.bmp", dpi=(96, 96))
    plain.transpose(Image.Transpose.ROTATE_90).save(kinds / "exif-6.jpg", quality=85, exif=oriented(6))
    plain.transpose(Image.Transpose.ROTATE_270).save(kinds / "exif-8.webp", lossless=True, exif=oriented(8))
    ImageOps.mirror(plain).save(kinds / "exif-2.png", exif=oriented(2))
    later = {"save_all": True, "append_images": [blank, ImageOps.invert(blank)]}
    plain.save(kinds / "animated.gif", **later)
    plain.save(kinds / "animated.png", **later)
    plain.save(kinds / "animated.webp", lossless=True, **later)
    plain.save(kinds / "pages.tiff", compression="tiff_adobe_deflate", dpi=(200, 200), **later)
    page("RGB", "white", ["black"] * 2, ["ファイルをひらくことができません", "もういちどおためしください"], "NotoSansCJK-Regular.ttc").save(
        FOLDER / "japanese.png"
    )
    page("RGB", "white", ["black"] * 2, ["Не удалось открыть файл", "Повторите попытку позже"]).save(FOLDER / "russian.png")
    page("RGB", "white", ["black"] * 2, ["DB_PASSWORD=hunter2hunter2", "<script>alert(1)</script>"], "DejaVuSansMono.ttf").save(
        FOLDER / "hostile.png"
    )


if __name__ == "__main__":
    main()
