"""Loads and stores of a5's registers."""

import ml_dtypes
import numpy as np
import pytest
from isa.vector.on_chip import Blank, assert_same, finding_on_a5, numbers, on_a5, sevens

from cannbot import a5
from cannbot.a5 import *

#: The element that a lane takes, or None if it becomes 0.
LOADS = {
    "single": lambda lane, lanes: lane // lanes,
    "brcb": lambda lane, lanes: lane // (lanes // 8),
    "upsample": lambda lane, lanes: lane // 2,
    "downsample": lambda lane, lanes: lane * 2,
    "unpack": lambda lane, lanes: None if lane % 2 else lane // 2,
    "unpack4": lambda lane, lanes: None if lane % 4 else lane // 4,
}
WIDTHS = {"single": "i1 f4", "brcb": "f2 f4", "upsample": "i1 f2", "downsample": "i1 f2", "unpack": "f2 f4"}


@pytest.mark.parametrize(
    ("name", "dtype"), [(name, t) for name in LOADS for t in WIDTHS.get(name, "i1").split()]
)
def test_load_distributions(name, dtype):
    def body(d, a):
        pair, one = RegList(a.dtype, 2), Reg(a.dtype)
        pair <<= getattr(a[32], name)()
        getattr(a5, f"ub_to_reg_{name}")(one, a[32])
        d <<= pair
        d[2, :] <<= one

    a = numbers(2048, dtype)
    lanes = 256 // a.itemsize
    picks = [LOADS[name](lane, lanes) for lane in [*range(2 * lanes), *range(lanes)]]
    assert_same(
        on_a5(body, sevens((3, lanes), dtype), a).ravel(), [0 if n is None else a[32 + n] for n in picks]
    )


