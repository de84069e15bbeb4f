import numpy as np

from cannbot.a2 import *


@kernel()
def double_first_eight(x: GMTensor, y: GMTensor):
    row = GetVecIdx()
    tile = Tensor(DT.float, [1, 64], Position.UB)
    with auto_sync():
        tile <<= x[row : row + 1, :]
        set_mask(0, 0xFF)
        muls(tile, tile, 2.0)
        reset_mask()
        y[row : row + 1, :] <<= tile
    return y


if __name__ == "__main__":
    x = np.random.default_rng(0).standard_normal((2, 64), np.float32)
    y = OpExec(double_first_eight, simulator=True, cores=1)(x, np.empty_like(x))
    np.testing.assert_allclose(y, np.hstack([2 * x[:, :8], x[:, 8:]]))
