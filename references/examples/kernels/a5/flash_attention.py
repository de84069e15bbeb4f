"""out = softmax(q @ k.T / sqrt(D)) @ v, float16 in and float32 out, for any heads, queries and keys.

Online softmax, cube-vec-cube-vec. Each round scores one tile of keys and finishes the tile before it,
so the cube stays a step ahead of the lanes. Nothing passes through GM: L0C goes to UB, and UB to L1.

Scores are laid out [key, query]. A lane's 64 queries then fill one register, so every statistic is
lane-wise, and a short last tile only has fewer rows.
"""

import numpy as np

from cannbot.a5 import *

D = QUERIES = 128
KEYS = 256  # to a round
HALF = QUERIES // 2
LOWEST = -1e30


@vf()
def start_queries(peaks: Tensor, norms: Tensor, total: Tensor):
    filler = Reg(DT.float)
    peaks <<= filler.fill(LOWEST)
    norms <<= filler.fill(0.0)
    for at in range(0, HALF * D, HALF):
        total[at] <<= filler


@vf()
def weigh(weights: Tensor, scores: Tensor, peaks: Tensor, norms: Tensor, decays: Tensor, keys: Var):
    """Turns scores into weights under the running maximum, and notes how much earlier sums must shrink."""
    value, earlier, peak, norm = Reg(DT.float), Reg(DT.float), Reg(DT.float), Reg(DT.float)
    earlier <<= peaks
    peak <<= earlier
    for at in range(0, keys * HALF, HALF):
        peak <<= peak.vmax(scores[at])
    value <<= ((earlier - peak) * D**-0.5).exp()
    decays <<= value
    norm <<= value * norms
    for at in range(0, keys * HALF, HALF):
        value <<= ((scores[at] - peak) * D**-0.5).exp()
        norm <<= norm + value
        weights[at] <<= value
    peaks <<= peak
    norms <<= norm


@vf()
def accumulate(total: Tensor, mixed: Tensor, decays: Tensor):
    row, more, decay = RegList(DT.float, 2), RegList(DT.float, 2), Reg(DT.float)
    for query in range(HALF):
        row <<= total[query * D]
        more <<= mixed[query * D]
        decay <<= decays[query].single()
        total[query * D] <<= row * decay + more


@vf()
def normalise(total: Tensor, norms: Tensor):
    row, norm = RegList(DT.float, 2), Reg(DT.float)
    for query in range(HALF):
        row <<= total[query * D]
        norm <<= norms[query].single()
        total[query * D] <<= row / norm


@kernel()
def flash_attention_kernel(q: GMTensor, k: GMTensor, v: GMTensor, out: GMTensor, H: Var, Q: Var, KV: Var):
    scores_lock = CvMutex(0, src_end_pipe=Pipe.FIX, dst_end_pipe=Pipe.V)
    weights_lock = VcMutex(1, src_end_pipe=Pipe.MTE3, dst_end_pipe=Pipe.MTE1)
    mixed_lock = CvMutex(2, depth=1, src_end_pipe=Pipe.FIX, dst_end_pipe=Pipe.V)

    q_l1 = Tensor(DT.half, [QUERIES, D], Position.L1)
    k_l1 = DBuff(DT.half, [KEYS, D], Position.L1)
    v_l1 = DBuff(DT.half, [KEYS, D], Position.L1)
    weights_l1 = DBuff(DT.half, [KEYS, QUERIES], Position.L1)
    scores_l0c = Tensor(DT.float, [KEYS, QUERIES], Position.L0C)
    mixed_l0c = DBuff(DT.float, [QUERIES, D], Position.L0C)

    scores = DBuff(DT.float, [KEYS, HALF], Position.UB)
    weights = Tensor(DT.half, [KEYS, HALF], Position.UB)
    mixed = Tensor(DT.float, [HALF, D], Position.UB)
    total = Tensor(DT.float, [HALF, D], Position.UB)
    peaks = Tensor(DT.float, [1, HALF], Position.UB)
    norms = Tensor(DT.float, [1, HALF], Position.UB)
    decays = DBuff(DT.float, [1, HALF], Position.UB)

    mine = GetSubBlockIdx() * HALF
    scored, finished = Var(0), Var(0)
    q_tiles = CeilDiv(Q, QUERIES)
    with auto_sync():
        for job in range(GetCubeIdx(), H * q_tiles, GetCubeNum()):
            head, top = job // q_tiles, job % q_tiles * QUERIES
            q_l1 <<= q[head, top : Min(top + QUERIES, Q), :]
            start_queries(peaks, norms, total)
            for first in range(0, KV + KEYS, KEYS):
                if first < KV:
                    keys = Min(KEYS, KV - first)
                    k_l1[scored] <<= k[head, first : first + keys, :]
                    matmul(scores_l0c, k_l1[scored], q_l1, splitk=64)
                    scores_lock.lock()
                    l0c_to_ub(scores[scored], scores_l0c, dual_mode=DualMode.SPLITN)
                    scores_lock.ready()

                    scores_lock.wait()
                    weigh(weights, scores[scored], peaks, norms, decays[scored], keys)
                    scores_lock.free()
                    weights_lock.lock()
                    weights_l1[scored][:, mine : mine + HALF] <<= weights
                    weights_lock.ready()
                    scored += 1

                if first > 0:
                    earlier = first - KEYS
                    depth = Min(KEYS, KV - earlier)
                    v_l1[finished] <<= v[head, earlier : earlier + depth, :]
                    weights_lock.wait()
                    matmul(mixed_l0c[finished], weights_l1[finished].T, v_l1[finished].T, k=depth, splitk=128)
                    weights_lock.free()
                    mixed_lock.lock()
                    mixed <<= mixed_l0c[finished]
                    mixed_lock.ready()

                    mixed_lock.wait()
                    accumulate(total, mixed, decays[finished])
                    mixed_lock.free()
                    finished += 1

            normalise(total, norms)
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
