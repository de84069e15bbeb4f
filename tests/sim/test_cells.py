import random

import pytest

from cannbot.isa.memory.global_tensor import Bursts
from cannbot.sim.cells import Cells


def offsets_of(offset, bursts):
    return [
        offset + row * bursts.pitch + column for row in range(bursts.rows) for column in range(bursts.run)
    ]


@pytest.mark.parametrize("seed", range(12))
def test_cells_agree_with_sets_of_bytes(seed):
    rng, cells, byte_sets = random.Random(seed), Cells(), {}
    pitches = [rng.randint(1, 100) for _ in range(rng.randint(1, 4))]
    for _ in range(120):
        bursts = Bursts(
            rng.randint(1, rng.choice([4, 30, 120])), rng.choice([1, 2, 3, 9]), rng.choice(pitches)
        )
        offset = rng.randrange(2000)
        cell = cells.at(offset, bursts)
        assert cells.at(offset, bursts) is cell
        byte_sets[cell] = set(offsets_of(offset, bursts))
    for cell, own in byte_sets.items():
        sharers = [other for other, theirs in byte_sets.items() if own & theirs]
        assert sorted(map(id, cell.neighbours)) == sorted(map(id, sharers))
        for other, theirs in byte_sets.items():
            assert cell.first_shared_byte(other) == min(own & theirs, default=None)
        some = rng.sample(list(byte_sets), 10)
        covered = set().union(*(byte_sets[other] for other in some))
        assert cell.covered_by(some, 1).ravel().tolist() == [byte in covered for byte in sorted(own)]
