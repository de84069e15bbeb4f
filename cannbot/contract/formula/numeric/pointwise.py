"""Functions of single elements."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from cannbot.contract.formula.numeric.casts import Array

_SELU_SCALE = 1.0507009873554805
_SELU_ALPHA = 1.6732632423543772


def _from_math(function: Callable[[float], float]) -> Callable[[Array], Array]:
    return lambda x: np.fromiter(map(function, x.ravel().tolist()), np.float64, x.size).reshape(x.shape)


_erfc = _from_math(math.erfc)


def _sigmoid(x: Array) -> Any:
    return 1 / (1 + np.exp(-x))


def _gelu(x: Array, approximate: str) -> Any:
    if approximate == "tanh":
        return x * _sigmoid(math.sqrt(8 / math.pi) * (x + 0.044715 * x * x * x))
    return x / 2 * _erfc(-x / math.sqrt(2))


def _elu(x: Array, alpha: float) -> Array:
    return np.where(x > 0, x, alpha * np.expm1(x))


def _power(base: Array, exponent: Array) -> Any:
    if base.dtype.kind == "f":
        return base**exponent
    whole = base ** np.where(exponent < 0, exponent % 2, exponent)
    return np.where((exponent < 0) & (np.abs(base) != 1), 0, whole)


def _trunc_divide(x: Array, y: Array) -> Any:
    return np.trunc(x / y) if x.dtype.kind == "f" else (x - np.fmod(x, y)) // y


_SAME_NAME = (
    "abs sign floor ceil trunc square exp exp2 expm1 log log2 log10 log1p sqrt reciprocal sin cos tan asin "
    "acos atan sinh cosh tanh asinh acosh atanh isnan isinf isfinite add maximum minimum floor_divide "
    "remainder fmod atan2 logaddexp hypot copysign logical_not logical_and logical_or logical_xor "
    "bitwise_not bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift where"
)
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in _SAME_NAME.split()},
    "neg": np.negative,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "trunc_divide": _trunc_divide,
    "pow": _power,
    "eq": np.equal,
    "ne": np.not_equal,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
    "round": np.round,
    "sign": lambda x: (x > 0).astype(np.int64) - (x < 0),  # PyTorch's sign of NaN is 0
    "frac": lambda x: x - np.trunc(x),
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "xlogy": lambda x, y: np.where(x == 0, 0, x * np.log(y)),
    "erf": _from_math(math.erf),
    "erfc": _erfc,
    "tril": lambda x, diagonal: np.tril(x, diagonal),
    "triu": lambda x, diagonal: np.triu(x, diagonal),
    "relu": lambda x: np.maximum(x, 0),
    "relu6": lambda x: np.clip(x, 0, 6),
    "leaky_relu": lambda x, negative_slope: np.where(x > 0, x, x * negative_slope),
    "elu": _elu,
    "selu": lambda x: _SELU_SCALE * _elu(x, _SELU_ALPHA),
    "gelu": _gelu,
    "sigmoid": _sigmoid,
    "logsigmoid": lambda x: -np.logaddexp(0, -x),
    "silu": lambda x: x * _sigmoid(x),
    "mish": lambda x: x * np.tanh(np.logaddexp(0, x)),
    "softplus": lambda x, beta, threshold: np.where(
        x * beta > threshold, x, np.logaddexp(0, x * beta) / beta
    ),
    "softsign": lambda x: x / (1 + np.abs(x)),
    "tanhshrink": lambda x: x - np.tanh(x),
    "hardsigmoid": lambda x: np.clip(x + 3, 0, 6) / 6,
    "hardswish": lambda x: x * np.clip(x + 3, 0, 6) / 6,
}
