import numpy as np

from cannbot.a2 import *


@kernel()
def pad(x: GMTensor, y: GMTensor):
    row = GetVecIdx()
    tile = Tensor(DT.float, [1, 64], Position.UB)
    dup(tile, 0.0)
    bar_all()
    with auto_sync():
        tile[:, 0:32] <<= x[row : row + 1, 0:32]
        y[row : row + 1, :] <<= tile
    return y


if __name__ == "__main__":
    x = np.random.default_rng(0).standard_normal((2, 64), np.float32)
    y = OpExec(pad, simulator=True, cores=1)(x, np.empty_like(x))
    np.testing.assert_allclose(y, np.hstack([x[:, :32], np.zeros((2, 32))]))
