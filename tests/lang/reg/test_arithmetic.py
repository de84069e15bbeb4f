"""Computing in a5's registers."""

import ml_dtypes
import numpy as np
import pytest
from isa.vector.on_chip import assert_close, assert_same, finding_on_a5, numbers, on_a5, sevens

from cannbot import a5
from cannbot.a5 import *


def loaded(tensor):
    register = Reg(tensor.dtype)
    register <<= tensor
    return register


def register_of(dtype, seed=0, low=-8, high=8):
    return numbers(256 // np.dtype(dtype).itemsize, dtype, seed, low, high)


def wide(array):
    return array.astype("i8" if array.dtype.kind in "iu" else "f8")


#: The dtypes, the last operand, and the result from the old one and the operands.
CALLS = {
    "add": ("i1 u2 i8 f2 f4", "b", lambda d, a, b: a + b),
    "sub": ("i2 f4", "b", lambda d, a, b: a - b),
    "mul": ("i4 f2", "b", lambda d, a, b: a * b),
    "div": ("i4 f2 f4", "b", lambda d, a, b: a / b),
    "vmax": ("u1 f4", "b", lambda d, a, b: np.where(a > b, a, b)),
    "vmin": ("i4 f2", "b", lambda d, a, b: np.where(a < b, a, b)),
    "vand": ("u1 i4", "b", lambda d, a, b: a & b),
    "vor": ("i2", "b", lambda d, a, b: a | b),
    "vxor": ("u4", "b", lambda d, a, b: a ^ b),
    "prelu": ("f4", "b", lambda d, a, b: np.where(a > 0, a, a * b)),
    "muladddst": ("i4 f4", "b", lambda d, a, b: d + a * b),
    "adds": ("i4 f4", 3, lambda d, a, b: a + 3),
    "muls": ("i2 f2", 3, lambda d, a, b: a * 3),
    "vmaxs": ("f4", 3, lambda d, a, b: a.clip(3, None)),
    "vmins": ("i1", 3, lambda d, a, b: a.clip(None, 3)),
    "lrelu": ("f2", 3, lambda d, a, b: np.where(a > 0, a, a * 3)),
    "axpy": ("f4", 3, lambda d, a, b: d + 3 * a),
    "shiftls": ("i4", 3, lambda d, a, b: a * 8),
    "shiftrs": ("i2 u1", 2, lambda d, a, b: a // 4),
    "abs": ("i1 f4", None, lambda d, a, b: np.abs(a)),
    "neg": ("i4 f2", None, lambda d, a, b: -a),
    "relu": ("i4 f4", None, lambda d, a, b: a.clip(0, None)),
    "vnot": ("i2", None, lambda d, a, b: -1 - a),
    "vcopy": ("f4", None, lambda d, a, b: a),
    "dup": ("f2 i8", None, lambda d, a, b: a * 0 + a[0]),
}


@pytest.mark.parametrize(("name", "dtype"), [(name, t) for name in CALLS for t in CALLS[name][0].split()])
def test_calls_with_and_without_a_mask(name, dtype):
    _, last, reference = CALLS[name]

    def body(d, a, b):
        operands = [loaded(a), *{"b": [loaded(b)], None: []}.get(last, [last])]
        for row, mask in enumerate([None, MaskReg(d.dtype, MaskType.MULTI3)]):
            result = loaded(d[row, :])
            getattr(a5, name)(result, *operands, mask=mask)
            d[row, :] <<= result

    a, b = register_of(dtype), register_of(dtype, 1, low=1)
    expected = reference(7, wide(a), wide(b))
    assert_same(
        on_a5(body, sevens((2, a.size), dtype), a, b), [expected, expected * (np.arange(a.size) % 3 == 0)]
    )


@pytest.mark.parametrize("dtype", ["f2", "f4"])
@pytest.mark.parametrize("name", ["exp", "ln", "log", "log2", "log10", "sqrt"])
def test_inexact_functions(name, dtype):
    def body(d, a):
        result = Reg(a.dtype)
        getattr(a5, name)(result, loaded(a))
        d[0, :] <<= result
        d[1, :] <<= getattr(loaded(a), name)()

    a = register_of(dtype, low=1)
    assert_close(
        on_a5(body, sevens((2, a.size), dtype), a), [getattr(np, name.replace("ln", "log"))(wide(a))] * 2
    )


def storing(form):
    def body(d, a, b, v):
        d <<= form(loaded(a), loaded(b), v)

    return body


@pytest.mark.parametrize("dtype", ["f4", ml_dtypes.bfloat16])
@pytest.mark.parametrize("form", [lambda a, b, v: (a + b) * b - a, lambda a, b, v: 3 - (v + a) - v])
def test_nested_expressions(form, dtype):
    a, b = (np.round(register_of(dtype, seed)) for seed in (0, 1))
    assert_same(on_a5(storing(form), a, a, b, 0.5), form(wide(a), wide(b), 0.5))


@pytest.mark.parametrize("form", [lambda a, b, v: v * -a / v + 2 * abs(a), lambda a, b, v: v / b])
def test_float_vars_on_either_side(form):
    a, b = register_of("f4"), register_of("f4", 1, low=1)
    assert_same(on_a5(storing(form), a, a, b, 0.5), form(wide(a), wide(b), 0.5))


def test_scalars_round_to_the_register_first():
    a = register_of("f2")
    third = float(np.float16(1 / 3))
    assert_same(on_a5(storing(lambda a, b, v: a / v), a, a, a, 3), wide(a) * third)
    assert (np.float16(wide(a) * third) != np.float16(wide(a) / 3)).any()


def test_updates_in_place_carry_through_a_run_time_loop():
    def body(d, a, rows):
        total, bits = Reg(DT.int).fill(1), Reg(DT.int).fill(0)
        for row in range(rows):
            value = loaded(a[row, :])
            total *= 6
            total /= 2
            total += value
            total -= row
            bits ^= value
            bits |= 16
            bits &= 29
        d[0, :] <<= total
        d[1, :] <<= bits

    a, total, bits = numbers((5, 64), "i4"), 1, 0
    for rows in range(5):
        assert_same(on_a5(body, sevens((2, 64), "i4"), a, rows), [total + 0 * a[0], bits + 0 * a[0]])
        total, bits = 3 * total + a[rows] - rows, ((bits ^ a[rows]) | 16) & 29


def test_a_var_copy_is_a_snapshot_only_by_assignment():
    def copying(by_assignment):
        def body(d, n):
            before = Var(0).__ilshift__(n) if by_assignment else Var(n)
            n += 1
            d <<= Reg(DT.int).fill(before * 10 + n)

        return body

    assert_same(on_a5(copying(True), sevens(64, "i4"), 3), 34)
    assert "changes later" in finding_on_a5(copying(False), sevens(64, "i4"), 3).message


@pytest.mark.parametrize("dtype", ["i2", "i8", "f4"])
def test_a_falling_ramp_ends_at_its_scalar(dtype):
    def body(d, start):
        pair = RegList(d.dtype, 2)
        d[0, :] <<= pair.arange(start)
        arange(pair, 5, increase=False)
        d[1, :] <<= pair

    ramp = 5 + np.arange(512 // np.dtype(dtype).itemsize)
    assert_same(on_a5(body, sevens((2, ramp.size), dtype), 5), [ramp, ramp[::-1]])


@pytest.mark.parametrize("dtype", ["f2", "f4"])
@pytest.mark.parametrize("name", ["cadd", "cmax", "cmin", "cgadd", "cgmax", "cgmin", "cpadd"])
def test_reductions_leave_out_inactive_lanes(name, dtype):
    def body(d, a):
        result = Reg(a.dtype)
        getattr(a5, name)(result, loaded(a), MaskReg(a.dtype).update(21))
        d <<= result

    a = register_of(dtype, low=1, high=4) * (-1 if name.endswith("max") else 1)
    width = {"c": a.size, "cg": a.size // 8, "cp": 2}[name[:-3]]
    fold, neutral = {"add": (sum, 0), "max": (max, -np.inf), "min": (min, np.inf)}[name[-3:]]
    expected = np.zeros_like(a)
    expected[: a.size // width] = [
        fold([neutral, *a[:21].tolist()[n : n + width]]) for n in range(0, a.size, width)
    ]
    if name in ("cmax", "cmin"):
        expected.view(f"u{a.itemsize}")[1] = a.tolist().index(expected[0])
    assert_same(on_a5(body, a, a), expected)


def test_a_mask_governs_a_reduction_before_its_conversion():
    def body(d, a):
        result = Reg(DT.int)
        cadd(result, loaded(a), MaskReg(DT.float, MaskType.LOWEST3))
        d <<= result

    assert_same(on_a5(body, sevens(64, "i4"), sevens(64)), [21] + [0] * 63)


@pytest.mark.parametrize(("dtype", "total"), [("i2", "i4"), ("u2", "u4")])
def test_sums_of_16_bit_integers_have_32_bits(dtype, total):
    def body(d, a):
        pair = RegList(a.dtype, 2)
        pair <<= a
        d[0, :] <<= pair[0].cgadd()
        d[1, :] <<= pair.cadd()

    a = numbers(256, dtype, low=20000, high=32000)
    expected = [[*wide(a)[:128].reshape(8, 16).sum(axis=1), *[0] * 56], [wide(a).sum(), *[0] * 63]]
    assert_same(on_a5(body, sevens((2, 64), total), a), expected)


@pytest.mark.parametrize(
    ("form", "reference"),
    [
        (lambda rl: (rl * rl + 1).abs(), lambda a: a * a + 1),
        (lambda rl: rl - rl.cmax().dup(), lambda a: a - a.max()),
        (lambda rl: rl - rl.cmin().dup(), lambda a: a - a.min()),
        (lambda rl: rl - rl[0], lambda a: a - a[0]),
        (lambda rl: rl.cadd().dup(), lambda a: a.sum()),
        (lambda rl: rl[0] * 2, lambda a: a[0] * 2),
        (lambda rl: rl[-1].axpy(2), lambda a: a + a[-1] * 2),
        (lambda rl: 1.5, lambda a: 1.5),
    ],
)
def test_a_list_may_be_its_own_target(form, reference):
    def body(d):
        three = RegList(DT.float, 3)
        three <<= d
        three <<= form(three)
        d <<= three

    a = numbers((3, 64))
    assert_same(on_a5(body, a), reference(wide(a)))


@pytest.mark.parametrize("dtype", ["i1", "f2", "f4"])
def test_interleave_and_deinterleave(dtype):
    def body(d):
        r = RegList(d.dtype, 4)
        r <<= d
        interleave(r[0], r[1], r[0], r[1])
        deinterleave(r[2], r[3], r[2], r[3])
        d <<= r

    a = np.stack([register_of(dtype, seed) for seed in range(4)])
    assert_same(on_a5(body, a).ravel(), [*a[:2].T.flat, *a[2:].ravel()[::2], *a[2:].ravel()[1::2]])


def test_gathers_within_a_register():
    def body(d, a, picks):
        value, result = loaded(a), Reg(DT.float)
        gather(result, value, loaded(picks))
        d[0, :] <<= result
        gather_mask(result, value, value > 0)
        d[1, :] <<= result

    a, picks = register_of("f4"), numbers(64, "u4", high=200)
    assert_same(on_a5(body, sevens((2, 64)), a, picks), [a[picks % 64], [*a[a > 0], *[0] * sum(a <= 0)]])


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (lambda d: loaded(d).assign(d * 2), "only UB tensors"),
        (lambda d: loaded(d).assign(loaded(d).downsample()), "only be stored"),
        (lambda d: loaded(d).assign(loaded(d) * 0.5), "not a whole number"),
        (lambda d: loaded(d).assign(loaded(d) + Reg(DT.float)), "needs one dtype"),
        (lambda d: loaded(d).assign(loaded(d).exp()), "does not take int"),
        (lambda d: loaded(d).assign(loaded(d) > 0), "a register is needed"),
        (lambda d: vcopy(loaded(d), loaded(d), 5), "must be a MaskReg"),
        (lambda d: loaded(d)[0], "cannot be indexed"),
        (lambda d: RegList(DT.int, 2) + RegList(DT.int, 10), "lists of 2 and 10"),
        (lambda d: RegList(DT.int, 2) + d, "one for each"),
        (lambda d: RegList(DT.int, 2).assign(MaskReg(DT.int) * d), "one for each"),
        (lambda d: RegList(DT.int, 2)[2], "outside a RegList"),
        (lambda d: reg_to_ub(d, RegList(DT.int, 2)), "takes one register"),
        (lambda d: MaskReg(DT.int).assign(loaded(d) < RegList(DT.int, 2)), "takes one register"),
        (lambda d: interleave(*[loaded(d)] * 4), "two results"),
        (lambda d: CastConfig(RegLayout.ONE), "must be a RoundMode"),
        (lambda d: move_mask_spr(MaskReg(DT.int)), "not modelled"),
        (lambda d: d.__ilshift__(Reg(DT.int, "fresh")) and None, "`fresh`, which was never set"),
        (lambda d: [loaded(d) + 1].clear(), "never used"),
    ],
)
def test_misuse_is_named(body, words):
    assert words in finding_on_a5(body, sevens(64, "i4")).message
