import json
import re

import pytest
from sim.twins import zeros
from support import findings, run, source_of

from cannbot.a2 import *


def holder(position, dtype, shape):
    @kernel()
    def hold(x: GMTensor):
        small = Tensor(dtype, [16, 64], position)
        large = TBuff(dtype, shape, position)
        assert small is not large

    return hold


@pytest.mark.parametrize(
    ("position", "dtype", "shape", "limit"),
    [
        (Position.UB, DT.float, [128, 256], 192),
        (Position.UB, DT.half, [40000, 1], 192),
        (Position.UB, DT.float, [1, 30000], 192),
        (Position.L1, DT.half, [500, 250], 512),
        (Position.L1, DT.half, [1, 9000], 512),
        (Position.L0B, DT.half, [256, 128], 64),
        (Position.L0C, DT.float, [128, 128], 128),
    ],
)
def test_capacity_names_each_buffer_and_a_tile_that_really_fits(position, dtype, shape, limit):
    (fault,) = findings(holder(position, dtype, shape), zeros(1))
    assert (fault.code, source_of(fault)) == ("capacity", "large = TBuff(dtype, shape, position)")
    assert f"has {limit * 1024}" in fault.message
    assert fault.related[0].message.endswith("in 3 slots")
    assert fault.related[1].message == f"`small` takes {16 * 64 * dtype.size} bytes"
    tile = json.loads(re.search(r"`large` would fit as (\[.*\])", fault.help)[1])
    run(holder(position, dtype, tile), zeros(1))
    assert findings(
        holder(
            position, dtype, [2 * new if new != old else old for new, old in zip(tile, shape, strict=True)]
        ),
        zeros(1),
    )


def test_the_top_of_ub_is_a_note():
    @kernel()
    def brim(x: GMTensor, kib: Var):
        Tensor(DT.float, [kib, 256], Position.UB)

    run(brim, zeros(1), 184)
    assert [(each.code, each.severity) for each in findings(brim, zeros(1), 192)] == [("capacity", "note")]
    assert [(each.code, each.severity) for each in findings(brim, zeros(1), 193)] == [("capacity", "error")]
