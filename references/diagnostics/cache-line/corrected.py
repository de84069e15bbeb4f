import numpy as np

from cannbot.a2 import *

WIDTH = 16


@kernel()
def copy(x: GMTensor, y: GMTensor):
    if GetSubBlockIdx() == 0:
        core = GetCubeIdx()
        value = Var(0.0)
        for column in range(WIDTH):
            value <<= x[core, column : column + 1]
            value >>= y[core, column : column + 1]
    return y


if __name__ == "__main__":
    x = np.random.default_rng(0).standard_normal((2, WIDTH), np.float32)
    y = OpExec(copy, simulator=True, cores=2)(x, np.empty_like(x))
    np.testing.assert_allclose(y, x)
