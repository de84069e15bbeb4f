"""Scalar arithmetic as Python expressions, with the device's widths."""

import math
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from cannbot.device.dtypes import DT, DTYPES, DType
from cannbot.device.rounding import convert_scalar, wrap
from cannbot.diagnostics import Fault
from cannbot.isa.memory.origins import Undefined
from cannbot.lang.program import Assign, Symbol, Value

_TEMPLATES = {
    "copy": "{0}",
    "add": "{0} + {1}",
    "sub": "{0} - {1}",
    "mul": "{0} * {1}",
    "div": "{0} // {1}",
    "mod": "{0} % {1}",
    "ceildiv": "-(-{0} // {1})",
    "min": "{1} if {1} < {0} else {0}",
    "max": "{1} if {1} > {0} else {0}",
    "lt": "{0} < {1}",
    "le": "{0} <= {1}",
    "eq": "{0} == {1}",
    "ne": "{0} != {1}",
    "not": "not {0}",
    "bitand": "{0} & {1}",
    "bitor": "{0} | {1}",
    "bitxor": "{0} ^ {1}",
    "invert": "~{0}",
    "shl": "{0} << shift({1}, {bits})",
    "shr": "{0} >> shift({1}, {bits})",
    "select": "{1} if {0} else {2}",
    "sqrt": "root({0})",
    "core": "u.core",
    "cores": "u.machine.target.cores",
    "lane": "u.lane",
}


def _overflow(value: int, dtype: str) -> NoReturn:
    advice = "keep the values smaller" if dtype == "int64" else "widen an operand first: Var(x, DT.int64)"
    raise Fault("scalar-fault", f"the result {value} overflows {DTYPES[dtype].host_name}", advice)


def _root(value: float) -> float:
    if value < 0:
        raise Fault("scalar-fault", f"the square root of {value} is taken", "clamp it with Max(x, 0.0)")
    return math.sqrt(value)


def _shift(bits: int, width: int) -> int:
    if not 0 <= bits < width:
        message = f"a shift of a {width}-bit integer by {bits} bits is undefined"
        raise Fault("scalar-fault", message, f"keep it within 0 to {width - 1}")
    return bits


def _truncated(value: float, dtype: str) -> int:
    low, high = DTYPES[dtype].range
    if not low - 1 < value < high + 1:
        raise Fault("scalar-fault", f"{value} cannot be converted to {dtype}", "clamp it with Min and Max")
    return int(value)


#: The names that the expressions use.
HELPERS: dict[str, Any] = {
    "Undefined": Undefined,
    "overflow": _overflow,
    "root": _root,
    "shift": _shift,
    "truncated": _truncated,
    "single": lambda value: float(np.float32(value)),
    "narrow": lambda value, dtype: convert_scalar(value, DTYPES[dtype]),
    "wrap": lambda value, dtype: wrap(value, DTYPES[dtype]),
    "inf": math.inf,
    "nan": math.nan,
}


def _is_float(value: Value) -> bool:
    return value.dtype.is_float if isinstance(value, Symbol) else isinstance(value, float)


def _fits(value: Value, dtype: DType) -> bool:
    low, high = value.dtype.range if isinstance(value, Symbol) else (value, value)
    return dtype.range[0] <= low and high <= dtype.range[1]


def expression(assign: Assign, name: Callable[[Value], str]) -> str:
    dtype, operator, operands = assign.target.dtype, assign.operator, assign.operands
    names = [name(operand) for operand in operands]
    if operator in ("and", "or"):
        return f"1 if {f' {operator} '.join(names)} else 0"
    template = "{0} / {1}" if operator == "div" and dtype.is_float else _TEMPLATES[operator]
    text = template.format(*names, bits=8 * dtype.size)
    if dtype.is_float:
        return f"single({text})" if dtype is DT.float else f"narrow({text}, {dtype.name!r})"
    if not assign.is_checked:
        return text
    if operator == "copy" and _is_float(operands[0]):
        return f"truncated({text}, {dtype.name!r})"
    # The least integer divided by -1 overflows too.
    can_negate = operator in ("div", "ceildiv") and (isinstance(operands[1], Symbol) or operands[1] == -1)
    can_grow = can_negate or operator in ("add", "sub", "mul")
    if can_grow and dtype.kind == "int":
        low, high = dtype.range
        return f"t if {low} <= (t := {text}) <= {high} else overflow(t, {dtype.name!r})"
    if can_grow or operator in ("shl", "invert") or (operator == "copy" and not _fits(operands[0], dtype)):
        return f"wrap({text}, {dtype.name!r})"
    return text
