"""Tiles kept in logical form must be indistinguishable from tiles kept as bytes."""

import random

import numpy as np
import pytest

from cannbot import a2, a5
from cannbot.a2 import *
from cannbot.device.profile import choose_target
from cannbot.launch.arguments import bind_arguments
from cannbot.launch.simulate import simulate

SIDE, STEPS = 64, 16


def random_kernel(seed):
    device = (a2, a5)[seed % 2]

    @device.kernel()
    def program(x: GMTensor, z: GMTensor):
        rng = random.Random(seed)
        operands = [Tensor(x.dtype, [SIDE, SIDE]) for _ in unroll(2)]
        middle = Tensor(DT.half, [SIDE, SIDE])
        results = [Tensor(z.dtype, [SIDE, SIDE], Position.L0C) for _ in unroll(2)]

        def corner(tile):
            return tile[rng.choice([0, 0, 32]) :, rng.choice([0, 0, 32]) :]

        def size():
            return rng.choice([1, 5, 16, 20, 32, 32])

        with auto_sync():
            for tile in operands[: rng.choice([1, 2, 2])]:
                tile <<= x[:SIDE, :SIDE]
            set_constant_to_l1(middle, 1)
            for tile in results:
                matmul(tile, operands[0], operands[0], m=32)
            for step in unroll(STEPS):
                tile, result = rng.choice(operands), rng.choice(results)
                action = rng.choice(["load", "load", "fill", "matmul", "matmul", "chain"])
                if action == "load":
                    row, col = rng.randrange(SIDE), rng.randrange(SIDE)
                    window = x[row : row + size(), col : col + size()]
                    gm_to_l1_nd2nz(corner(tile), window, M_dst=rng.choice([None, None, None, 32]))
                elif action == "fill":
                    set_constant_to_l1(tile[32 * rng.randrange(64)], rng.randrange(3), rng.randrange(40))
                elif action == "matmul":
                    a, b = (corner(each.T if rng.random() < 0.5 else each) for each in (tile, operands[1]))
                    options = rng.choice([{}, {"splitk": 32}, {"splitn": 32}])
                    window = result[:, rng.choice([0, 16, 32]) :]
                    matmul(window, a, b, m=rng.choice([17, 20, 32]), n=size(), k=size(), **options)
                    if rng.random() < 0.5:
                        matmul(result, tile, tile, m=32, is_init=False)
                else:
                    l0c_to_l1(corner(middle), result, size(), size(), relu=rng.random() < 0.5)
                    if x.dtype is DT.half:
                        matmul(result, middle, operands[0], m=32, k=16)
                z[step, : size(), :] <<= result
        return z

    return program


@pytest.mark.parametrize("seed", range(24))
def test_random_cube_programs(seed):
    operand, result = [("f2", "f4"), ("i1", "i4"), ("f4", "f4")][seed % 3]
    x = np.random.default_rng(seed).integers(-1, 2, (2 * SIDE, 2 * SIDE)).astype(operand)
    kernel = random_kernel(seed)
    arguments = bind_arguments(kernel, [x, np.zeros((STEPS, 32, SIDE), result)], {})
    target = choose_target(kernel.device, cores=1)
    fast, plain = (simulate(kernel, arguments, target, fast_paths=on) for on in (True, False))
    assert fast.diagnostics == plain.diagnostics
    assert fast.outputs is not None, fast.diagnostics
    np.testing.assert_array_equal(fast.outputs[0][0], plain.outputs[0][0])
