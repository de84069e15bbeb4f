"""Seeded inputs, and the tensors that a kernel is given."""

import zlib
from collections.abc import Mapping

import numpy as np

from cannbot.contract.formula.dims import size_of
from cannbot.contract.formula.evaluate import rounded
from cannbot.contract.formula.graph import Shape
from cannbot.contract.model import Operand
from cannbot.contract.names import is_float
from cannbot.device.dtypes import BY_HOST_NAME, Array

_SMALL_INTEGERS = 8
#: An integer output starts as this byte, repeated; a float one as NaN.
_POISON = 0xA5


def sizes_of(shape: Shape | None, dims: Mapping[str, int]) -> tuple[int, ...]:
    return tuple(size_of(dim, dims) for dim in shape or ())


def generator(*seeds: object) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(repr(seeds).encode()))


def random_input(
    rng: np.random.Generator,
    own: Operand,
    dims: Mapping[str, int],
    scale: float,
    is_positive: bool,
    has_zeros: bool,
) -> Array:
    """Values that the operand's dtype holds exactly, as float64, int64 or bool."""
    shape, dtype = sizes_of(own.shape, dims), own.dtype or ""
    if dtype == "bool":
        return np.asarray(rng.random(shape) < 0.5)
    if own.range:
        low, high = (size_of(end, dims) if isinstance(end, str) else end for end in own.range)
        values = (
            rng.uniform(low, high, shape)
            if is_float(dtype)
            else rng.integers(low, high, shape, endpoint=True)
        )
        return rounded(np.asarray(values), dtype)
    if is_float(dtype):
        values = scale * rng.standard_normal(shape)
        values = rounded(np.asarray(np.abs(values) + scale / 8 if is_positive else values), dtype)
    else:
        least, most = BY_HOST_NAME[dtype].range
        reach = int(_SMALL_INTEGERS * scale)
        values = rng.integers(
            1 if is_positive else max(-reach, least), min(reach, most), shape, endpoint=True
        )
    if has_zeros:  # scattered ones, and whole rows
        values = values * (rng.random(shape) < 0.5) * (rng.random((*shape[:-1], 1)[: len(shape)]) < 0.75)
    return np.asarray(values)


def stored(values: Array, own: Operand) -> Array:
    """As it lies in GM."""
    dtype = BY_HOST_NAME["uint8" if own.dtype == "bool" else own.dtype or ""]
    values = values.swapaxes(-1, -2) if own.layout == "column-major" else values
    return np.ascontiguousarray(values).astype(dtype.numpy)


def poisoned(own: Operand, dims: Mapping[str, int]) -> Array:
    placeholder = stored(np.zeros(sizes_of(own.shape, dims), np.uint8), own)
    placeholder.view(np.uint8).fill(0xFF if is_float(own.dtype or "") else _POISON)
    return placeholder


def loaded(output: Array, own: Operand, dims: Mapping[str, int]) -> Array:
    values = output.swapaxes(-1, -2) if own.layout == "column-major" else output
    return values.astype(np.float64 if is_float(own.dtype or "") else np.int64).reshape(
        sizes_of(own.shape, dims)
    )
