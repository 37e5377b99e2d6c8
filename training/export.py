"""Writes what goes with the reader's and the finder's weights in `models/`: the alphabet, the tables of spelling, and a version."""

import hashlib

import alphabet
from pairs import pack_pairs
from paths import MODELS
from spelling import pack_triples

NETWORKS = ("reader.onnx", "namer.onnx", "finder.onnx")
# These depend on the text alone. Delete one to have it counted again.
TABLES = {"pairs.bin": pack_pairs, "triples.bin": pack_triples}

if __name__ == "__main__":
    (MODELS / "alphabet.txt").write_text(alphabet.second_head(), encoding="utf-8")
    for name, pack in TABLES.items():
        if not (MODELS / name).exists():
            (MODELS / name).write_bytes(pack())
    digest = hashlib.sha256(b"".join((MODELS / name).read_bytes() for name in (*NETWORKS, *TABLES)))
    (MODELS / "version.txt").write_text(digest.hexdigest()[:8])
