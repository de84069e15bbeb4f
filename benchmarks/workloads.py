"""The workloads: their inputs, the NumPy floor, and the kernel that does each."""

import runpy
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from cannbot.a2 import OpExec
from cannbot.catalog.examples import find_example
from cannbot.lang.kernel import Kernel


def softmax(x):
    powers = x - x.max(axis=-1, keepdims=True)
    np.exp(powers, out=powers)
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers


def attention(q, k, v):
    scale = q.shape[-1] ** -0.5
    return np.stack([softmax(q[head] * scale @ k[head].T) @ v[head] for head in range(len(q))])


@dataclass(frozen=True)
class Workload:
    example: str
    shapes: tuple[tuple[int, ...], ...]
    #: The shapes for eight times the work.
    larger: tuple[tuple[int, ...], ...]
    dtype: type
    formula: Callable
    #: The output placeholder and the scalars, from the inputs.
    rest: Callable
    tolerance: float

    def inputs(self, is_larger=False):
        rng = np.random.default_rng(0)
        shapes = self.larger if is_larger else self.shapes
        return [rng.standard_normal(shape, np.float32).astype(self.dtype, copy=False) for shape in shapes]

    def launcher(self, device: str, inputs, file: Path | None = None):
        names = runpy.run_path(str(file or find_example(self.example, device)))
        (kernel,) = (value for value in names.values() if isinstance(value, Kernel))
        return partial(OpExec(kernel, simulator=True), *inputs, *self.rest(*inputs))


WORKLOADS = {
    "matmul": Workload(
        "matmul",
        ((2048, 2048),) * 2,
        ((4096, 4096),) * 2,
        np.float16,
        lambda x, w: x @ w.T,
        lambda x, w: (np.empty((len(x), len(w)), np.float32), len(x), len(w), x.shape[1]),
        1e-3,
    ),
    "attention": Workload(
        "flash_attention",
        ((4, 1024, 128),) * 3,
        ((32, 1024, 128),) * 3,
        np.float16,
        attention,
        lambda q, k, v: (np.empty(q.shape, np.float32), len(q), q.shape[1], k.shape[1]),
        1e-3,
    ),
    "softmax": Workload(
        "softmax",
        ((4096, 1024),),
        ((32768, 1024),),
        np.float32,
        softmax,
        lambda x: (np.empty_like(x), *x.shape),
        1e-6,
    ),
}
