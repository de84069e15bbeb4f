import random

from cannbot.sim.clocks import LOCAL_FIELDS, LOCAL_SLOTS, field_of, join, tick_of

SLOTS = LOCAL_SLOTS + 32  # a barrier for each side and flag
LAST_EPOCH = 2**29 - 1


def packed(epochs):
    return sum(epoch * tick_of(slot) for slot, epoch in enumerate(epochs))


def random_epochs(rng):
    choices = [0, 1, 2, LAST_EPOCH - 1, LAST_EPOCH, rng.randint(0, LAST_EPOCH)]
    return [rng.choice(choices) for _ in range(SLOTS)]


def test_packed_clocks_behave_as_lists_of_epochs():
    rng = random.Random(0)
    for _ in range(500):
        a, b = random_epochs(rng), random_epochs(rng)
        clock = packed(a)
        assert join(clock, packed(b)) == packed(map(max, a, b))
        assert clock & LOCAL_FIELDS == packed(a[:LOCAL_SLOTS])
        for slot in range(SLOTS):
            assert (clock & field_of(slot) >= b[slot] * tick_of(slot)) == (a[slot] >= b[slot])
