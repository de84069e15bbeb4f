"""Operations on each element, and casts."""

from __future__ import annotations

from typing import Any

from cannbot.contract.formula.builder import Builder
from cannbot.contract.formula.graph import Dim, Node
from cannbot.contract.formula.numbers import Number, from_dim
from cannbot.contract.formula.operations.table import DType, Operand, operation, spoken
from cannbot.contract.formula.promotion import DTYPE_NAMES, floating, is_float, result_dtype

#: Each operation's other spellings follow it after slashes.
_UNARY = {
    "numeric": "neg/negative abs/absolute floor ceil trunc/fix relu6 square",
    "promoted": "sign/sgn",
    "floating": "exp exp2 expm1 log log2 log10 log1p sqrt rsqrt reciprocal sin cos tan asin/arcsin "
    "acos/arccos atan/arctan sinh cosh tanh asinh acosh atanh erf erfc sigmoid/expit softsign tanhshrink",
    "float only": "frac silu mish selu hardsigmoid hardswish logsigmoid",
    "bool": "logical_not isnan isinf isfinite",
    "bits": "bitwise_not",
}
_BINARY = {
    "promoted": "mul/multiply maximum minimum",
    "numeric": "floor_divide remainder fmod",
    "floating": "atan2/arctan2 logaddexp hypot copysign",
    "bool": "eq ne/not_equal lt/less le/less_equal gt/greater ge/greater_equal "
    "logical_and logical_or logical_xor",
    "bits": "bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift",
}


def apply(b: Builder, op: str, *operands: Operand, rule: str = "promoted", **options: Any) -> Node:
    """`rule` is a key of the tables above, or the dtype of the result."""
    nodes = [b.operand(operand) for operand in operands]
    dtype = rule if rule in DTYPE_NAMES else result_dtype(nodes)
    if rule == "floating":
        dtype = floating(dtype)
    elif rule == "float only":
        b.expect_float(nodes[0])
    elif (rule == "bits" and is_float(dtype)) or (rule == "numeric" and dtype == "bool"):
        b.refuse_dtype(f"`{op}` does not take {dtype}", "cast first, or compare to get a mask")
    return b.node(op, "elementwise", nodes, b.broadcast(nodes), dtype, **options)


def _register(spellings: str, rule: str, arity: int) -> None:
    names = spellings.split("/")

    def unary(b: Builder, input: Node) -> Node:
        return apply(b, names[0], input, rule=rule)

    def binary(b: Builder, input: Operand, other: Operand) -> Node:
        return apply(b, names[0], input, other, rule=rule)

    operation(" ".join(names))(unary if arity == 1 else binary)


for _arity, _table in ((1, _UNARY), (2, _BINARY)):
    for _rule, _names in _table.items():
        for _spellings in _names.split():
            _register(_spellings, _rule, _arity)


def scaled(b: Builder, value: Operand, factor: Number) -> Operand:
    return value if factor == 1 else apply(b, "mul", value, factor)


@operation("add")
def add(b: Builder, input: Operand, other: Operand, *, alpha: Number = 1) -> Node:
    return apply(b, "add", input, scaled(b, other, alpha))


@operation("sub subtract")
def sub(b: Builder, input: Operand, other: Operand, *, alpha: Number = 1) -> Node:
    if any(isinstance(side, Node) and side.type.dtype == "bool" for side in (input, other)):
        b.refuse_dtype("PyTorch does not subtract bool tensors", "use `~mask`, or cast it")
    return apply(b, "sub", input, scaled(b, other, alpha))


@operation("div divide true_divide")
def div(b: Builder, input: Operand, other: Operand, *, rounding_mode: str | None = None) -> Node:
    if rounding_mode is None:
        return apply(b, "div", input, other, rule="floating")
    if rounding_mode not in ("floor", "trunc"):
        raise b.fault("`rounding_mode` must be 'floor' or 'trunc'")
    return apply(b, f"{rounding_mode}_divide", input, other)


@operation("pow")
def power(b: Builder, input: Operand, exponent: Operand) -> Node:
    node = apply(b, "pow", input, exponent)
    if isinstance(exponent, int) and exponent < 0:
        b.expect_float(node.inputs[0])
    return node


@operation("round")
def round_(b: Builder, input: Node, *, decimals: int = 0) -> Node:
    return apply(b, "round", input, rule="float only" if decimals else "numeric", decimals=decimals)


@operation("addcmul")
def addcmul(b: Builder, input: Node, tensor1: Node, tensor2: Node, *, value: Number = 1) -> Node:
    return add(b, input, apply(b, "mul", tensor1, tensor2), alpha=value)


@operation("addcdiv")
def addcdiv(b: Builder, input: Node, tensor1: Node, tensor2: Node, *, value: Number = 1) -> Node:
    return add(b, input, div(b, tensor1, tensor2), alpha=value)


@operation("lerp")
def lerp(b: Builder, input: Node, end: Node, weight: Operand) -> Node:
    return add(b, input, apply(b, "mul", sub(b, end, input), weight))


