"""`Var`, the kernel's scalar."""

from numbers import Integral, Real
from typing import Any, NoReturn, Self

import numpy as np

from cannbot.device.dtypes import DT, DType
from cannbot.device.rounding import convert_scalar, wrap
from cannbot.diagnostics import Fault
from cannbot.lang.index import Index, Int, compute
from cannbot.lang.program import Assign, Symbol, Value
from cannbot.lang.tracer import current, expect

#: A sum of terms with whole coefficients; the key None holds the constant. Equal sums are equal values.
_Sum = dict[Any, int]
_TESTS = ("lt", "le", "eq", "ne", "and", "or", "not")
#: Operators whose result depends on its operands being converted to their common type first.
_CONVERTING = ("div", "mod", "ceildiv", "min", "max", "lt", "le", "eq", "ne", "bitor", "bitxor")
_INTEGER_ONLY = {
    "mod": "`%`",
    "ceildiv": "CeilDiv",
    "bitand": "`&`",
    "bitor": "`|`",
    "bitxor": "`^`",
    "invert": "`~`",
    "shl": "`<<`",
    "shr": "`>>`",
}


class Var:
    """A mutable int or float scalar on the device.

    `v <<= w` assigns, `v <<= tensor` reads the first element of a UB or GM view, and `v >>= tensor`
    writes it. On integers, `/` and `//` both round down.
    """

    by_lane: bool
    _sum: _Sum
    __array_ufunc__ = None  # makes NumPy scalars defer to the reflected operators

    def __init__(self, value: Any = 0, dtype: DType | None = None, name: str = "") -> None:
        if hasattr(value, "load_into"):
            self._declare(Symbol(dtype or value.dtype, name))
            self <<= value
            return
        dtype = _dtype_of(value) if dtype is None else expect(dtype, DType, "a Var's dtype")
        self._declare(Symbol(dtype, name))
        _assign(self.symbol, "copy", value_of(value))
        if isinstance(value, Var):
            self.by_lane = value.by_lane
            if dtype is value.dtype:
                self._sum = value.sum
            if current().call:
                _note_copy_in_vf(value)

    def _declare(self, symbol: Symbol) -> None:
        self.symbol = symbol
        self.is_test = False
        #: Whether it was computed from the lane's number.
        self.by_lane = False
        self._sum = {symbol: 1}
        self._sum_epoch, self._call = current().epoch, current().call
        #: What to report if it changes after a @vf() function has copied it.
        self.copy_notes: list[Fault] = []
        #: What to report if it is ever used.
        self.caveat: Fault | None = None

    @classmethod
    def wrapping(cls, symbol: Symbol) -> Self:
        var = cls.__new__(cls)
        var._declare(symbol)
        return var

    @property
    def dtype(self) -> DType:
        return self.symbol.dtype

    @property
    def name(self) -> str:
        return self.symbol.name

    def adopt_name(self, name: str) -> None:
        self.symbol.name = self.symbol.name or name

    @property
    def sum(self) -> _Sum:
        return self._sum if self._sum_epoch == current().epoch else {self.symbol: 1}

    def __ilshift__(self, other: Any) -> Self:
        if hasattr(other, "load_into"):
            other.load_into(self.symbol)
        else:
            _assign(self.symbol, "copy", value_of(other))
            self.by_lane |= getattr(other, "by_lane", False)
        self.changed()
        return self

    def changed(self) -> None:
        tracer = current()
        if tracer.call and tracer.call is not self._call:
            message = f"a @vf() function cannot change {self._title}, which belongs to the kernel"
            raise Fault("type-error", message, "pass it as an argument; the function gets a copy")
        tracer.epoch += 1
        while self.copy_notes:
            tracer.findings.add(self.copy_notes.pop().diagnostic())

    def __irshift__(self, other: Any) -> Self:
        if not hasattr(other, "store_scalar"):
            return self.__ilshift__(self >> other)
        other.store_scalar(self.symbol)
        return self

    def GetValueFrom(self, src: Any) -> Self:
        """Read the first element of a UB or GM view."""
        return self.__ilshift__(src)

    def SetValueTo(self, dst: Any) -> Self:
        """Write the first element of a UB or GM view."""
        return self.__irshift__(dst)

    def __add__(self, other: "Scalar") -> "Var":
        return _binary("add", self, other)

    def __radd__(self, other: "Scalar") -> "Var":
        return _binary("add", other, self)

    def __sub__(self, other: "Scalar") -> "Var":
        return _binary("sub", self, other)

    def __rsub__(self, other: "Scalar") -> "Var":
        return _binary("sub", other, self)

    def __mul__(self, other: "Scalar") -> "Var":
        return _binary("mul", self, other)

    def __rmul__(self, other: "Scalar") -> "Var":
        return _binary("mul", other, self)

    def __floordiv__(self, other: "Scalar") -> "Var":
        return _binary("div", self, other)

    def __rfloordiv__(self, other: "Scalar") -> "Var":
        return _binary("div", other, self)

    __truediv__ = __floordiv__
    __rtruediv__ = __rfloordiv__

    def __mod__(self, other: "Scalar") -> "Var":
        return _binary("mod", self, other)

    def __rmod__(self, other: "Scalar") -> "Var":
        return _binary("mod", other, self)

    def __lshift__(self, other: Any) -> "Var":
        return _binary("shl", self, other)

    def __rlshift__(self, other: "Scalar") -> "Var":
        return _binary("shl", other, self)

    def __rshift__(self, other: Any) -> "Var":
        return _binary("shr", self, other)

    def __rrshift__(self, other: "Scalar") -> "Var":
        return _binary("shr", other, self)

    def __and__(self, other: "Scalar") -> "Var":
        return _binary("and" if _is_test(self) and _is_test(other) else "bitand", self, other)

    def __or__(self, other: "Scalar") -> "Var":
        return _binary("or" if _is_test(self) and _is_test(other) else "bitor", self, other)

    def __xor__(self, other: "Scalar") -> "Var":
        return _binary("bitxor", self, other)

    __rand__ = __and__
    __ror__ = __or__
    __rxor__ = __xor__

    def __invert__(self) -> "Var":
        return apply("not" if self.is_test else "invert", self)

    def __neg__(self) -> "Var":
        return apply("mul", self, -1) if self.dtype.is_float else apply("sub", 0, self)

    def __pos__(self) -> "Var":
        return apply("copy", self)

    def __abs__(self) -> "Var":
        return apply("max", self, -self)

    def __iadd__(self, other: "Scalar") -> Self:
        return self.__ilshift__(apply("add", self, other))

    def __isub__(self, other: "Scalar") -> Self:
        return self.__ilshift__(apply("sub", self, other))

    def __imul__(self, other: "Scalar") -> Self:
        return self.__ilshift__(apply("mul", self, other))

    def __ifloordiv__(self, other: "Scalar") -> Self:
        return self.__ilshift__(apply("div", self, other))

    __itruediv__ = __ifloordiv__

    def __imod__(self, other: "Scalar") -> Self:
        return self.__ilshift__(apply("mod", self, other))

    def __iand__(self, other: "Scalar") -> Self:
        return self.__ilshift__(self & other)

    def __ior__(self, other: "Scalar") -> Self:
        return self.__ilshift__(self | other)

    def __ixor__(self, other: "Scalar") -> Self:
        return self.__ilshift__(self ^ other)

    def __lt__(self, other: "Scalar") -> "Var":
        return _binary("lt", self, other)

    def __le__(self, other: "Scalar") -> "Var":
        return _binary("le", self, other)

    def __gt__(self, other: "Scalar") -> "Var":
        return _binary("lt", other, self)

    def __ge__(self, other: "Scalar") -> "Var":
        return _binary("le", other, self)

    def __eq__(self, other: Any) -> "Var":  # type: ignore[override]
        return _binary("eq", self, other)

    def __ne__(self, other: Any) -> "Var":  # type: ignore[override]
        return _binary("ne", self, other)

    def __hash__(self) -> int:
        return id(self)

    def __bool__(self) -> NoReturn:
        raise Fault(
            "type-error",
            f"Python cannot test {self._title}: its value is known only on the device",
            "use it in an `if` of a @kernel(), @func() or @vf() function; write Min and Max for min and "
            "max, and `for ... in range(...)` with `break` for `while`",
        )

    def __index__(self) -> NoReturn:
        raise Fault(
            "type-error",
            f"Python needs a number here, but {self._title} is known only on the device",
            "loop with unroll(...) to index a Python list; convert with Var(x, DT.float); "
            "take roots with scalar_sqrt",
        )

    __float__ = __index__

    @property
    def _title(self) -> str:
        return f"`{self.name}`" if self.name else "this Var"

    def __repr__(self) -> str:
        return f"Var({self.name or '?'}: {self.dtype.name})"


