import numpy as np
from isa.vector.on_chip import assert_same, launch, numbers, on_a2, sevens
from isa.vector.test_choose import FLAGS, FLOATS, through_flags

from cannbot import a2
from cannbot.a2 import *


def copied(flags, others):
    others <<= flags
    return others


def test_a_copy_of_flags_keeps_their_defined_bits():
    a = numbers(64)
    result = on_a2(through_flags(copied, 21), sevens(64), a, FLOATS, FLOATS, FLAGS, FLAGS)
    assert_same(result, [*a[:21].clip(0, None), *[7] * 43])


def test_a_reduction_must_not_read_its_earlier_results():
    found = launch(a2, lambda d: cadd(d[64], d), np.ones(128, "f4")).diagnostics
    assert [each.code for each in found] == ["race"]


def test_a_counted_tail_must_not_read_earlier_results():
    found = launch(a2, lambda d: adds(d, d, 1.0, 2, 1, 1, 4, 4, count=92), np.ones(128, "f4")).diagnostics
    assert [each.code for each in found] == ["race"]
