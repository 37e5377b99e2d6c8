"""Trains the reader on lines drawn as it goes."""

import itertools

import torch

from fit import arguments, fit
from generate import rows
from network import Reader
from objective import accuracy, losses
from pool import batch_of

HELD_OUT_ROWS = 200


def main() -> None:
    args = arguments(__doc__, batch=14, reuse=3).parse_args()
    torch.manual_seed(args.seed)
    reader = Reader()
    fit(reader, rows, lambda batch: losses(reader, batch), args)
    print("held-out fonts:", accuracy(reader, batch_of(list(itertools.islice(rows(0, held_out=True), HELD_OUT_ROWS)))))


if __name__ == "__main__":
    main()
