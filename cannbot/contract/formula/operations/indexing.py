"""Operations that pick out part of a tensor."""

from __future__ import annotations

from typing import Any

from cannbot.contract.formula.builder import MAX_NODES, Builder, described
from cannbot.contract.formula.dims import combined, if_even, names_in, size_of
from cannbot.contract.formula.graph import Dim, Node, Shape
from cannbot.contract.formula.numbers import from_dim
from cannbot.contract.formula.operations.elementwise import apply
from cannbot.contract.formula.operations.table import Tensors, checked, operation
from cannbot.contract.formula.operations.views import expect_positive, replaced, reshaped, unsqueeze


def subscript(b: Builder, input: Node, items: tuple[Any, ...]) -> Node:
    spare = len(input.type.shape) - sum(item is not None and item is not ... for item in items)
    if spare < 0 or items.count(...) > 1:
        raise b.fault(f"too many indices for {described(input)}")
    tensors = sum(isinstance(item, Node) for item in items)
    if tensors > 1:
        raise b.unsupported("indexing with more than one tensor", "use `gather`")
    axis = 0
    for item in items:
        rank = len(input.type.shape)
        if item is ...:
            axis += spare
            continue
        if item is None:
            input = unsqueeze(b, input, axis)
            axis += 1
            continue
        if isinstance(item, slice):
            input = _sliced(b, input, axis, item)
        elif isinstance(item, Node):
            input = _taken(b, input, axis, item)
        else:
            input = select(b, input, axis, checked(b, "index", "Dim", item))
        axis += 1 + len(input.type.shape) - rank
    return input


def _from_start(b: Builder, index: Dim, length: Dim) -> Dim:
    """An index counts from the end if it is negative at the typical sizes, or else at large ones."""
    sample = size_of(index, dict.fromkeys(names_in(index), 1 << 20) | dict(b.dims))
    if sample >= 0:
        b.require(index, 0, f"the index {index} is negative")
        return index
    b.require(-1, index, f"the index {index} no longer counts from the end")
    return combined(length, "+", index)


def _bound(b: Builder, index: Dim, length: Dim) -> Dim:
    position = _from_start(b, index, length)
    if (b.typical(position) or 0) < 0:
        b.require(0, position, f"the slice no longer reaches past the start of {length}")
        return 0
    b.require(position, 0, f"the slice reaches past the start of {length}")
    return b.smaller(position, length)


def _sliced(b: Builder, input: Node, axis: int, item: slice) -> Node:
    length = input.type.shape[axis]
    start = 0 if item.start is None else _bound(b, checked(b, "start", "Dim", item.start), length)
    stop = length if item.stop is None else _bound(b, checked(b, "stop", "Dim", item.stop), length)
    step = 1 if item.step is None else checked(b, "step", "Dim", item.step)
    b.require(step, 1, "a slice's step must be positive")
    if (start, stop, step) == (0, length, 1) and not b.requirements:
        return input
    return _piece(b, input, axis, start, _parts(combined(stop, "-", start), step), step)


def _parts(length: Dim, size: Dim) -> Dim:
    return combined(f"{length} + ({size}) - 1", "//", size)


def _piece(b: Builder, input: Node, axis: int, start: Dim, length: Dim, step: Dim = 1) -> Node:
    b.require(length, 0, "the slice ends before it starts")
    shape = replaced(input.type.shape, axis, length)
    options = {"start": from_dim(start), "length": from_dim(length), "step": from_dim(step)}
    return b.node("slice", "view", [input], shape, None, (), axis=axis, **options)


@operation("narrow")
def narrow(b: Builder, input: Node, dim: int, start: Dim, length: Dim) -> Node:
    axis = b.axis(input, dim)
    whole = input.type.shape[axis]
    first = _from_start(b, start, whole)
    problem = f"the index is outside axis {axis} of {described(input)}"
    b.require(first, 0, problem)
    b.require(whole, combined(first, "+", length), problem)
    return _piece(b, input, axis, first, length)


@operation("select")
def select(b: Builder, input: Node, dim: int, index: Dim) -> Node:
    return reshaped(b, narrow(b, input, dim, index, 1), replaced(input.type.shape, b.axis(input, dim)))


def _pieces(b: Builder, input: Node, axis: int, lengths: list[Dim]) -> Tensors:
    expect_positive(b, lengths)
    start: Dim = 0
    pieces = []
    for length in lengths:
        pieces.append(_piece(b, input, axis, start, length))
        start = combined(start, "+", length)
    return tuple(pieces)


