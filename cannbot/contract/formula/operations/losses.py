"""Losses and distances, built from simpler operations."""

from __future__ import annotations

from cannbot.contract.formula.builder import Builder
from cannbot.contract.formula.graph import Node
from cannbot.contract.formula.numbers import Number, applied, from_dim
from cannbot.contract.formula.operations.elementwise import apply, cast, scaled, sub, where
from cannbot.contract.formula.operations.indexing import embedding, gather
from cannbot.contract.formula.operations.norms import normalize
from cannbot.contract.formula.operations.reductions import along, fold, mean, norm
from cannbot.contract.formula.operations.table import DType, operation
from cannbot.contract.formula.operations.views import expand, replaced, reshaped, unsqueeze
from cannbot.contract.formula.promotion import is_float


def _total(b: Builder, input: Node, axis: int | None = None) -> Node:
    return fold(b, "sum", input, None if axis is None else (axis,), False)


def _reduced(b: Builder, losses: Node, reduction: str) -> Node:
    if reduction not in ("none", "mean", "sum"):
        raise b.fault("`reduction` must be 'none', 'mean' or 'sum'")
    return losses if reduction == "none" else mean(b, losses) if reduction == "mean" else _total(b, losses)


@operation("mse_loss")
def mse_loss(b: Builder, input: Node, target: Node, *, reduction: str = "mean") -> Node:
    return _reduced(b, apply(b, "square", sub(b, input, target)), reduction)


@operation("l1_loss")
def l1_loss(b: Builder, input: Node, target: Node, *, reduction: str = "mean") -> Node:
    return _reduced(b, apply(b, "abs", sub(b, input, target)), reduction)


def _smooth(b: Builder, input: Node, target: Node, beta: Number) -> Node:
    distance = l1_loss(b, input, target, reduction="none")
    near = apply(b, "div", apply(b, "square", distance), applied("*", 2.0, beta), rule="floating")
    return where(
        b, apply(b, "lt", distance, beta, rule="bool"), near, sub(b, distance, applied("/", beta, 2))
    )


@operation("smooth_l1_loss")
def smooth_l1_loss(
    b: Builder, input: Node, target: Node, *, reduction: str = "mean", beta: Number = 1.0
) -> Node:
    return _reduced(b, _smooth(b, input, target, beta), reduction)


@operation("huber_loss")
def huber_loss(b: Builder, input: Node, target: Node, reduction: str = "mean", delta: Number = 1.0) -> Node:
    return _reduced(b, apply(b, "mul", _smooth(b, input, target, delta), delta), reduction)


@operation("kl_div")
def kl_div(
    b: Builder, input: Node, target: Node, *, reduction: str = "mean", log_target: bool = False
) -> Node:
    b.expect_float(target)
    if log_target:
        losses = apply(b, "mul", apply(b, "exp", target), sub(b, target, input))
    else:
        losses = sub(b, apply(b, "xlogy", target, target), apply(b, "mul", target, input))
    if reduction == "batchmean":
        return apply(b, "div", _total(b, losses), from_dim((*input.type.shape, 1)[0]))
    return _reduced(b, losses, reduction)


def _class_axis(b: Builder, input: Node) -> int:
    b.expect_float(input)
    return min(len(b.expect_rank(input, 1)) - 1, 1)


def _weighted(b: Builder, input: Node, weight: Node | None) -> Node:
    if not weight:
        return input
    axis, shape = _class_axis(b, input), input.type.shape
    b.expect_shape(weight, [shape[axis]])
    b.expect_dtype(weight, input.type.dtype)
    return apply(b, "mul", input, reshaped(b, weight, (shape[axis], *(1,) * (len(shape) - axis - 1))))


def _likelihood_loss(
    b: Builder, input: Node, target: Node, weight: Node | None, ignored: int, reduction: str, smoothing: float
) -> Node:
    axis, shape = _class_axis(b, input), input.type.shape
    b.expect_dtype(target, "int64", "int32")
    b.expect_shape(target, replaced(shape, axis))
    counted = apply(b, "ne", target, ignored, rule="bool")
    classes, scores = where(b, counted, target, 0), _weighted(b, input, weight)
    picked = reshaped(b, gather(b, scores, axis, unsqueeze(b, classes, axis)), target.type.shape)
    if smoothing:
        picked = apply(
            b, "add", scaled(b, picked, 1 - smoothing), scaled(b, mean(b, scores, (axis,)), smoothing)
        )
    losses = where(b, counted, apply(b, "neg", picked), 0)
    if reduction != "mean":
        return _reduced(b, losses, reduction)
    shares = cast(b, counted, DType(input.type.dtype))
    if weight:
        own = reshaped(b, embedding(b, classes, unsqueeze(b, weight, 1)), target.type.shape)
        shares = apply(b, "mul", shares, own)
    return apply(b, "div", _total(b, losses), _total(b, shares))


@operation("nll_loss")
def nll_loss(
    b: Builder,
    input: Node,
    target: Node,
    weight: Node | None = None,
    *,
    ignore_index: int = -100,
    reduction: str = "mean",
) -> Node:
    return _likelihood_loss(b, input, target, weight, ignore_index, reduction, 0.0)


@operation("cross_entropy")
def cross_entropy(
    b: Builder,
    input: Node,
    target: Node,
    weight: Node | None = None,
    *,
    ignore_index: int = -100,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Node:
    axis = _class_axis(b, input)
    logs = along(b, "log_softmax", input, (axis,))
    if not is_float(target.type.dtype):
        return _likelihood_loss(b, logs, target, weight, ignore_index, reduction, label_smoothing)
    b.expect_shape(target, input.type.shape)
    if label_smoothing:
        share = applied("/", label_smoothing, from_dim(input.type.shape[axis]))
        target = apply(b, "add", scaled(b, target, 1 - label_smoothing), share)
    losses = apply(b, "neg", _total(b, apply(b, "mul", _weighted(b, logs, weight), target), axis))
    return _reduced(b, losses, reduction)


@operation("cosine_similarity")
def cosine_similarity(b: Builder, x1: Node, x2: Node, dim: int = 1, eps: Number = 1e-8) -> Node:
    shape = b.broadcast([x1, x2])
    sides = [side if side.type.shape == shape else expand(b, side, *shape) for side in (x1, x2)]
    return _total(b, apply(b, "mul", *(normalize(b, side, 2, (dim,), eps) for side in sides)), dim)


@operation("pairwise_distance")
def pairwise_distance(
    b: Builder, x1: Node, x2: Node, p: Number = 2.0, eps: Number = 1e-6, keepdim: bool = False
) -> Node:
    return norm(b, apply(b, "add", sub(b, x1, x2), eps), p, (-1,), keepdim)


@operation("triplet_margin_loss")
def triplet_margin_loss(
    b: Builder,
    anchor: Node,
    positive: Node,
    negative: Node,
    margin: Number = 1.0,
    p: Number = 2,
    eps: Number = 1e-6,
    swap: bool = False,
    *,
    reduction: str = "mean",
) -> Node:
    near, far = (pairwise_distance(b, anchor, other, p, eps) for other in (positive, negative))
    if swap:
        far = apply(b, "minimum", far, pairwise_distance(b, positive, negative, p, eps))
    return _reduced(b, apply(b, "relu", apply(b, "add", sub(b, near, far), margin)), reduction)