@operation("where")
def where(b: Builder, condition: Node, input: Operand, other: Operand) -> Node:
    b.expect_dtype(condition, "bool")
    choices = [b.operand(input), b.operand(other)]
    return apply(b, "where", condition, *choices, rule=result_dtype(choices))


@operation("masked_fill")
def masked_fill(b: Builder, input: Node, mask: Node, value: Operand) -> Node:
    b.expect_dtype(mask, "bool")
    b.expect_rank(fill := b.operand(value), 0, 0)
    return apply(b, "where", mask, fill, input, rule=input.type.dtype)


@operation("clamp clip")
def clamp(b: Builder, input: Node, min: Operand | None = None, max: Operand | None = None) -> Node:
    bounds = {op: b.operand(bound) for op, bound in (("maximum", min), ("minimum", max)) if bound is not None}
    if not bounds:
        raise b.fault("`min` or `max` is needed")
    dtype = result_dtype([input, *bounds.values()])
    for op, bound in bounds.items():
        input = apply(b, op, input, bound, rule=dtype)
    return input


@operation("clamp_min")
def clamp_min(b: Builder, input: Node, min: Operand) -> Node:
    return clamp(b, input, min)


@operation("clamp_max")
def clamp_max(b: Builder, input: Node, max: Operand) -> Node:
    return clamp(b, input, None, max)


@operation("hardtanh")
def hardtanh(
    b: Builder, input: Node, min_val: Number = -1.0, max_val: Number = 1.0, inplace: bool = False
) -> Node:
    b.expect_float(input)
    return clamp(b, input, min_val, max_val)


@operation("relu")
def relu(b: Builder, input: Node, inplace: bool = False) -> Node:
    return apply(b, "relu", input, rule="numeric")


@operation("leaky_relu")
def leaky_relu(b: Builder, input: Node, negative_slope: Number = 0.01, inplace: bool = False) -> Node:
    return apply(b, "leaky_relu", input, rule="float only", negative_slope=negative_slope)


@operation("elu")
def elu(b: Builder, input: Node, alpha: Number = 1.0, inplace: bool = False) -> Node:
    return apply(b, "elu", input, rule="float only", alpha=alpha)


@operation("gelu")
def gelu(b: Builder, input: Node, approximate: str = "none") -> Node:
    if approximate not in ("none", "tanh"):
        raise b.fault("`approximate` must be 'none' or 'tanh'")
    return apply(b, "gelu", input, rule="float only", approximate=approximate)


@operation("softplus")
def softplus(b: Builder, input: Node, beta: Number = 1.0, threshold: Number = 20.0) -> Node:
    return apply(b, "softplus", input, rule="float only", beta=beta, threshold=threshold)


@operation("dropout")
def dropout(
    b: Builder,
    input: Node,
    p: float = 0.5,
    training: bool = True,
    inplace: bool = False,
    *,
    train: bool = True,
) -> Node:
    if p and training and train:
        raise b.unsupported("`dropout` in training, which is random,", "pass `training=False` or `p=0`")
    return input


@operation("tril")
def tril(b: Builder, input: Node, diagonal: Dim = 0) -> Node:
    b.expect_rank(input, 2)
    return apply(b, "tril", input, diagonal=from_dim(diagonal))


@operation("triu")
def triu(b: Builder, input: Node, diagonal: Dim = 0) -> Node:
    b.expect_rank(input, 2)
    return apply(b, "triu", input, diagonal=from_dim(diagonal))


def cast(b: Builder, input: Node, dtype: DType | None) -> Node:
    if dtype is None or dtype.name == input.type.dtype:
        return input
    return b.node("cast", "cast", [input], dtype=dtype.name)


def _written_cast(b: Builder, input: Node, dtype: DType | None) -> Node:
    """It marks where to round, so it stays even if the dtype does, unless the values are rounded already."""
    source = input
    while source.kind == "view" and source.op != "cat":
        source = source.inputs[0]
    if dtype is None or source.kind in ("input", "cast"):
        return cast(b, input, dtype)
    return b.node("cast", "cast", [input], dtype=dtype.name)


@operation("to")
def to(b: Builder, input: Node, *targets: object, dtype: DType | None = None) -> Node:
    for target in targets:
        if isinstance(target, Node | DType):
            dtype = DType(target.type.dtype) if isinstance(target, Node) else target
        elif not isinstance(target, str) or target.split(":")[0] not in ("cpu", "cuda", "npu", "meta"):
            raise b.fault(f"cannot cast to {spoken(target)}", "name a dtype, such as `torch.float16`")
    return _written_cast(b, input, dtype)


@operation("type")
def type_(b: Builder, input: Node, dtype: DType) -> Node:
    return _written_cast(b, input, dtype)


@operation("type_as")
def type_as(b: Builder, input: Node, other: Node) -> Node:
    return to(b, input, other)


def _register_cast(method: str, dtype: str) -> None:
    @operation(method)
    def cast_method(b: Builder, input: Node) -> Node:
        return _written_cast(b, input, DType(dtype))


for _method in ("half", "bfloat16", "float", "double", "short", "int", "long", "bool"):
    _register_cast(_method, DTYPE_NAMES[_method])
_register_cast("char", "int8")
_register_cast("byte", "uint8")
