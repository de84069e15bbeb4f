"""Casts against exact fractions."""

import math
from fractions import Fraction

import numpy as np
import pytest

from cannbot.device import hif8
from cannbot.device.dtypes import BITS, DT
from cannbot.device.parts import DEVICE_NAMES
from cannbot.device.profile import load_device
from cannbot.device.rounding import RoundMode, convert, round_to_integer, scalar_of
from cannbot.diagnostics import Fault

#: Stored mantissa bits, least normal exponent, greatest value.
FORMATS = {
    DT.half: (10, -14, 65504),
    DT.bfloat16: (7, -126, 255 * 2**120),
    DT.float: (23, -126, (2**24 - 1) * 2**104),
    DT.e4m3: (3, -6, 448),
    DT.e5m2: (2, -14, 57344),
}
TABLES = [t for device in map(load_device, DEVICE_NAMES) for t in (device.casts, device.fixpipe_casts)]
PAIRS = sorted({(s, d) for table in TABLES for s in table for d in table[s] if d is not s}, key=str)
MODES = [mode for mode in RoundMode if mode is not RoundMode.ODD]


def hif8_ladder():
    """Every magnitude, ascending. The last stands where infinity does."""
    ladder = [0.0, *(2.0**exponent for exponent in range(-22, -15))]
    for exponent in range(-15, 16):
        steps = 8 if abs(exponent) <= 3 else 4 if abs(exponent) <= 7 else 2
        ladder += [2.0**exponent * (1 + step / steps) for step in range(steps)]
    return ladder


LADDER = hif8_ladder()


def whole(x, mode):
    low, high = math.floor(x), math.ceil(x)
    inward, outward = (low, high) if x > 0 else (high, low)
    return {
        RoundMode.FLOOR: low,
        RoundMode.CEIL: high,
        RoundMode.TRUNC: inward,
        RoundMode.AWAY_FROM_ZERO: outward if abs(x - inward) * 2 >= 1 else inward,
        RoundMode.ODD: low if low % 2 else high,
    }.get(mode, round(x))


def nearest_hif8(x):
    size = min(LADDER, key=lambda step: (abs(min(abs(x), 1e6) - step), -step))
    return math.copysign(math.inf if size == LADDER[-1] else size, x) if size else 0.0


def expected(x, dst, mode):
    if not dst.is_float:
        limits = np.iinfo(dst.numpy)
        return 0 if math.isnan(x) else whole(Fraction(min(max(x, limits.min), limits.max)), mode)
    if math.isnan(x):
        return x
    if dst is DT.hif8:
        return nearest_hif8(x)
    bits, least, greatest = FORMATS[dst]
    infinity = math.nan if dst is DT.e4m3 else math.copysign(math.inf, x)
    if math.isinf(x):
        return infinity
    exponent = abs(x).bit_length() if isinstance(x, int) else math.frexp(x)[1]
    unit = Fraction(2) ** (max(exponent - 1, least) - bits)
    result = whole(Fraction(x) / unit, mode) * unit
    if abs(result) <= greatest:
        return math.copysign(result, x)
    is_inward = mode in (RoundMode.TRUNC, RoundMode.ODD, RoundMode.FLOOR if x > 0 else RoundMode.CEIL)
    return math.copysign(greatest, x) if is_inward else infinity


