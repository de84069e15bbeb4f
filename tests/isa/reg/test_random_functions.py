"""Random vector functions: batching must change nothing, and values must match NumPy run line by line."""

import random

import numpy as np
import pytest
from isa.vector.on_chip import Blank, assert_same, launch, numbers

from cannbot import a5
from cannbot.a5 import *

SIZE, REGISTERS = 1024, 4
KINDS = [
    "load",
    "load",
    "load",
    "single",
    "store",
    "store",
    "store",
    "masked",
    "put",
    "add",
    "max",
    "scale",
    "select",
    "reduce",
    "count",
    "compare",
]
LANE = np.arange(64)


def random_loops(rng):
    """Trip counts and their lines. A line has a kind, three registers, a buffer, a start and a step."""

    def line():
        registers = [rng.randrange(REGISTERS) for _ in range(3)]
        return (
            rng.choice(KINDS),
            *registers,
            rng.randrange(2),
            8 * rng.randrange(40),
            rng.choice([0, 8, 64, 64, 96]),
        )

    return [(rng.choice([0, 1, 2, 5, 6]), [line() for _ in range(rng.randint(2, 8))]) for _ in range(3)]


def function_of(loops, has_barriers):
    @func()
    def emit(r, m, buffers, row, kind, x, y, z, buffer, start, step):
        at = buffers[buffer][start + row * step]
        stores = {"store": lambda: r[x], "masked": lambda: m * r[x], "put": r[x].single_value}
        values = {
            "load": lambda: at,
            "single": lambda: at[row].single(),
            "add": lambda: r[x] + r[y],
            "max": lambda: m * r[y].vmax(r[z]),
            "scale": lambda: r[y] * -1 + row,
            "select": lambda: m.select(r[y], r[z]),
            "reduce": lambda: r[y].cmax().dup(),
        }
        if kind in stores:
            at <<= stores[kind]()
            if has_barriers:
                vf_barrier(VfPipe.STORE, VfPipe.ALL)
        elif kind in values:
            r[x] <<= values[kind]()
        else:
            m <<= r[x] > r[y] if kind == "compare" else start - row * step

    @vf()
    def body(d, other):
        r, m = RegList(DT.float, REGISTERS).assign(d), MaskReg(DT.float)
        for trips, lines in loops:
            for row in range(Var(trips)):
                for line in lines:
                    emit(r, m, (d, other), row, *line)
        d[SIZE - 64 * REGISTERS] <<= r

    return body


def line_by_line(loops, d, other):
    buffers = d.astype("f8"), other.astype("f8")
    r, m = buffers[0][: 64 * REGISTERS].reshape(-1, 64).copy(), LANE >= 0
    for trips, lines in loops:
        for row in range(trips):
            for kind, x, y, z, buffer, start, step in lines:
                at = buffers[buffer][start + row * step :][:64]
                if kind in ("store", "masked", "put"):
                    np.copyto(at, r[x], where={"store": True, "masked": m, "put": LANE == 0}[kind])
                elif kind in ("count", "compare"):
                    m = r[x] > r[y] if kind == "compare" else start - row * step > LANE
                else:
                    r[x] = {
                        "load": at,
                        "single": at[row],
                        "add": r[x] + r[y],
                        "max": m * np.maximum(r[y], r[z]),
                        "scale": row - r[y],
                        "select": np.where(m, r[y], r[z]),
                        "reduce": r[y].max(),
                    }[kind]
    buffers[0][-r.size :] = r.ravel()
    return buffers


@pytest.mark.parametrize("seed", range(40))
def test_defined_data(seed):
    loops, d, other = (
        random_loops(random.Random(seed)),
        numbers(SIZE, seed=seed),
        numbers(SIZE, seed=seed + 99),
    )
    arrays, _ = launch(a5, function_of(loops, has_barriers=seed % 4), d, other)
    for actual, expected in zip(arrays, line_by_line(loops, d, other), strict=True):
        assert_same(actual, expected)


@pytest.mark.parametrize("seed", range(100, 140))
def test_undefined_data_is_reported_if_it_changes_the_result(seed):
    loops, d = random_loops(random.Random(seed)), numbers(SIZE, seed=seed)
    arrays, found = launch(a5, function_of(loops, has_barriers=True), d, Blank(DT.float, 1, SIZE))
    if "uninitialized" not in [each.code for each in found]:
        for filler in (np.full(SIZE, 1000.0), np.full(SIZE, -1000.0), numbers(SIZE)):
            assert_same(arrays[0], line_by_line(loops, d, filler)[0])