Scalar = Var | int | float


def is_scalar(value: object) -> bool:
    return isinstance(value, Var | Real)


def _is_test(value: object) -> bool:
    return value.is_test if isinstance(value, Var) else isinstance(value, bool)


def value_of(scalar: object) -> Value:
    if isinstance(scalar, Var):
        if scalar.caveat:
            current().findings.add(scalar.caveat.diagnostic())
        return scalar.symbol
    if isinstance(scalar, Integral):
        return int(scalar)
    if isinstance(scalar, Real):
        return float(scalar)
    if isinstance(scalar, Symbol):
        return scalar
    if getattr(scalar, "shape", None) == () and hasattr(scalar, "item"):
        return value_of(scalar.item())
    raise Fault("type-error", f"a number or a Var is needed here, not {type(scalar).__name__}")


def index_of(scalar: object, what: str = "a size or an index") -> Int:
    """The present value of an integer, kept apart from what later happens to its Var."""
    value = value_of(scalar)
    if isinstance(value, float) or (isinstance(value, Symbol) and value.dtype.is_float):
        raise Fault("type-error", f"{what} must be an integer, not a float", "divide with // or CeilDiv")
    return value if isinstance(value, int | Index) else compute("copy", value)


def public(value: Int) -> "int | Var":
    """An internal size as the user sees it."""
    return value if isinstance(value, int) else Var(value, DT.int)


