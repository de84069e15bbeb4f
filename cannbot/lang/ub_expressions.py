"""Operators and methods of UB tensors. Each is one instruction, issued when `<<=` gives it a target."""

from typing import Any

from cannbot.diagnostics import Fault
from cannbot.lang.scalars import Var, is_scalar


class UbExpression:
    def __init__(self, function: str, *operands: Any, **options: Any) -> None:
        self._function, self._operands, self._options = function, operands, options

    def evaluate_into(self, dst: Any) -> None:
        from cannbot.lang import ub_ops

        getattr(ub_ops, self._function)(dst, *self._operands, **self._options)

    def refuse(self, *_: Any) -> Any:
        advice = "write one operation to a line, each into a tensor: `t <<= a * b`, then `t <<= t + c`"
        raise Fault("type-error", "an expression of UB tensors can hold only one operation", advice)

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __getattr__ = refuse


def _with_either(tensor_form: str, scalar_form: str, left: Any, right: Any) -> Any:
    if hasattr(type(right), "store_to"):
        return NotImplemented  # a register's reflected operator loads the tensor
    return UbExpression(scalar_form if is_scalar(right) else tensor_form, left, right)


def maximum(a: Any, b: Any) -> Any:
    """The lane-wise maximum of a UB tensor and a tensor or a scalar, for `<<=`."""
    return maximum(b, a) if is_scalar(a) and not is_scalar(b) else _with_either("vmax", "vmaxs", a, b)


def minimum(a: Any, b: Any) -> Any:
    """The lane-wise minimum of a UB tensor and a tensor or a scalar, for `<<=`."""
    return minimum(b, a) if is_scalar(a) and not is_scalar(b) else _with_either("vmin", "vmins", a, b)


def reciprocal_of(divisor: Any) -> Any:
    if isinstance(divisor, Var):
        return 1.0 / Var(divisor * 1.0)
    if divisor == 0:
        raise Fault("scalar-fault", "division by zero")
    return 1.0 / divisor


def _method(function: str) -> Any:
    def method(self: Any, **options: Any) -> UbExpression:
        return UbExpression(function, self, **options)

    method.__name__, method.__doc__ = function, f"`{function}` of this tensor, for `<<=`."
    return method


class UbOperand:
    __array_ufunc__ = None

    def __add__(self, other: Any) -> Any:
        return _with_either("add", "adds", self, other)

    def __sub__(self, other: Any) -> Any:
        return _with_either("sub", "adds", self, -other if is_scalar(other) else other)

    def __mul__(self, other: Any) -> Any:
        return _with_either("mul", "muls", self, other)

    def __truediv__(self, other: Any) -> Any:
        return _with_either("div", "muls", self, reciprocal_of(other) if is_scalar(other) else other)

    def __neg__(self) -> UbExpression:
        return UbExpression("muls", self, -1)

    def __and__(self, other: Any) -> UbExpression:
        return UbExpression("vand", self, other)

    def __or__(self, other: Any) -> UbExpression:
        return UbExpression("vor", self, other)

    __radd__ = __add__
    __rmul__ = __mul__
    maximum = maximum
    minimum = minimum
    exp = _method("exp")
    ln = _method("ln")
    abs = _method("abs")
    rec = _method("rec")
    sqrt = _method("sqrt")
    rsqrt = _method("rsqrt")
    relu = _method("relu")
    vnot = __invert__ = _method("vnot")
    cast = _method("cast")
    cadd = _method("cadd")
    cmax = _method("cmax")
    cmin = _method("cmin")
    cgadd = _method("cgadd")
    cgmax = _method("cgmax")
    cgmin = _method("cgmin")
    cpadd = _method("cpadd")
