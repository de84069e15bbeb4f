"""a5's mask registers."""

import operator

import numpy as np
import pytest
from isa.vector.on_chip import Blank, assert_same, finding_on_a5, numbers, on_a5, sevens

from cannbot.a5 import *

A, B = numbers(64, low=-1, high=1), numbers(64, seed=1, low=-1, high=1)
P, Q = A > 0, B > 0


def flags_after(change, dtype=DT.float):
    """The lanes of `m` once `change(m, a, b, a > 0, b > 0)` has run."""

    def body(d, first, second):
        a, b = Reg(DT.float).assign(first), Reg(DT.float).assign(second)
        m, p, q = MaskReg(dtype), MaskReg(DT.float), MaskReg(DT.float)
        p <<= a > 0
        q <<= b > 0
        change(m, a, b, p, q)
        d <<= m.select(1, 0)

    return on_a5(body, sevens(dtype.lanes, dtype.host_name), A, B)


@pytest.mark.parametrize("dtype", ["i1", "f2", "i8"])
def test_patterns(dtype):
    def body(d):
        for row, pattern in enumerate(MaskType):
            d[row, :] <<= MaskReg(d.dtype, pattern).select(1, 0)

    lane = np.arange(256 // np.dtype(dtype).itemsize)
    counts = {"ALL": lane.size, "NONE": 0, "LOWHALF": lane.size // 2, "LOWQUAT": lane.size // 4}
    counts |= {f"LOWEST{n}": n for n in (1, 2, 3, 4, 8, 16, 32, 64, 128)}
    flags = {name: lane < n for name, n in counts.items()} | {f"MULTI{n}": lane % n == 0 for n in (3, 4)}
    assert_same(on_a5(body, sevens((len(flags), lane.size), dtype)), [flags[each.name] for each in MaskType])


@pytest.mark.parametrize("mode", CompareMode)
def test_comparisons(mode):
    holds = getattr(operator, mode.name.lower())
    assert_same(flags_after(lambda m, a, b, p, q: m.assign(holds(a, b))), holds(A, B))
    assert_same(flags_after(lambda m, a, b, p, q: m.assign(holds(0.5, a))), holds(0.5, A))
    assert_same(flags_after(lambda m, a, b, p, q: compare(m, a, b, mode, q)), holds(A, B) & Q)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda m, a, b, p, q: mask_not(m, p, q), ~P & Q),
        (lambda m, a, b, p, q: mask_and(m, p, q), P & Q),
        (lambda m, a, b, p, q: mask_or(m, p, q), P | Q),
        (lambda m, a, b, p, q: mask_xor(m, p, q), P ^ Q),
        (lambda m, a, b, p, q: mask_mov(m, p), P),
        (lambda m, a, b, p, q: mask_sel(m, p, q, a < b), np.where(A < B, P, Q)),
        (lambda m, a, b, p, q: operator.iand(m, p), P),
        (lambda m, a, b, p, q: operator.ior(m.assign(p), q), P | Q),
        (lambda m, a, b, p, q: operator.ixor(m, p), ~P),
        (lambda m, a, b, p, q: mask_interleave(p, m, p, q), np.c_[P, Q].ravel()[64:]),
        (lambda m, a, b, p, q: mask_deinterleave(p, m, p, q), np.r_[P, Q][1::2]),
        (lambda m, a, b, p, q: update_mask(m, 5), np.arange(64) < 5),
        (lambda m, a, b, p, q: update_mask(m, -5), False),
    ],
)
def test_logic(change, expected):
    assert_same(flags_after(change), expected)


def test_packing_changes_the_lane_width():
    assert_same(flags_after(lambda m, a, b, p, q: mask_pack(m, p), DT.half), [*P, *[0] * 64])
    assert_same(flags_after(lambda m, a, b, p, q: mask_pack(m, p, False), DT.half), [*[0] * 64, *P])
    assert_same(flags_after(lambda m, a, b, p, q: mask_unpack(m, p), DT.int64), P[:32])
    assert_same(flags_after(lambda m, a, b, p, q: mask_unpack(m, p, False), DT.int64), P[32:])


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        (lambda a, b, t: (a > 0) * (a + b), P * (A + B)),
        (lambda a, b, t: (a + b) * (a > 0), P * (A + B)),
        (lambda a, b, t: (a > 0) * 2.0, P * 2),
        (lambda a, b, t: t * (b > 0), Q * A),
        (lambda a, b, t: (a > 0) * ((b > 0) * a), P * Q * A),
        (lambda a, b, t: (a > 0) * (b > 0).select(a, b), P * np.where(Q, A, B)),
        (lambda a, b, t: (a > 0) * a.gather_mask(b > 0), P * np.r_[A[Q], [0] * sum(~Q)]),
    ],
)
def test_inactive_lanes_become_zero(form, expected):
    def body(d, a, b):
        d <<= Reg(DT.float).assign(form(Reg(DT.float).assign(a), Reg(DT.float).assign(b), a))

    assert_same(on_a5(body, sevens(64), A, B), expected)


def test_select_and_masked_stores():
    def body(d, first, second):
        a, b, picked = Reg(DT.float).assign(first), Reg(DT.float).assign(second), Reg(DT.float)
        select(picked, a, b, a > 0)
        d[0, :] <<= picked
        d[1, :] <<= (a > 0) * b
        reg_to_ub_continuous(d[2, :], (a > 0) * b, b > 0)

    expected = [np.where(P, A, B), np.where(P, B, 7), np.where(P & Q, B, 7)]
    assert_same(on_a5(body, sevens((3, 64)), A, B), expected)


@pytest.mark.parametrize("count", [0, 1, 64, 130, 500])
def test_a_var_counts_down_through_a_row(count):
    def body(d, left):
        m, one = MaskReg(DT.float), Reg(DT.float).fill(1)
        for col in range(0, 192, 64):
            m <<= left
            d[col] <<= m * one

    assert_same(on_a5(body, sevens(192), count), np.where(np.arange(192) < count, 1, 7))


@pytest.mark.parametrize(
    "total",
    [
        lambda m, r: m * r.cadd(),
        lambda m, r: m.select(r, 0).cadd(),
        lambda m, r: ((r > 0) & m).select(r, 0).cadd(),
        lambda m, r: r.gather_mask(m).cadd(),
    ],
)
def test_masks_keep_undefined_padding_out(total):
    def summing(lanes):
        def body(d, padded):
            padded <<= MaskReg(DT.float).update(21) * Reg(DT.float).fill(2)
            vf_barrier()
            d <<= total(MaskReg(DT.float).update(lanes), Reg(DT.float).assign(padded)).dup()

        return body

    assert_same(on_a5(summing(21), sevens(64), Blank(DT.float, 1, 64)), 42)
    assert finding_on_a5(summing(22), sevens(64), Blank(DT.float, 1, 64)).code == "uninitialized"
