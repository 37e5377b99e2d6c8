"""How much likelier each pair of Han characters is than chance: the tie-break between look-alikes."""

import math
import re
from collections import Counter
from itertools import pairwise

import numpy as np

import alphabet
from texts import corpus

MOST_PAIRS = 140_000
ALONE = 0x3FFF  # in place of the second character: the entry holds the first one's own frequency


def pack_pairs() -> bytes:
    """Sorted little-endian u32: 14 bits for each character's class, then 4 bits of score in half nats."""
    texts = corpus()
    weights = Counter({word: count**0.8 for word, count in texts.chinese_words.items()})
    weights.update(dict.fromkeys(texts.traditional_words, 30))
    for line in texts.chinese + texts.traditional:
        weights.update(dict.fromkeys(re.findall("[\u4e00-\u9fff]+", line), 6))
    singles, pairs = Counter[str](), Counter[tuple[str, str]]()
    for word, weight in weights.items():
        for character in word:
            singles[character] += weight
        for pair in pairwise(word):
            pairs[pair] += weight
    index = {character: i for i, character in enumerate(alphabet.second_head()) if character >= "\u4e00"}
    total = singles.total()

    def entry(first: int, second: int, ratio: float) -> int:
        return first << 18 | second << 4 | min(15, round(2 * math.log1p(ratio)))

    entries = [entry(index[c], ALONE, count / 60) for c, count in singles.items() if c in index]
    for (a, b), count in pairs.most_common(MOST_PAIRS):
        if a in index and b in index:
            entries.append(entry(index[a], index[b], 3 * count * total / (singles[a] + 2000) / (singles[b] + 2000)))
    return np.array(sorted(e for e in entries if e & 15), "<u4").tobytes()
