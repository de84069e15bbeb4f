import numpy as np

from cannbot.a2 import *


@kernel()
def copy(x: GMTensor, y: GMTensor):
    row = GetVecIdx()
    tile = Tensor(DT.float, [1, 64], Position.UB)
    loaded = SEvent(Pipe.MTE2, Pipe.MTE3)
    tile <<= x[row : row + 1, :]
    loaded.set()
    loaded.wait()
    y[row : row + 1, :] <<= tile
    return y


if __name__ == "__main__":
    x = np.random.default_rng(0).standard_normal((2, 64), np.float32)
    y = OpExec(copy, simulator=True, cores=1)(x, np.empty_like(x))
    np.testing.assert_allclose(y, x)
