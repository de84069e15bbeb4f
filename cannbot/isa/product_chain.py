"""A run of Mmads along K, kept as one product until its result is looked at."""

from typing import Any

import numpy as np

from cannbot.device.dtypes import DT, Array
from cannbot.isa.memory.tiles import Tile


def _address(array: Array) -> int:
    return int(array.__array_interface__["data"][0])


class _Strip:
    """An operand that grows along K for as long as its pieces lie side by side in one array."""

    def __init__(self, first: Array) -> None:
        self._first = first
        self.depth = first.shape[1]

    def is_followed_by(self, piece: Array) -> bool:
        first = self._first
        if first.base is None or piece.base is not first.base or piece.strides != first.strides:
            return False
        return len(piece) == len(first) and _address(piece) == _address(first) + self.depth * first.strides[1]

    def whole(self) -> Array:
        if self.depth == self._first.shape[1]:
            return self._first
        return np.lib.stride_tricks.as_strided(self._first, (len(self._first), self.depth), writeable=False)


class ProductChain(Tile):
    """A B^T, of defined float32 operands that nothing changes afterwards."""

    __slots__ = ("_strips",)

    def __init__(self, a: Array, b: Array) -> None:
        self.dtype, self.tags, self.wide = DT.float, None, None
        self._strips: tuple[_Strip, _Strip] | None = _Strip(a), _Strip(b)

    def extend(self, a: Array, b: Array) -> bool:
        """Add A B^T, if one BLAS call can still do it all."""
        if not (self._strips and self._strips[0].is_followed_by(a) and self._strips[1].is_followed_by(b)):
            return False
        for strip in self._strips:
            strip.depth += a.shape[1]
        return True

    def __getattr__(self, name: str) -> Any:
        """Reached only while `values` is not yet set."""
        if name != "values" or not self._strips:
            raise AttributeError(name)
        (a, b), self._strips = self._strips, None
        self.values = a.whole() @ b.whole().T
        return self.values
