"""a2's lane-by-lane calls, expressions and casts."""

import math
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest
from isa.vector.on_chip import Blank, assert_close, assert_same, finding_on_a2, numbers, on_a2, sevens

from cannbot import a2
from cannbot.a2 import *

SHAPE = (3, 128)
FLOATS, NUMBERS, SHORTS = "f2 f4", "i2 i4 f2 f4", "i2 u2"


def cases(table):
    return [(name, dtype) for name, (dtypes, _) in table.items() for dtype in dtypes.split()]


def wide(array):
    return array.astype(np.float64 if array.dtype.kind == "f" else np.int64)


BINARY = {
    "add": (NUMBERS, lambda d, a, b: a + b),
    "sub": (NUMBERS, lambda d, a, b: a - b),
    "mul": (NUMBERS, lambda d, a, b: a * b),
    "div": (FLOATS, lambda d, a, b: a / b),
    "vmax": (NUMBERS, lambda d, a, b: np.where(a > b, a, b)),
    "vmin": (NUMBERS, lambda d, a, b: np.where(a < b, a, b)),
    "vand": (SHORTS, lambda d, a, b: a & b),
    "vor": (SHORTS, lambda d, a, b: a | b),
    "muladddst": (FLOATS, lambda d, a, b: d + a * b),
}
UNARY = {
    "exp": np.exp,
    "ln": np.log,
    "rec": lambda a: 1 / a,
    "sqrt": lambda a: a**0.5,
    "rsqrt": lambda a: a**-0.5,
    "abs": np.abs,
    "relu": lambda a: a * (a > 0),
}
WITH_THREE = {
    "adds": (NUMBERS, lambda d, a: a + 3),
    "muls": (NUMBERS, lambda d, a: a * 3),
    "vmaxs": (NUMBERS, lambda d, a: a.clip(3, None)),
    "vmins": (NUMBERS, lambda d, a: a.clip(None, 3)),
    "lrelu": (FLOATS, lambda d, a: np.where(a < 0, 3 * a, a)),
    "axpy": (FLOATS, lambda d, a: d + 3 * a),
    "shiftls": ("i2 u2 i4 u4", lambda d, a: a * 8),
    "shiftrs": ("i2 u2 i4 u4", lambda d, a: a // 8),
}


@pytest.mark.parametrize(("name", "dtype"), cases(BINARY))
def test_two_tensors(name, dtype):
    d, a, b = sevens(SHAPE, dtype), numbers(SHAPE, dtype, 1, -4, 4), numbers(SHAPE, dtype, 2, 1, 4)
    result = on_a2(lambda d, a, b: getattr(a2, name)(d, a, b), d, a, b)
    assert_same(result, BINARY[name][1](wide(d), wide(a), wide(b)))


@pytest.mark.parametrize("dtype", FLOATS.split())
@pytest.mark.parametrize("name", UNARY)
def test_one_tensor_as_call_and_method(name, dtype):
    def body(d, a):
        getattr(a2, name)(d[:1, :], a[:1, :])
        d[1:, :] <<= getattr(a[1:, :], name)()

    a = numbers(SHAPE, dtype, low=-8 if name in ("exp", "abs", "relu") else 1)
    assert_close(on_a2(body, sevens(SHAPE, dtype), a), UNARY[name](wide(a)))


@pytest.mark.parametrize(("name", "dtype"), cases(WITH_THREE))
def test_tensor_and_scalar(name, dtype):
    def body(d, a, three):
        getattr(a2, name)(d[:1, :], a[:1, :], 3)
        getattr(a2, name)(d[1:, :], a[1:, :], three)

    d, a = sevens(SHAPE, dtype), numbers(SHAPE, dtype, low=-30, high=30)
    assert_same(on_a2(body, d, a, 3), WITH_THREE[name][1](wide(d), wide(a)))


@pytest.mark.parametrize("dtype", ["i2", "u2", "i4", "u4", "f2", "f4", ml_dtypes.bfloat16])
def test_dup(dtype):
    assert_same(on_a2(lambda d: dup(d, 5), sevens(SHAPE, dtype)), 5)


def assigning(form):
    def body(d, a, b, v):
        d <<= form(a, b, v)

    return body


@pytest.mark.parametrize(
    "form",
    [
        lambda a, b, v: a + b,
        lambda a, b, v: a - b,
        lambda a, b, v: a * b,
        lambda a, b, v: a / b,
        lambda a, b, v: 2.5 + a,
        lambda a, b, v: a - 2.5,
        lambda a, b, v: a - v,
        lambda a, b, v: v * a,
        lambda a, b, v: np.float32(3) * a,
        lambda a, b, v: a / 4,
        lambda a, b, v: a / v,
        lambda a, b, v: -a,
    ],
)
def test_operators(form):
    a, b = numbers(SHAPE), numbers(SHAPE, seed=1, low=1)
    assert_same(on_a2(assigning(form), sevens(SHAPE), a, b, 2), form(wide(a), wide(b), 2))


def test_named_expressions_and_updates_in_place():
    @func()
    def body(d, a, b):
        product = a * b
        d <<= product
        d += a
        d *= 2.0
        d -= b
        d /= 4.0
        d <<= maximum(d, a)
        d <<= minimum(3.0, d)

    a, b = numbers(SHAPE), numbers(SHAPE, seed=1)
    assert_same(on_a2(body, sevens(SHAPE), a, b), np.maximum(((a * b + a) * 2 - b) / 4, a).clip(None, 3))


def test_bitwise_operators():
    def body(d, a, b):
        d <<= ~a
        d &= b
        d |= a

    a, b = (numbers(SHAPE, "u2", seed, 0, 65536) for seed in (0, 1))
    assert_same(on_a2(body, sevens(SHAPE, "u2"), a, b), a | b)


def test_half_products_add_into_floats():
    a, b = numbers((2, 64), "f2", high=200), numbers((2, 64), "f2", 1, high=200)
    assert_same(on_a2(lambda d, a, b: muladddst(d, a, b), sevens((2, 64)), a, b), 7 + wide(a) * wide(b))


def test_slices_one_repeat_wide_follow_each_pitch():
    a, b, expected = numbers((5, 72)), numbers((1, 64), seed=1), sevens((6, 192))
    expected[1:, 64:128] = a[:, 8:] + b
    assert_same(on_a2(lambda d, a, b: add(d[1:, 64:128], a[:, 8:], b), sevens((6, 192)), a, b), expected)


@pytest.mark.parametrize("count", [0, 1, 64, 65, 191, 64 * 300 + 5])
def test_count_is_flat_and_has_no_limit_on_repeats(count):
    a, expected = numbers((301, 64)), sevens((301, 64))
    expected.flat[:count] = a.flat[:count] + 1
    assert_same(on_a2(lambda d, a, n: adds(d, a, 1.0, count=n), sevens((301, 64)), a, count), expected)


def test_a_counted_call_leaves_the_mask_full():
    def body(d):
        set_mask(0, 0b101)
        dup(d[:1, :], 1.0)
        dup(d[1:2, :], 2.0, count_per_rep=9)
        dup(d[2:, :], 3.0)

    assert_same(on_a2(body, sevens((3, 64))), [[1, 7, 1] + [7] * 61, [2] * 9 + [7] * 55, [3] * 64])


ROUNDINGS = {
    RoundMode.TO_EVEN: round,
    RoundMode.FLOOR: math.floor,
    RoundMode.CEIL: math.ceil,
    RoundMode.TRUNC: math.trunc,
    RoundMode.AWAY_FROM_ZERO: lambda x: math.floor(abs(x) + Fraction(1, 2)) * (1 if x > 0 else -1),
}


@pytest.mark.parametrize("mode", ROUNDINGS)
@pytest.mark.parametrize(
    ("src", "dst"), [("f4", "i4"), ("f4", "i8"), ("f4", "i2"), ("f2", "i1"), ("f2", "u1")]
)
def test_casts_to_integers_round_and_saturate(src, dst, mode):
    a, limits = numbers(SHAPE, src, low=-300, high=300), np.iinfo(dst)
    expected = [min(max(ROUNDINGS[mode](Fraction(float(x))), limits.min), limits.max) for x in a.flat]
    result = on_a2(lambda d, a: cast(d, a, round_mode=mode), sevens(SHAPE, dst), a)
    assert result.ravel().tolist() == expected


@pytest.mark.parametrize("mode", [None, *ROUNDINGS])
@pytest.mark.parametrize(("dst", "binade"), [("f2", 1024), (ml_dtypes.bfloat16, 128)])
def test_narrowing_casts_round_as_asked(dst, binade, mode):
    def body(d, a):
        d <<= a.cast(mode) if mode else a.cast()

    # In this binade the narrow type holds exactly the whole numbers.
    a = numbers(SHAPE, low=binade, high=2 * binade) * np.float32([1, -1] * 64)
    expected = [ROUNDINGS[mode or RoundMode.AWAY_FROM_ZERO](Fraction(float(x))) for x in a.flat]
    assert on_a2(body, sevens(SHAPE, dst), a).astype("f8").ravel().tolist() == expected


@pytest.mark.parametrize(
    ("src", "dst"), [("f2", "f4"), ("i1", "f2"), ("i4", "f4"), (ml_dtypes.bfloat16, "f4")]
)
def test_exact_casts(src, dst):
    a = numbers(SHAPE, src)
    assert_same(on_a2(lambda d, a: cast(d, a), sevens(SHAPE, dst), a), a)


def test_a_cast_of_a_slice_follows_both_pitches():
    a, expected = numbers((3, 72)), sevens(SHAPE)
    expected[:, 64:] = a[:, :64]
    assert_same(on_a2(lambda d, a: cast(d[:, 64:], a[:, :64]), sevens(SHAPE, "f2"), a), expected)


def test_only_dup_clears_undefined_data():
    assert (
        finding_on_a2(lambda d, a: muls(d, a, 0.0), sevens(64), Blank(DT.float, 1, 64)).code
        == "uninitialized"
    )
    assert_same(on_a2(lambda d, a: (dup(a, 0.0), muls(d, a, 0.0)), sevens(64), Blank(DT.float, 1, 64)), 0)


@pytest.mark.parametrize(("dtype", "bad", "good"), [("f4", -math.inf, -1e30), ("f2", -1e30, -65504)])
def test_an_infinite_scalar_gets_a_note(dtype, bad, good):
    found = finding_on_a2(lambda d: dup(d, bad), sevens(128, dtype))
    assert (found.severity, "infinite" in found.message) == ("note", True)
    assert_same(on_a2(lambda d: dup(d, good), sevens(128, dtype)), good)


def test_row_statistics_need_operands_one_repeat_wide():
    def sliced(d, peaks):
        for col in unroll(0, 128, 64):
            sub(d[:, col : col + 64], d[:, col : col + 64], peaks)

    d, peaks = numbers((8, 128)), numbers((16, 1), seed=1).repeat(8, axis=1)
    assert "wrong block" in finding_on_a2(lambda d, peaks: sub(d, d, peaks), d, peaks).message
    assert_same(on_a2(sliced, d, peaks[:8]), d - peaks[:8, :1])


@pytest.mark.parametrize(
    "body",
    [
        lambda d, flags: exp(d, d),
        lambda d, flags: cast(d, d),
        lambda d, flags: cadd(flags.reinterpret(DT.float), d),
        lambda d, flags: compare_scalar(flags, d, 0.0, CompareMode.LT),
        lambda d, flags: select(d, flags, d, 0.0),
    ],
)
def test_computing_in_a_tensor_one_block_wide_is_reported(body):
    assert "one block wide" in finding_on_a2(body, numbers((16, 8)), sevens(32, "u1")).message


def test_count_computes_in_a_tensor_one_block_wide():
    d = numbers((16, 8))
    assert_same(on_a2(lambda d: adds(d, d, 1.0, count=128), d), d + 1)


@pytest.mark.parametrize(
    ("form", "code", "words"),
    [
        (lambda a, b, v: a * b + a, "type-error", "only one operation"),
        (lambda a, b, v: (a - b).exp(), "type-error", "only one operation"),
        (lambda a, b, v: 1 - a, "type-error", "from a scalar"),
        (lambda a, b, v: 1 / a, "type-error", "divides a scalar"),
        (lambda a, b, v: a / 2, "type-error", "cannot be divided"),
        (lambda a, b, v: a / v, "type-error", "cannot be divided"),
        (lambda a, b, v: a * 0.5, "type-error", "not a whole number"),
        (lambda a, b, v: a / b, "unsupported", "`div` does not take int"),
        (lambda a, b, v: a + b.reinterpret(DT.float), "type-error", "needs one dtype"),
        (lambda a, b, v: a + b[1], "alignment", "4 bytes in"),
    ],
)
def test_expressions_that_cannot_be_one_instruction(form, code, words):
    found = finding_on_a2(assigning(form), *[sevens(SHAPE, "i4")] * 3, 2)
    assert (found.code, words in found.message) == (code, True), found


@pytest.mark.parametrize(
    ("body", "code", "words"),
    [
        (lambda d: dup(d, 0.0, repeat=256), "field-overflow", "repeat is 256"),
        (lambda d: dup(d, 0.0, repeat=7), "bounds", "which has 1536"),
        (lambda d: dup(d, 0.0, count=-1), "field-overflow", "count is -1"),
        (lambda d: dup(d, 0.0, count_per_rep=65), "field-overflow", "count_per_rep is 65"),
        (lambda d: dup(d, 0.0, count=1, count_per_rep=1), "type-error", "cannot be combined"),
        (lambda d: dup(d, 0.0, 2, 1, 256), "field-overflow", "repeat stride of `d`"),
        (lambda d: dup(d[:, :96], 0.0), "bounds", "96 of 128 columns"),
        (lambda d: adds(d[8], d, 1.0, 1), "race", "same repeat"),
    ],
)
def test_calls_past_the_limits(body, code, words):
    found = finding_on_a2(body, sevens(SHAPE))
    assert (found.code, words in found.message) == (code, True), found
