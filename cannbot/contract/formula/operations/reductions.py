"""Operations that look along axes: sums, extremes, scans, sorts and softmax."""

from __future__ import annotations

from typing import Any

from cannbot.contract.formula.builder import Builder, described
from cannbot.contract.formula.graph import Dim, Node
from cannbot.contract.formula.numbers import Number, from_dim
from cannbot.contract.formula.operations.elementwise import apply, cast
from cannbot.contract.formula.operations.table import Axes, DType, Found, checked, operation
from cannbot.contract.formula.operations.views import replaced, unsqueeze
from cannbot.contract.formula.promotion import floating, is_float


def fold(
    b: Builder,
    op: str,
    input: Node,
    dim: Axes | None,
    keepdim: bool,
    dtype: str | None = None,
    **options: Any,
) -> Node:
    axes, old = b.axes(input, dim), input.type.shape
    shape = [1 if axis in axes else size for axis, size in enumerate(old) if keepdim or axis not in axes]
    reduced = [old[axis] for axis in axes]
    return b.node(op, "reduction", [input], shape, dtype, reduced, axes=axes, keepdim=keepdim, **options)


def along(b: Builder, op: str, input: Node, dim: Axes, dtype: str | None = None, **options: Any) -> Node:
    """A reduction that keeps its input's shape."""
    axes = b.axes(input, dim)
    reduced = [input.type.shape[axis] for axis in axes]
    return b.node(op, "reduction", [input], None, dtype, reduced, axes=axes, **options)


def _total_dtype(input: Node, dtype: DType | None) -> str:
    return dtype.name if dtype else input.type.dtype if is_float(input.type.dtype) else "int64"


def _register_total(op: str, scan: str) -> None:
    @operation(op)
    def total(
        b: Builder, input: Node, dim: Axes | None = None, keepdim: bool = False, *, dtype: DType | None = None
    ) -> Node:
        return fold(b, op, cast(b, input, dtype), dim, keepdim, _total_dtype(input, dtype))

    @operation(scan)
    def running(b: Builder, input: Node, dim: int, *, dtype: DType | None = None) -> Node:
        return along(b, scan, cast(b, input, dtype), (dim,), _total_dtype(input, dtype))


def _register_extreme(name: str, elementwise: str) -> None:
    @operation(f"a{name}")
    def value(b: Builder, input: Node, dim: Axes | None = None, keepdim: bool = False) -> Node:
        return fold(b, f"a{name}", input, dim, keepdim)

    @operation(f"arg{name}")
    def index(b: Builder, input: Node, dim: int | None = None, keepdim: bool = False) -> Node:
        return fold(b, f"arg{name}", input, None if dim is None else (dim,), keepdim, "int64")

    @operation(name)
    def either(
        b: Builder, input: Node, dim: object = None, keepdim: bool = False, *, other: Node | None = None
    ) -> Node | Found:
        if other := (dim if isinstance(dim, Node) else other):
            return apply(b, elementwise, input, other)
        if dim is None:
            return value(b, input)
        axis = checked(b, "dim", "int", dim)
        return Found(value(b, input, (axis,), keepdim), index(b, input, axis, keepdim))


def _register_spread(op: str) -> None:
    @operation(op)
    def spread(
        b: Builder,
        input: Node,
        dim: object = None,
        unbiased: bool = True,
        keepdim: bool = False,
        *,
        correction: Number | None = None,
    ) -> Node:
        axes = None if isinstance(dim, bool) else checked(b, "dim", "Axes | None", dim)
        unbiased = dim if isinstance(dim, bool) else unbiased
        b.expect_float(input)
        correction = int(unbiased) if correction is None else correction
        return fold(b, op, input, axes, keepdim, correction=correction)


def _register_test(op: str) -> None:
    @operation(op)
    def test(b: Builder, input: Node, dim: Axes | None = None, keepdim: bool = False) -> Node:
        if dim == ():  # here, unlike in `sum`, no axes means none
            input, dim, keepdim = unsqueeze(b, input, 0), (0,), False
        return fold(b, op, input, dim, keepdim, "uint8" if input.type.dtype == "uint8" else "bool")


