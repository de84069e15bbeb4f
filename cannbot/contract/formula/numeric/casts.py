"""Values held as float64, int64 or bool, and their rounding to a dtype."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cannbot.contract.formula.promotion import FLOAT_FORMATS, is_float

Array = NDArray[Any]


def held(values: Any, dtype: str) -> Array:
    """The values in the wide type that stands for `dtype`."""
    return np.asarray(values).astype(
        np.float64 if is_float(dtype) else np.bool_ if dtype == "bool" else np.int64, copy=False
    )


def rounded(values: Any, dtype: str) -> Array:
    with np.errstate(all="ignore"):
        wide = held(values, dtype)
        if dtype == "hifloat8":
            from cannbot.device import hif8

            return held(hif8.decode(hif8.encode(wide)), dtype)
        if dtype != "bfloat16" and not dtype.startswith("float8"):
            return held(wide.astype(dtype), dtype)
        form = FLOAT_FORMATS[dtype]
        step = np.maximum(np.frexp(wide)[1] - 1, form.least_exponent) - form.fraction_bits
        nearest = np.ldexp(np.rint(np.ldexp(wide, -step)), step)
        # e4m3 has no infinity, and saturates.
        beyond = form.largest if dtype == "float8_e4m3fn" else np.inf
        return np.where(np.abs(nearest) > form.largest, np.copysign(beyond, wide), nearest)
