"""Casts between a5's registers."""

import ml_dtypes
import numpy as np
import pytest
from isa.vector.on_chip import assert_same, finding_on_a5, numbers, on_a5, sevens

from cannbot.a5 import *

BF16, E4M3, E5M2 = ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2


def casting(config, pattern=None):
    def body(d, a):
        result = Reg(d.dtype)
        cast(result, Reg(a.dtype).assign(a), config, pattern and MaskReg(a.dtype, pattern))
        d <<= result

    return body


def blank(dtype):
    return sevens(256 // np.dtype(dtype).itemsize, dtype)


@pytest.mark.parametrize(
    ("src", "dst", "layout"),
    [("f4", "f2", 0), ("f4", BF16, 1), ("f2", "i1", 1), ("f4", E4M3, 2), ("f4", E5M2, 3), ("i4", "u1", 1)],
)
def test_narrowing_fills_one_lane_of_each_group(src, dst, layout):
    a, expected = numbers(blank(src).size, "i4", low=0).astype(src), np.zeros(blank(dst).size)
    expected[layout :: expected.size // a.size] = a * (np.arange(a.size) % 3 == 0)
    body = casting(CastConfig(RoundMode.TO_EVEN, RegLayout(layout)), MaskType.MULTI3)
    assert_same(on_a5(body, blank(dst), a), expected)


@pytest.mark.parametrize(
    ("src", "dst", "layout"),
    [("f2", "f4", 0), (BF16, "f4", 0), ("i2", "i4", 1), (E4M3, "f4", 3), ("i1", "i4", 2)],
)
def test_widening_takes_one_lane_of_each_group_and_masks_by_source(src, dst, layout):
    a, config = numbers(blank(src).size, "i4").astype(src), CastConfig(reg_layout=RegLayout(layout))
    taken = slice(layout, None, a.size // 64)
    assert_same(on_a5(casting(config), blank(dst), a), a.astype("f8")[taken])
    masked = a.astype("f8") * (np.arange(a.size) % 3 == 0)
    assert_same(on_a5(casting(config, MaskType.MULTI3), blank(dst), a), masked[taken])


@pytest.mark.parametrize(("src", "dst"), [("i1", "f2"), ("f2", "f4"), (BF16, "f4"), ("f4", "i8")])
def test_widening_from_the_second_lane_is_reported(src, dst):
    assert (
        "give zeros"
        in finding_on_a5(casting(CastConfig(reg_layout=RegLayout.ONE)), blank(dst), blank(src)).message
    )
    assert_same(on_a5(casting(CastConfig()), blank(dst), blank(src)), 7)


@pytest.mark.parametrize(
    ("dst", "config", "values", "expected"),
    [
        ("f2", None, [2049, 2051, -2049, 1e6], [2048, 2052, -2048, np.inf]),
        ("f2", CastConfig(), [2049, 2051, -2049, 1e6], [2050, 2052, -2050, np.inf]),
        ("f2", CastConfig(saturate=True), [1e6, -np.inf, np.nan, 1], [65504, -65504, 0, 1]),
        (BF16, CastConfig(RoundMode.FLOOR), [257, -257, 259, 1], [256, -258, 258, 1]),
        (E4M3, None, [17, 19, 448, 500], [16, 20, 448, np.nan]),
        (E4M3, CastConfig(RoundMode.TO_EVEN, saturate=True), [500, -1e9, np.nan, 1], [448, -448, 0, 1]),
        (E5M2, None, [9, 11, 1e5, 1], [8, 12, np.inf, 1]),
        (E5M2, CastConfig(RoundMode.TO_EVEN, saturate=True), [1e5, -1e5, 9, 1], [57344, -57344, 8, 1]),
        ("i2", CastConfig(saturate=True), [1e6, -1e6, 2.5, np.nan], [32767, -32768, 3, 0]),
        ("f4", CastConfig(RoundMode.CEIL), [0.5, -1.5, 2, 2.25], [1, -1, 2, 3]),
        ("f4", None, [0.5, -1.5, 2, 2.25], [0.5, -1.5, 2, 2.25]),
    ],
)
def test_rounding_and_saturation(dst, config, values, expected):
    result = on_a5(casting(config), blank(dst), np.float32(values * 16))
    assert_same(result[:: result.size // 64], expected * 16)


def test_quantising_to_int8_goes_through_half():
    def body(d, a):
        halves = Reg(DT.float).assign(a).astype(DT.half)
        d <<= halves.astype(DT.int8, CastConfig(RoundMode.TO_EVEN, saturate=True)).pack4()

    a = numbers(64, low=-200, high=200)
    assert_same(on_a5(body, sevens(64, "i1"), a), [min(max(round(x), -128), 127) for x in a.tolist()])


@pytest.mark.parametrize(
    ("dst", "config", "words"),
    [
        ("i1", None, "does not take int8"),
        (E4M3, CastConfig(), "only round to even"),
        ("f2", CastConfig(reg_layout=RegLayout.TWO), "no RegLayout.TWO"),
    ],
)
def test_casts_that_do_not_exist(dst, config, words):
    assert words in finding_on_a5(casting(config), blank(dst), blank("f4")).message
