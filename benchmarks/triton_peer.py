"""The same workloads on Triton's interpreter, which checks no races. Needs `pip install triton torch`."""

import os

os.environ["TRITON_INTERPRET"] = "1"

import torch
import triton
import triton.language as tl


@triton.jit
def _matmul(x, w, z, N: tl.constexpr, K: tl.constexpr):
    rows = tl.program_id(0) * 128 + tl.arange(0, 128)
    cols = tl.program_id(1) * 256 + tl.arange(0, 256)
    depth = tl.arange(0, 64)
    left, right = x + rows[:, None] * K + depth[None, :], w + cols[None, :] * K + depth[:, None]
    total = tl.zeros((128, 256), tl.float32)
    for _ in range(K // 64):
        total = tl.dot(tl.load(left), tl.load(right), total)
        left += 64
        right += 64
    tl.store(z + rows[:, None] * N + cols[None, :], total)


@triton.jit
def _attention(q, k, v, out, S: tl.constexpr, D: tl.constexpr, SCALE: tl.constexpr):
    tile = tl.program_id(0) * S * D + tl.arange(0, 128)[:, None] * D + tl.arange(0, D)[None, :]
    own = tile + tl.program_id(1) * 128 * D
    queries = tl.load(q + own)
    peak, norm = tl.full((128,), -1e30, tl.float32), tl.zeros((128,), tl.float32)
    total = tl.zeros((128, D), tl.float32)
    for _ in range(S // 128):
        scores = tl.dot(queries, tl.trans(tl.load(k + tile))) * SCALE
        higher = tl.maximum(peak, tl.max(scores, 1))
        weights, decay = tl.exp(scores - higher[:, None]), tl.exp(peak - higher)
        total = tl.dot(weights.to(tl.float16), tl.load(v + tile), total * decay[:, None])
        peak, norm = higher, norm * decay + tl.sum(weights, 1)
        tile += 128 * D
    tl.store(out + own, total / norm[:, None])


@triton.jit
def _softmax(x, y, N: tl.constexpr):
    tile = (tl.program_id(0) * 8 + tl.arange(0, 8))[:, None] * N + tl.arange(0, N)[None, :]
    values = tl.load(x + tile)
    powers = tl.exp(values - tl.max(values, 1)[:, None])
    tl.store(y + tile, powers / tl.sum(powers, 1)[:, None])


def launcher(name, inputs):
    tensors, shape = [torch.from_numpy(x) for x in inputs], inputs[0].shape
    out = torch.empty(shape, dtype=torch.float32)

    def launch():
        if name == "matmul":
            _matmul[shape[0] // 128, shape[0] // 256](*tensors, out, *shape)
        elif name == "attention":
            _attention[shape[0], shape[1] // 128](*tensors, out, *shape[1:], shape[2] ** -0.5)
        else:
            _softmax[(shape[0] // 8,)](*tensors, out, shape[1])
        return out.numpy()

    return launch
