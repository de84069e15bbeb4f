"""Normalisation layers: one reduction node, then the weight and the bias as a `mul` and an `add`."""

from __future__ import annotations

from cannbot.contract.formula.builder import Builder, described
from cannbot.contract.formula.dims import product, shown
from cannbot.contract.formula.graph import Dim, Node, Shape
from cannbot.contract.formula.numbers import Number, from_dim
from cannbot.contract.formula.operations.elementwise import apply
from cannbot.contract.formula.operations.reductions import along, norm
from cannbot.contract.formula.operations.table import Axes, operation
from cannbot.contract.formula.operations.views import reshaped


def _affine(b: Builder, node: Node, weight: Node | None, bias: Node | None, shape: Shape, after: int) -> Node:
    for op, operand in (("mul", weight), ("add", bias)):
        if operand:
            node = apply(b, op, node, _aligned(b, operand, shape, after), rule=node.type.dtype)
    return node


def _aligned(b: Builder, operand: Node, shape: Shape, after: int) -> Node:
    b.expect_float(operand)
    b.expect_shape(operand, shape)
    return reshaped(b, operand, (*shape, *(1,) * after))


def _trailing(b: Builder, op: str, input: Node, sizes: Shape, eps: Number) -> tuple[Node, Shape]:
    b.expect_float(input)
    if not sizes:
        raise b.fault("`normalized_shape` is empty")
    shape = b.expect_rank(input, len(sizes))[-len(sizes) :]
    problem = f"{described(input)} does not end in {shown(sizes)}"
    for have, want in zip(shape, sizes, strict=True):
        if not b.same(want, have):
            if isinstance(have, str) and isinstance(want, str):
                raise b.fault(problem)
            b.require(have, want, problem, exact=True)
    return along(b, op, input, tuple(range(-len(sizes), 0)), eps=eps), shape


@operation("layer_norm")
def layer_norm(
    b: Builder,
    input: Node,
    normalized_shape: Shape,
    weight: Node | None = None,
    bias: Node | None = None,
    eps: Number = 1e-5,
) -> Node:
    node, shape = _trailing(b, "layer_norm", input, normalized_shape, eps)
    return _affine(b, node, weight, bias, shape, 0)


@operation("rms_norm")
def rms_norm(
    b: Builder, input: Node, normalized_shape: Shape, weight: Node | None = None, eps: Number | None = None
) -> Node:
    if eps is None:  # the machine epsilon of the type that PyTorch computes in
        eps = 2.0**-52 if input.type.dtype == "float64" else 2.0**-23
    node, shape = _trailing(b, "rms_norm", input, normalized_shape, eps)
    return _affine(b, node, weight, None, shape, 0)


@operation("group_norm")
def group_norm(
    b: Builder,
    input: Node,
    num_groups: Dim,
    weight: Node | None = None,
    bias: Node | None = None,
    eps: Number = 1e-5,
) -> Node:
    b.expect_float(input)
    shape = b.expect_rank(input, 2)
    reduced = (b.divided(shape[1], num_groups), *shape[2:])
    node = b.node("group_norm", "reduction", [input], reduced=reduced, groups=from_dim(num_groups), eps=eps)
    return _affine(b, node, weight, bias, shape[1:2], len(shape) - 2)


def _by_channel(
    b: Builder, op: str, input: Node, axes: Axes | None, mean: Node | None, var: Node | None, eps: Number
) -> Node:
    """Normalised over `axes`, or without them by the running statistics."""
    b.expect_float(input)
    shape, dtype = input.type.shape, input.type.dtype
    running = [_aligned(b, operand, shape[1:2], len(shape) - 2) for operand in (mean, var) if operand]
    if axes:
        b.require(product(shape[axis] for axis in axes), 2, "a channel needs more than one value")
        return along(b, op, input, axes, eps=eps)
    if len(running) < 2:
        raise b.fault("`running_mean` and `running_var` are needed outside training")
    factor = apply(b, "rsqrt", apply(b, "add", running[1], eps))
    return apply(b, "mul", apply(b, "sub", input, running[0]), factor, rule=dtype)


@operation("batch_norm")
def batch_norm(
    b: Builder,
    input: Node,
    running_mean: Node | None,
    running_var: Node | None,
    weight: Node | None = None,
    bias: Node | None = None,
    training: bool = False,
    momentum: Number | None = 0.1,
    eps: Number = 1e-5,
) -> Node:
    shape = b.expect_rank(input, 2)
    axes = (0, *range(2, len(shape))) if training else None
    node = _by_channel(b, "batch_norm", input, axes, running_mean, running_var, eps)
    return _affine(b, node, weight, bias, shape[1:2], len(shape) - 2)


@operation("instance_norm")
def instance_norm(
    b: Builder,
    input: Node,
    running_mean: Node | None = None,
    running_var: Node | None = None,
    weight: Node | None = None,
    bias: Node | None = None,
    use_input_stats: bool = True,
    momentum: Number | None = 0.1,
    eps: Number = 1e-5,
) -> Node:
    shape = b.expect_rank(input, 3)
    axes = tuple(range(2, len(shape))) if use_input_stats else None
    node = _by_channel(b, "instance_norm", input, axes, running_mean, running_var, eps)
    return _affine(b, node, weight, bias, shape[1:2], len(shape) - 2)


@operation("normalize")
def normalize(b: Builder, input: Node, p: Number = 2.0, dim: Axes = (1,), eps: Number = 1e-12) -> Node:
    return apply(b, "div", input, apply(b, "maximum", norm(b, input, p, dim, keepdim=True), eps))
