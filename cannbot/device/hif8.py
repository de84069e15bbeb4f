"""HiFloat8, the 8-bit float of a5 whose exponent width varies. Values are stored as uint8 codes.

The format is tabulated in the vendor's page on built-in data types.
"""

from functools import cache

import numpy as np

from cannbot.device.dtypes import Array

_SIGN = _NAN = 0x80
_INFINITY = 0x6F
#: Prefix bits, their count, and the exponent width that they announce.
_PREFIXES = ((0b11, 2, 4), (0b10, 2, 3), (0b01, 2, 2), (0b001, 3, 1), (0b0001, 4, 0))


def _magnitude(code: int) -> float:
    for prefix, prefix_bits, exponent_bits in _PREFIXES:
        if code >> (7 - prefix_bits) != prefix:
            continue
        mantissa_bits = 7 - prefix_bits - exponent_bits
        exponent = 0
        if exponent_bits:
            # Sign and magnitude; the magnitude's leading 1 is not stored, the sign takes its place.
            stored = (code >> mantissa_bits) % 2**exponent_bits
            leading_one = 1 << (exponent_bits - 1)
            exponent = (stored | leading_one) * (-1 if stored & leading_one else 1)
        return float(2.0**exponent * (1 + code % 2**mantissa_bits / 2**mantissa_bits))
    return 2.0 ** (code - 23) if code else 0.0


@cache
def _magnitudes() -> Array:
    """By code. Infinity keeps the value its bits spell, which places the overflow threshold."""
    return np.array([_magnitude(code) for code in range(_SIGN)], np.float32)


def decode(codes: Array) -> Array:
    table = np.concatenate([_magnitudes(), -_magnitudes()])
    table[[_INFINITY, _INFINITY | _SIGN, _NAN]] = np.inf, -np.inf, np.nan
    values: Array = table[codes]
    return values


def encode(values: Array) -> Array:
    """Round to nearest, ties away from zero: the one deterministic mode that the hardware has."""
    ascending = np.argsort(_magnitudes())
    steps = _magnitudes()[ascending]
    codes = ascending[np.searchsorted((steps[:-1] + steps[1:]) / 2, np.abs(values), side="right")]
    signed = np.where((values < 0) & (codes != 0), codes | _SIGN, codes)
    return np.where(np.isnan(values), _NAN, signed).astype(np.uint8)