def _count(b: Builder, count: Dim) -> int:
    """A number of results, which cannot change with the sizes."""
    typical = b.typical(count)
    if typical is None:
        raise b.fault(f"the number of pieces, {count}, is not known", "use `chunk`, or give typical sizes")
    if not 1 <= typical <= MAX_NODES:
        raise b.fault(f"the number of pieces must be from 1 to {MAX_NODES}")
    b.require(count, typical, f"there are not {typical} pieces", exact=True)
    return typical


@operation("chunk")
def chunk(b: Builder, input: Node, chunks: Dim, dim: int = 0) -> Tensors:
    axis, count = b.axis(input, dim), _count(b, chunks)
    length = input.type.shape[axis]
    if (b.typical(length) or 0) % count:
        return _split_by(b, input, axis, _parts(length, count))
    return _pieces(b, input, axis, [b.divided(length, count)] * count)


def _split_by(b: Builder, input: Node, axis: int, size: Dim) -> Tensors:
    expect_positive(b, [size])
    length = input.type.shape[axis]
    if b.typical(length) is None or b.typical(size) is None:
        return _pieces(b, input, axis, [size] * _count(b, _even_count(b, length, size)))
    full = _count(b, _parts(length, size)) - 1
    return _pieces(b, input, axis, [*[size] * full, combined(length, "-", f"{full} * ({size})")])


def _even_count(b: Builder, length: Dim, size: Dim) -> Dim:
    count = if_even(combined(length, "//", size))
    b.require(length, combined(count, "*", size), f"{length} is not {count} times {size}", exact=True)
    return count


@operation("split")
def split(
    b: Builder,
    tensor: Node,
    split_size_or_sections: object = None,
    dim: int = 0,
    *,
    split_size: object = None,
) -> Tensors:
    axis = b.axis(tensor, dim)
    sizes = split_size if split_size_or_sections is None else split_size_or_sections
    lengths: Shape = checked(b, "split_size", "Shape", sizes)
    if not isinstance(sizes, tuple):
        return _split_by(b, tensor, axis, lengths[0])
    total: Dim = 0
    for length in lengths:
        total = combined(total, "+", length)
    b.require(total, tensor.type.shape[axis], f"the pieces do not add up to {described(tensor)}", exact=True)
    return _pieces(b, tensor, axis, list(lengths))


@operation("unbind")
def unbind(b: Builder, input: Node, dim: int = 0) -> Tensors:
    count = _count(b, input.type.shape[b.axis(input, dim)])
    return tuple(select(b, input, dim, index) for index in range(count))


@operation("glu")
def glu(b: Builder, input: Node, dim: int = -1) -> Node:
    b.expect_float(input)
    axis = b.axis(input, dim)
    value, gate = _pieces(b, input, axis, [b.divided(input.type.shape[axis], 2)] * 2)
    return apply(b, "mul", value, apply(b, "sigmoid", gate))


@operation("gather")
def gather(b: Builder, input: Node, dim: int, index: Node) -> Node:
    axis, shape = b.axis(input, dim), input.type.shape
    b.expect_dtype(index, "int64", "int32")
    for place, size in enumerate(b.expect_rank(index, len(shape), len(shape))):
        if place != axis and size != 1 and not b.same(shape[place], size):
            b.require(shape[place], size, f"{described(index)} is larger than {described(input)}")
    return b.node("gather", "view", [input, index], index.type.shape, axis=axis)


def _taken(b: Builder, input: Node, axis: int, index: Node, wraps: bool = True) -> Node:
    if index.type.dtype == "bool":
        raise b.unsupported("indexing with a mask, whose shape depends on the data,", "use `torch.where`")
    b.expect_dtype(index, "int64", "int32")
    shape = replaced(input.type.shape, axis, *index.type.shape)
    return b.node("take", "view", [input, index], shape, axis=axis, wraps=wraps)


@operation("index_select")
def index_select(b: Builder, input: Node, dim: int, index: Node) -> Node:
    b.expect_rank(index, 1, 1)
    return _taken(b, input, b.axis(input, dim), index, wraps=False)


@operation("embedding")
def embedding(b: Builder, input: Node, weight: Node) -> Node:
    b.expect_rank(weight, 2, 2)
    return _taken(b, weight, 0, input, wraps=False)
