"""The reader's loss on rows of lines, and the share of lines that it reads exactly."""

from collections import Counter

import torch
from torch import Tensor
from torch.nn import functional

import alphabet
from generate import ADVANCE, CENTRE, CLASS, FRAME, KIND, KINDS, LOG_EM, MONO, NAME, STEP, WEIGHT
from network import Reader
from pool import Batch

IGNORED = -100
SPACE = alphabet.FIRST_HEAD.index(" ") + 1
# The farthest from its centre, in steps, that a glyph may be seen without the loss minding.
MOST_REACH = 6


class Truth:
    """The marks of a batch, one after another."""

    def __init__(self, batch: Batch) -> None:
        table = batch["marks"]
        self.targets = table[:, :, CLASS].long()
        self.counts = self.targets.count_nonzero(1).tolist()
        self.rows, places = self.targets.nonzero(as_tuple=True)
        self.marks = table[self.rows, places]
        self.classes, self.steps = self.marks[:, CLASS].long(), (self.marks[:, CENTRE] / STEP).long()
        self.wide = (self.marks[:, NAME] >= 0).nonzero()[:, 0]
        reach = (self.marks[:, ADVANCE] * torch.where(self.classes == SPACE, 0.4, 0.1) / STEP).round().clamp(1, MOST_REACH).long()[:, None]
        offsets = torch.arange(-MOST_REACH, MOST_REACH + 1, device=table.device).clamp(-reach, reach)
        self.at_step = self.targets.new_zeros(len(table), batch["mask"].shape[1] * FRAME // STEP)
        self.at_step[self.rows[:, None], (self.steps[:, None] + offsets).clamp(0, self.at_step.shape[1] - 1)] = IGNORED
        self.at_step[self.rows, self.steps] = self.classes


def losses(model: Reader, batch: Batch) -> dict[str, Tensor]:
    """Each loss per character. CTC reads; cross-entropy at the glyphs' centres pins where it does so."""
    truth, strips = Truth(batch), batch["strips"] / 127
    # An example is used several times, each with another weight of stroke.
    strips = strips.sign() * strips.abs() ** (1.15 ** (2 * torch.rand_like(strips[:, :1, :1]) - 1))
    features, logits = model(strips, batch["mask"])
    log_probs = logits[:, :, : alphabet.FIRST_CLASSES].float().log_softmax(2)
    lengths = [logits.shape[1]] * len(logits)
    ctc = functional.ctc_loss(log_probs.transpose(0, 1), truth.targets, lengths, truth.counts, reduction="sum", zero_infinity=True)
    wide = truth.marks[truth.wide]
    frames = ((wide[:, CENTRE] + 3 * torch.rand_like(wide[:, CENTRE]) - 1.5) / FRAME).long()
    named = model.name_at(features, truth.rows[truth.wide], frames).float()
    # A glyph may be seen a step from its centre.
    near = truth.rows * logits.shape[1] + truth.steps + torch.randint_like(truth.steps, -1, 2)
    styles = logits.flatten(0, 1)[:, alphabet.FIRST_CLASSES :].index_select(0, near).float()
    has_style = truth.marks[:, LOG_EM, None].isfinite()
    flags = functional.binary_cross_entropy_with_logits(styles[:, :3], truth.marks[:, MONO:WEIGHT], reduction="none")
    sizes = functional.smooth_l1_loss(styles[:, 3:], truth.marks[:, WEIGHT:KIND].nan_to_num(), reduction="none", beta=0.03)
    totals = {
        "ctc": ctc,
        "centre": 0.15 * functional.nll_loss(log_probs.flatten(0, 1), truth.at_step.flatten(), reduction="sum"),
        "wide": 0.8 * functional.cross_entropy(named, wide[:, NAME].long(), reduction="sum"),
        "style": (has_style * (0.02 * flags.sum(1, keepdim=True) + 0.04 * sizes[:, :1] + 0.3 * sizes[:, 1:])).sum(),
    }
    return {name: total / len(truth.classes) for name, total in totals.items()}


@torch.no_grad()
def accuracy(model: Reader, batch: Batch) -> str:
    """By kind of line, with greedy decoding. The lines are as degraded as in training."""
    features, logits = model(batch["strips"] / 127, batch["mask"])
    best = logits[:, :, : alphabet.FIRST_CLASSES].argmax(2)
    rows, steps = ((best != alphabet.BLANK) & (best != best.roll(1, 1)) & batch["mask"].bool().repeat_interleave(2, 1)).nonzero(
        as_tuple=True
    )
    names = model.name_at(features, rows, steps * STEP // FRAME).argmax(1).where(best[rows, steps] == alphabet.WIDE, -1)
    line_at = (batch["mask"] > batch["mask"].roll(1, 1)).flatten().cumsum(0).reshape(len(best), -1)
    read, wanted, truth = dict[int, list[int]](), dict[tuple[int, int], list[int]](), Truth(batch)
    for line, *glyph in torch.stack([line_at[rows, steps * STEP // FRAME], best[rows, steps], names], 1).tolist():
        read.setdefault(line, []).extend(glyph)
    for line, mark in zip(line_at[truth.rows, truth.steps * STEP // FRAME].tolist(), truth.marks.nan_to_num().long().tolist(), strict=True):
        wanted.setdefault((line, mark[KIND]), []).extend([mark[CLASS], mark[NAME]])
    right, seen = Counter[str](), Counter[str]()
    for (line, kind), glyphs in wanted.items():
        seen.update([KINDS[kind], "all"])
        right.update([KINDS[kind], "all"] if read.get(line) == glyphs else [])
    return " ".join(f"{kind} {right[kind] / seen[kind]:.1%}" for kind in sorted(seen))
