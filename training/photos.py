"""The photographs that pages and scenes are drawn on."""

from functools import cache
from pathlib import Path

from PIL import Image

from paths import CACHE

SIDE = 900  # pixels


@cache
def photos() -> list[Path]:
    folder = CACHE / "small-photos"
    if not folder.exists():
        folder.mkdir()
        # A wallpaper may come in several sizes, in a folder of its own.
        found = {path.parent if path.stem[0].isdigit() and "x" in path.stem else path: path for path in (CACHE / "photos").rglob("*.jpg")}
        for index, path in enumerate(sorted(found.values())):
            if not path.is_symlink() and "abstract" not in path.parts and "screenshot" not in path.name:
                picture = Image.open(path)
                picture.thumbnail((SIDE, SIDE))
                picture.convert("RGB").save(folder / f"{index}.jpg", quality=88)
    return sorted(folder.iterdir())
