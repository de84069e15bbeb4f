"""Sorting, on both devices."""

import numpy as np
import pytest
from isa.vector.on_chip import Blank, finding_on_a2, launch, numbers, on_a2, sevens

from cannbot import a2, a5
from cannbot.a2 import *


def records_in(array):
    return list(zip(array[:: 8 // array.itemsize].tolist(), array.view("u4")[1::2].tolist(), strict=True))


def descending(values, start=0):
    return sorted(((value, start + n) for n, value in enumerate(values.tolist())), key=lambda pair: -pair[0])


@pytest.mark.parametrize("device", [a2, a5])
@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_sorts_are_descending_and_stable(device, dtype):
    def body(whole, halves, groups, values, indices):
        sort32(groups, values, indices)
        mergesort4(halves, groups, 32)
        mergesort_2seq(whole, halves, halves[values.shape[1] * 4 // values.dtype.size], 128, 128)

    values = numbers(256, dtype)
    room = sevens(256 * 8 // values.itemsize, dtype)
    arrays, found = launch(device, body, room, room, room, values, np.arange(256, dtype="u4"))
    assert found == []
    for array, length in zip(arrays, (256, 128, 32), strict=False):
        runs = [descending(values[start : start + length], start) for start in range(0, 256, length)]
        assert records_in(array) == [record for run in runs for record in run]


def test_runs_of_unequal_length():
    def body(d, groups, values, indices):
        sort32(groups, values, indices)
        mergesort_2seq(d, groups[2], groups[64], 3, 9)

    values = numbers(64)
    expected = sorted(
        descending(values[:32])[1:4] + descending(values[32:], 32)[:9], key=lambda pair: -pair[0]
    )
    assert records_in(on_a2(body, sevens(24), sevens(128), values, np.arange(64, dtype="u4"))) == expected


def test_a_short_group_must_be_padded():
    def padding(lanes):
        return lambda d, values, indices: (dup(values, 1.0, count=lanes), sort32(d, values, indices))

    operands = sevens(64), Blank(DT.float, 1, 32), np.arange(32, dtype="u4")
    assert records_in(on_a2(padding(32), *operands)) == [(1, n) for n in range(32)]
    assert finding_on_a2(padding(31), *operands).code == "uninitialized"


def test_a_default_repeat_does_not_drop_the_tail():
    assert (
        finding_on_a2(lambda d, a, i: sort32(d, a, i), sevens(128), numbers(40), sevens(64, "u4")).code
        == "bounds"
    )
    assert finding_on_a2(lambda d, a: mergesort4(d, a, 64), sevens(256), sevens(256)).code == "bounds"


def test_merges_need_sorted_runs_and_a_second_buffer():
    assert "not sorted" in finding_on_a2(lambda d, a: mergesort4(d, a, 8), sevens(64), numbers(64)).message
    assert finding_on_a2(lambda d: mergesort4(d, d, 8), sevens(64)).code == "race"
    assert "length_per_blk" in finding_on_a2(lambda d, a: mergesort4(d, a), sevens(64), sevens(64)).message
