"""a2's compare and select."""

import operator

import numpy as np
import pytest
from isa.vector.on_chip import Blank, assert_same, finding_on_a2, numbers, on_a2, sevens

from cannbot.a2 import *

SHAPE = (2, 128)
FLAGS, FLOATS = Blank(DT.uint8, 1, 32), Blank(DT.float, 1, 64)


def bits_of(flags):
    return [bool(byte >> bit & 1) for byte in flags.tolist() for bit in range(8)]


@pytest.mark.parametrize("dtype", ["f2", "f4"])
@pytest.mark.parametrize("mode", CompareMode)
def test_flags_are_packed_lowest_bit_first(mode, dtype):
    def body(flags, a, b):
        compare(flags, a, b, mode)
        compare_scalar(flags[32], a, 0.5, mode)

    a, b = (numbers(SHAPE, dtype, seed, 0, 1) for seed in (0, 1))
    holds = getattr(operator, mode.name.lower())
    expected = [*holds(a, b).flat, *holds(a, 0.5).flat]
    assert bits_of(on_a2(body, sevens(64, "u1"), a, b)) == expected


def test_nan_is_not_unequal_to_itself():
    def body(flags, a):
        compare(flags, a, a, CompareMode.NE)
        compare(flags[32], a, a, CompareMode.EQ)

    assert bits_of(on_a2(body, sevens(64, "u1"), np.float32([np.nan, 1] * 128))) == [0] * 256 + [0, 1] * 128


def test_integers_compare_only_for_equality():
    flags, a = sevens(32, "u1"), numbers(256, "i4")
    assert bits_of(on_a2(lambda f, a: compare_scalar(f, a, 3, CompareMode.EQ), flags, a)) == list(a == 3)
    assert finding_on_a2(lambda f, a: compare_scalar(f, a, 3, CompareMode.LT), flags, a).code == "unsupported"


@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_a_set_flag_picks_the_first_source(dtype):
    a, b, flags = numbers(SHAPE, dtype), numbers(SHAPE, dtype, 1), numbers(32, "u1", 2, 0, 256)
    for body, other in [
        (lambda d, f, a, b: select(d, f, a, b), b),
        (lambda d, f, a, b: select(d, f, a, b, SelectMode.TENSOR_TENSOR), b),
        (lambda d, f, a, b: select(d, f, a, b, SelectMode.TENSOR_SCALAR), b[0, 0]),
        (lambda d, f, a, b: select(d, f, a, -2.5), -2.5),
    ]:
        expected = np.where(np.reshape(bits_of(flags), SHAPE), a, other)
        assert_same(on_a2(body, sevens(SHAPE, dtype), flags, a, b), expected)


def test_select_must_not_write_one_of_two_tensors():
    d, flags = numbers(256), np.full(32, 0b01010101, "u1")
    assert "one of them" in finding_on_a2(lambda d, f, b: select(d, f, d, b), d, flags, d).message
    assert_same(on_a2(lambda d, f: select(d, f, d, 0.0), d, flags), d * ([1, 0] * 128))


def test_flags_are_not_floats():
    assert "DT.uint8" in finding_on_a2(lambda d: compare(d, d, d, CompareMode.LT), sevens(64)).help
    assert "DT.uint8" in finding_on_a2(lambda d: select(d, d, d, 0.0), sevens(64)).help


def through_flags(change, kept):
    """Lanes 0 to 20 are defined, so the third byte of flags is defined in part."""

    def body(d, a, padded, picked, flags, others):
        adds(padded, a, 0.0, count=21)
        compare_scalar(flags, padded, 0.0, CompareMode.GT)
        select(picked, change(flags, others), padded, 0.0)
        adds(d, picked, 0.0, count=kept)

    return body


def inverted_twice(flags, others):
    vnot(others.reinterpret(DT.uint16), flags.reinterpret(DT.uint16), count=4)
    vnot(others.reinterpret(DT.uint16), others.reinterpret(DT.uint16), count=4)
    return others


@pytest.mark.parametrize("change", [lambda flags, _: flags, inverted_twice])
def test_undefined_lanes_spoil_only_their_own_flags(change):
    a = numbers(64)
    operands = sevens(64), a, FLOATS, FLOATS, FLAGS, FLAGS
    assert_same(on_a2(through_flags(change, 21), *operands), [*a[:21].clip(0, None), *[7] * 43])
    assert finding_on_a2(through_flags(change, 22), *operands).code == "uninitialized"


def test_select_drops_the_undefined_lanes_that_it_does_not_pick():
    def body(d, flags, padded):
        dup(padded, 1.0, count=11)
        select(d, flags, padded, -1.0)

    assert_same(on_a2(body, sevens(64), np.uint8([255, 0b111] + [0] * 30), FLOATS), [1] * 11 + [-1] * 53)
    assert finding_on_a2(body, sevens(64), np.uint8([255, 0b1111] + [0] * 30), FLOATS).code == "uninitialized"
