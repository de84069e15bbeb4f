"""z = x @ w.T, float16 in and float32 out, for any M, N and K: one accumulator, shared by the unit flag."""

import numpy as np

from cannbot.a2 import *

TILE_M, TILE_N, TILE_K = 128, 256, 256


@kernel()
def matmul_kernel(x: GMTensor, w: GMTensor, z: GMTensor, M: Var, N: Var, K: Var):
    left = DBuff(DT.half, [TILE_M, TILE_K], Position.L1)
    right = DBuff(DT.half, [TILE_N, TILE_K], Position.L1)
    total = Tensor(DT.float, [TILE_M, TILE_N], Position.L0C)
    step = Var(0)
    across = CeilDiv(N, TILE_N)
    with auto_sync():
        for tile in range(GetCubeIdx(), CeilDiv(M, TILE_M) * across, GetCubeNum()):
            top, start = tile // across * TILE_M, tile % across * TILE_N
            bottom, end = Min(top + TILE_M, M), Min(start + TILE_N, N)
            for k0 in range(0, K, TILE_K):
                k1 = Min(k0 + TILE_K, K)
                left[step] <<= x[top:bottom, k0:k1]
                right[step] <<= w[start:end, k0:k1]
                # The unit flags must cover the same rows and columns here as in the copy out.
                matmul(
                    total, left[step], right[step], m=bottom - top, n=end - start, k=k1 - k0,
                    splitk=64, is_init=k0 == 0, unit_flag=3 if k1 == K else 2,
                )  # fmt: skip
                step += 1
            l0c_to_gm_nz2nd(z[top:bottom, start:end], total, unit_flag=3)
    return z


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    for m, n, k in [(256, 512, 512), (1, 1, 1), (130, 70, 83), (1900, 1300, 300)]:
        x = rng.standard_normal((m, k)).astype(np.float16)
        w = rng.standard_normal((n, k)).astype(np.float16)
        z = OpExec(matmul_kernel, simulator=True)(x, w, np.empty((m, n), np.float32), m, n, k)
        np.testing.assert_allclose(z, x.astype(np.float64) @ w.astype(np.float64).T, rtol=1e-5, atol=1e-4)
