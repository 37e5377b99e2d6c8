"""Trains the two readers together, on lines drawn as it goes."""

import itertools

import torch
from torch import Tensor

from fit import arguments, fit
from generate import rows
from network import careful, quick
from objective import Truth, accuracy, losses
from pool import Batch, batch_of


def main() -> None:
    args = arguments(__doc__, batch=192, reuse=8).parse_args()
    torch.manual_seed(args.seed)
    readers = [quick(), careful()]

    def both_losses(batch: Batch) -> dict[str, Tensor]:
        truth = Truth(batch)
        return {name: loss for reader in readers for name, loss in losses(reader, batch, truth).items()}

    fit([*readers], rows, both_losses, args)
    held_out = batch_of(list(itertools.islice(rows(0, held_out=True), 2 * args.batch)))
    for reader in readers:
        print(f"{reader.name}, on held-out fonts:", accuracy(reader, held_out))


if __name__ == "__main__":
    main()
