"""out = softmax(q @ k.T / sqrt(D)) @ v, float16 in and float32 out, for any heads, queries and keys.

Online softmax, cube-vec-cube-vec. Each round scores one tile of keys and finishes the tile before it,
so the cube stays a step ahead of the lanes. Every hand-over goes through a GM workspace.

Scores are laid out [key, query]. A lane's 64 queries then fill one repeat, so every statistic is
lane-wise, and a short last tile only has fewer rows.
"""

import numpy as np

from cannbot.a2 import *

D = QUERIES = 128
KEYS = 256  # to a round
HALF = QUERIES // 2
LOWEST = -1e30


@func()
def fold_keys(fold, row: Tensor, scores: Tensor, keys: Var):
    """row = fold(scores[key], row) for each key. Only the second source may be the result."""
    fold(row, scores, row, dst_rep_stride=0, src2_rep_stride=0, count=keys * HALF)


@func()
def apply_by_query(apply, total: Tensor, row: Tensor, spread: Tensor):
    """total[query, :] = apply(total[query, :], row[query])"""
    brcb(spread, row)
    for col in unroll(0, D, HALF):
        apply(total[:, col : col + HALF], total[:, col : col + HALF], spread)


@kernel()
def flash_attention_kernel(q: GMTensor, k: GMTensor, v: GMTensor, out: GMTensor, H: Var, Q: Var, KV: Var):
    scores_gm = split_workspace(DT.float, [GetCubeNum(), 2, KEYS, QUERIES])
    weights_gm = split_workspace(DT.half, [GetCubeNum(), 2, KEYS, QUERIES])
    mixed_gm = split_workspace(DT.float, [GetCubeNum(), 2, QUERIES, D])
    scores_lock = CvMutex(0, src_end_pipe=Pipe.FIX, dst_end_pipe=Pipe.MTE2)
    weights_lock = VcMutex(1, src_end_pipe=Pipe.MTE3, dst_end_pipe=Pipe.MTE2)
    mixed_lock = CvMutex(2, src_end_pipe=Pipe.FIX, dst_end_pipe=Pipe.MTE2)

    q_l1 = Tensor(DT.half, [QUERIES, D], Position.L1)
    k_l1 = DBuff(DT.half, [KEYS, D], Position.L1)
    v_l1 = DBuff(DT.half, [KEYS, D], Position.L1)
    weights_l1 = DBuff(DT.half, [KEYS, QUERIES], Position.L1)
    product = Tensor(DT.float, [KEYS, QUERIES], Position.L0C)  # all of L0C, so both matmuls share it

    scores = Tensor(DT.float, [KEYS, HALF], Position.UB)
    weights = Tensor(DT.half, [KEYS, HALF], Position.UB)
    mixed = Tensor(DT.float, [HALF, D], Position.UB)
    total = Tensor(DT.float, [HALF, D], Position.UB)
    spread = Tensor(DT.float, [HALF, 8], Position.UB)
    peak = Tensor(DT.float, [1, HALF], Position.UB)
    norm = Tensor(DT.float, [1, HALF], Position.UB)
    decays = DBuff(DT.float, [1, HALF], Position.UB)

    core, mine = GetCubeIdx(), GetSubBlockIdx() * HALF
    scored, finished = Var(0), Var(0)
    q_tiles = CeilDiv(Q, QUERIES)
    with auto_sync():
        for job in range(core, H * q_tiles, GetCubeNum()):
            head, top = job // q_tiles, job % q_tiles * QUERIES
            q_l1 <<= q[head, top : Min(top + QUERIES, Q), :]
            dup(peak, LOWEST)
            dup(norm, 0.0)
            dup(total, 0.0)
            for first in range(0, KV + KEYS, KEYS):
                if first < KV:
                    keys = Min(KEYS, KV - first)
                    k_l1[scored] <<= k[head, first : first + keys, :]
                    matmul(product, k_l1[scored], q_l1, splitk=64)
                    scores_lock.lock()
                    scores_gm[core, scored % 2, :keys, :] <<= product
                    scores_lock.ready()

                    scores_lock.wait()
                    scores <<= scores_gm[core, scored % 2, :keys, mine : mine + HALF]
                    scores_lock.free()
                    count, decay = keys * HALF, decays[scored]
                    muls(scores, scores, D**-0.5, count=count)
                    decay <<= peak
                    fold_keys(vmax, peak, scores, keys)
                    decay <<= decay - peak
                    decay <<= decay.exp()
                    sub(scores, scores, peak, src2_rep_stride=0, count=count)
                    exp(scores, scores, count=count)
                    norm <<= norm * decay
                    fold_keys(add, norm, scores, keys)
                    cast(weights, scores, round_mode=RoundMode.TO_EVEN, count=count)
                    weights_lock.lock()
                    weights_gm[core, scored % 2, :keys, mine : mine + HALF] <<= weights
                    weights_lock.ready()
                    scored += 1

                if first > 0:
                    earlier = first - KEYS
                    depth = Min(KEYS, KV - earlier)
                    v_l1[finished] <<= v[head, earlier : earlier + depth, :]
                    weights_lock.wait()
                    weights_l1[finished] <<= weights_gm[core, finished % 2, :depth, :]
                    weights_lock.free()
                    matmul(product, weights_l1[finished].T, v_l1[finished].T, k=depth, splitk=128)
                    mixed_lock.lock()
                    mixed_gm[core, finished % 2, :, :] <<= product
                    mixed_lock.ready()

                    mixed_lock.wait()
                    mixed <<= mixed_gm[core, finished % 2, mine : mine + HALF, :]
                    mixed_lock.free()
                    apply_by_query(mul, total, decays[finished], spread)
                    total <<= total + mixed
                    finished += 1

            apply_by_query(div, total, norm, spread)
            if top + mine < Q:
                out[head, top + mine : Min(top + mine + HALF, Q), :] <<= total
    return out


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    for heads, queries, keys in [(2, 256, 1024), (1, 1, 1), (3, 200, 333), (35, 130, 300)]:
        q, k, v = (rng.standard_normal((heads, n, D)).astype(np.float16) for n in (queries, keys, keys))
        launch = OpExec(flash_attention_kernel, simulator=True)
        out = launch(q, k, v, np.empty(q.shape, np.float32), heads, queries, keys)
        scores = q.astype(np.float64) @ k.astype(np.float64).transpose(0, 2, 1) * D**-0.5
        weights = np.exp(scores - scores.max(axis=2, keepdims=True))
        expected = weights / weights.sum(axis=2, keepdims=True) @ v.astype(np.float64)
        np.testing.assert_allclose(out, expected, rtol=1e-3, atol=5e-4)
