"""Operators and methods of UB tensors. Each is one instruction, issued when `<<=` gives it a target."""

from typing import Any

from cannbot.device.dtypes import DType
from cannbot.diagnostics import Fault
from cannbot.lang.program import Value
from cannbot.lang.scalars import Var, is_scalar, value_of


class UbExpression:
    def __init__(self, function: str, *operands: Any, **options: Any) -> None:
        self._function, self._operands, self._options = function, operands, options

    def evaluate_into(self, dst: Any) -> None:
        from cannbot.lang import ub_ops

        getattr(ub_ops, self._function)(dst, *self._operands, **self._options)

    def refuse(self, *_: Any) -> Any:
        advice = "write one operation to a line, each into a tensor: `t <<= a * b`, then `t <<= t + c`"
        raise Fault("type-error", "an expression of UB tensors can hold only one operation", advice)

    def __getattr__(self, name: str) -> Any:
        if hasattr(UbOperand, name) and not name.startswith("_"):
            self.refuse()
        raise AttributeError(name)

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = refuse
    __neg__ = __invert__ = __and__ = __or__ = refuse


def _with_either(tensor_form: str, scalar_form: str, left: Any, right: Any) -> Any:
    if hasattr(type(right), "store_to") or hasattr(type(right), "select"):
        return NotImplemented  # the reflected operator of a register or a mask loads the tensor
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


def scalar_for(dtype: DType, scalar: Any) -> Value:
    """The scalar operand of an instruction on lanes of this dtype."""
    value = value_of(scalar)
    if isinstance(value, float) and not dtype.is_float and not value.is_integer():
        message = f"the scalar {value:g} is not a whole number, but the lanes are {dtype.name}"
        raise Fault("type-error", message, "cast the lanes to float first")
    return value


def _method(function: str) -> Any:
    def method(self: Any, *arguments: Any, **options: Any) -> UbExpression:
        return UbExpression(function, self, *arguments, **options)

    method.__name__, method.__doc__ = function, f"`{function}` of this tensor, for `<<=`."
    return method


class UbOperand:
    __array_ufunc__ = None
    dtype: DType

    def __add__(self, other: Any) -> Any:
        return _with_either("add", "adds", self, other)

    def __sub__(self, other: Any) -> Any:
        return _with_either("sub", "adds", self, -other if is_scalar(other) else other)

    def __mul__(self, other: Any) -> Any:
        return _with_either("mul", "muls", self, other)

    def __truediv__(self, other: Any) -> Any:
        if is_scalar(other) and not self.dtype.is_float:
            message = f"a tensor of {self.dtype.name} cannot be divided"
            raise Fault("type-error", message, "cast it to float first, or use shiftrs for a power of two")
        return _with_either("div", "muls", self, reciprocal_of(other) if is_scalar(other) else other)

    def __rsub__(self, other: Any) -> Any:
        advice = "take two steps: `t <<= -x`, then `t <<= t + scalar`"
        raise Fault("type-error", "no instruction subtracts a UB tensor from a scalar", advice)

    def __rtruediv__(self, other: Any) -> Any:
        advice = "fill a tensor with dup(t, scalar), then write `t <<= t / x`"
        raise Fault("type-error", "no instruction divides a scalar by a UB tensor", advice)

    def __iand__(self: Any, other: Any) -> Any:
        return self.__ilshift__(self & other)

    def __ior__(self: Any, other: Any) -> Any:
        return self.__ilshift__(self | other)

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