def distance(start: object, stop: object) -> Int:
    """`stop - start`; a constant if the two were computed alike, as in `row : row + 64`."""
    if isinstance(start, Var) and isinstance(stop, Var):
        difference = _combine(stop.sum, start.sum, -1)
        if set(difference) <= {None}:
            return difference.get(None, 0)
    return index_of(stop) - index_of(start)


def _sum_of(scalar: Any) -> _Sum:
    return (
        scalar.sum if isinstance(scalar, Var) else {None: scalar} if isinstance(scalar, int) else {scalar: 1}
    )


def _combine(left: _Sum, right: _Sum, factor: int) -> _Sum:
    total = {term: left.get(term, 0) + factor * right.get(term, 0) for term in (*left, *right)}
    return {term: coefficient for term, coefficient in total.items() if coefficient}


def _sum_after(name: str, sums: list[_Sum]) -> _Sum:
    if name in ("add", "sub"):
        return _combine(sums[0], sums[1], 1 if name == "add" else -1)
    for constant, other in (sums, sums[::-1]) if name == "mul" else ():
        if set(constant) <= {None}:
            return _combine({}, other, constant.get(None, 0))
    return {(name, *(frozenset(each.items()) for each in sums)): 1}


def _dtype_of(scalar: object) -> DType:
    value = value_of(scalar)
    if isinstance(value, Symbol):
        return value.dtype
    if isinstance(value, float):
        return DT.float
    for dtype in (DT.int, DT.int64, DT.uint64):
        if dtype.range[0] <= value <= dtype.range[1]:
            return dtype
    raise Fault("scalar-fault", f"{value} does not fit in 64 bits")


def common_dtype(*scalars: object) -> DType:
    """As in C: floats win, then the wider type, then unsigned; narrow integers widen to int."""
    dtypes = [_dtype_of(scalar) for scalar in scalars]
    if any(dtype.is_float for dtype in dtypes):
        return DT.float
    return max([DT.int, *dtypes], key=lambda dtype: (dtype.size, dtype.kind == "uint"))


def _assign(target: Symbol, name: str, *operands: Value) -> None:
    tracer = current()
    tracer.emit(Assign(tracer.site(), target, name, operands))


def _binary(name: str, left: Any, right: Any) -> Var:
    return apply(name, left, right) if is_scalar(left) and is_scalar(right) else NotImplemented


def _converted(value: Value, dtype: DType) -> Value:
    """An operand as C converts it: to float32, or from signed to unsigned."""
    if isinstance(value, Symbol):
        if value.dtype.kind == dtype.kind or dtype.kind == "int":
            return value
        converted = Symbol(dtype)
        _assign(converted, "copy", value)
        return converted
    if not dtype.is_float:
        return wrap(int(value), dtype)
    with np.errstate(over="ignore"):
        return convert_scalar(value, dtype)


def apply(name: str, *operands: Any, label: str = "") -> Var:
    dtype = common_dtype(*operands[name == "select" :])
    if dtype.is_float and name in _INTEGER_ONLY:
        message = f"{_INTEGER_ONLY[name]} needs integers, not floats"
        raise Fault("type-error", message, "convert with Var(x, DT.int)")
    if (
        dtype.is_float
        and name == "div"
        and any(isinstance(x, Var) and not x.dtype.is_float for x in operands)
    ):
        message = "a division cannot mix an integer Var with a float, since `/` rounds down on integers"
        raise Fault("type-error", message, "convert the integer first: Var(n, DT.float)")
    values = [value_of(operand) for operand in operands]
    if name in _CONVERTING or (dtype.is_float and name in ("add", "sub", "mul")):
        values = [_converted(value, dtype) for value in values]
    elif name in ("shl", "shr"):
        dtype = common_dtype(operands[0])
    result = Var.wrapping(Symbol(DT.int if name in _TESTS else DT.float if name == "sqrt" else dtype, label))
    _assign(result.symbol, name, *values)
    result.is_test = name in _TESTS
    result.by_lane = any(getattr(operand, "by_lane", False) for operand in operands)
    if not dtype.is_float and operands:
        result._sum = _sum_after(name, [_sum_of(x if isinstance(x, Var) else value_of(x)) for x in operands])
    return result


def _note_copy_in_vf(original: Var) -> None:
    fault = Fault(
        "unsupported",
        "this Var copies one that changes later; cannbot takes a snapshot, but under easyasc a board "
        "reads the later value",
        "write `copy = Var(0)` and then `copy <<= other`",
        site=current().site(),
        severity="note",
    )
    original.copy_notes.append(fault)
