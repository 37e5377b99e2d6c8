"""The Muon optimiser (momentum, orthogonalised by Newton-Schulz). Torch's own always uses bfloat16, which many CPUs run slowly."""

from collections import defaultdict

import torch
from torch import Tensor


def orthogonalise(matrices: Tensor) -> Tensor:
    tall = matrices.shape[1] > matrices.shape[2]
    x = (matrices.mT if tall else matrices) / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    x = x.bfloat16() if x.is_cuda else x
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.mT if tall else x


class Muon:
    def __init__(self, weights: list[Tensor], decay: float) -> None:
        self.decay = decay
        # Matrices of one shape are worked on together.
        self.by_shape: dict[torch.Size, list[Tensor]] = defaultdict(list)
        for weight in weights:
            self.by_shape[weight.shape].append(weight)
        self.momenta = {shape: torch.zeros_like(torch.stack(alike).flatten(2)) for shape, alike in self.by_shape.items()}

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """`rate` is on AdamW's scale."""
        for shape, alike in self.by_shape.items():
            gradients = torch.stack([torch.zeros_like(weight) if weight.grad is None else weight.grad for weight in alike]).flatten(2)
            updates = orthogonalise(gradients.lerp(self.momenta[shape].lerp_(gradients, 0.07), 0.93))
            for weight, update in zip(alike, updates.reshape(-1, *shape), strict=True):
                weight.mul_(1 - rate * self.decay).add_(update, alpha=-rate * 0.2 * max(updates.shape[1:]) ** 0.5)
