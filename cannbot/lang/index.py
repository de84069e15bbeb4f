"""The arithmetic with which the language works out addresses and sizes. Constants fold."""

import operator
from collections.abc import Callable
from typing import Any

from cannbot.device.dtypes import DT
from cannbot.device.parts import Side
from cannbot.diagnostics import Fault
from cannbot.lang.program import Assign, Require, Symbol, Value
from cannbot.lang.tracer import current

FOLDS: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.floordiv,
    "mod": operator.mod,
    "ceildiv": lambda a, b: -(-a // b),
    "min": min,
    "max": max,
    "lt": operator.lt,
    "le": operator.le,
    "eq": operator.eq,
    "ne": operator.ne,
}


class Index(Symbol):
    """A 64-bit value that, unlike a Var, never changes once it is computed."""

    def __add__(self, other: "Int") -> "Int":
        return self if other == 0 else compute("add", self, other)

    def __sub__(self, other: "Int") -> "Int":
        return self if other == 0 else compute("sub", self, other)

    def __rsub__(self, other: int) -> "Int":
        return compute("sub", other, self)

    def __mul__(self, other: "Int") -> "Int":
        return 0 if other == 0 else self if other == 1 else compute("mul", self, other)

    def __floordiv__(self, other: "Int") -> "Int":
        return self if other == 1 else compute("div", self, other)

    def __rfloordiv__(self, other: int) -> "Int":
        return compute("div", other, self)

    def __mod__(self, other: "Int") -> "Int":
        return 0 if other == 1 else compute("mod", self, other)

    def __rmod__(self, other: int) -> "Int":
        return compute("mod", other, self)

    def __radd__(self, other: int) -> "Int":
        return self + other

    def __rmul__(self, other: int) -> "Int":
        return self * other


Int = int | Index


def compute(name: str, *operands: Value) -> Int:
    if name in FOLDS and not any(isinstance(operand, Symbol) for operand in operands):
        return int(FOLDS[name](*operands))
    tracer, result = current(), Index(DT.int64)
    tracer.emit(Assign(tracer.site(), result, name, operands, is_checked=False))
    return result


def ceil_div(value: Int, divisor: Int) -> Int:
    return value if divisor == 1 else compute("ceildiv", value, divisor)


def round_up(value: Int, multiple: int) -> Int:
    return ceil_div(value, multiple) * multiple


def pick(condition: Int, then: Int, otherwise: Int) -> Int:
    if isinstance(condition, int):
        return then if condition else otherwise
    return then if then == otherwise else compute("select", condition, then, otherwise)


def all_of(*conditions: Int) -> Int:
    unknown = [condition for condition in conditions if not isinstance(condition, int)]
    if 0 in conditions or not unknown:
        return int(0 not in conditions)
    return unknown[0] if len(unknown) == 1 else compute("and", *unknown)


def any_of(*conditions: Int) -> Int:
    unknown = [condition for condition in conditions if condition != 0]
    if not unknown or any(isinstance(condition, int) for condition in unknown):
        return int(bool(unknown))
    return unknown[0] if len(unknown) == 1 else compute("or", *unknown)


def require(side: Side, condition: Int, fault: Callable[..., Fault], *values: Int) -> None:
    """Report `fault(*values)` wherever the condition is false when the kernel runs."""
    if isinstance(condition, Index) or not condition:
        tracer = current()
        tracer.emit(Require(tracer.site(), side, condition, values, fault))
