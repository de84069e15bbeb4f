"""PyTorch's dtypes, and its rules for mixing them."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from cannbot.contract.formula.graph import Node
from cannbot.diagnostics import Fault

FLOAT_BITS = {
    "float8_e4m3fn": 8,
    "float8_e5m2": 8,
    "hifloat8": 8,
    "float16": 16,
    "bfloat16": 16,
    "float32": 32,
    "float64": 64,
}


class FloatFormat(NamedTuple):
    fraction_bits: int
    #: Of the smallest normal number.
    least_exponent: int
    largest: float


FLOAT_FORMATS = {
    "float8_e4m3fn": FloatFormat(3, -6, 448.0),
    "float8_e5m2": FloatFormat(2, -14, 57344.0),
    "float16": FloatFormat(10, -14, 65504.0),
    "bfloat16": FloatFormat(7, -126, (2 - 2.0**-7) * 2.0**127),
    "float32": FloatFormat(23, -126, (2 - 2.0**-23) * 2.0**127),
    "float64": FloatFormat(52, -1022, (2 - 2.0**-52) * 2.0**1023),
}
INT_BITS = {f"{sign}int{bits}": bits for sign in ("", "u") for bits in (8, 16, 32, 64)}

#: What `torch.NAME` means.
DTYPE_NAMES = {name: name for name in (*FLOAT_BITS, *INT_BITS, "bool")} | {
    "half": "float16",
    "float": "float32",
    "double": "float64",
    "short": "int16",
    "int": "int32",
    "long": "int64",
}

_NEVER_PROMOTED = {"float8_e4m3fn", "float8_e5m2", "hifloat8", "uint16", "uint32", "uint64"}


def is_float(dtype: str) -> bool:
    return dtype in FLOAT_BITS


def floating(dtype: str) -> str:
    return dtype if is_float(dtype) else "float32"


def result_dtype(operands: Sequence[Node]) -> str:
    """A 0-d tensor, and after it a Python number, counts only if its category is higher."""
    tiers: list[list[str]] = [[], [], []]
    for operand in operands:
        tiers[2 if operand.op == "number" else 0 if operand.type.shape else 1].append(operand.type.dtype)
    return max((reduce(promoted, tier) for tier in tiers if tier), key=_category)


def promoted(left: str, right: str) -> str:
    if left == right:
        return left
    pair = {left, right}
    if _category(left) != _category(right) and not any(FLOAT_BITS.get(dtype) == 8 for dtype in pair):
        return max(pair, key=_category)
    if pair & _NEVER_PROMOTED:
        raise Fault("contract", f"PyTorch does not mix {left} and {right}", "cast first, as in `x.float()`")
    if pair == {"float16", "bfloat16"}:
        return "float32"
    if pair == {"int8", "uint8"}:
        return "int16"
    return max(pair, key=(FLOAT_BITS | INT_BITS).__getitem__)


def _category(dtype: str) -> int:
    return 2 if is_float(dtype) else int(dtype != "bool")
