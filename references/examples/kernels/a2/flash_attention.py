"""out = softmax(q @ k.T / sqrt(D)) @ v in float16, for any number of heads, queries and keys; D = 128.

Online softmax, cube-vec-cube-vec. Each round scores one tile of keys and finishes the tile before it,
so the cube stays a step ahead of the lanes. Every hand-over goes through two slots of a GM workspace.
"""

import numpy as np

from cannbot.a2 import *

D = TILE = 128
HALF = TILE // 2  # the rows of one lane, which is also one repeat of floats
MASKED = -1e30


@func()
def apply_to_rows(apply, tile: Tensor, row: Tensor, spread: Tensor):
    """tile[r, :] = apply(tile[r, :], row[r])"""
    brcb(spread, row)
    for col in unroll(0, TILE, HALF):
        apply(tile[:, col : col + HALF], tile[:, col : col + HALF], spread)


@kernel()
def flash_attention_kernel(q: GMTensor, k: GMTensor, v: GMTensor, out: GMTensor, H: Var, Q: Var, KV: Var):
    scores_gm = split_workspace(DT.float, [GetCubeNum(), 2, TILE, TILE])
    weights_gm = split_workspace(DT.half, [GetCubeNum(), 2, TILE, TILE])
    mixed_gm = split_workspace(DT.float, [GetCubeNum(), 2, TILE, D])
    scores_lock = CvMutex(0, src_end_pipe=Pipe.FIX, dst_end_pipe=Pipe.MTE2)
    weights_lock = VcMutex(1, src_end_pipe=Pipe.MTE3, dst_end_pipe=Pipe.MTE2)
    mixed_lock = CvMutex(2, src_end_pipe=Pipe.FIX, dst_end_pipe=Pipe.MTE2)

    q_l1 = Tensor(DT.half, [TILE, D], Position.L1)
    k_l1 = DBuff(DT.half, [TILE, D], Position.L1)
    v_l1 = DBuff(DT.half, [TILE, D], Position.L1)
    weights_l1 = DBuff(DT.half, [TILE, TILE], Position.L1)
    scores_l0c = Tensor(DT.float, [TILE, TILE], Position.L0C)
    mixed_l0c = Tensor(DT.float, [TILE, D], Position.L0C)

    scores = Tensor(DT.float, [HALF, TILE], Position.UB)
    weights = Tensor(DT.half, [HALF, TILE], Position.UB)
    mixed = Tensor(DT.float, [HALF, D], Position.UB)
    total = Tensor(DT.float, [HALF, D], Position.UB)
    result = Tensor(DT.half, [HALF, D], Position.UB)
    folded = Tensor(DT.float, [HALF, HALF], Position.UB)
    spread = Tensor(DT.float, [HALF, 8], Position.UB)
    peak = Tensor(DT.float, [1, HALF], Position.UB)
    norm = Tensor(DT.float, [1, HALF], Position.UB)
    row = Tensor(DT.float, [1, HALF], Position.UB)
    decay = DBuff(DT.float, [1, HALF], Position.UB)

    core, mine = GetCubeIdx(), GetSubBlockIdx() * HALF
    scored, finished = Var(0), Var(0)
    q_tiles = CeilDiv(Q, TILE)
    with auto_sync():
        for job in range(core, H * q_tiles, GetCubeNum()):
            head, top = job // q_tiles, job % q_tiles * TILE
            q_l1 <<= q[head, top : Min(top + TILE, Q), :]
            dup(peak, MASKED)
            dup(norm, 0.0)
            dup(total, 0.0)
            for first in range(0, KV + TILE, TILE):
                if first < KV:
                    keys = Min(TILE, KV - first)
                    k_l1[scored] <<= k[head, first : first + keys, :]
                    matmul(scores_l0c, q_l1, k_l1[scored])
                    scores_lock.lock()
                    scores_gm[core, scored % 2, :, :] <<= scores_l0c
                    scores_lock.ready()

                    scores_lock.wait()
                    scores <<= scores_gm[core, scored % 2, mine : mine + HALF, :]
                    scores_lock.free()
                    scores <<= scores * D**-0.5
                    for col in range(keys // HALF * HALF, TILE, HALF):
                        set_mask(0, Var(-1, DT.int64) << Max(keys - col, 0))
                        dup(scores[:, col : col + HALF], MASKED)
                        reset_mask()
                    vmax(folded, scores[:, :HALF], scores[:, HALF:])
                    cmax(row, folded)
                    vmax(row, row, peak)
                    decay[scored] <<= peak - row
                    decay[scored] <<= decay[scored].exp()
                    peak <<= row
                    apply_to_rows(sub, scores, peak, spread)
                    scores <<= scores.exp()
                    add(folded, scores[:, :HALF], scores[:, HALF:])
                    cadd(row, folded)
                    muladddst(row, norm, decay[scored])
                    norm <<= row
                    cast(weights, scores, round_mode=RoundMode.TO_EVEN)
                    weights_lock.lock()
                    weights_gm[core, scored % 2, mine : mine + HALF, :] <<= weights
                    weights_lock.ready()
                    scored += 1

                if first > 0:
                    earlier = first - TILE
                    depth = Min(TILE, KV - earlier)
                    v_l1[finished] <<= v[head, earlier : earlier + depth, :]
                    weights_lock.wait()
                    weights_l1[finished] <<= weights_gm[core, finished % 2, :, :]
                    weights_lock.free()
                    matmul(mixed_l0c, weights_l1[finished], v_l1[finished].T, k=depth)
                    mixed_lock.lock()
                    mixed_gm[core, finished % 2, :, :] <<= mixed_l0c
                    mixed_lock.ready()

                    mixed_lock.wait()
                    mixed <<= mixed_gm[core, finished % 2, mine : mine + HALF, :]
                    mixed_lock.free()
                    apply_to_rows(mul, total, decay[finished], spread)
                    total <<= total + mixed
                    finished += 1

            apply_to_rows(div, total, norm, spread)
            cast(result, total, round_mode=RoundMode.TO_EVEN)
            if top + mine < Q:
                out[head, top + mine : Min(top + mine + HALF, Q), :] <<= result
    return out


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    for heads, queries, keys in [(2, 256, 512), (1, 1, 1), (3, 200, 333), (35, 130, 150)]:
        q, k, v = (rng.standard_normal((heads, n, D)).astype(np.float16) for n in (queries, keys, keys))
        launch = OpExec(flash_attention_kernel, simulator=True)
        out = launch(q, k, v, np.empty_like(q), heads, queries, keys)
        scores = q.astype(np.float64) @ k.astype(np.float64).transpose(0, 2, 1) * D**-0.5
        weights = np.exp(scores - scores.max(axis=2, keepdims=True))
        expected = weights / weights.sum(axis=2, keepdims=True) @ v.astype(np.float64)
        np.testing.assert_allclose(out, expected, rtol=1e-3, atol=5e-4)
