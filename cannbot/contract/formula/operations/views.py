"""Operations that rearrange or repeat all of a tensor's elements."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from cannbot.contract.formula.builder import Builder, described
from cannbot.contract.formula.dims import combined, if_even, product, shown
from cannbot.contract.formula.graph import Dim, Node, Shape
from cannbot.contract.formula.numbers import Number, from_dim
from cannbot.contract.formula.operations.table import Axes, Tensors, operation
from cannbot.contract.formula.promotion import promoted


def replaced(shape: Shape, axis: int, *dims: Dim) -> Shape:
    return (*shape[:axis], *dims, *shape[axis + 1 :])


def reshaped(b: Builder, input: Node, shape: Sequence[Dim]) -> Node:
    return input if tuple(shape) == input.type.shape else b.node("reshape", "view", [input], shape)


@operation("contiguous clone detach cpu cuda npu positive")
def identity(b: Builder, input: Node) -> Node:
    return input


@operation("size")
def size(b: Builder, input: Node, dim: int | None = None) -> Number | tuple[Number, ...]:
    sizes = tuple(map(from_dim, input.type.shape))
    return sizes if dim is None else sizes[b.axis(input, dim)]


@operation("dim")
def rank(b: Builder, input: Node) -> int:
    return len(input.type.shape)


@operation("numel")
def numel(b: Builder, input: Node) -> Number:
    return from_dim(product(input.type.shape))


@operation("permute")
def permute(b: Builder, input: Node, *dims: int) -> Node:
    order = tuple(b.axis(input, dim) for dim in dims)
    if sorted(order) != list(range(len(input.type.shape))):
        raise b.fault(f"each axis of {described(input)} must be named once")
    if list(order) == sorted(order):
        return input
    return b.node("permute", "view", [input], [input.type.shape[axis] for axis in order], order=order)


@operation("transpose swapaxes swapdims")
def transpose(b: Builder, input: Node, dim0: int, dim1: int) -> Node:
    order = list(range(len(input.type.shape)))
    first, second = b.axis(input, dim0), b.axis(input, dim1)
    order[first], order[second] = second, first
    return permute(b, input, *order)


@operation("t")
def t(b: Builder, input: Node) -> Node:
    return permute(b, input, *reversed(range(len(b.expect_rank(input, 0, 2)))))


@operation("movedim moveaxis")
def movedim(b: Builder, input: Node, source: int, destination: int) -> Node:
    order = list(range(len(input.type.shape)))
    order.insert(b.axis(input, destination), order.pop(b.axis(input, source)))
    return permute(b, input, *order)


def _filled(b: Builder, input: Node, old: Shape, new: Shape) -> Shape:
    """`new` with its -1 worked out, given that it holds as many elements as `old`."""
    if new.count(-1) > 1 or any(isinstance(dim, int) and (dim < -1 or dim == 0) for dim in new):
        raise b.fault("sizes must be positive, but for a single -1")
    left, right = list(old), []
    for dim in new:
        if dim in left:
            left.remove(dim)
        elif dim != -1:
            right.append(dim)
    total, given = product(left), product(right)
    problem = f"{described(input)} cannot be viewed as {shown(new)}"
    if -1 not in new:
        b.require(total, given, problem, exact=True)
        return new
    rest = total if given == 1 else combined(total, "//", given)
    if "//" not in str(even := if_even(rest)) and b.typical(even) == b.typical(rest):
        rest = even  # groups that are put together again: `G * (N // G)` is N
    b.require(total, combined(given, "*", rest), problem, exact=True)
    return tuple(rest if dim == -1 else dim for dim in new)


@operation("reshape view")
def reshape(b: Builder, input: Node, *size: Dim) -> Node:
    return b.node("reshape", "view", [input], _filled(b, input, input.type.shape, size))


@operation("view_as reshape_as")
def view_as(b: Builder, input: Node, other: Node) -> Node:
    return reshape(b, input, *other.type.shape)


@operation("flatten ravel")
def flatten(b: Builder, input: Node, start_dim: int = 0, end_dim: int = -1) -> Node:
    shape = input.type.shape
    if not shape:
        return reshaped(b, input, (1,))
    start, stop = b.axis(input, start_dim), b.axis(input, end_dim) + 1
    if start >= stop:
        raise b.fault("`start_dim` comes after `end_dim`")
    return reshape(b, input, *shape[:start], -1, *shape[stop:])


@operation("unflatten")
def unflatten(b: Builder, input: Node, dim: int, sizes: Shape) -> Node:
    axis, shape = b.axis(input, dim), input.type.shape
    return b.node(
        "reshape", "view", [input], replaced(shape, axis, *_filled(b, input, (shape[axis],), sizes))
    )


@operation("squeeze")
def squeeze(b: Builder, input: Node, dim: Axes | None = None) -> Node:
    axes, shape = b.axes(input, dim), input.type.shape
    return reshaped(b, input, [size for axis, size in enumerate(shape) if size != 1 or axis not in axes])


@operation("unsqueeze")
def unsqueeze(b: Builder, input: Node, dim: int) -> Node:
    axis, shape = b.axis(input, dim, added=1), input.type.shape
    return reshaped(b, input, (*shape[:axis], 1, *shape[axis:]))


@operation("expand broadcast_to")
def expand(b: Builder, input: Node, *size: Dim) -> Node:
    old = (-1,) * (len(size) - len(b.expect_rank(input, 0, len(size)))) + input.type.shape
    shape = [have if want == -1 else want for have, want in zip(old, size, strict=True)]
    expect_positive(b, shape)
    b.expect_shape(input, shape, broadcast=True)
    return b.node("expand", "view", [input], shape)


@operation("expand_as")
def expand_as(b: Builder, input: Node, other: Node) -> Node:
    return expand(b, input, *other.type.shape)


def expect_positive(b: Builder, shape: Sequence[Dim]) -> None:
    for dim in shape:
        if not str(dim).isidentifier():
            b.require(dim, 1, f"the size {dim} is not positive")


@operation("repeat")
def repeat(b: Builder, input: Node, *repeats: Dim) -> Node:
    expect_positive(b, repeats)
    old = (1,) * (len(repeats) - len(b.expect_rank(input, 0, len(repeats)))) + input.type.shape
    shape = [product(pair) for pair in zip(old, repeats, strict=True)]
    return b.node("repeat", "view", [input], shape, repeats=tuple(map(from_dim, repeats)))


@operation("tile")
def tile(b: Builder, input: Node, *dims: Dim) -> Node:
    return repeat(b, input, *(1,) * (len(input.type.shape) - len(dims)), *dims)


@operation("repeat_interleave")
def repeat_interleave(b: Builder, input: Node, repeats: Dim, dim: int | None = None) -> Node:
    expect_positive(b, [repeats])
    input = flatten(b, input) if dim is None else input
    axis = b.axis(input, dim or 0)
    shape = replaced(input.type.shape, axis, product((input.type.shape[axis], repeats)))
    return b.node("repeat_interleave", "view", [input], shape, repeats=from_dim(repeats), axis=axis)


@operation("cat concat concatenate")
def cat(b: Builder, tensors: Tensors, dim: int = 0) -> Node:
    if not tensors:
        raise b.fault("there is nothing to join")
    first = tensors[0]
    axis, length = b.axis(first, dim), first.type.shape[dim]
    for tensor in tensors[1:]:
        shape = b.expect_rank(tensor, len(first.type.shape), len(first.type.shape))
        for place, (left, right) in enumerate(zip(first.type.shape, shape, strict=True)):
            if place != axis and not b.same(left, right):
                raise b.mismatch("join", first, tensor, left, right)
        length = combined(length, "+", shape[axis])
    dtype = reduce(promoted, (tensor.type.dtype for tensor in tensors))
    return b.node("cat", "view", tensors, replaced(first.type.shape, axis, length), dtype, axis=axis)


@operation("stack")
def stack(b: Builder, tensors: Tensors, dim: int = 0) -> Node:
    for tensor in tensors[1:]:
        b.expect_shape(tensor, tensors[0].type.shape)
    return cat(b, tuple(unsqueeze(b, tensor, dim) for tensor in tensors), dim)


@operation("flip")
def flip(b: Builder, input: Node, *dims: int) -> Node:
    return b.node("flip", "view", [input], axes=b.axes(input, dims)) if dims else input


@operation("roll")
def roll(b: Builder, input: Node, shifts: Shape, dims: Axes | None = None) -> Node:
    if dims is None:
        return reshaped(b, roll(b, flatten(b, input), shifts, (0,)), input.type.shape)
    if len(shifts) != len(dims):
        raise b.fault("`shifts` and `dims` must be equally long")
    axes = tuple(b.axis(input, dim) for dim in dims)
    return b.node("roll", "view", [input], shifts=tuple(map(from_dim, shifts)), axes=axes)


@operation("diag")
def diag(b: Builder, input: Node, diagonal: int = 0) -> Node:
    old = b.expect_rank(input, 1, 2)
    if len(old) == 1:
        shape = [combined(old[0], "+", abs(diagonal))] * 2
    else:
        shape = [b.smaller(combined(old[0], "+", min(diagonal, 0)), combined(old[1], "-", max(diagonal, 0)))]
        expect_positive(b, shape)
    return b.node("diag", "view", [input], shape, diagonal=diagonal)
