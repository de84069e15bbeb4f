"""Functions that look along axes: reductions, norms, sorts and products."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cannbot.contract.formula.numeric.casts import Array

Axes = tuple[int, ...]

#: Sums of products below this are exact in float64, where BLAS is far faster than integer loops.
_EXACT = 2**53


def _folding(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x, axes, keepdim: function(x, axis=axes, keepdims=keepdim)


def _searching(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x, axes, keepdim: function(x, axis=axes[0] if len(axes) == 1 else None, keepdims=keepdim)


def _scanning(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x, axes: function(x, axis=axes[0]) if axes else x


def _centred(x: Array, axes: Axes) -> Any:
    return x - x.mean(axes, keepdims=True)


def _var(x: Array, axes: Axes, keepdim: bool, correction: float) -> Any:
    squares = np.square(_centred(x, axes)).sum(axes, keepdims=keepdim)
    return squares / max(x.size // max(squares.size, 1) - correction, 0)


def _norm(x: Array, axes: Axes, keepdim: bool, p: float) -> Any:
    if np.isinf(p):
        return (np.max if p > 0 else np.min)(np.abs(x), axis=axes, keepdims=keepdim)
    if p == 0:
        return (x != 0).sum(axes, keepdims=keepdim)
    return (np.abs(x) ** p).sum(axes, keepdims=keepdim) ** (1 / p)


def _logsumexp(x: Array, axes: Axes, keepdim: bool) -> Any:
    peak = x.max(axes, keepdims=True)
    peak = np.where(np.isinf(peak), 0, peak)
    total = np.log(np.exp(x - peak).sum(axes, keepdims=True)) + peak
    return total if keepdim else np.squeeze(total, axes)


def _softmax(x: Array, axes: Axes) -> Any:
    weights = np.exp(x - x.max(axes, keepdims=True))
    return weights / weights.sum(axes, keepdims=True)


def _log_softmax(x: Array, axes: Axes) -> Any:
    shifted = x - x.max(axes, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axes, keepdims=True))


def _rms_norm(x: Array, axes: Axes, eps: float) -> Any:
    return x / np.sqrt(np.square(x).mean(axes, keepdims=True) + eps)


def _standardised(x: Array, axes: Axes, eps: float) -> Any:
    return _rms_norm(_centred(x, axes), axes, eps)


def _group_norm(x: Array, groups: int, eps: float) -> Any:
    return _standardised(x.reshape(len(x), groups, -1), (2,), eps).reshape(x.shape)


def _order(x: Array, axis: int, k: int, descending: bool) -> Any:
    """Equal values keep their order, and NaN counts as the largest."""
    if descending:
        order = x.shape[axis] - 1 - np.flip(np.argsort(np.flip(x, axis), axis, kind="stable"), axis)
    else:
        order = np.argsort(x, axis, kind="stable")
    return order.take(np.arange(k), axis)


def _sorted(x: Array, axis: int, k: int, descending: bool) -> Array:
    return np.take_along_axis(x, _order(x, axis, k, descending), axis)


def _matmul(left: Array, right: Array) -> Any:
    if left.dtype.kind == "i":
        wide = left.astype(np.float64), right.astype(np.float64)
        if np.abs(wide[0]).max(initial=0) * np.abs(wide[1]).max(initial=0) * left.shape[-1] < _EXACT:
            return wide[0] @ wide[1]
    return left @ right


def _attention(
    q: Array, k: Array, v: Array, mask: Array | None = None, *, scale: float, is_causal: bool
) -> Any:
    scores = q @ k.swapaxes(-1, -2) * scale
    if is_causal:
        mask = np.tri(*scores.shape[-2:], dtype=np.bool_)
    if mask is not None:
        scores = np.where(mask, scores, -np.inf) if mask.dtype == np.bool_ else scores + mask
    # PyTorch gives zeros for a query that may see no key.
    return np.where(np.isneginf(scores).all(-1, keepdims=True), 0, _softmax(scores, (-1,))) @ v


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: _folding(getattr(np, name)) for name in ("sum", "prod", "mean", "amax", "amin", "any", "all")},
    **{name: _searching(getattr(np, name)) for name in ("argmax", "argmin")},
    **{name: _scanning(getattr(np, name)) for name in ("cumsum", "cumprod")},
    **dict.fromkeys(("layer_norm", "batch_norm", "instance_norm"), _standardised),
    **dict.fromkeys(("topk", "sort"), _sorted),
    **dict.fromkeys(("argtopk", "argsort"), _order),
    "var": _var,
    "std": lambda x, **options: np.sqrt(_var(x, **options)),
    "norm": _norm,
    "logsumexp": _logsumexp,
    "softmax": _softmax,
    "log_softmax": _log_softmax,
    "rms_norm": _rms_norm,
    "group_norm": _group_norm,
    "matmul": _matmul,
    "einsum": lambda *operands, equation: np.einsum(equation, *operands, optimize=True),
    "attention": _attention,
}
