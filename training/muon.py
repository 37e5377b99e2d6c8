"""The Muon optimiser (momentum, orthogonalised by Newton-Schulz). Torch's own always uses bfloat16, which many CPUs run slowly."""

import torch
from torch import Tensor

# Orthogonalising costs the square of the shorter side, so large matrices are done in slabs.
SLAB_COLUMNS = 192


def orthogonalise(matrix: Tensor) -> Tensor:
    tall = matrix.shape[0] > matrix.shape[1]
    x = (matrix.T if tall else matrix) / (matrix.norm() + 1e-7)
    for _ in range(4):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.T if tall else x


class Muon:
    def __init__(self, weights: list[Tensor], decay: float) -> None:
        self.weights = weights
        self.decay = decay
        self.momenta = [torch.zeros_like(weight) for weight in weights]

    @torch.no_grad()
    def step(self, rate: float, precision: torch.dtype) -> None:
        """`rate` is on AdamW's scale."""
        for weight, momentum in zip(self.weights, self.momenta, strict=True):
            if weight.grad is not None:
                ahead = weight.grad.lerp(momentum.lerp_(weight.grad, 0.07), 0.93).reshape(len(weight), -1)
                slabs = ahead.split(SLAB_COLUMNS, dim=1) if min(ahead.shape) > SLAB_COLUMNS else (ahead,)
                update = torch.cat([orthogonalise(slab.to(precision)) for slab in slabs], dim=1).reshape(weight.shape)
                weight.mul_(1 - rate * self.decay).add_(update, alpha=-rate * 0.2 * max(slabs[0].shape) ** 0.5)
