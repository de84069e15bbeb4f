"""A run of Mmads along K, kept as one product until its result is looked at."""

from typing import Any

import numpy as np

from cannbot.device.dtypes import DT, Array
from cannbot.isa.memory.tiles import Tile


class _Strip:
    """An operand that grows along K for as long as its pieces lie side by side in one array."""

    def __init__(self, first: Tile) -> None:
        self._first, self._home = first.widened(), first.home
        self.depth = self._first.shape[1]

    def is_followed_by(self, piece: Tile) -> bool:
        first, wide = self._first, piece.widened()
        if not (self._home and piece.home) or piece.home[0] is not self._home[0]:
            return False
        is_alike = len(wide) == len(first) and wide.strides == first.strides
        return is_alike and piece.home[1] == self._home[1] + self.depth * first.strides[1]

    def whole(self) -> Array:
        if not self._home:
            return self._first
        return np.ndarray((len(self._first), self.depth), np.float32, *self._home, self._first.strides)


class ProductChain(Tile):
    """A B^T, of defined operands that nothing changes afterwards."""

    __slots__ = ("_strips",)

    def __init__(self, a: Tile, b: Tile) -> None:
        self.dtype, self.tags, self.wide, self.home = DT.float, None, None, None
        self._strips: tuple[_Strip, _Strip] | None = _Strip(a), _Strip(b)

    def extend(self, a: Tile, b: Tile) -> bool:
        """Add A B^T, if one BLAS call can still do it all."""
        if not (self._strips and self._strips[0].is_followed_by(a) and self._strips[1].is_followed_by(b)):
            return False
        for strip in self._strips:
            strip.depth += a.values.shape[1]
        return True

    def __getattr__(self, name: str) -> Any:
        """Reached only while `values` is not yet set."""
        if name != "values" or not self._strips:
            raise AttributeError(name)
        (a, b), self._strips = self._strips, None
        self.values = a.whole() @ b.whole().T
        return self.values
