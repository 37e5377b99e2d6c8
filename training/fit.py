"""The training loop that all the networks share. It uses a GPU if there is one."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from muon import Muon
from onnx_graph import load_weights
from paths import MODELS
from pool import DEVICE, Batch, Pool, Source

WARM_UP_STEPS = 100
SAVE_EVERY_SECONDS = 60


class Network(nn.Module):
    # Of the ONNX files that it is written to.
    files: tuple[str, ...]

    def outputs(self) -> list[nn.Module]:
        """The layers that are left to AdamW: the last ones, which Muon does not suit."""
        raise NotImplementedError

    def write(self, folder: Path) -> None:
        raise NotImplementedError


def arguments(description: str | None, batch: int, reuse: float) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--start", default=str(MODELS), help="a folder with weights to train on from, or 'scratch'")
    parser.add_argument("--output", type=Path, default=MODELS, help="the folder that weights are written to, every minute")
    parser.add_argument("--rate", type=float, default=2e-3, help="peak learning rate")
    parser.add_argument("--decay", type=float, default=0.8, help="the share of the time, at its end, over which the rate falls to zero")
    parser.add_argument("--seed", type=int, default=1, help="use a new one for each run that resumes")
    parser.add_argument("--batch", type=int, default=batch, help="examples in a step; ten times as many suit a GPU")
    parser.add_argument("--workers", type=int, default=1, help="processes that make examples")
    parser.add_argument("--reuse", type=float, default=reuse, help="how often an example is learned from, at most")
    parser.add_argument("--gigabytes", type=float, default=2, help="of recent examples to draw from")
    return parser


def fit(model: Network, source: Source, losses: Callable[[Batch], dict[str, Tensor]], args: argparse.Namespace) -> None:
    start = saved = time.monotonic()
    pool = Pool(source, args.seed, args.workers, args.gigabytes, args.reuse)
    torch.set_flush_denormal(True)
    torch.backends.cudnn.benchmark = True
    args.output.mkdir(parents=True, exist_ok=True)
    hidden, others = list[Tensor](), list[Tensor]()
    if args.start != "scratch":
        load_weights(model, [Path(args.start) / file for file in model.files])
    model.to(DEVICE, memory_format=torch.channels_last)
    last = {id(weight) for layer in model.outputs() for weight in layer.parameters()}
    for weight in model.parameters():
        (hidden if weight.dim() > 1 and weight.shape[1] > 1 and id(weight) not in last else others).append(weight)
    muon, adam = Muon(hidden, decay=0.05), torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=0.01)
    step, recent = 0, list[Tensor]()
    while (progress := (time.monotonic() - start) / (60 * args.minutes)) < 1:
        step += 1
        rate = args.rate * min(step / WARM_UP_STEPS, 1, 0.005 + (1 - progress) / args.decay)
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=DEVICE.type == "cuda"):
            named = losses(pool.draw(args.batch))
        parts = torch.stack(list(named.values()))
        torch.autograd.backward(parts.sum())
        if nn.utils.clip_grad_norm_(model.parameters(), 2.0).isfinite():
            adam.param_groups[0]["lr"] = rate
            adam.step()
            muon.step(rate)
            recent.append(parts.detach())
        model.zero_grad()
        if time.monotonic() - saved > SAVE_EVERY_SECONDS:
            means = (f"{name} {mean:.4f}" for name, mean in zip(named, torch.stack(recent).mean(0).tolist(), strict=True))
            print(f"{progress * args.minutes:.1f} min, step {step}, {len(pool)} examples:", *means, flush=True)
            model.write(args.output)
            saved, recent = time.monotonic(), []
    model.eval().write(args.output)
