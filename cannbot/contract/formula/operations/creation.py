"""Tensors made from numbers."""

from __future__ import annotations

from cannbot.contract.formula.builder import Builder
from cannbot.contract.formula.dims import combined
from cannbot.contract.formula.graph import Dim, Node, Shape
from cannbot.contract.formula.numbers import Number, applied, as_dim, dtype_of
from cannbot.contract.formula.operations.elementwise import cast
from cannbot.contract.formula.operations.table import DType, checked, operation
from cannbot.contract.formula.operations.views import expect_positive, stack


@operation("full")
def full(b: Builder, size: Shape, fill_value: Number, *, dtype: DType | None = None) -> Node:
    expect_positive(b, size)
    return b.node(
        "full", "constant", (), size, dtype.name if dtype else dtype_of(fill_value), value=fill_value
    )


@operation("full_like")
def full_like(b: Builder, input: Node, fill_value: Number, *, dtype: DType | None = None) -> Node:
    return b.node("full", "constant", (), input.type.shape, _name(dtype, input), value=fill_value)


@operation("new_full")
def new_full(b: Builder, input: Node, size: Shape, fill_value: Number, *, dtype: DType | None = None) -> Node:
    return full(b, size, fill_value, dtype=DType(_name(dtype, input)))


def _name(dtype: DType | None, like: Node) -> str:
    return dtype.name if dtype else like.type.dtype


def _register(name: str, value: float) -> None:
    @operation(name)
    def filled(b: Builder, *size: Dim, dtype: DType | None = None) -> Node:
        return full(b, size, value, dtype=dtype)

    @operation(f"{name}_like")
    def filled_like(b: Builder, input: Node, *, dtype: DType | None = None) -> Node:
        return full_like(b, input, value, dtype=dtype)

    @operation(f"new_{name}")
    def new_filled(b: Builder, input: Node, *size: Dim, dtype: DType | None = None) -> Node:
        return new_full(b, input, size, value, dtype=dtype)


_register("zeros", 0.0)
_register("ones", 1.0)


@operation("scalar_tensor")
def scalar_tensor(b: Builder, s: Number, *, dtype: DType | None = None) -> Node:
    return full(b, (), s, dtype=dtype or DType("float32"))


@operation("tensor as_tensor")
def tensor(b: Builder, data: object, dtype: DType | None = None) -> Node:
    if isinstance(data, Node):
        return cast(b, data, dtype)
    if isinstance(data, tuple):
        return stack(b, tuple(tensor(b, item, dtype) for item in data))
    return full(b, (), checked(b, "data", "Number", data), dtype=dtype)


@operation("eye")
def eye(b: Builder, n: Dim, m: Dim | None = None, *, dtype: DType | None = None) -> Node:
    expect_positive(b, shape := (n, n if m is None else m))
    return b.node("eye", "constant", (), shape, dtype.name if dtype else "float32")


@operation("arange")
def arange(
    b: Builder,
    start: Number | None = None,
    end: Number | None = None,
    step: Number = 1,
    *,
    dtype: DType | None = None,
) -> Node:
    if end is None:
        start, end = 0, checked(b, "end", "Number", start)
    start = 0 if start is None else start
    span = applied("-", end, start)
    first, last, stride = (as_dim(_whole(number)) for number in (start, end, step))
    if first is not None and last is not None and stride is not None and stride != 0:
        nudge = 1 if isinstance(stride, int) and stride < 0 else -1
        length: Dim | None = combined(f"{last} - ({first}) + ({stride}) + {nudge}", "//", stride)
    else:
        length = as_dim(applied("math.ceil", applied("/", span, step)))
    if length is None:
        raise b.unsupported("a fractional step over a named size", "scale an integer `arange`")
    expect_positive(b, [length])
    name = dtype.name if dtype else dtype_of(applied("+", span, step))
    return b.node("arange", "constant", (), (length,), name, start=start, step=step)


def _whole(number: Number) -> Number:
    return int(number) if isinstance(number, float) and number.is_integer() else number
