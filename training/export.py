"""Writes a checkpoint to `models/` as ONNX."""

import argparse
import hashlib
from pathlib import Path

import torch

import alphabet
from degrade import HEIGHT
from network import CHANNELS, CONTEXT, STYLES, Recogniser
from onnx_graph import Graph
from pairs import pack_pairs
from paths import CACHE, MODELS
from spelling import pack_triples

FILES = ("reader.onnx", "namer.onnx")
# These depend on the text alone. Delete one to have it counted again.
TABLES = {"pairs.bin": pack_pairs, "triples.bin": pack_triples}


def write_reader(model: Recogniser, path: Path) -> None:
    graph, x = Graph(model), "strip"
    for layer in model.stem:
        x = graph.layer(x, layer)
    for block in model.blocks:
        mixed = graph.layer(graph.op("Mul", x, "mask"), block.mix)
        x = graph.op("Add", x, graph.layer(graph.op("Relu", graph.layer(mixed, block.expand)), block.reduce))
    scale, shift = graph.scale_and_shift(model.norm)
    frames = graph.op("Transpose", graph.op("Reshape", x, graph.constant([CHANNELS, -1])))
    features = graph.op("Add", graph.op("Mul", frames, scale), shift)
    logits = graph.op("Reshape", graph.layer(features, model.first), graph.constant([-1, alphabet.FIRST_CLASSES + STYLES]))
    columns = [(0, alphabet.FIRST_CLASSES), (alphabet.FIRST_CLASSES, alphabet.FIRST_CLASSES + STYLES)]
    classes, styles = (graph.op("Slice", logits, graph.constant([a]), graph.constant([b]), graph.constant([1])) for a, b in columns)
    outputs = {"features": features, "classes": graph.op("Softmax", classes), "styles": styles}
    graph.save(path, {"strip": [1, 1, HEIGHT, "width"], "mask": [1, 1, 1, "frames"]}, outputs)


def write_namer(model: Recogniser, path: Path) -> None:
    graph, x = Graph(model), "context"
    for layer in model.second:
        x = graph.layer(x, layer)
    graph.save(path, {"context": ["characters", len(CONTEXT) * CHANNELS]}, {"names": graph.op("Softmax", x)})


def write(model: Recogniser, folder: Path) -> None:
    write_reader(model, folder / FILES[0])
    write_namer(model, folder / FILES[1])
    (folder / "alphabet.txt").write_text(alphabet.second_head(), encoding="utf-8")
    for name, pack in TABLES.items():
        if not (folder / name).exists():
            (folder / name).write_bytes(pack())
    digest = hashlib.sha256(b"".join((folder / name).read_bytes() for name in (*FILES, *TABLES)))
    (folder / "version.txt").write_text(digest.hexdigest()[:8])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path, nargs="?", default=CACHE / "checkpoint.pt")
    trained = Recogniser()
    trained.load_state_dict(torch.load(parser.parse_args().checkpoint))
    write(trained, MODELS)
