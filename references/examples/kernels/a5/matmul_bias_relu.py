"""y = relu(x @ w.T + bias) in float16, for any M, N and K: cube-vec.

The cube writes each tile straight into the UBs of its two lanes, half of the rows each.
"""

import numpy as np

from cannbot.a5 import *

TILE, TILE_K = 128, 256
HALF = TILE // 2


@vf()
def add_bias_and_clip(result: Tensor, sums: Tensor, offsets: Tensor):
    row, offset = RegList(DT.float, TILE // 64), RegList(DT.float, TILE // 64)
    offset <<= offsets
    for at in range(0, HALF * TILE, TILE):
        row <<= sums[at]
        result[at] <<= (row + offset).relu()


@kernel()
def matmul_bias_relu_kernel(x: GMTensor, w: GMTensor, bias: GMTensor, y: GMTensor, M: Var, N: Var, K: Var):
    handover = CvMutex(0, depth=2, src_end_pipe=Pipe.FIX, dst_end_pipe=Pipe.V)
    left = DBuff(DT.half, [TILE, TILE_K], Position.L1)
    right = DBuff(DT.half, [TILE, TILE_K], Position.L1)
    total = DBuff(DT.float, [TILE, TILE], Position.L0C)
    sums = DBuff(DT.float, [HALF, TILE], Position.UB)
    offsets = DBuff(DT.float, [1, TILE], Position.UB)
    result = DBuff(DT.half, [HALF, TILE], Position.UB)
    step, done = Var(0), Var(0)
    across = CeilDiv(N, TILE)
    with auto_sync():
        for tile in range(GetCubeIdx(), CeilDiv(M, TILE) * across, GetCubeNum()):
            top, start = tile // across * TILE, tile % across * TILE
            bottom, end = Min(top + TILE, M), Min(start + TILE, N)
            for k0 in range(0, K, TILE_K):
                k1 = Min(k0 + TILE_K, K)
                left[step] <<= x[top:bottom, k0:k1]
                right[step] <<= w[start:end, k0:k1]
                matmul(total[done], left[step], right[step], k=k1 - k0, splitk=128, is_init=k0 == 0)
                step += 1
            handover.lock()
            sums[done] <<= total[done]
            handover.ready()

            offsets[done] <<= bias[start:end]
            handover.wait()
            add_bias_and_clip(result[done], sums[done], offsets[done])
            handover.free()
            first = top + GetSubBlockIdx() * HALF
            if first < bottom:
                y[first : Min(first + HALF, bottom), start:end] <<= result[done]
            done += 1
    return y


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    for m, n, k in [(256, 256, 512), (1, 1, 1), (130, 70, 83), (1400, 1100, 300)]:
        x = rng.standard_normal((m, k)).astype(np.float16)
        w = rng.standard_normal((n, k)).astype(np.float16)
        bias = 10 * rng.standard_normal(n, np.float32)
        y = OpExec(matmul_bias_relu_kernel, simulator=True)(x, w, bias, np.empty((m, n), np.float16), m, n, k)
        expected = np.maximum(x.astype(np.float64) @ w.astype(np.float64).T + bias, 0)
        np.testing.assert_allclose(y, expected, rtol=1e-3, atol=1e-4)
