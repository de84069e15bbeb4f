"""Matrix products and attention."""

from __future__ import annotations

import re
from string import ascii_letters

from cannbot.contract.formula.builder import Builder, described, quoted
from cannbot.contract.formula.graph import Dim, Kind, Node
from cannbot.contract.formula.numbers import Number, applied, from_dim
from cannbot.contract.formula.operations.elementwise import apply, scaled
from cannbot.contract.formula.operations.table import operation
from cannbot.contract.formula.operations.views import repeat_interleave, t, unsqueeze
from cannbot.contract.formula.promotion import is_float, promoted


def _expect_one_dtype(b: Builder, first: Node, *others: Node) -> None:
    for other in others:
        if other.type.dtype != first.type.dtype:
            sides = " and ".join(f"{quoted(side.text)} is {side.type.dtype}" for side in (first, other))
            b.refuse_dtype(f"the operands need one dtype, but {sides}", "cast one, as in `x.float()`")
    if first.type.dtype == "bool":
        b.refuse_dtype("bool tensors cannot be multiplied as matrices", "cast them, as in `x.float()`")


def _product(b: Builder, input: Node, other: Node, dtype: str | None = None) -> Node:
    left, right = b.expect_rank(input, 1), b.expect_rank(other, 1)
    depth = right[-2:][0]
    if not b.same(left[-1], depth):
        raise b.mismatch("multiply", input, other, left[-1], depth)
    _expect_one_dtype(b, input, other)
    shape = (*b.broadcast([input, other], skip=2), *left[-2:-1], *right[1:][-1:])
    return b.node("matmul", "matmul", [input, other], shape, dtype, [depth])


@operation("matmul linalg.matmul")
def matmul(b: Builder, input: Node, other: Node) -> Node:
    return _product(b, input, other)


def _ranked(b: Builder, input: Node, other: Node, left: int, right: int, dtype: str | None = None) -> Node:
    b.expect_rank(input, left, left)
    b.expect_rank(other, right, right)
    return _product(b, input, other, dtype)


@operation("mm")
def mm(b: Builder, input: Node, mat2: Node) -> Node:
    return _ranked(b, input, mat2, 2, 2)


@operation("_int_mm")
def int_mm(b: Builder, input: Node, mat2: Node) -> Node:
    b.expect_dtype(input, "int8")
    return _ranked(b, input, mat2, 2, 2, "int32")


@operation("mv")
def mv(b: Builder, input: Node, vec: Node) -> Node:
    return _ranked(b, input, vec, 2, 1)


@operation("dot")
def dot(b: Builder, input: Node, tensor: Node) -> Node:
    return _ranked(b, input, tensor, 1, 1)


@operation("bmm")
def bmm(b: Builder, input: Node, mat2: Node) -> Node:
    node = _ranked(b, input, mat2, 3, 3)
    if not b.same(input.type.shape[0], mat2.type.shape[0]):
        raise b.mismatch("multiply", input, mat2, input.type.shape[0], mat2.type.shape[0])
    return node


@operation("outer ger")
def outer(b: Builder, input: Node, vec2: Node) -> Node:
    b.expect_rank(input, 1, 1)
    b.expect_rank(vec2, 1, 1)
    return apply(b, "mul", unsqueeze(b, input, 1), vec2)


def _plus(b: Builder, product: Node, addend: Node, alpha: Number = 1, beta: Number = 1) -> Node:
    _expect_one_dtype(b, product.inputs[0], addend)
    b.expect_shape(addend, product.type.shape, broadcast=True)
    return apply(b, "add", scaled(b, product, alpha), scaled(b, addend, beta), rule=product.type.dtype)


@operation("linear")
def linear(b: Builder, input: Node, weight: Node, bias: Node | None = None) -> Node:
    left, right = b.expect_rank(input, 1), b.expect_rank(weight, 1, 2)
    if not b.same(left[-1], right[-1]):
        raise b.mismatch("multiply", input, weight, left[-1], right[-1])
    _expect_one_dtype(b, input, weight)
    if (transposed := t(b, weight)) is not weight:
        transposed.text = f"{weight.text}.T"
    product = _product(b, input, transposed)
    return _plus(b, product, bias) if bias else product


@operation("addmm")
def addmm(b: Builder, input: Node, mat1: Node, mat2: Node, *, beta: Number = 1, alpha: Number = 1) -> Node:
    return _plus(b, mm(b, mat1, mat2), input, alpha, beta)


@operation("baddbmm")
def baddbmm(
    b: Builder, input: Node, batch1: Node, batch2: Node, *, beta: Number = 1, alpha: Number = 1
) -> Node:
    return _plus(b, bmm(b, batch1, batch2), input, alpha, beta)