@pytest.mark.parametrize(
    ("method", "call", "step", "dtype"),
    [
        ("single_value", "single", 64, "f4"),
        ("downsample", "downsample", 2, "f2"),
        ("pack4", "pack4", 4, "i1"),
    ],
)
def test_store_distributions(method, call, step, dtype):
    def body(d, a):
        pair = RegList(a.dtype, 2).assign(a)
        d <<= getattr(pair, method)()
        getattr(a5, f"reg_to_ub_{call}")(d[1, :], pair[1])

    a, expected = numbers(512 // np.dtype(dtype).itemsize, dtype), sevens((2, 256), dtype)
    expected[0, : a.size // step], expected[1, : a.size // step // 2] = a[::step], a[a.size // 2 :: step]
    assert_same(on_a5(body, sevens((2, 256), dtype), a), expected)


NARROW = ["f2", ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2, "i2", "i4"]


@pytest.mark.parametrize("dtype", NARROW)
def test_loads_unpack_and_stores_pack_as_they_convert(dtype):
    def body(d, a):
        pair = RegList(DT.float, 2).assign(a)
        d <<= pair * 2
        d[128] <<= MaskReg(DT.float).update(5) * pair[1]
        d[135] <<= Reg(DT.float).assign(a[3].single()).single_value()

    a = np.round(numbers(128, low=-4, high=4))
    assert_same(on_a5(body, sevens(160, dtype), a.astype(dtype)), [*2 * a, *a[64:69], 7, 7, a[3], *[7] * 24])


def test_one_wide_element_fills_a_narrow_register_under_any_mask():
    def body(d, a):
        d <<= Reg(DT.half).assign(~MaskReg(DT.half, MaskType.LOWEST1) * a[1].single())

    assert_same(on_a5(body, sevens(128, "f2"), np.arange(2, 10, dtype="f4")), [0] + [3] * 127)


def test_a_list_stays_consecutive_when_it_converts_within_one_width():
    def body(d, a):
        d <<= RegList(DT.float, 2).assign(a.unpack()).downsample()

    a = numbers(64, "i4")
    assert_same(on_a5(body, sevens(64, "i4"), a), a)


def test_block_strides_widen_the_mask_to_blocks():
    def body(d, a):
        r = Reg(DT.float)
        ub_to_reg(r, a, 2, MaskReg(DT.float).update(9))
        reg_to_ub(d, r, 3, MaskReg(DT.float).update(17))

    a, expected = numbers((4, 8)), sevens((8, 8))
    expected[0], expected[3], expected[6] = a[0], a[2], 0
    assert_same(on_a5(body, sevens((8, 8)), a), expected)


def test_even_and_negative_block_strides():
    assert "bank" in finding_on_a5(lambda d: reg_to_ub(d, Reg(DT.float).fill(0), 2), sevens(128)).message
    assert finding_on_a5(lambda d: ub_to_reg(Reg(DT.float), d[64], -1), sevens(128)).code == "field-overflow"


@pytest.mark.parametrize(("dtype", "index"), [("f2", "u2"), ("f4", "u4"), ("i8", "u8")])
def test_gather_and_scatter_count_elements(dtype, index):
    def body(d, a, picks):
        r, lanes, m = Reg(a.dtype), Reg(picks.dtype).assign(picks), MaskReg(a.dtype).update(21)
        ub_to_reg_gather(r, a[16], lanes, m)
        reg_to_ub_scatter(d, r, lanes, m)
        d[256] <<= r

    a, expected = numbers(272, dtype), sevens(256, dtype)
    picks = np.random.default_rng(0).permutation(256)[: 256 // a.itemsize].astype(index)
    picks[21:] = 60000
    expected[picks[:21]] = a[16:][picks[:21]]
    result = on_a5(body, sevens(256 + picks.size, dtype), a, picks)
    assert_same(result, [*expected, *a[16:][picks[:21]], *[0] * (picks.size - 21)])


@pytest.mark.parametrize(
    ("picks", "code"),
    [
        (np.full(64, 64, "u4"), "bounds"),
        (Blank(DT.uint32, 1, 64), "uninitialized"),
        (sevens(64), "type-error"),
    ],
)
def test_bad_indices(picks, code):
    def body(d, picks):
        d <<= Reg(DT.float).ub_gather(d, Reg(picks.dtype).assign(picks))

    assert finding_on_a5(body, sevens(64), picks).code == code


def test_only_single_elements_may_be_unaligned():
    def load(d):
        d <<= Reg(DT.float).assign(d[1])

    def store(d):
        d[4] <<= Reg(DT.float).fill(0)

    def single(d):
        d[3] <<= Reg(DT.float).assign(d[1].single()).single_value()

    assert [finding_on_a5(body, sevens(128)).code for body in (load, store)] == ["alignment"] * 2
    assert_same(on_a5(single, np.arange(8, dtype="f4")), [0, 1, 2, 1, 4, 5, 6, 7])


@pytest.mark.parametrize(("rows", "code"), [(1, "bounds"), (3, "race")])
def test_short_rows_need_a_mask(rows, code):
    def filling(lanes):
        def body(d):
            for row in range(rows):
                d[row, :] <<= MaskReg(DT.float).update(lanes) * Reg(DT.float).fill(row)

        return body

    d = sevens((2 * rows - 1, 32))
    assert finding_on_a5(filling(64), d).code == code
    assert_same(on_a5(filling(32), d)[:rows], np.arange(rows)[:, None])


def test_a_load_past_the_end_matters_only_if_those_lanes_do():
    def summing(lanes):
        def body(d, a):
            d <<= (MaskReg(DT.float).update(lanes) * Reg(DT.float).assign(a).cadd()).dup()

        return body

    assert_same(on_a5(summing(8), sevens(64), sevens(8)), 56)
    assert finding_on_a5(summing(9), sevens(64), sevens(8)).code == "bounds"


@pytest.mark.parametrize("second", [VfPipe.LOAD, VfPipe.STORE])
def test_reusing_stored_bytes_needs_the_matching_barrier(second):
    def reusing(before, after):
        def body(d):
            d <<= Reg(DT.float).fill(1)
            vf_barrier(before, after)
            if second is VfPipe.LOAD:
                d[64] <<= Reg(DT.float).assign(d) + 1
            else:
                d[56] <<= Reg(DT.float).fill(2)

        return body

    other = VfPipe.STORE if second is VfPipe.LOAD else VfPipe.LOAD
    for wrong in [(VfPipe.STORE, other), (VfPipe.LOAD, VfPipe.STORE)]:
        assert f"VfPipe.{second.name})" in finding_on_a5(reusing(*wrong), sevens(128)).help
    for right in [(VfPipe.STORE, second), (VfPipe.ALL, VfPipe.ALL)]:
        assert_same(on_a5(reusing(*right), sevens(128))[[0, 64]], [1, 2])


def test_scan_state_belongs_in_a_register():
    def through_ub(d):
        for row in range(1, 4):
            d[row, :] <<= Reg(DT.float).assign(d[row - 1, :]) + d[row, :]
            vf_barrier()

    def in_a_register(d):
        total = Reg(DT.float).fill(0)
        for row in range(4):
            total += d[row, :]
            d[row, :] <<= total

    d = numbers((4, 64))
    assert "carried" in finding_on_a5(through_ub, d).message
    assert_same(on_a5(in_a_register, d), d.cumsum(axis=0))
