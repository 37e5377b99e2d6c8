"""Keeps recent examples where the network trains, while other processes make new ones."""

import mmap
import multiprocessing
import os
import time
import traceback
from collections.abc import Callable, Iterator
from typing import Any

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

# Each of its arrays has the same shape and type in every example.
Example = dict[str, NDArray[Any]]
Batch = dict[str, Tensor]
# Examples from a seed, without end.
Source = Callable[[int], Iterator[Example]]
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
# Of the examples that a worker has made and that are not yet taken.
WAITING_BYTES = 40_000_000
# After this many, a worker gives up.
MOST_FAULTS = 500


def shared(shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    return np.frombuffer(mmap.mmap(-1, int(np.prod(shape)) * dtype.itemsize), dtype).reshape(shape)


def batch_of(examples: list[Example]) -> Batch:
    return {name: torch.from_numpy(np.stack([example[name] for example in examples])).to(DEVICE) for name in examples[0]}


def restarted(source: Source, seed: int) -> Iterator[Example]:
    """A rare fault in a generator is printed, and does not end the run."""
    for attempt in range(MOST_FAULTS):
        try:
            yield from source(seed * MOST_FAULTS + attempt)
        except Exception:
            traceback.print_exc()


class Pool:
    def __init__(self, source: Source, seed: int, workers: int, gigabytes: float, reuse: float) -> None:
        """On average an example is drawn at most `reuse` times: beyond that, training waits for new ones."""
        cv2.setNumThreads(1)
        first = next(source(seed))
        size = sum(array.nbytes for array in first.values())
        self.slots, self.capacity, self.reuse, self.drawn = max(8, WAITING_BYTES // size), int(gigabytes * 1e9 / size), reuse, 0
        self.waiting = {name: shared((workers, self.slots, *array.shape), array.dtype) for name, array in first.items()}
        self.made, self.taken = shared((2, workers), np.dtype(np.int64))
        context = multiprocessing.get_context("fork")
        self.workers = [context.Process(target=self.work, args=(at, source, 1000 * seed + at), daemon=True) for at in range(workers)]
        for worker in self.workers:
            worker.start()
        like = batch_of([first])
        self.kept = {name: tensor.new_empty((self.capacity, *tensor.shape[1:])) for name, tensor in like.items()}

    def work(self, worker: int, source: Source, seed: int) -> None:
        os.nice(10)
        for example in restarted(source, seed):
            while self.made[worker] - self.taken[worker] >= self.slots:
                time.sleep(0.01)
            for name, array in example.items():
                self.waiting[name][worker, self.made[worker] % self.slots] = array
            self.made[worker] += 1

    def __len__(self) -> int:
        """How many examples have come in."""
        return int(self.taken.sum())

    def take_new(self) -> None:
        if not any(worker.is_alive() for worker in self.workers):
            raise RuntimeError("every worker has failed")
        made = self.made.copy()
        workers = np.repeat(np.arange(len(made)), made - self.taken)
        slots = np.concatenate([np.arange(first, end) for first, end in zip(self.taken, made, strict=True)]) % self.slots
        places = torch.arange(len(self), len(self) + len(slots), device=DEVICE) % self.capacity
        for name, kept in self.kept.items():
            kept[places] = torch.from_numpy(self.waiting[name][workers, slots]).to(DEVICE)
        self.taken[:] = made

    def draw(self, count: int) -> Batch:
        self.drawn += count
        self.take_new()
        while self.drawn > self.reuse * len(self):
            time.sleep(0.01)
            self.take_new()
        chosen = torch.randint(min(len(self), self.capacity), (count,), device=DEVICE)
        return {name: kept[chosen] for name, kept in self.kept.items()}
