"""Turns one expression into nodes, numbers and tuples of them."""

import ast
import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from cannbot.contract.formula import numbers
from cannbot.contract.formula.builder import MAX_RANK, Builder, quoted
from cannbot.contract.formula.graph import Node
from cannbot.contract.formula.names import BUILTIN_TYPES, dotted
from cannbot.contract.formula.numbers import Number
from cannbot.contract.formula.operations import indexing, views
from cannbot.contract.formula.operations.table import OPERATIONS, DType, Found, call, checked, spoken
from cannbot.contract.formula.promotion import DTYPE_NAMES, FLOAT_FORMATS, INT_BITS
from cannbot.contract.formula.syntax import site
from cannbot.diagnostics import Fault, UsageError
from cannbot.suggest import did_you_mean

_MAX_TUPLE = 2000

#: The operation on tensors, and the one on Python numbers.
_OPERATORS: dict[type, tuple[str, str | None]] = {
    ast.Add: ("add", "+"),
    ast.Sub: ("sub", "-"),
    ast.Mult: ("mul", "*"),
    ast.Div: ("div", "/"),
    ast.FloorDiv: ("floor_divide", "//"),
    ast.Mod: ("remainder", "%"),
    ast.Pow: ("pow", "**"),
    ast.MatMult: ("matmul", None),
    ast.BitAnd: ("bitwise_and", None),
    ast.BitOr: ("bitwise_or", None),
    ast.BitXor: ("bitwise_xor", None),
    ast.LShift: ("bitwise_left_shift", None),
    ast.RShift: ("bitwise_right_shift", None),
    ast.Eq: ("eq", "=="),
    ast.NotEq: ("ne", "!="),
    ast.Lt: ("lt", "<"),
    ast.LtE: ("le", "<="),
    ast.Gt: ("gt", ">"),
    ast.GtE: ("ge", ">="),
}
_CONSTANTS: dict[str, Any] = {
    **{f"{module}.{n}": getattr(math, n) for module in ("math", "torch") for n in ("pi", "e", "inf", "nan")},
    **{f"torch.{spelling}": DType(name) for spelling, name in DTYPE_NAMES.items()},
    "torch.contiguous_format": None,
}
_NAMESPACES = ("torch.nn.functional.", "torch.special.", "torch.Tensor.", "torch.")
#: PyTorch's internal forms of these have other parameters than the public ones.
_INTERNAL = {f"torch.{name}" for name in ("batch_norm", "instance_norm", "embedding", "kl_div")}
_ATTRIBUTES: dict[str, Callable[[Builder, Node], Any]] = {
    "T": lambda b, x: views.permute(b, x, *reversed(range(len(x.type.shape)))),
    "mT": lambda b, x: views.transpose(b, x, -2, -1),
    "shape": views.size,
    "ndim": views.rank,
    "data": views.identity,
    "dtype": lambda b, x: DType(x.type.dtype),
    "device": lambda b, x: "cpu",
}


@lru_cache(maxsize=8192)
def _text(tree: ast.expr) -> str:
    return ast.unparse(tree)


def _check_tuple(value: object) -> None:
    """Assignments can double a tuple or deepen it on every line."""
    level = [value]
    for _ in range(MAX_RANK + 1):
        level = [item for items in level if isinstance(items, tuple) for item in items]
        if not level:
            return
        if len(level) > _MAX_TUPLE:
            break
    raise UsageError(f"a tuple passes the limit of {_MAX_TUPLE} items, nested {MAX_RANK} deep")


