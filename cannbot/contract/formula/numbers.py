"""Python numbers in a formula. Those that depend on a dimension or a scalar stay symbolic."""

import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from cannbot.contract.formula.dims import MAX_POWER, combined, names_in, product, size_of
from cannbot.contract.formula.graph import Dim
from cannbot.diagnostics import Fault, UsageError

_MAX_PARTS = 200
_INTEGERS = range(-(2**63), 2**64)


def _power(base: float, exponent: float) -> float:
    # Tried in floats first, which overflow at once where integers would grow for hours.
    approximate = math.pow(base, exponent)
    return base**exponent if exponent >= 0 else approximate


_MATH = "sqrt exp exp2 expm1 log log2 log10 log1p sin cos tan tanh atan erf pow fabs floor ceil trunc"
_COMPARISONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "ne"}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{f"math.{name}": getattr(math, name) for name in _MATH.split()},
    **{sign: getattr(operator, name) for sign, name in _COMPARISONS.items()},
    **{function.__name__: function for function in (float, int, abs, min, max)},
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": _power,
}
_SIZE_ARITHMETIC = ("+", "-", "*", "//", "%")


@dataclass(frozen=True)
class Symbolic:
    #: A key of `FUNCTIONS`; or "size", of a Dim; or "scalar", of a name and its value.
    function: str
    arguments: tuple[Any, ...]
    dtype: str
    parts: int = 1
    #: Spelt once, from the arguments' own, so that a long chain needs no deep recursion.
    _text: str = field(init=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_text", self._spelt())

    def __str__(self) -> str:
        return self._text

    def _spelt(self) -> str:
        if self.function in ("size", "scalar"):
            return str(self.arguments[0])
        if self.function[0].isalpha():
            return f"{self.function}({', '.join(map(str, self.arguments))})"
        sides = (f"({side})" if " " in side else side for side in map(str, self.arguments))
        return f" {self.function} ".join(sides)


Number = int | float | Symbolic


def dtype_of(number: Number) -> str:
    if isinstance(number, Symbolic):
        return number.dtype
    return "bool" if isinstance(number, bool) else "int64" if isinstance(number, int) else "float32"


def from_dim(dim: Dim) -> Number:
    return dim if isinstance(dim, int) else Symbolic("size", (dim,), "int64")


def as_dim(number: object) -> Dim | None:
    """The size that a number stands for, with each scalar at its value."""
    if not isinstance(number, Symbolic):
        return number if type(number) is int else None
    if not _varies(number):
        return as_dim(value_of(number, {}))
    if number.function == "size":
        return str(number.arguments[0])
    sizes = [size for size in map(as_dim, number.arguments) if size is not None]
    if number.function in _SIZE_ARITHMETIC and len(sizes) == 2:
        return combined(sizes[0], number.function, sizes[1])
    if number.function == "**" and len(sizes) == 2 and sizes[1] in range(MAX_POWER + 1):
        return product(sizes[:1] * int(sizes[1]))
    if number.function == "int":
        [inner] = number.arguments
        return as_dim(applied("//", *inner.arguments) if inner.function == "/" else inner)
    return None


def applied(function: str, *arguments: Number) -> Number:
    symbolic = [argument for argument in arguments if isinstance(argument, Symbolic)]
    if not symbolic:
        return _computed(function, arguments)
    parts = 1 + sum(argument.parts for argument in symbolic)
    if parts > _MAX_PARTS:
        raise UsageError(f"a number is computed in more steps than the limit, {_MAX_PARTS}")
    # Twos lie in every function's domain, and show the type of its result.
    twos = {"float32": 2.0, "int64": 2, "bool": True}
    samples = tuple(twos[a.dtype] if isinstance(a, Symbolic) else a for a in arguments)
    return Symbolic(function, arguments, dtype_of(_computed(function, samples)), parts)


def value_of(number: Number, dims: Mapping[str, Any]) -> int | float:
    """A scalar keeps the value it was parsed with, unless `dims` holds another."""
    if not isinstance(number, Symbolic):
        return number
    if number.function == "size":
        return size_of(number.arguments[0], dims)
    if number.function == "scalar":
        value: int | float = dims.get(*number.arguments)
        return value
    return _computed(number.function, tuple(value_of(argument, dims) for argument in number.arguments))


def _varies(number: object) -> bool:
    if not isinstance(number, Symbolic):
        return False
    if number.function == "size":
        return bool(names_in(number.arguments[0]))
    return any(map(_varies, number.arguments))


def _computed(function: str, arguments: tuple[Number, ...]) -> int | float:
    try:
        value: int | float = FUNCTIONS[function](*arguments)
        if isinstance(value, int) and value not in _INTEGERS:
            raise OverflowError("the result does not fit in 64 bits")
    except (ArithmeticError, ValueError, TypeError) as error:
        raise Fault("contract", f"cannot compute `{Symbolic(function, arguments, '')}`: {error}") from None
    return value