def _register_softmax(op: str) -> None:
    @operation(op)
    def softmax(b: Builder, input: Node, dim: int | None = None, dtype: DType | None = None) -> Node:
        if dim is None:
            raise b.fault("`dim` is needed", "name the axis, as in `dim=-1`")
        b.expect_float(input := cast(b, input, dtype))
        return along(b, op, input, (dim,))


_register_total("sum", "cumsum")
_register_total("prod", "cumprod")
_register_extreme("max", "maximum")
_register_extreme("min", "minimum")
_register_spread("var")
_register_spread("std")
_register_test("any")
_register_test("all")
_register_softmax("softmax")
_register_softmax("log_softmax")


@operation("mean")
def mean(
    b: Builder, input: Node, dim: Axes | None = None, keepdim: bool = False, *, dtype: DType | None = None
) -> Node:
    b.expect_float(input := cast(b, input, dtype))
    return fold(b, "mean", input, dim, keepdim)


@operation("logsumexp")
def logsumexp(b: Builder, input: Node, dim: Axes, keepdim: bool = False) -> Node:
    return fold(b, "logsumexp", input, dim, keepdim, floating(input.type.dtype))


@operation("norm")
def norm(
    b: Builder,
    input: Node,
    p: object = "fro",
    dim: Axes | None = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
) -> Node:
    if p == "nuc":
        raise b.unsupported("the nuclear norm")
    b.expect_float(input := cast(b, input, dtype))
    return fold(b, "norm", input, dim, keepdim, p=2 if p in ("fro", None) else checked(b, "p", "Number", p))


@operation("linalg.vector_norm")
def vector_norm(
    b: Builder,
    x: Node,
    ord: Number = 2,
    dim: Axes | None = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
) -> Node:
    return norm(b, x, ord, dim, keepdim, dtype=dtype)


@operation("linalg.norm")
def linalg_norm(
    b: Builder,
    input: Node,
    ord: object = None,
    dim: Axes | None = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
) -> Node:
    if ord not in (None, "fro") and len(b.axes(input, dim)) != 1:
        raise b.unsupported(f"the matrix norm of order {ord}", "use `torch.linalg.vector_norm`")
    return norm(b, input, ord, dim, keepdim, dtype=dtype)


@operation("linalg.matrix_norm")
def matrix_norm(
    b: Builder, input: Node, ord: object = "fro", dim: Axes = (-2, -1), keepdim: bool = False
) -> Node:
    return linalg_norm(b, input, ord, dim, keepdim)


def _ordered(b: Builder, op: str, input: Node, axis: int, k: Dim, descending: bool) -> Found:
    shape, reduced = replaced(input.type.shape, axis, k), [input.type.shape[axis]]
    values, indices = (
        b.node(
            name, "reduction", [input], shape, dtype, reduced, axis=axis, k=from_dim(k), descending=descending
        )
        for name, dtype in ((op, None), (f"arg{op}", "int64"))
    )
    return Found(values, indices)


@operation("topk")
def topk(b: Builder, input: Node, k: Dim, dim: int = -1, largest: bool = True, sorted: bool = True) -> Found:
    axis = b.axis(input, dim)
    b.require(k, 1, "k must be positive")
    b.require(input.type.shape[axis], k, f"k is {k}, more than axis {axis} of {described(input)} holds")
    return _ordered(b, "topk", input, axis, k, largest)


@operation("sort")
def sort(b: Builder, input: Node, dim: int = -1, descending: bool = False, *, stable: bool = False) -> Found:
    axis = b.axis(input, dim)
    return _ordered(b, "sort", input, axis, input.type.shape[axis], descending)


@operation("argsort")
def argsort(
    b: Builder, input: Node, dim: int = -1, descending: bool = False, *, stable: bool = False
) -> Node:
    return sort(b, input, dim, descending).indices
