"""a2's gather and scatter."""

import numpy as np
import pytest
from isa.vector.on_chip import Blank, assert_same, finding_on_a2, launch, numbers, on_a2, sevens

from cannbot import a2
from cannbot.a2 import *


def gathering(d, table, offsets):
    gather(d, table, offsets)


@pytest.mark.parametrize("dtype", ["f2", "f4"])
@pytest.mark.parametrize("shape", [(1, 256), (2, 128), (16, 16), (32, 8)])
def test_gather_counts_bytes(dtype, shape):
    table, picks = numbers(512, dtype), numbers(shape, "u4", 1, 0, 400)
    operands = sevens(shape, dtype), table, picks * table.itemsize
    result = on_a2(lambda d, table, offsets: gather(d, table[16], offsets, 12), *operands)
    assert_same(result, table[16 + 12 // table.itemsize + picks])


def test_gather_is_as_defined_as_the_elements_it_picks():
    def body(d, table, offsets):
        dup(table, 1.0, count=5)
        gather(d, table, offsets)

    assert_same(on_a2(body, sevens(64), Blank(DT.float, 1, 64), np.full(64, 16, "u4")), 1)
    assert (
        finding_on_a2(body, sevens(64), Blank(DT.float, 1, 64), np.full(64, 20, "u4")).code == "uninitialized"
    )


@pytest.mark.parametrize(
    ("offsets", "code"),
    [
        (np.full(64, 3, "u4"), "alignment"),
        (np.full(64, 256, "u4"), "bounds"),
        (Blank(DT.uint32, 1, 64), "uninitialized"),
    ],
)
def test_bad_offsets(offsets, code):
    assert finding_on_a2(gathering, sevens(64), sevens(64), offsets).code == code


def test_offsets_have_no_sign():
    operands = sevens(64), sevens(64), np.full(64, -4, "i4")
    assert finding_on_a2(lambda d, table, offsets: gather(d, table[8], offsets), *operands).code == "bounds"


def test_gather_must_not_overwrite_what_it_reads():
    d, backwards = numbers((2, 64)), np.arange(252, -4, -4).astype("u4")
    assert finding_on_a2(lambda d, offsets: gather(d[:1, :], d, offsets), d, backwards).code == "race"
    assert_same(on_a2(lambda d, offsets: gather(d[1:, :], d, offsets), d, backwards), [d[0], d[0, ::-1]])


def test_scatter_runs_but_is_reported_as_absent():
    a, places, expected = (
        numbers(128),
        np.random.default_rng(0).permutation(256)[:128].astype("u4"),
        sevens(256),
    )
    expected[places] = a
    arrays, (found,) = launch(a2, lambda d, a, offsets: scatter(d, a, offsets), sevens(256), a, 4 * places)
    assert_same(arrays[0], expected)
    assert found.code == "unsupported"


def test_scattering_twice_to_one_element_leaves_it_undefined():
    outcome = launch(
        a2, lambda d, a, offsets: scatter(d, a, offsets), sevens(64), numbers(64), np.zeros(64, "u4")
    )
    assert "several lanes to one element" in outcome.diagnostics[0].message
