"""z = x + y in float32, for any M and N: tiles dealt out to the lanes, and added in registers."""

import numpy as np

from cannbot.a5 import *

ROWS, COLS = 8, 512


@vf()
def add_tile(total: Tensor, left: Tensor, right: Tensor):
    a, b = Reg(DT.float), Reg(DT.float)
    for at in range(0, ROWS * COLS, 64):
        a <<= left[at]
        b <<= right[at]
        total[at] <<= a + b


@kernel()
def add_kernel(x: GMTensor, y: GMTensor, z: GMTensor, M: Var, N: Var):
    left = DBuff(DT.float, [ROWS, COLS], Position.UB)
    right = DBuff(DT.float, [ROWS, COLS], Position.UB)
    total = DBuff(DT.float, [ROWS, COLS], Position.UB)
    step = Var(0)
    across = CeilDiv(N, COLS)
    with auto_sync():
        for tile in range(GetVecIdx(), CeilDiv(M, ROWS) * across, GetVecNum()):
            top, start = tile // across * ROWS, tile % across * COLS
            bottom, end = Min(top + ROWS, M), Min(start + COLS, N)
            left[step] <<= x[top:bottom, start:end]
            right[step] <<= y[top:bottom, start:end]
            # A tail tile is added whole; only its valid part is stored.
            add_tile(total[step], left[step], right[step])
            z[top:bottom, start:end] <<= total[step]
            step += 1
    return z


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    for m, n in [(64, 1024), (1, 1), (37, 531), (1700, 1100)]:
        x, y = rng.standard_normal((2, m, n), np.float32)
        z = OpExec(add_kernel, simulator=True)(x, y, np.empty_like(x), m, n)
        np.testing.assert_allclose(z, x.astype(np.float64) + y, rtol=1e-6)
