"""Trains the recogniser for a number of minutes, on lines drawn as it goes."""

import argparse
import random
import time
from collections import Counter
from pathlib import Path

import torch
from torch import Tensor

import export
from generate import Generator, Line
from muon import Muon
from network import Recogniser
from objective import losses, read
from onnx_graph import load_weights
from paths import CACHE, MODELS

STRIP_WIDTH = 12288  # pixels in one batch
LOSS_WEIGHTS = {"ctc": 1.0, "centre": 0.15, "wide": 0.8, "style": 0.05}
WARM_UP_STEPS = 60
CHECKPOINT = CACHE / "checkpoint.pt"


def validate(model: Recogniser, strips: list[list[Line]]) -> str:
    """The share of lines read exactly, by kind. The lines are as degraded as in training, down to 7.5 px."""
    model.eval()
    right, seen = Counter[str](), Counter[str]()
    for lines in strips:
        for line, text in zip(lines, read(model, lines, STRIP_WIDTH), strict=True):
            seen.update([line.kind, "all"])
            right.update([line.kind, "all"] if text == line.text else [])
    model.train()
    return " ".join(f"{kind} {right[kind] / seen[kind]:.1%}" for kind in sorted(seen))


def split_parameters(model: Recogniser) -> tuple[list[Tensor], list[Tensor]]:
    """Hidden matrices for Muon, and the rest for AdamW."""
    outputs = {id(model.first.weight), id(model.second[-1].weight)}
    hidden = {id(p) for p in model.parameters() if p.dim() > 1 and p.shape[1] > 1} - outputs
    return [p for p in model.parameters() if id(p) in hidden], [p for p in model.parameters() if id(p) not in hidden]


def train(model: Recogniser, minutes: float, peak_rate: float, seed: int, half: bool) -> None:
    generator, rng = Generator(seed), random.Random(seed)
    held_out = Generator(0, held_out=True)
    validation = [held_out.lines(STRIP_WIDTH) for _ in range(24)]
    hidden, others = split_parameters(model)
    muon, adam = Muon(hidden, decay=0.05), torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=0.01, fused=True)
    start, step, lines_seen, recent = time.monotonic(), 0, 0, dict.fromkeys(LOSS_WEIGHTS, 0.0)
    while (progress := (time.monotonic() - start) / (60 * minutes)) < 1:
        step += 1
        rate = peak_rate * min(step / WARM_UP_STEPS, 1, 0.01 + (1 - progress) / 0.95)
        lines = generator.lines(STRIP_WIDTH)
        with torch.autocast("cpu", torch.bfloat16, enabled=half):
            parts = losses(model, lines, STRIP_WIDTH, rng)
        model.zero_grad()
        torch.autograd.backward(torch.stack([LOSS_WEIGHTS[name] * loss for name, loss in parts.items()]).sum())
        torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        muon.step(rate, torch.bfloat16 if half else torch.float32)
        lines_seen += len(lines)
        recent = {name: recent[name] + (loss.item() - recent[name]) / min(step, 50) for name, loss in parts.items()}
        if step % 100 == 0:
            print(f"{progress * minutes:.1f} min, {lines_seen} lines:", *(f"{k} {v:.3f}" for k, v in recent.items()), flush=True)
            torch.save(model.state_dict(), CHECKPOINT.with_suffix(".part"))
            CHECKPOINT.with_suffix(".part").replace(CHECKPOINT)
        if step % 1000 == 0:
            print("held-out fonts:", validate(model, validation), flush=True)
    torch.save(model.state_dict(), CHECKPOINT)
    print(f"{lines_seen} lines; held-out fonts:", validate(model, validation))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--start", default="models", help="'models' (the committed weights), 'scratch', or a checkpoint's path")
    parser.add_argument("--rate", type=float, default=1e-3, help="peak learning rate; 3e-3 suits a start from scratch")
    parser.add_argument("--seed", type=int, default=1, help="use a new one for each run that resumes")
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    parser.add_argument("--bfloat16", action="store_true", help="faster on a processor with AVX-512 BF16 or AMX, and far slower without")
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(args.seed)
    model = Recogniser()
    if args.start == "models":
        load_weights(model, [MODELS / name for name in export.FILES])
    elif args.start != "scratch":
        model.load_state_dict(torch.load(Path(args.start)))
    for weight in model.parameters():
        if weight.dim() == 4:
            weight.data = weight.data.contiguous(memory_format=torch.channels_last)
    train(model, args.minutes, args.rate, args.seed, args.bfloat16)


if __name__ == "__main__":
    main()
