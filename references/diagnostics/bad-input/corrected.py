import numpy as np

from cannbot.a2 import *


@kernel()
def copy(x: GMTensor, y: GMTensor):
    row = GetVecIdx()
    tile = Tensor(DT.float, [1, 64], Position.UB)
    with auto_sync():
        tile <<= x[row : row + 1, :]
        y[row : row + 1, :] <<= tile
    return y


if __name__ == "__main__":
    x = np.random.default_rng(0).standard_normal((2, 64), np.float32)
    y = OpExec(copy, simulator=True, cores=1)(x, np.empty_like(x))
    np.testing.assert_allclose(y, x)
