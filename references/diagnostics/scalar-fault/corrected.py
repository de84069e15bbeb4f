import numpy as np

from cannbot.a2 import *


@kernel()
def copy(x: GMTensor, y: GMTensor, parts: Var):
    row = GetVecIdx()
    tile = Tensor(DT.float, [1, 64], Position.UB)
    step = 64 // Max(parts, 1)
    with auto_sync():
        for start in range(0, 64, step):
            tile <<= x[row : row + 1, start : start + step]
            y[row : row + 1, start : start + step] <<= tile
    return y


if __name__ == "__main__":
    x = np.random.default_rng(0).standard_normal((2, 64), np.float32)
    y = OpExec(copy, simulator=True, cores=1)(x, np.empty_like(x), 0)
    np.testing.assert_allclose(y, x)
