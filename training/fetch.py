"""Downloads what `sources.toml` lists into the cache folder. Needs apt-get, dpkg and npm."""

import argparse
import re
import subprocess
import tarfile
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from paths import CACHE, SOURCES


def fetch_debian(package: str, into: Path, scratch: Path) -> None:
    subprocess.run(["apt-get", "download", "-qq", package], cwd=scratch, check=True)
    subprocess.run(["dpkg", "-x", next(scratch.glob("*.deb")), into], check=True)


def fetch_npm(package: str, into: Path, scratch: Path) -> None:
    subprocess.run(["npm", "pack", "--silent", package], cwd=scratch, check=True, stdout=subprocess.DEVNULL)
    with tarfile.open(next(scratch.glob("*.tgz"))) as archive:
        archive.extractall(into, filter="data")


def fetch_library(package: str, into: Path, scratch: Path) -> None:
    """Without the folder that npm wraps a package's files in."""
    fetch_npm(package, scratch / "wrapped", scratch)
    next((scratch / "wrapped").iterdir()).rename(into)


Job = tuple[Callable[[str, Path, Path], None], str, str]


def fetch_once(job: Job) -> None:
    fetch, kind, package = job
    into = CACHE / kind / (re.sub(r"(?<=.)@.*", "", package) if kind == "libraries" else package.replace("/", "-"))
    if not into.exists():
        into.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as name:
            scratch = Path(name)
            fetch(package, scratch / "unpacked", scratch)
            (scratch / "unpacked").rename(into)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("purpose", nargs="?", choices=["recogniser", "screens"], default="recogniser")
    for_screens, screens = parser.parse_args().purpose == "screens", SOURCES["screens"]
    jobs: list[Job] = [(fetch_debian, "text", name) for name in SOURCES["debian_text"].split()]
    jobs += [(fetch_npm, "code", name) for name in SOURCES["npm_code"].split()]
    jobs += [(fetch_debian, "fonts", f"fonts-{name}") for name in (screens if for_screens else SOURCES)["debian_fonts"].split()]
    jobs += [(fetch_debian, "photos", name) for name in screens["debian_photos"].split()]
    if for_screens:
        jobs += [(fetch_library, "libraries", name) for name in screens["libraries"].split()]
        jobs += [(fetch_library, "libraries", f"@iconify-json/{name}") for name in screens["icons"].split()]
    else:
        jobs += [(fetch_debian, "bitmap-fonts", name) for name in SOURCES["debian_bitmap_fonts"].split()]
        jobs += [(fetch_npm, "fonts", f"@fontsource/{name}") for name in SOURCES["fontsource"].split()]
        jobs += [(fetch_npm, "fonts", name) for name in SOURCES["npm"].split()]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(fetch_once, jobs))


if __name__ == "__main__":
    main()
