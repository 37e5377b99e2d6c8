"""The training loop that the three networks share."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor

from muon import Muon
from onnx_graph import load_weights
from paths import MODELS

from .network import CropClassifier, ScreenModel

WARM_UP_STEPS = 100
SAVE_EVERY_SECONDS = 120


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--start", default=str(MODELS), help="a folder with weights to train on from, or 'scratch'")
    parser.add_argument("--output", type=Path, default=MODELS, help="the folder that weights are written to, every two minutes")
    parser.add_argument("--rate", type=float, default=2e-3, help="peak learning rate")
    parser.add_argument("--decay", type=float, default=0.8, help="the share of the time, at its end, over which the rate falls to zero")
    parser.add_argument("--seed", type=int, default=1, help="use a new one for each run that resumes")
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    return parser


def fit(model: ScreenModel | CropClassifier, losses: Callable[[], dict[str, Tensor]], args: argparse.Namespace) -> None:
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    if args.start != "scratch":
        load_weights(model, [Path(args.start) / model.file])
    model.to(memory_format=torch.channels_last)
    args.output.mkdir(parents=True, exist_ok=True)
    hidden = [weight for weight in model.parameters() if weight.dim() > 1 and weight is not model.head[-1].weight]
    others = [weight for weight in model.parameters() if all(weight is not other for other in hidden)]
    muon, adam = Muon(hidden, decay=0.05), torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=0.01, fused=True)
    start = saved = time.monotonic()
    step, recent = 0, list[dict[str, float]]()
    while (progress := (time.monotonic() - start) / (60 * args.minutes)) < 1:
        step += 1
        rate = args.rate * min(step / WARM_UP_STEPS, 1, 0.01 + (1 - progress) / args.decay)
        parts = losses()
        model.zero_grad()
        torch.autograd.backward(torch.stack(list(parts.values())).sum())
        torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        muon.step(rate, torch.float32)
        recent.append({name: loss.item() for name, loss in parts.items()})
        if time.monotonic() - saved > SAVE_EVERY_SECONDS:
            means = (f"{name} {sum(past[name] for past in recent) / len(recent):.4f}" for name in parts)
            print(f"{progress * args.minutes:.1f} min, step {step}:", *means, flush=True)
            model.write(args.output)
            saved, recent = time.monotonic(), []
    model.write(args.output)
