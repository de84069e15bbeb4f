import numpy as np

from cannbot.a2 import *


@kernel()
def double(x: GMTensor, y: GMTensor):
    row = GetVecIdx()
    tile = Tensor(DT.float, [1, 16384], Position.UB)
    with auto_sync():
        tile <<= x[row : row + 1, :]
        for start in range(0, 16384, 8192):
            half = tile[:, start : start + 8192]
            muls(half, half, 2.0)
        y[row : row + 1, :] <<= tile
    return y


if __name__ == "__main__":
    x = np.random.default_rng(0).standard_normal((2, 16384), np.float32)
    y = OpExec(double, simulator=True, cores=1)(x, np.empty_like(x))
    np.testing.assert_allclose(y, 2 * x)