@operation("einsum")
def einsum(b: Builder, equation: str, *operands: Node) -> Node:
    """Operands are contracted in pairs from the left, so that each node is one product."""
    terms, result = _subscripts(b, equation, operands)
    if len(operands) == 1:
        return _contracted(b, list(operands), terms, result)
    node, held = operands[0], terms[0]
    for place in range(1, len(operands)):
        later = "".join(terms[place + 1 :]) + result
        kept = "".join(letter for letter in dict.fromkeys(held + terms[place]) if letter in later)
        kept = result if place == len(operands) - 1 else kept
        node, held = _contracted(b, [node, operands[place]], [held, terms[place]], kept), kept
    return node


def _subscripts(b: Builder, equation: str, operands: tuple[Node, ...]) -> tuple[list[str], str]:
    """A letter for each axis of each operand and of the result."""
    left, arrow, result = equation.replace(" ", "").partition("->")
    terms = left.split(",")
    if not all(re.fullmatch(r"[a-zA-Z]*(\.\.\.)?[a-zA-Z]*", term) for term in (*terms, result)):
        raise b.fault("the equation must be like 'mk,nk->mn'")
    if len(terms) != len(operands):
        raise b.fault(f"the equation is for {len(terms)} operands, not {len(operands)}")
    spare = "".join(letter for letter in ascii_letters if letter not in equation)
    widest = 0
    for place, (term, operand) in enumerate(zip(terms, operands, strict=True)):
        hidden = max(len(operand.type.shape) - len(term.replace("...", "")), 0)
        terms[place] = term.replace("...", spare[:hidden][::-1])
        widest = max(widest, hidden)
        if len(terms[place]) != len(operand.type.shape):
            raise b.fault(f"'{term}' does not fit {described(operand)}")
    if not arrow:
        result = "..." + "".join(sorted(c for c in left if c.isalpha() and left.count(c) == 1))
    result = result.replace("...", spare[:widest][::-1])
    if len(set(result)) < len(result) or not set(result) <= set("".join(terms)):
        raise b.fault("each letter of the result must come from an operand, and appear once")
    return terms, result


def _contracted(b: Builder, operands: list[Node], terms: list[str], result: str) -> Node:
    sizes: dict[str, Dim] = {}
    for operand, term in zip(operands, terms, strict=True):
        for letter, size in zip(term, operand.type.shape, strict=True):
            broadcasts = term.count(letter) == 1
            if letter not in sizes or (sizes[letter] == 1 and broadcasts):
                sizes[letter] = size
            elif not (size == 1 and broadcasts) and not b.same(sizes[letter], size):
                raise b.mismatch("contract", operands[0], operand, sizes[letter], size)
    summed = [letter for letter in sizes if letter not in result]
    shape, reduced = [sizes[letter] for letter in result], [sizes[letter] for letter in summed]
    equation = f"{','.join(terms)}->{result}"
    if len(operands) == 2 and any(letter in terms[0] and letter in terms[1] for letter in summed):
        _expect_one_dtype(b, *operands)
        return b.node("einsum", "matmul", operands, shape, None, reduced, equation=equation)
    kind: Kind = "reduction" if summed else "elementwise" if len(operands) == 2 else "view"
    dtype = promoted(operands[0].type.dtype, operands[-1].type.dtype)
    dtype = "int64" if summed and not is_float(dtype) else dtype
    return b.node("einsum", kind, operands, shape, dtype, reduced, equation=equation)


@operation("scaled_dot_product_attention")
def attention(
    b: Builder,
    query: Node,
    key: Node,
    value: Node,
    attn_mask: Node | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: Number | None = None,
    enable_gqa: bool = False,
) -> Node:
    if dropout_p:
        raise b.unsupported("`dropout` in attention, which is random,", "pass `dropout_p=0`")
    q, k, v = (b.expect_rank(operand, 3 if enable_gqa else 2) for operand in (query, key, value))
    b.expect_float(query)
    _expect_one_dtype(b, query, key, value)
    if not b.same(q[-1], k[-1]):
        raise b.mismatch("multiply", query, key, q[-1], k[-1])
    if not b.same(k[-2], v[-2]):
        raise b.mismatch("pair", key, value, k[-2], v[-2])
    if enable_gqa:
        key, value = (_for_each_head(b, operand, q[-3]) for operand in (key, value))
    inputs = [query, key, value]
    batch = b.broadcast(inputs, skip=2)
    if attn_mask:
        if is_causal:
            raise b.fault("`attn_mask` and `is_causal` cannot be used together")
        b.expect_dtype(attn_mask, *dict.fromkeys(("bool", "float32", query.type.dtype)))
        b.expect_shape(attn_mask, (*batch, q[-2], k[-2]), broadcast=True)
        inputs.append(attn_mask)
    scale = applied("**", from_dim(q[-1]), -0.5) if scale is None else scale
    shape, reduced = (*batch, q[-2], v[-1]), (q[-1], k[-2])
    return b.node("attention", "attention", inputs, shape, None, reduced, scale=scale, is_causal=is_causal)


def _for_each_head(b: Builder, operand: Node, heads: Dim) -> Node:
    own = operand.type.shape[-3]
    return operand if own in (1, heads) else repeat_interleave(b, operand, b.divided(heads, own), -3)
