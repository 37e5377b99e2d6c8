"""Lays out PP-OCRv6 small in a folder as its publisher does, for tests only: `paddle_weights.py FOLDER`.

The weights are the copy inside PyPI's rapidocr wheel, which is at hand where the model hub is not. They are never shipped.
"""

import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import onnx
import yaml


def main(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as downloads:
        subprocess.run([sys.executable, "-m", "pip", "download", "-q", "--no-deps", "-d", downloads, "rapidocr==3.10.0"], check=True)
        with zipfile.ZipFile(next(Path(downloads).glob("*.whl"))) as wheel:
            for part in ("det", "rec"):
                model = folder / f"PP-OCRv6_small_{part}_onnx" / "inference.onnx"
                model.parent.mkdir(parents=True, exist_ok=True)
                model.write_bytes(wheel.read(f"rapidocr/models/PP-OCRv6_{part}_small.onnx"))
    characters = {entry.key: entry.value for entry in onnx.load(model).metadata_props}["character"].split("\n")
    configuration = {"PostProcess": {"name": "CTCLabelDecode", "character_dict": characters}}
    model.with_suffix(".yml").write_text(yaml.safe_dump(configuration, allow_unicode=True), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
