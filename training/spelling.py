"""How likely each ASCII character is after the two before it: the tie-break between l, I and 1, or O and 0."""

import random

import numpy as np

from texts import Writer

SYMBOLS = 96  # printable ASCII, then one for everything else
STEPS_PER_NAT = 4


def pack_triples() -> bytes:
    """A byte for each triple of symbols: minus the log of the third's probability."""
    writer = Writer(random.Random(0))
    lines = writer.corpus.code + writer.corpus.english * 2 + writer.corpus.chinese
    for _ in range(60_000):
        lines += [writer.tokens(20), writer.number(), writer.english(30)]
    codes = np.frombuffer(" ".join(" ".join(lines).split()).encode("utf-32-le"), "<u4").astype(np.int64)
    symbols = np.where((codes >= 32) & (codes < 127), codes - 32, SYMBOLS - 1)
    triples = (symbols[:-2] * SYMBOLS + symbols[1:-1]) * SYMBOLS + symbols[2:]
    counts = np.bincount(triples, minlength=SYMBOLS**3).reshape((SYMBOLS,) * 3) ** 0.85
    probability = np.full(SYMBOLS, 1 / SYMBOLS)
    for seen in (counts.sum((0, 1)), counts.sum(0), counts):  # each context is smoothed towards the shorter one
        probability = (seen + 40 * probability) / (seen.sum(-1, keepdims=True) + 40)
    return bytes(np.minimum(-np.log(probability) * STEPS_PER_NAT, 11 * STEPS_PER_NAT).round().astype(np.uint8))
