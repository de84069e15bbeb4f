import numpy as np

from cannbot.a2 import *


@kernel()
def double(x: GMTensor, y: GMTensor):
    row = GetVecIdx()
    tile = Tensor(DT.float, [1, 64], Position.UB)
    total = Tensor(DT.float, [1, 64], Position.UB)
    with auto_sync():
        for _ in range(2):
            tile <<= x[row : row + 1, :]
            add(total, total, tile)  # `total` was never cleared
        y[row : row + 1, :] <<= total
    return y


if __name__ == "__main__":
    x = np.random.default_rng(0).standard_normal((2, 64), np.float32)
    y = OpExec(double, simulator=True, cores=1)(x, np.empty_like(x))
    np.testing.assert_allclose(y, 2 * x)
