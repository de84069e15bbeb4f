import numpy as np

from cannbot.a2 import *

COLS = 16384


@kernel()
def copy(x: GMTensor, y: GMTensor):
    tiles = DBuff(DT.float, [1, COLS], Position.UB)
    row = GetVecIdx()
    with auto_sync():
        for start in range(0, 65536, COLS):
            tiles[start // COLS] <<= x[row : row + 1, start : start + COLS]
            y[row : row + 1, start : start + COLS] <<= tiles[start // COLS]
    return y


if __name__ == "__main__":
    x = np.random.default_rng(0).standard_normal((2, 65536), np.float32)
    y = OpExec(copy, simulator=True, cores=1)(x, np.empty_like(x))
    np.testing.assert_allclose(y, x)
