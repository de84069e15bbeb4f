"""y = softmax(x, dim=-1) in float32, for any M and N up to 1024: masks, strides and row statistics."""

import numpy as np

from cannbot.a2 import *

ROWS = 16
LANES = 64
LOWEST = -3e38


@func()
def reduce_rows(reduce, spread: Tensor, tile: Tensor, parts: Tensor, row: Tensor, chunks: Var):
    """Leaves each row's result in all of one block of `spread`."""
    reduce(parts, tile, count=ROWS * chunks * LANES)
    reduce(row, parts, repeat=ROWS, src_rep_stride=chunks // 8, count_per_rep=chunks)
    brcb(spread, row)


@func()
def apply_to_rows(apply, dst: Tensor, tile: Tensor, spread: Tensor, blocks: Var):
    """A repeat's blocks go down the rows and the repeats along them, so each row meets its own block."""
    for top in unroll(0, ROWS, 8):
        apply(
            dst[top:, :], tile[top:, :], spread[top:, :], blocks,
            dst_blk_stride=blocks, src1_blk_stride=blocks, src2_blk_stride=1,
            dst_rep_stride=1, src1_rep_stride=1, src2_rep_stride=0,
        )  # fmt: skip


@kernel()
def softmax_kernel(x: GMTensor, y: GMTensor, M: Var, N: Var):
    # With 8 chunks to a row, or 16, each row's partial results start on a block.
    width = CeilDiv(N, 8 * LANES) * 8 * LANES
    chunks, blocks = width // LANES, width // 8
    # One slot each is enough: the next load starts as soon as `sub` has read this tile.
    tile = Tensor(DT.float, [ROWS, width], Position.UB)
    result = Tensor(DT.float, [ROWS, width], Position.UB)
    parts = Tensor(DT.float, [ROWS, chunks], Position.UB)
    row = Tensor(DT.float, [1, ROWS], Position.UB)
    spread = Tensor(DT.float, [ROWS, 8], Position.UB)
    with auto_sync():
        for top in range(GetVecIdx() * ROWS, M, GetVecNum() * ROWS):
            bottom = Min(top + ROWS, M)
            tile <<= x[top:bottom, :]
            for col in range(N // LANES * LANES, width, LANES):
                set_mask(0, Var(-1, DT.int64) << Max(N - col, 0))
                dup(tile[:, col : col + LANES], LOWEST)
                reset_mask()
            reduce_rows(cmax, spread, tile, parts, row, chunks)
            apply_to_rows(sub, result, tile, spread, blocks)
            exp(result, result, count=ROWS * width)
            reduce_rows(cadd, spread, result, parts, row, chunks)
            apply_to_rows(div, result, result, spread, blocks)
            y[top:bottom, :] <<= result
    return y


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    for m, n in [(64, 1024), (1, 1), (37, 531), (2500, 100)]:
        x = 5 * rng.standard_normal((m, n), np.float32)
        y = OpExec(softmax_kernel, simulator=True)(x, np.empty_like(x), m, n)
        powers = np.exp(x.astype(np.float64) - x.max(axis=1, keepdims=True))
        np.testing.assert_allclose(y, powers / powers.sum(axis=1, keepdims=True), rtol=1e-5)
