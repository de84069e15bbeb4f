"""Strided sets of bytes."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from cannbot.device.dtypes import Array


class Region(NamedTuple):
    """`run` bytes at `start`, repeated along each (count, stride) of `dims`, shortest stride first."""

    start: int
    run: int
    dims: tuple[tuple[int, int], ...] = ()

    @property
    def end(self) -> int:
        return self.start + self.run + sum((count - 1) * stride for count, stride in self.dims)

    def bits(self) -> int:
        """Bit i is set if byte `start + i` belongs to the region."""
        bits = (1 << self.run) - 1
        for count, stride in self.dims:
            copies = 1
            while copies < count:
                more = min(copies, count - copies)
                bits |= bits << (more * stride)
                copies += more
        return bits

    def view(self, array: Array) -> Array:
        counts = [count for count, _ in reversed(self.dims)]
        strides = [stride for _, stride in reversed(self.dims)]
        return np.ndarray((*counts, self.run), np.uint8, array, self.start, (*strides, 1))


def strided(start: int, run: int, *dims: tuple[int, int]) -> Region:
    """A region in its simplest form: repeats that touch or overlap are merged into the run."""
    kept: list[tuple[int, int]] = []
    for count, stride in sorted(dims, key=lambda dim: dim[1]):
        if count == 1 or stride == 0:
            continue
        if not kept and stride <= run:
            run += (count - 1) * stride
        else:
            kept.append((count, stride))
    return Region(start, run, tuple(kept))


def from_intervals(intervals: Iterable[tuple[int, int]]) -> list[Region]:
    """Regions that cover exactly these [start, end) intervals. Evenly spaced ones share a region."""
    merged: list[list[int]] = []
    for start, end in sorted(intervals):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    regions: list[Region] = []
    for start, end in merged:
        if regions and regions[-1].run == end - start:
            last = regions[-1]
            count, stride = last.dims[0] if last.dims else (1, start - last.start)
            if start == last.start + count * stride:
                regions[-1] = Region(last.start, last.run, ((count + 1, stride),))
                continue
        regions.append(Region(start, end - start))
    return regions
