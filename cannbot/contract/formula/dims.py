"""Sizes as polynomials in dimension names."""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from cannbot.contract.formula.graph import Dim, Shape
from cannbot.diagnostics import Fault, UsageError

MAX_SIZE_LENGTH = 300
_MAX_TERMS = 64
MAX_POWER = 8

#: Factors with their powers. A factor is a name, or a floor division that does not come out even.
_Monomial = tuple[tuple[str, int], ...]
_Polynomial = dict[_Monomial, Fraction]

_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}


def size_of(dim: Dim, dims: Mapping[str, int]) -> int:
    if isinstance(dim, int):
        return dim

    def value(tree: ast.expr) -> int:
        match tree:
            case ast.BinOp(left, op, right):
                return int(_ARITHMETIC[type(op)](value(left), value(right)))
            case ast.UnaryOp(_, operand):
                return -value(operand)
            case ast.Name(name):
                if name not in dims:
                    raise Fault("contract", f"dimension `{name}` has no size", f"add `{name}` to `dims`")
                return int(dims[name])
        return int(ast.literal_eval(tree))

    try:
        return value(_tree(dim))
    except ZeroDivisionError:
        raise Fault("contract", f"the size `{dim}` divides by zero") from None


def names_in(dim: Dim) -> list[str]:
    return [] if isinstance(dim, int) else list(_names(dim))


def normalised(dim: Dim) -> Dim:
    """One spelling for all equal polynomials."""
    if isinstance(dim, bool) or not isinstance(dim, int | str):
        raise _not_a_size(dim)
    return dim if isinstance(dim, int) else _canonical(dim, even=False)


def combined(left: Dim, sign: str, right: Dim) -> Dim:
    return normalised(f"({left}) {sign} ({right})")


def product(shape: Iterable[Dim]) -> Dim:
    return normalised(" * ".join(f"({dim})" for dim in shape) or 1)


def if_even(dim: Dim) -> Dim:
    """What the size comes to where every name is a multiple of whatever divides it."""
    return dim if isinstance(dim, int) else _canonical(dim, even=True)


def substituted(dim: Dim, sizes: Mapping[str, Dim]) -> Dim:
    return normalised(re.sub(r"\w+", lambda name: f"({sizes.get(name[0], name[0])})", str(dim)))


def shown(shape: Shape) -> str:
    return f"[{', '.join(map(str, shape))}]"


def _not_a_size(dim: object) -> UsageError:
    return UsageError(f"`{dim}` is not a size", "write integers and names, joined by + - * // or %")


@lru_cache(maxsize=4096)
def _tree(text: str) -> ast.expr:
    if len(text) > MAX_SIZE_LENGTH:
        raise UsageError(f"the size `{text[:40]}...` is longer than the limit, {MAX_SIZE_LENGTH} characters")
    try:
        tree = ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError):
        raise _not_a_size(text) from None
    for node in ast.walk(tree):
        allowed = isinstance(node, (ast.BinOp, ast.UnaryOp, ast.USub, ast.Name, ast.Load, *_ARITHMETIC))
        if not allowed and not (isinstance(node, ast.Constant) and type(node.value) is int):
            raise _not_a_size(text)
    return tree


@lru_cache(maxsize=4096)
def _names(text: str) -> tuple[str, ...]:
    names = [node for node in ast.walk(_tree(text)) if isinstance(node, ast.Name)]
    return tuple(dict.fromkeys(name.id for name in sorted(names, key=lambda name: name.col_offset)))


@lru_cache(maxsize=4096)
def _canonical(text: str, even: bool) -> Dim:
    try:
        spelled = _spelled(_expanded(_tree(text), even))
    except ZeroDivisionError:
        raise UsageError(f"the size `{text}` divides by zero") from None
    except OverflowError:
        limit = f"{_MAX_TERMS} terms and powers of {MAX_POWER}"
        raise UsageError(f"the size `{text}` expands past the limit of {limit}") from None
    _tree(str(spelled))  # expanding can pass the limit on length
    return spelled


def _expanded(tree: ast.expr, even: bool) -> _Polynomial:
    match tree:
        case ast.Name(name):
            return {((name, 1),): Fraction(1)}
        case ast.UnaryOp(_, operand):
            return _sum({}, _expanded(operand, even), -1)
        case ast.BinOp(first, op, second):
            left, right = _expanded(first, even), _expanded(second, even)
            if isinstance(op, ast.Add | ast.Sub):
                return _sum(left, right, 1 if isinstance(op, ast.Add) else -1)
            if isinstance(op, ast.Mult):
                return _product(left, right)
            quotient = _quotient(left, right, even)
            return quotient if isinstance(op, ast.FloorDiv) else _sum(left, _product(quotient, right), -1)
    return _sum({}, {(): Fraction(ast.literal_eval(tree))})


def _sum(left: _Polynomial, right: _Polynomial, sign: int = 1) -> _Polynomial:
    terms = {term: left.get(term, Fraction()) + sign * right.get(term, Fraction()) for term in left | right}
    if len(terms) > _MAX_TERMS:
        raise OverflowError
    return {term: count for term, count in terms.items() if count}


def _product(left: _Polynomial, right: _Polynomial) -> _Polynomial:
    total: _Polynomial = {}
    for term, count in left.items():
        total = _sum(total, {_merged(term, other): count * times for other, times in right.items()})
    return total


def _merged(left: _Monomial, right: _Monomial) -> _Monomial:
    powers = dict(left)
    for factor, power in right:
        powers[factor] = powers.get(factor, 0) + power
        if powers[factor] > MAX_POWER:
            raise OverflowError
    return tuple(sorted((factor, power) for factor, power in powers.items() if power))


def _quotient(left: _Polynomial, right: _Polynomial, even: bool) -> _Polynomial:
    if not right:
        raise ZeroDivisionError
    if left == right:
        return {(): Fraction(1)}
    if len(right) == 1:
        [(term, count)] = right.items()
        exact = _product(left, {tuple((factor, -power) for factor, power in term): 1 / count})
        if () in exact and not term:
            exact = _sum(exact, {(): exact[()] % 1}, -1)
        if even or _denominator(exact) == {(): 1}:
            return exact
    return {((f"{_bracketed(left)} // {_bracketed(right)}", 1),): Fraction(1)}


def _denominator(polynomial: _Polynomial) -> _Polynomial:
    powers: dict[str, int] = {}
    for term in polynomial:
        for factor, power in term:
            if power < 0:
                powers[factor] = max(powers.get(factor, 0), -power)
    count = math.lcm(*(count.denominator for count in polynomial.values()))
    return {tuple(sorted(powers.items())): Fraction(count)}


def _bracketed(polynomial: _Polynomial) -> str:
    text = str(_spelled(polynomial))
    return text if text.isidentifier() or text.isdigit() else f"({text})"


def _spelled(polynomial: _Polynomial) -> Dim:
    if (below := _denominator(polynomial)) != {(): 1}:
        return f"{_bracketed(_product(polynomial, below))} // {_bracketed(below)}"
    if set(polynomial) <= {()}:
        return int(polynomial.get((), 0))
    text = ""
    for term, count in sorted(polynomial.items(), key=lambda item: (item[1] < 0, not item[0], item[0])):
        factors = [factor for factor, power in term for _ in range(power)]
        if abs(count) != 1 or not factors:
            factors.insert(0, str(abs(count)))
        if len(factors) > 1 or (count < 0 and not text):
            factors = [f"({factor})" if "//" in factor else factor for factor in factors]
        sign = (" - " if count < 0 else " + ") if text else ("-" if count < 0 else "")
        text += sign + " * ".join(factors)
    return text
