import numpy as np

from cannbot.a2 import *


@kernel()
def copy(x: GMTensor, y: GMTensor):
    row = GetVecIdx()
    tile = Tensor(DT.float, [1, 64], Position.UB)
    tile <<= x[row : row + 1, :]
    setflag(Pipe.MTE2, Pipe.MTE3, 8)  # ids end at 7
    waitflag(Pipe.MTE2, Pipe.MTE3, 8)
    y[row : row + 1, :] <<= tile
    return y


if __name__ == "__main__":
    x = np.random.default_rng(0).standard_normal((2, 64), np.float32)
    y = OpExec(copy, simulator=True, cores=1)(x, np.empty_like(x))
    np.testing.assert_allclose(y, x)
