"""out = softmax(q @ k.T / sqrt(D)) @ v in float16, for any number of heads, queries and keys; D = 128.

Online softmax, cube-vec-cube-vec. Each round scores one tile of keys and finishes the tile before it,
so the cube stays a step ahead of the lanes. Every hand-over goes through two slots of a GM workspace.
"""

import numpy as np

from cannbot.a2 import *

D = TILE = 128
KEYS = 256  # to a round
HALF = TILE // 2  # the rows of one lane, which is also one repeat of floats
MASKED = -1e30


@func()
def apply_to_rows(apply, tile: Tensor, row: Tensor, spread: Tensor):
    """tile[r, :] = apply(tile[r, :], row[r])"""
    brcb(spread, row)
    for col in unroll(0, tile.shape[1], HALF):
        apply(tile[:, col : col + HALF], tile[:, col : col + HALF], spread)


@func()
def reduce_rows(fold, reduce, row: Tensor, tile: Tensor, folded: Tensor):
    """A reduction gives one result for each repeat, so fold each row into one repeat first."""
    for col in unroll(HALF, KEYS, HALF):
        fold(folded, tile[:, :HALF] if col == HALF else folded, tile[:, col : col + HALF])
    reduce(row, folded)


@kernel()
def flash_attention_kernel(q: GMTensor, k: GMTensor, v: GMTensor, out: GMTensor, H: Var, Q: Var, KV: Var):
    scores_gm = split_workspace(DT.float, [GetCubeNum(), 2, TILE, KEYS])
    weights_gm = split_workspace(DT.half, [GetCubeNum(), 2, TILE, KEYS])
    mixed_gm = split_workspace(DT.float, [GetCubeNum(), 2, TILE, D])
    scores_lock = CvMutex(0, src_end_pipe=Pipe.FIX, dst_end_pipe=Pipe.MTE2)
    weights_lock = VcMutex(1, src_end_pipe=Pipe.MTE3, dst_end_pipe=Pipe.MTE2)
    mixed_lock = CvMutex(2, src_end_pipe=Pipe.FIX, dst_end_pipe=Pipe.MTE2)

    q_l1 = Tensor(DT.half, [TILE, D], Position.L1)
    k_l1 = DBuff(DT.half, [KEYS, D], Position.L1)
    v_l1 = DBuff(DT.half, [KEYS, D], Position.L1)
    weights_l1 = DBuff(DT.half, [TILE, KEYS], Position.L1)
    product = DBuff(DT.float, [TILE, TILE], Position.L0C)

    scores = Tensor(DT.float, [HALF, KEYS], Position.UB)
    weights = Tensor(DT.half, [HALF, KEYS], Position.UB)
    mixed = Tensor(DT.float, [HALF, D], Position.UB)
    total = Tensor(DT.float, [HALF, D], Position.UB)
    folded = Tensor(DT.float, [HALF, HALF], Position.UB)
    spread = Tensor(DT.float, [HALF, 8], Position.UB)
    peak = Tensor(DT.float, [1, HALF], Position.UB)
    norm = Tensor(DT.float, [1, HALF], Position.UB)
    row = Tensor(DT.float, [1, HALF], Position.UB)
    decay = DBuff(DT.float, [1, HALF], Position.UB)

    core, mine = GetCubeIdx(), GetSubBlockIdx() * HALF
    scored, finished, products = Var(0), Var(0), Var(0)
    q_tiles = CeilDiv(Q, TILE)
    with auto_sync():
        for job in range(core, H * q_tiles, GetCubeNum()):
            head, top = job // q_tiles, job % q_tiles * TILE
            q_l1 <<= q[head, top : Min(top + TILE, Q), :]
            dup(peak, MASKED)
            dup(norm, 0.0)
            dup(total, 0.0)
            for first in range(0, KV + KEYS, KEYS):
                if first < KV:
                    keys = Min(KEYS, KV - first)
                    k_l1[scored] <<= k[head, first : first + keys, :]
                    scores_lock.lock()
                    for col in range(0, keys, TILE):
                        matmul(product[products], q_l1, k_l1[scored][col : col + TILE, :])
                        scores_gm[core, scored % 2, :, col : col + TILE] <<= product[products]
                        products += 1
                    scores_lock.ready()

                    scores_lock.wait()
                    scores <<= scores_gm[core, scored % 2, mine : mine + HALF, :]
                    scores_lock.free()
                    muls(scores, scores, D**-0.5, count=HALF * KEYS)
                    for col in range(keys // HALF * HALF, KEYS, HALF):
                        set_mask(0, Var(-1, DT.int64) << Max(keys - col, 0))
                        dup(scores[:, col : col + HALF], MASKED)
                        reset_mask()
                    reduce_rows(vmax, cmax, row, scores, folded)
                    vmax(row, row, peak)
                    decay[scored] <<= peak - row
                    decay[scored] <<= decay[scored].exp()
                    peak <<= row
                    apply_to_rows(sub, scores, peak, spread)
                    exp(scores, scores, count=HALF * KEYS)
                    reduce_rows(add, cadd, row, scores, folded)
                    muladddst(row, norm, decay[scored])
                    norm <<= row
                    cast(weights, scores, round_mode=RoundMode.TO_EVEN, count=HALF * KEYS)
                    weights_lock.lock()
                    weights_gm[core, scored % 2, mine : mine + HALF, :] <<= weights
                    weights_lock.ready()
                    scored += 1

                if first > 0:
                    earlier = first - KEYS
                    depth = Min(KEYS, KV - earlier)
                    v_l1[finished] <<= v[head, earlier : earlier + depth, :]
                    weights_lock.wait()
                    weights_l1[finished] <<= weights_gm[core, finished % 2, :, :]
                    weights_lock.free()
                    matmul(product[products], weights_l1[finished], v_l1[finished].T, k=depth, splitk=TILE)
                    mixed_lock.lock()
                    mixed_gm[core, finished % 2, :, :] <<= product[products]
                    mixed_lock.ready()
                    products += 1

                    mixed_lock.wait()
                    mixed <<= mixed_gm[core, finished % 2, mine : mine + HALF, :]
                    mixed_lock.free()
                    apply_to_rows(mul, total, decay[finished], spread)
                    total <<= total + mixed
                    finished += 1

            apply_to_rows(div, total, norm, spread)
            result = weights[:, :D]
            for col in unroll(0, D, HALF):
                cast(result[:, col : col + HALF], total[:, col : col + HALF], round_mode=RoundMode.TO_EVEN)
            if top + mine < Q:
                out[head, top + mine : Min(top + mine + HALF, Q), :] <<= result
    return out


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    for heads, queries, keys in [(2, 256, 1024), (1, 1, 1), (3, 200, 333), (35, 130, 300)]:
        q, k, v = (rng.standard_normal((heads, n, D)).astype(np.float16) for n in (queries, keys, keys))
        launch = OpExec(flash_attention_kernel, simulator=True)
        out = launch(q, k, v, np.empty_like(q), heads, queries, keys)
        scores = q.astype(np.float64) @ k.astype(np.float64).transpose(0, 2, 1) * D**-0.5
        weights = np.exp(scores - scores.max(axis=2, keepdims=True))
        expected = weights / weights.sum(axis=2, keepdims=True) @ v.astype(np.float64)
        np.testing.assert_allclose(out, expected, rtol=1e-3, atol=5e-4)
