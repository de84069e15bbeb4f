"""y = softmax(x, dim=-1) in float32, for any M and N up to 1024: registers, masks and vf_barrier."""

import numpy as np

from cannbot.a5 import *

ROWS = 15  # as many as four buffers of the longest rows leave room for
LANES = 64
LOWEST = -3e38


@vf()
def softmax_rows(weights: Tensor, scores: Tensor, width: Var, n: Var):
    value, tail, peak, total = Reg(DT.float), Reg(DT.float), Reg(DT.float), Reg(DT.float)
    last = width - LANES
    in_row = MaskReg(DT.float)
    in_row <<= n - last
    for row in range(0, ROWS * width, width):
        tail <<= in_row.select(scores[row + last], LOWEST)
        peak <<= tail
        for col in range(0, last, LANES):
            value <<= scores[row + col]
            peak <<= peak.vmax(value)
        peak <<= peak.cmax().dup()

        tail <<= (tail - peak).exp()
        total <<= tail
        for col in range(0, last, LANES):
            value <<= scores[row + col]
            value <<= (value - peak).exp()
            total <<= total + value
            weights[row + col] <<= value
        total <<= total.cadd().dup()

        vf_barrier(VfPipe.STORE, VfPipe.ALL)
        for col in range(0, last, LANES):
            value <<= weights[row + col]
            weights[row + col] <<= value / total
        weights[row + last] <<= tail / total


@kernel()
def softmax_kernel(x: GMTensor, y: GMTensor, M: Var, N: Var):
    width = Align64(N)
    scores = DBuff(DT.float, [ROWS, width], Position.UB)
    weights = DBuff(DT.float, [ROWS, width], Position.UB)
    step = Var(0)
    with auto_sync():
        for top in range(GetVecIdx() * ROWS, M, GetVecNum() * ROWS):
            bottom = Min(top + ROWS, M)
            scores[step] <<= x[top:bottom, :]
            softmax_rows(weights[step], scores[step], width, N)
            y[top:bottom, :] <<= weights[step]
            step += 1
    return y


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    for m, n in [(64, 1024), (1, 1), (37, 531), (2500, 100)]:
        x = 5 * rng.standard_normal((m, n), np.float32)
        y = OpExec(softmax_kernel, simulator=True)(x, np.empty_like(x), m, n)
        powers = np.exp(x.astype(np.float64) - x.max(axis=1, keepdims=True))
        np.testing.assert_allclose(y, powers / powers.sum(axis=1, keepdims=True), rtol=1e-5)
