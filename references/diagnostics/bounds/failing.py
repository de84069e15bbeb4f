import numpy as np

from cannbot.a2 import *


@kernel()
def copy(x: GMTensor, y: GMTensor, N: Var):
    row = GetVecIdx()
    tile = Tensor(DT.float, [1, 64], Position.UB)
    with auto_sync():
        for start in range(0, N, 64):
            end = start + 64  # past N in the last tile
            tile <<= x[row : row + 1, start:end]
            y[row : row + 1, start:end] <<= tile
    return y


if __name__ == "__main__":
    x = np.random.default_rng(0).standard_normal((2, 100), np.float32)
    y = OpExec(copy, simulator=True, cores=1)(x, np.empty_like(x), 100)
    np.testing.assert_allclose(y, x)
