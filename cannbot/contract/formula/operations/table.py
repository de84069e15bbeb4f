"""The table of operations. A parameter's annotation says which arguments it takes."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, TypeVar

from cannbot.contract.formula.builder import Builder, described
from cannbot.contract.formula.graph import Dim, Node
from cannbot.contract.formula.numbers import Number, Symbolic, as_dim, value_of
from cannbot.contract.formula.promotion import DTYPE_NAMES
from cannbot.suggest import did_you_mean

Operand = Node | Number
Axes = tuple[int, ...]
Tensors = tuple[Node, ...]


@dataclass(frozen=True)
class DType:
    name: str


class Found(NamedTuple):
    values: Node
    indices: Node


Rule = TypeVar("Rule", bound=Callable[..., Any])
OPERATIONS: dict[str, Callable[..., Any]] = {}

#: Keywords that have no bearing on the values.
_IGNORED = ("device", "requires_grad", "inplace", "memory_format", "non_blocking", "copy", "pin_memory")
_SYNONYMS = {"axis": "dim", "keepdims": "keepdim", "shape": "size", "dims": "size"}


def operation(names: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        OPERATIONS.update(dict.fromkeys(names.split(), rule))
        return rule

    return register


def call(b: Builder, name: str, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
    rule = OPERATIONS[name]
    signature = _signature(rule)
    parameters = signature.parameters
    given: dict[str, Any] = {}
    for keyword, value in keywords.items():
        known = keyword if keyword in parameters else _SYNONYMS.get(keyword, keyword)
        if known in parameters and parameters[known].kind is inspect.Parameter.VAR_POSITIONAL:
            arguments = [*arguments, value]
        elif known in parameters:
            given[known] = value
        elif keyword not in _IGNORED:
            raise b.unsupported(f"the argument `{keyword}` of `{name}`", did_you_mean(keyword, parameters))
    try:
        bound = signature.bind(*arguments, **given)
    except TypeError as error:
        raise b.fault(str(error), f"the parameters of `{name}` are {', '.join(parameters)}") from None
    for keyword, value in bound.arguments.items():
        annotation = parameters[keyword].annotation
        if parameters[keyword].kind is inspect.Parameter.VAR_POSITIONAL:
            items = value[0] if len(value) == 1 and isinstance(value[0], tuple) else value
            bound.arguments[keyword] = tuple(checked(b, keyword, annotation, item) for item in items)
        else:
            bound.arguments[keyword] = checked(b, keyword, annotation, value)
    return rule(b, *bound.args, **bound.kwargs)


def checked(b: Builder, name: str, annotation: str, value: Any) -> Any:
    if annotation == "object" or (value is None and annotation.endswith("| None")):
        return value
    wanted, convert = _ARGUMENTS[annotation.removesuffix(" | None")]
    if (converted := convert(value)) is None:
        raise b.fault(f"`{name}` must be {wanted}, not {spoken(value)}")
    return converted


def spoken(value: object) -> str:
    if isinstance(value, Node):
        return f"the tensor {described(value)}"
    if isinstance(value, tuple):
        return f"a tuple of {len(value)}"
    return f"`torch.{value.name}`" if isinstance(value, DType) else f"`{value}`"


@cache
def _signature(rule: Callable[..., Any]) -> inspect.Signature:
    signature = inspect.signature(rule)
    return signature.replace(parameters=list(signature.parameters.values())[1:])


def _only(*types: type) -> Callable[[Any], Any]:
    return lambda value: value if isinstance(value, types) else None


def _each(convert: Callable[[Any], Any], lone: bool = True) -> Callable[[Any], Any]:
    def convert_all(value: Any) -> tuple[Any, ...] | None:
        items = tuple(map(convert, value if isinstance(value, tuple) else (value if lone else None,)))
        return None if None in items else items

    return convert_all


def _integer(value: object) -> int | None:
    size: Dim | None = as_dim(value)
    return size if isinstance(size, int) else None


def _fixed(value: object) -> float | None:
    return value_of(value, {}) if isinstance(value, int | float | Symbolic) else None


def _dtype(value: object) -> DType | None:
    return DType(DTYPE_NAMES[value.name]) if isinstance(value, DType) else None


_ARGUMENTS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "Node": ("a tensor", _only(Node)),
    "Tensors": ("a list of tensors", _each(_only(Node), lone=False)),
    "Operand": ("a tensor or a number", _only(Node, int, float, Symbolic)),
    "Number": ("a number", _only(int, float, Symbolic)),
    "float": ("a number", _fixed),
    "int": ("a fixed integer", _integer),
    "Axes": ("one or more axes", _each(_integer)),
    "Dim": ("an integer size", as_dim),
    "Shape": ("a list of integer sizes", _each(as_dim)),
    "bool": ("True or False", _only(bool)),
    "str": ("a string", _only(str)),
    "DType": ("a dtype such as `torch.float16`", _dtype),
}