def samples(src):
    """Random values, and ties of every width at both ends of every range, with their neighbours."""
    rng = np.random.default_rng(0)
    if src.size == 1:
        return np.arange(256, dtype=np.uint8).view(src.numpy)
    bases = [2**k + odd * 2 ** (k - w) for w in (3, 4, 8, 11, 24) for k in (12, 15, 30, 62) for odd in (1, 3)]
    bases += [2**k - less for k in (0, 7, 8, 15, 16, 31, 32, 63) for less in (0, 0.5, 1)]
    bases += [0.5, 1.5, 2.5, 448, 464, 40960, 57344, 61440, 65504, 65520, 3.4e38, 255.5 * 2.0**120]
    bases += [odd * 2.0**k for k in (-10, -17, -23, -25, -134) for odd in (1, 3)]
    bases += [1 + odd * 2.0**-w for w in (3, 4, 8, 11) for odd in (1, 3)]
    if src.is_float:
        edges = np.array([*bases, math.inf, math.nan], np.float32).astype(src.numpy)
    else:
        edges = np.array([min(int(base), np.iinfo(src.numpy).max) for base in bases], src.numpy)
    bits = np.concatenate([edges, -edges]).view(BITS[src.size])
    noise = rng.integers(0, 256, 100 * src.size, np.uint8).view(bits.dtype)
    return np.concatenate([bits - 1, bits, bits + 1, noise]).view(src.numpy)


def numbers(values, dtype):
    if dtype is DT.hif8:
        return hif8.decode(values).tolist()
    return (values.astype(np.float64) if dtype.is_float else values).tolist()


@pytest.fixture(autouse=True)
def quiet_overflow():
    with np.errstate(all="ignore"):
        yield


@pytest.mark.parametrize(("src", "dst"), PAIRS, ids=str)
def test_every_cast_in_every_mode(src, dst):
    values = samples(src)
    modes = [*MODES, RoundMode.ODD] if (src, dst) == (DT.float, DT.half) else MODES
    # The hardware makes 8-bit floats in one mode only.
    only = {DT.hif8: RoundMode.AWAY_FROM_ZERO, DT.e4m3: RoundMode.TO_EVEN, DT.e5m2: RoundMode.TO_EVEN}
    for mode in [only[dst]] if dst in only else modes:
        got = numbers(convert(values, src, dst, mode), dst)
        for x, result in zip(numbers(values, src), got, strict=True):
            assert repr(result) == repr(expected(x, dst, mode)), (x, mode)


@pytest.mark.parametrize("mode", MODES)
def test_rounding_a_float_to_a_whole_float(mode):
    values = samples(DT.float)
    values = values[np.isfinite(values)]
    assert round_to_integer(values, mode).tolist() == [whole(Fraction(x), mode) for x in values.tolist()]


@pytest.mark.parametrize("dst", [DT.half, DT.bfloat16, DT.e4m3, DT.e5m2, DT.hif8], ids=str)
def test_saturation_keeps_floats_finite(dst):
    greatest = LADDER[-2] if dst is DT.hif8 else FORMATS[dst][2]
    values = np.array([np.inf, -np.inf, np.nan, 3.4e38, 1.5], np.float32)
    result = convert(values, DT.float, dst, RoundMode.AWAY_FROM_ZERO, saturate=True)
    assert numbers(result, dst) == [greatest, -greatest, 0, greatest, 1.5]


def test_hif8_holds_the_published_values():
    positive = hif8.decode(np.arange(128, dtype=np.uint8))
    assert sorted(positive.tolist()) == [*LADDER[:-1], math.inf]
    codes = np.array([0x00, 0x01, 0x07, 0x08, 0x7E, 0x6E, 0x6F, 0xEF, 0x80], np.uint8)
    values = [0, 2.0**-22, 2.0**-16, 1, 2.0**-15, 2.0**15, np.inf, -np.inf, np.nan]
    np.testing.assert_array_equal(hif8.decode(codes), values)


def test_every_hif8_tie_rounds_away_from_zero():
    ties = ((np.array(LADDER[:-1]) + LADDER[1:]) / 2).astype(np.float32)
    assert hif8.decode(hif8.encode(ties)).tolist() == [*LADDER[1:-1], math.inf]
    assert hif8.decode(hif8.encode(np.nextafter(ties, 0))).tolist() == LADDER[:-1]


def test_a_scalar_operand_takes_its_dtype_first():
    assert float(scalar_of(0.1, DT.half)) == 1638 / 16384
    assert scalar_of(200, DT.int8) == -56
    with pytest.raises(Fault, match="inf cannot be stored as int8"):
        scalar_of(math.inf, DT.int8)
