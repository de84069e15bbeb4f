"""The elements that one operand of a vector instruction visits."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from cannbot.device.dtypes import BITS, Array
from cannbot.device.parts import BLOCK, align
from cannbot.isa.instruction import Context, Local
from cannbot.isa.memory.origins import Undefined, element_tags, packed_tags
from cannbot.isa.memory.region import Region, strided

EVERY = slice(None)


class Lanes(NamedTuple):
    """Which lanes of each repeat take part: the first `active`, or those `chosen` if they are no prefix."""

    repeat: int
    active: int
    chosen: tuple[int, ...] | None = None

    @classmethod
    def masked(cls, repeat: int, width: int, mask: int) -> "Lanes":
        mask &= (1 << width) - 1
        if mask & (mask + 1) == 0:
            return cls(repeat, mask.bit_length())
        chosen = tuple(lane for lane in range(width) if mask >> lane & 1)
        return cls(repeat, len(chosen), chosen)

    @property
    def numbers(self) -> Array:
        return np.arange(self.active) if self.chosen is None else np.array(self.chosen)


class Walk:
    """Reads and writes an operand as a (repeat, lanes) array. Strides are in bytes."""

    def __init__(
        self,
        context: Context,
        at: Local,
        lanes: Lanes,
        block_stride: int,
        repeat_stride: int,
        *,
        writes: bool,
    ) -> None:
        self.at = at
        self.lanes = lanes
        self._context = context
        self._size = at.dtype.size
        if lanes.chosen is None and lanes.active <= at.dtype.C0:
            block_stride = BLOCK
        self._block_stride = block_stride
        self._repeat_stride = repeat_stride if lanes.repeat > 1 else 0
        self.path = at.address, self._size, self._block_stride, self._repeat_stride
        self.footprint = context.footprint(at, *self._regions(), may_overrun=not writes)
        #: The operand as a 2-D view, if it has one.
        self.rows = self._rows(context.ub.data, at.dtype.numpy)

    def _regions(self) -> list[Region]:
        c0, start, repeats = self.at.dtype.C0, self.at.address, (self.lanes.repeat, self._repeat_stride)
        if self.lanes.chosen is not None:
            return [strided(start + int(offset), self._size, repeats) for offset in self._lane_offsets]
        if self._block_stride == BLOCK:
            return [strided(start, self.lanes.active * self._size, repeats)]
        blocks, rest = divmod(self.lanes.active, c0)
        regions = [strided(start, BLOCK, (blocks, self._block_stride), repeats)]
        if rest:
            regions.append(strided(start + blocks * self._block_stride, rest * self._size, repeats))
        return regions

    def _rows(self, array: Array, dtype: np.dtype[Any]) -> Array | None:
        if self.lanes.chosen is not None or self._block_stride != BLOCK:
            return None
        shape = self.lanes.repeat, self.lanes.active
        return np.ndarray(shape, dtype, array, self.at.address, (self._repeat_stride, self._size))

    @cached_property
    def blocks(self) -> Array | None:
        """The operand as a (repeat, block, element) view, if it is made of whole blocks."""
        dtype = self.at.dtype
        if self.lanes.chosen is not None or self.lanes.active % dtype.C0:
            return None
        shape = self.lanes.repeat, self.lanes.active // dtype.C0, dtype.C0
        strides = self._repeat_stride, self._block_stride, self._size
        return np.ndarray(shape, dtype.numpy, self._context.ub.data, self.at.address, strides)

    @cached_property
    def block_numbers(self) -> Array:
        """For `blocks`, the number of each block in UB."""
        starts = self.at.address + np.arange(self.lanes.repeat)[:, None] * self._repeat_stride
        numbers: Array = (starts + np.arange(self.lanes.active // self.at.dtype.C0) * self._block_stride) >> 5
        return numbers

    @property
    def broadcasts(self) -> bool:
        return self._block_stride == 0 or (self._repeat_stride == 0 and self.lanes.repeat > 1)

    @cached_property
    def _lane_offsets(self) -> Array:
        block, within = np.divmod(self.lanes.numbers, self.at.dtype.C0)
        offsets: Array = block * self._block_stride + within * self._size
        return offsets

    @cached_property
    def index(self) -> Array:
        """Each element's number in UB."""
        starts = self.at.address + np.arange(self.lanes.repeat)[:, None] * self._repeat_stride
        index: Array = (starts + self._lane_offsets) // self._size
        return index

    @cached_property
    def _elements(self) -> Array:
        return self._context.ub.data.view(self.at.dtype.numpy)

    @cached_property
    def _tag_rows(self) -> Array | None:
        return self._rows(self._context.ub.tags, BITS[self._size])

    def read(self, repeats: slice = EVERY) -> Array:
        if self.rows is not None:
            return self.rows[repeats]
        if self.blocks is not None:
            picked = self._elements.reshape(-1, self.at.dtype.C0).take(self.block_numbers[repeats], axis=0)
            return picked.reshape(len(picked), -1)
        return self._elements.take(self.index[repeats])

    def write(self, values: Array, repeats: slice = EVERY) -> None:
        if self.rows is not None:
            self.rows[repeats] = values
        elif self.blocks is not None:
            self.blocks[repeats] = values.reshape(len(values), -1, self.at.dtype.C0)
        else:
            self._elements[self.index[repeats]] = values

    def read_tags(self, repeats: slice = EVERY) -> Array:
        if self._tag_rows is not None:
            tags = element_tags(self._tag_rows[repeats])
        else:
            tags = element_tags(self._context.ub.tags.view(BITS[self._size]).take(self.index[repeats]))
        if self.footprint.overruns:
            outside = self.index[repeats] * self._size >= self.at.buffer.end
            tags[outside] = self._context.overrun_tag(self.at.buffer)
        return tags

    def write_tags(self, tags: Array, repeats: slice = EVERY) -> None:
        if self._tag_rows is not None:
            self._tag_rows[repeats] = packed_tags(tags, self._size)
        else:
            self._context.ub.tags.view(BITS[self._size])[self.index[repeats]] = packed_tags(tags, self._size)

    @property
    def revisits(self) -> bool:
        """Whether two repeats share an element."""
        blocks = align(self.lanes.active * self._size, BLOCK) // BLOCK
        last = int(self._lane_offsets[-1]) if self.lanes.chosen else (blocks - 1) * self._block_stride
        if self.lanes.repeat == 1 or self._repeat_stride > last:
            return False
        if not self._repeat_stride:
            return True
        if self.lanes.repeat * self._repeat_stride <= self._block_stride:
            return False  # the blocks go down a tile's rows, and the repeats along them
        return bool(np.intersect1d(self.index[0], self.index[1:]).size)