class Reader:
    def __init__(self, builder: Builder, look_up: Callable[[str], Any]) -> None:
        self.b = builder
        self.look_up = look_up

    def value(self, tree: ast.expr) -> Any:
        try:
            value = self._value(tree)
            _check_tuple(value)
        except Fault as fault:
            fault.site = fault.site or site(tree.lineno)
            raise
        return value

    def _values(self, whole: ast.expr, *parts: ast.expr | None) -> list[Any]:
        """The parts' values, leaving the builder ready for the whole."""
        values: list[Any] = []
        for part in parts:
            if isinstance(part, ast.Starred):
                if not isinstance(items := self.value(part.value), tuple):
                    raise Fault("contract", f"cannot unpack {spoken(items)}")
                values += items
            else:
                values.append(part and self.value(part))
        self.b.begin(_text(whole))
        return values

    def _value(self, tree: ast.expr) -> Any:
        match tree:
            case ast.Constant(value) if not isinstance(value, bytes | complex):
                return value
            case ast.Name(name):
                return DType(BUILTIN_TYPES[name]) if name in BUILTIN_TYPES else self.look_up(name)
            case ast.Tuple(items) | ast.List(items):
                return tuple(self._values(tree, *items))
            case ast.Slice(lower, upper, step):
                return slice(*self._values(tree, lower, upper, step))
            case ast.BinOp(left, op, right):
                return self._operator(type(op), *self._values(tree, left, right))
            case ast.Compare(left, [comparison], [right]) if type(comparison) in _OPERATORS:
                return self._operator(type(comparison), *self._values(tree, left, right))
            case ast.UnaryOp(sign, operand) if not isinstance(sign, ast.Not):
                return self._signed(sign, *self._values(tree, operand))
            case ast.Subscript(owner, index):
                return self._item(*self._values(tree, owner, index))
            case ast.Attribute(ast.Call(function, [argument]), limit) if dotted(function) in (
                "torch.finfo",
                "torch.iinfo",
            ):
                return self._limit(
                    checked(self.b, "type", "DType", *self._values(tree, argument)).name, limit
                )
            case ast.Attribute(owner, name):
                if not (full := dotted(tree)):
                    return self._attribute(self._values(tree, owner)[0], name)
                if full not in _CONSTANTS:
                    raise Fault("unsupported", f"`{full}` is not supported", did_you_mean(full, _CONSTANTS))
                return _CONSTANTS[full]
            case ast.Call():
                return self._call(tree)
        masks = isinstance(tree, ast.BoolOp | ast.UnaryOp | ast.Compare | ast.IfExp)
        advice = "combine masks with `&`, `|` and `~`, and choose with `torch.where`" if masks else ""
        raise UsageError(f"{quoted(_text(tree))} is Python that a formula cannot hold", advice)

    def _operator(self, op: type, left: Any, right: Any) -> Any:
        name, sign = _OPERATORS[op]
        if sign and isinstance(left, Number) and isinstance(right, Number):
            return numbers.applied(sign, left, right)
        if sign == "+" and isinstance(left, tuple) and isinstance(right, tuple):
            return (*left, *right)
        if not isinstance(left, Node) and not isinstance(right, Node):
            raise self.b.fault(f"cannot apply `{name}` to {spoken(left)} and {spoken(right)}")
        return call(self.b, name, [left, right], {})

    def _signed(self, sign: ast.unaryop, operand: Any) -> Any:
        if isinstance(operand, Number) and not isinstance(sign, ast.Invert):
            return numbers.applied("*", -1, operand) if isinstance(sign, ast.USub) else operand
        name = {ast.USub: "neg", ast.UAdd: "positive", ast.Invert: "bitwise_not"}[type(sign)]
        return call(self.b, name, [operand], {})

    def _item(self, owner: Any, index: Any) -> Any:
        if isinstance(owner, Node):
            return indexing.subscript(self.b, owner, index if isinstance(index, tuple) else (index,))
        if not isinstance(owner, tuple):
            raise self.b.fault(f"cannot index {spoken(owner)}")
        try:
            if isinstance(index, slice):
                parts = (index.start, index.stop, index.step)
                return owner[slice(*(checked(self.b, "index", "int | None", part) for part in parts))]
            return owner[checked(self.b, "index", "int", index)]
        except (IndexError, ValueError):
            raise self.b.fault(f"the index is outside {spoken(owner)}") from None

    def _limit(self, dtype: str, name: str) -> float:
        limits: dict[str, float] = {}
        if form := FLOAT_FORMATS.get(dtype):
            limits = {"max": form.largest, "min": -form.largest, "eps": 2.0**-form.fraction_bits}
            limits |= dict.fromkeys(("tiny", "smallest_normal"), 2.0**form.least_exponent)
        elif bits := INT_BITS.get(dtype):
            least = 0 if dtype.startswith("u") else -(2 ** (bits - 1))
            limits = {"min": least, "max": least + 2**bits - 1}
        if name not in limits:
            raise self.b.unsupported(f"`{name}` of {dtype}", did_you_mean(name, limits))
        return limits[name]

    def _attribute(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Found) and name in Found._fields:
            return getattr(owner, name)
        if not isinstance(owner, Node):
            raise self.b.fault(f"{spoken(owner)} has no `{name}`")
        if name not in _ATTRIBUTES:
            advice = f"call it: `.{name}()`" if name in OPERATIONS else did_you_mean(name, _ATTRIBUTES)
            raise self.b.unsupported(f"the attribute `{name}`", advice)
        return _ATTRIBUTES[name](self.b, owner)

    def _call(self, tree: ast.Call) -> Any:
        function, receiver = tree.func, []
        spelling = dotted(function)
        if isinstance(function, ast.Name):
            spelling = function.id
        elif isinstance(function, ast.Attribute) and not spelling:
            spelling, receiver = function.attr, [self.value(function.value)]
        if not spelling or not all(keyword.arg for keyword in tree.keywords):
            advice = "use a function such as `F.relu(x)`, with its arguments written out"
            raise Fault("unsupported", f"the call {quoted(_text(tree))} is not supported", advice)
        name = next((spelling.removeprefix(n) for n in _NAMESPACES if spelling.startswith(n)), spelling)
        if spelling in _INTERNAL:
            raise Fault("unsupported", f"the operation `{spelling}` is not supported", f"use `F.{name}`")
        on_numbers = not receiver and (spelling in numbers.FUNCTIONS or spelling == "len")
        if name not in OPERATIONS and not on_numbers:
            choices = numbers.FUNCTIONS if name.startswith("math.") else OPERATIONS
            raise Fault(
                "unsupported", f"the operation `{spelling}` is not supported", did_you_mean(name, choices)
            )
        keywords = {str(keyword.arg): self.value(keyword.value) for keyword in tree.keywords}
        arguments = receiver + self._values(tree, *tree.args)
        if on_numbers and not (name in ("abs", "min", "max") and any(isinstance(a, Node) for a in arguments)):
            if keywords:
                raise self.b.fault(f"`{name}` takes no keywords")
            return self._python_call(name, arguments)
        if receiver and not isinstance(receiver[0], Node):
            advice = "add `.values` or `.indices`" if isinstance(receiver[0], Found) else ""
            raise self.b.fault(f"{spoken(receiver[0])} has no method `{name}`", advice)
        if receiver and name == "where" and len(arguments) > 1:
            arguments[:2] = arguments[1::-1]  # x.where(mask, y) is torch.where(mask, x, y)
        return call(self.b, name, arguments, keywords)

    def _python_call(self, name: str, arguments: list[Any]) -> Number:
        match name, arguments:
            case "len", [tuple() as items]:
                return len(items)
            case "len", _:
                size: Number = call(self.b, "size", [*arguments, 0], {})
                return size
            case "float", [str() as text]:
                try:
                    return float(text)
                except ValueError:
                    raise self.b.fault(f"'{text}' is not a number") from None
        return numbers.applied(name, *(checked(self.b, name, "Number", value) for value in arguments))
