"""Atomics onto memory that nobody set."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sim.twins import check_twins, row, zeros
from support import findings, run, source_of

from cannbot.a2 import *


def updater(atomic, stored):
    """Stores the first `stored` elements plainly, then updates all 64."""

    @kernel()
    def update(y: GMTensor):
        tile, me = row(), GetVecIdx()
        with auto_sync():
            dup(tile, 1.0)
            if stored:
                y[me : me + 1, 0:stored] <<= tile
            with atomic():
                y[me : me + 1, :] <<= tile
        return y

    return update


@pytest.mark.parametrize("stored", [0, 63])
@pytest.mark.parametrize(
    ("atomic", "start", "advice"),
    [(atomic_add, 0, "zeros"), (atomic_max, -np.inf, "lowest"), (atomic_min, np.inf, "highest")],
)
def test_an_atomic_onto_an_unset_output(atomic, start, advice, stored):
    y = np.full((2, 64), np.nan, np.float32)
    (fault,) = findings(updater(atomic, stored), y)
    assert (fault.code, fault.severity) == ("accumulator", "error")
    assert source_of(fault) == "y[me : me + 1, :] <<= tile"
    assert advice in fault.help
    y[:, stored:] = start
    expected = np.where((np.arange(64) < stored) & (atomic is atomic_add), 2, 1)
    assert_array_equal(run(updater(atomic, stored), y), [expected] * 2)


def test_adding_to_what_the_host_passed_is_a_note():
    (note,) = findings(updater(atomic_add, 0), np.ones((2, 64), np.float32))
    assert (note.code, note.severity) == ("accumulator", "note")


def test_an_atomic_onto_an_unset_workspace():
    def make(fixed):
        @kernel()
        def gather_sums(y: GMTensor):
            sums, tile, me = split_workspace(DT.float, [2, 64]), row(), GetVecIdx()
            dup(tile, 1.0)
            bar_all()
            if fixed:
                sums[me : me + 1, :] <<= tile
                bar_all()
            with atomic_add():
                ub_to_gm_pad(sums[me : me + 1, :], tile)
            bar_all()
            tile <<= sums[me : me + 1, :]
            bar_all()
            y[me : me + 1, :] <<= tile
            return y

        return gather_sums

    _, y = check_twins(
        make, (zeros(2, 64),), "accumulator", at="y[me : me + 1, :] <<= tile",
        other="ub_to_gm_pad(sums[me : me + 1, :], tile)", fix="zero `sums` first",
    )  # fmt: skip
    assert_array_equal(y, np.full((2, 64), 2))
