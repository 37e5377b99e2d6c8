"""Measures how the command's CPU time and peak memory grow: `scale.py pixels|batch [BINARY]`. Needs Pillow and GNU time."""

import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "corpus" / "images"
Size = tuple[int, int]


def tiled(tile: Image.Image, size: Size) -> Image.Image:
    image = Image.new("RGB", size)
    for top in range(0, size[1], tile.height):
        for left in range(0, size[0], tile.width):
            image.paste(tile, (left, top))
    return image


def editor(size: Size) -> Image.Image:
    return tiled(Image.open(IMAGES / "code-error.png"), size)


def noise(size: Size) -> Image.Image:
    return Image.frombytes("RGB", size, random.Random(1).randbytes(3 * size[0] * size[1]))


def checkerboard(size: Size) -> Image.Image:
    return tiled(tiled(Image.frombytes("L", (2, 2), b"\0\xff\xff\0"), (20, 20)).resize((160, 160), Image.Resampling.NEAREST), size)


def tiny_text(size: Size) -> Image.Image:
    column, words = Image.new("RGB", (480, 1080), "white"), (ROOT / "LICENSE-MIT").read_text(encoding="utf-8").split()
    for top in range(0, column.height, 12):
        line = " ".join(random.Random(top).choices(words, k=14))[:80]
        ImageDraw.Draw(column).text((4, top), line, fill="black", font=ImageFont.load_default(10))
    return tiled(column, size)


def measure(binary: str, *arguments: Path | str) -> str:
    with tempfile.NamedTemporaryFile("r") as figures:
        subprocess.run(["time", "-o", figures.name, "-f", "%U %S %M", binary, *arguments], stdout=subprocess.DEVNULL, check=True)
        user, system, kibibytes = map(float, figures.read().split())
    return f"{user + system:7.2f} s of CPU {kibibytes / 1024:6.0f} MiB"


def by_pixels(binary: str, folder: Path) -> None:
    kinds: list[Callable[[Size], Image.Image]] = [editor, noise, checkerboard, tiny_text]
    cases = [(kind, size) for kind in kinds for size in [(1920, 1080), (3840, 5400)]]
    for kind, size in [*cases, (editor, (2880, 1800)), (editor, (1200, 60_000)), (editor, (11_520, 9720))]:
        kind(size).save(folder / "image.png", compress_level=1)
        print(f"{kind.__name__:12} {size[0]:>6}x{size[1]:<6}", measure(binary, folder / "image.png"), flush=True)


def by_count(binary: str, folder: Path) -> None:
    """The images are crops of the corpus in each format, every one different, and one in 50 is whole."""
    sources, seeded = [Image.open(path).convert("RGB") for path in sorted(IMAGES.iterdir())], random.Random(1)
    for index in range(5000):
        image = seeded.choice(sources)
        if index % 50:
            left, top = seeded.randrange(image.width // 2), seeded.randrange(image.height // 2)
            image = image.crop((left, top, left + seeded.randrange(60, 240), top + seeded.randrange(40, 200)))
        path = folder / str(index // 500) / f"{index}.{seeded.choice(['png', 'png', 'jpg', 'bmp', 'tiff', 'webp'])}"
        path.parent.mkdir(exist_ok=True)
        image.save(path, compress_level=1, method=0)
    for count, images in [(500, folder / "0"), (5000, folder)]:
        print(f"{count:5} images", measure(binary, "batch", images), flush=True)


if __name__ == "__main__":
    command = sys.argv[2] if len(sys.argv) > 2 else str(ROOT / "target" / "release" / "image-evidence")
    with tempfile.TemporaryDirectory() as scratch:
        {"pixels": by_pixels, "batch": by_count}[sys.argv[1]](command, Path(scratch))