def packed_walk(context: Context, at: Local, rows: int, count: int, pitch: int, *, writes: bool) -> Walk:
    """`rows` runs of `count` consecutive elements, `pitch` elements apart."""
    return Walk(context, at, Lanes(rows, count), BLOCK, pitch * at.dtype.size, writes=writes)


Step = Callable[[], object]


def tracked(
    context: Context,
    dst: Walk,
    srcs: Sequence[Walk],
    compute: Callable[[Any], object] | list[Step],
    spread: Callable[[int], object],
) -> Callable[[Any], None]:
    """Wrap `compute(scalar)` so that `spread(scalar's tag)` runs first whenever an input is undefined.

    An instruction that needs no scalar may give its NumPy calls in place of `compute`.
    """
    ub, reads, written = context.ub, [src.footprint for src in srcs], dst.footprint
    defined_at = -1

    def follow_tags(scalar_tag: int) -> None:
        nonlocal defined_at
        if scalar_tag or not ub.all_defined(reads):
            spread(scalar_tag)
            ub.taint(written)
        else:
            ub.define(written)
            defined_at = ub.version

    if isinstance(compute, list):

        def run(scalar: Any) -> None:
            if defined_at != ub.version:
                follow_tags(0)
            for step in compute:
                step()
    else:

        def run(scalar: Any) -> None:
            if scalar.__class__ is Undefined:
                follow_tags(scalar.tag)
                scalar = 0
            elif defined_at != ub.version:
                follow_tags(0)
            compute(scalar)

    return run
