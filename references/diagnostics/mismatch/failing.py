import numpy as np

from cannbot.a2 import *


@kernel()
def double(x: GMTensor, y: GMTensor):
    row = GetVecIdx()
    tile = Tensor(DT.float, [1, 128], Position.UB)
    with auto_sync():
        tile <<= x[row : row + 1, :]
        muls(tile, tile, 2.0, repeat=1)  # 64 of the 100 columns
        y[row : row + 1, :] <<= tile
    return y


if __name__ == "__main__":
    x = np.random.default_rng(0).standard_normal((2, 100), np.float32)
    y = OpExec(double, simulator=True, cores=1)(x, np.empty_like(x))
    np.testing.assert_allclose(y, 2 * x)
