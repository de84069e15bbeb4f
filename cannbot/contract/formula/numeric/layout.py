"""Functions that make or move elements. Each is given the shape of its result first."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cannbot.contract.formula.numeric.casts import Array

Sizes = tuple[int, ...]


def _slice(shape: Sizes, x: Array, axis: int, start: int, length: int, step: int) -> Array:
    return x[(*[slice(None)] * axis, slice(start, start + length * step, step))]


def _check_indices(index: Array, length: int, wraps: bool) -> None:
    outside = index[(index < (-length if wraps else 0)) | (index >= length)]
    if outside.size:
        raise IndexError(f"the index {outside[0]} is outside an axis of {length}")


def _gather(shape: Sizes, x: Array, index: Array, axis: int) -> Array:
    _check_indices(index, x.shape[axis], wraps=False)
    window = tuple(slice(None if place == axis else size) for place, size in enumerate(shape))
    return np.take_along_axis(x[window], index, axis)


def _take(shape: Sizes, x: Array, index: Array, axis: int, wraps: bool) -> Any:
    _check_indices(index, x.shape[axis], wraps)
    return x.take(index, axis)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "number": lambda shape, value: value,
    "full": lambda shape, value: np.full(shape, value),
    "eye": lambda shape: np.eye(*shape),
    "arange": lambda shape, start, step: start + step * np.arange(shape[0]),
    "reshape": lambda shape, x: x.reshape(shape),
    "expand": lambda shape, x: np.broadcast_to(x, shape),
    "permute": lambda shape, x, order: x.transpose(order),
    "repeat": lambda shape, x, repeats: np.tile(x, repeats),
    "repeat_interleave": lambda shape, x, repeats, axis: x.repeat(repeats, axis),
    "cat": lambda shape, *parts, axis: np.concatenate(parts, axis),
    "flip": lambda shape, x, axes: np.flip(x, axes),
    "roll": lambda shape, x, shifts, axes: np.roll(x, shifts, axes),
    "diag": lambda shape, x, diagonal: np.diag(x, diagonal),
    "slice": _slice,
    "gather": _gather,
    "take": _take,
}
