"""Downloads the fonts and text of `sources.toml` into the cache folder. Needs apt-get, dpkg and npm."""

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


def fetch_once(fetch: Callable[[str, Path, Path], None], kind: str, package: str) -> None:
    into = CACHE / kind / package.replace("/", "-")
    if not into.exists():
        into.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as name:
            scratch = Path(name)
            fetch(package, scratch / "unpacked", scratch)
            (scratch / "unpacked").rename(into)


def main() -> None:
    jobs = [(fetch_debian, "fonts", f"fonts-{name}") for name in SOURCES["debian_fonts"].split()]
    jobs += [(fetch_debian, "text", name) for name in SOURCES["debian_text"].split()]
    jobs += [(fetch_npm, "fonts", f"@fontsource/{name}") for name in SOURCES["fontsource"].split()]
    jobs += [(fetch_npm, "fonts", name) for name in SOURCES["npm"].split()]
    jobs += [(fetch_npm, "code", name) for name in SOURCES["npm_code"].split()]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda job: fetch_once(*job), jobs))


if __name__ == "__main__":
    main()
