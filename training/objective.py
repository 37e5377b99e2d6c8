"""The loss on a strip of lines, and greedy reading for validation."""

import random
from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

import alphabet
from generate import FRAME, STEP, Line, lay_out
from network import Recogniser

IGNORED = -100
FIRST_CLASS = {character: index for index, character in enumerate(alphabet.FIRST_HEAD, 1)}


@cache
def second_class() -> dict[str, int]:
    return {character: index for index, character in enumerate(alphabet.second_head())}


def run(model: Recogniser, lines: list[Line], width: int) -> tuple[Tensor, Tensor, list[int]]:
    strip, mask, starts = lay_out(lines, width)
    pixels = torch.from_numpy(strip)[None, :, :, None].permute(0, 3, 1, 2)
    features, logits = model(pixels, torch.from_numpy(mask)[None, None, None])
    return features, logits.float(), starts


def losses(model: Recogniser, lines: list[Line], width: int, rng: random.Random) -> dict[str, Tensor]:
    """Each loss per character. CTC reads; cross-entropy at the glyphs' centres pins where it does so."""
    features, logits, starts = run(model, lines, width)
    at_step = np.full(len(logits), alphabet.BLANK)
    steps, classes, styles, wide_frames, wide_classes = [], [], [], [], []
    for line, start in zip(lines, starts, strict=True):
        for mark in line.marks:
            x = start + mark.centre
            step, reach = int(x / STEP), max(1, round(mark.advance * (0.4 if mark.character == " " else 0.1) / STEP))
            at_step[step - reach : step + reach + 1] = IGNORED
            steps.append(step)
            classes.append(FIRST_CLASS.get(mark.character, alphabet.WIDE))
            styles.append((mark.font.mono, mark.font.bold))
            if classes[-1] == alphabet.WIDE:
                wide_frames.append(int((x + rng.uniform(-1.5, 1.5)) / FRAME))
                wide_classes.append(second_class()[mark.character])
    at_step[steps] = classes
    log_probs = logits[:, : alphabet.FIRST_CLASSES].log_softmax(1)

    # One gather of the lines' steps into CTC's padded layout.
    lengths = torch.tensor([line.pixels.shape[1] // STEP for line in lines])
    rows = (torch.arange(int(lengths.max()))[:, None] + torch.tensor(starts) // STEP).clamp_max(len(logits) - 1)
    padded = log_probs.index_select(0, rows.flatten()).reshape(*rows.shape, -1)
    counts = torch.tensor([len(line.marks) for line in lines])
    ctc = functional.ctc_loss(padded, torch.tensor(classes), lengths, counts, reduction="sum", zero_infinity=True)

    named = model.name(features, torch.tensor(wide_frames, dtype=torch.long)).float()
    style_logits = logits[torch.tensor(steps), alphabet.FIRST_CLASSES :]
    totals = {
        "ctc": ctc,
        "centre": functional.nll_loss(log_probs, torch.from_numpy(at_step), reduction="sum"),
        "wide": functional.cross_entropy(named, torch.tensor(wide_classes, dtype=torch.long), reduction="sum"),
        "style": functional.binary_cross_entropy_with_logits(style_logits, torch.tensor(styles).float(), reduction="sum"),
    }
    return {name: total / len(classes) for name, total in totals.items()}


@torch.no_grad()
def read(model: Recogniser, lines: list[Line], width: int) -> list[str]:
    features, logits, starts = run(model, lines, width)
    best = logits[:, : alphabet.FIRST_CLASSES].argmax(1).tolist()
    spikes = [step for step in range(1, len(best) - 4) if best[step] not in (alphabet.BLANK, best[step - 1])]
    characters = {step: alphabet.FIRST_HEAD[best[step] - 1] for step in spikes if best[step] != alphabet.WIDE}
    if wide := [step for step in spikes if best[step] == alphabet.WIDE]:
        names = model.name(features, torch.tensor(wide) * STEP // FRAME).argmax(1).tolist()
        characters |= {step: alphabet.second_head()[name] for step, name in zip(wide, names, strict=True)}
    return [
        "".join(characters.get(step, "") for step in range(start // STEP, (start + line.pixels.shape[1]) // STEP))
        for line, start in zip(lines, starts, strict=True)
    ]
