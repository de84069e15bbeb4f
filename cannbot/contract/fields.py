"""What each field of a contract file may hold."""

import keyword
import math
import re
from collections.abc import Callable
from typing import Any

from cannbot.contract.document import Document, Path
from cannbot.contract.formula.dims import normalised
from cannbot.contract.formula.graph import Shape
from cannbot.contract.model import VERSION, Contract, Operand, Scalar
from cannbot.contract.names import dtype_named, option_named, topology_named
from cannbot.device.parts import DEVICE_NAMES
from cannbot.diagnostics import UsageError
from cannbot.suggest import choose, did_you_mean

LARGEST_SIZE = 2**40
MOST_AXES = 8


def _text(value: Any) -> str:
    if isinstance(value, dict | list):
        raise UsageError("this must be a single value")
    return str(value).strip()


def identifier(value: Any) -> str:
    name = _text(value)
    if not name.isidentifier() or keyword.iskeyword(name):
        raise UsageError(f"`{name}` cannot be a name in Python", "use letters, digits and underscores")
    return name


def number(value: Any) -> int | float:
    if isinstance(value, str) and re.fullmatch(r"\s*[-+]?\d{1,30}\s*", value):
        return int(value)
    try:
        result = value if isinstance(value, int) else float(value)
    except (TypeError, ValueError):
        result = math.nan
    if isinstance(result, float) and math.isnan(result):
        raise UsageError(f"`{value}` is not a number")
    return result


def size(value: Any) -> int:
    result = number(value)
    if not 1 <= result <= LARGEST_SIZE or result != int(result):
        raise UsageError(f"a size must be a whole number from 1 to 2^40, not {value}")
    return int(result)


def _items(value: Any) -> list[Any]:
    if isinstance(value, dict):
        raise UsageError("this must be a list, such as [M, K]")
    if isinstance(value, list):
        return value
    bare = re.sub(r"^\[(.*)\]$|^\(([^()]*)\)$", r"\1\2", _text(value))
    return [part.strip() for part in re.split("[,\uff0c]", bare) if part.strip()]


def shape(value: Any) -> Shape:
    dims = _items(value)
    if len(dims) > MOST_AXES:
        raise UsageError(f"a shape may have {MOST_AXES} axes, not {len(dims)}")
    plain = (dim if isinstance(dim, int | float) else normalised(_text(dim)) for dim in dims)
    return tuple(dim if isinstance(dim, str) else size(dim) for dim in plain)


def _range(value: Any) -> tuple[Any, Any]:
    ends = [end if isinstance(end, int | float) else _bound(_text(end)) for end in _items(value)]
    if len(ends) != 2 or (not any(isinstance(end, str) for end in ends) and ends[0] > ends[1]):
        raise UsageError("a range is [least, greatest]")
    return ends[0], ends[1]


def _bound(text: str) -> Any:
    return number(text) if re.fullmatch(r"[-+.\de]+", text) else normalised(text)


def _tolerance(value: Any) -> float:
    if not 0 <= (result := number(value)) < math.inf:
        raise UsageError(f"a tolerance cannot be {value}")
    return float(result)


def _version(value: Any) -> int:
    if number(value) != VERSION:
        raise UsageError(f"this cannbot reads version {VERSION} of contracts, not {value}", "upgrade cannbot")
    return VERSION


def _dtype(value: Any) -> str:
    return dtype_named(_text(value))


def _one_of(kind: str, *options: str) -> Callable[[Any], str]:
    return lambda value: option_named(kind, _text(value), options)


def _assumptions(value: Any) -> list[dict[str, Any]]:
    if not isinstance(value, list):
        raise UsageError("this must be a list of {field, value, why}")
    return [
        item if isinstance(item, dict) else {"field": "", "value": None, "why": _text(item)} for item in value
    ]


#: A function reads a value; a dict lists the keys of a mapping, with "*" standing for any name.
_OUTPUT = {"dtype": _dtype, "shape": shape, "layout": _one_of("layout", "row-major", "column-major")}
SCHEMA: dict[str, Any] = {
    "version": _version,
    "name": identifier,
    "formula": _text,
    "device": lambda value: choose("device", _text(value), DEVICE_NAMES),
    "topology": lambda value: topology_named(_text(value)),
    "inputs": {
        "*": {
            **_OUTPUT,
            "broadcast": _one_of("broadcast", "rows", "columns", "scalar", "batch", "none"),
            "staging": _one_of("staging", "kernel", "caller"),
            "range": _range,
        }
    },
    "scalars": {"*": {"dtype": _dtype, "value": number}},
    "outputs": {"*": _OUTPUT},
    "dims": {"*": size},
    "tails": {"*": size},
    "limits": {"*": size},
    "reduction_axes": shape,
    "casts": {"accumulate": _dtype, "post": _dtype},
    "accumulation": _one_of("accumulation", "replace", "atomic_add"),
    "tolerance": {"rtol": _tolerance, "atol": _tolerance},
    "assumptions": _assumptions,
}


def schema_at(path: Path) -> Any:
    schema: Any = SCHEMA
    for depth, key in enumerate(path):
        if not isinstance(schema, dict):
            raise UsageError(f"`{'.'.join(path[:depth])}` has no parts", "give its whole value")
        if key not in schema and "*" not in schema:
            advice = did_you_mean(key, schema) or f"the keys here are {', '.join(schema)}"
            raise UsageError(f"unknown key `{'.'.join(path[: depth + 1])}`", advice)
        schema = schema[key] if key in schema else schema["*"]
    return schema


def checked(value: Any, path: Path, document: Document) -> Any:
    """The value in its canonical spelling."""
    try:
        schema = schema_at(path)
        if path and "*" in schema_at(path[:-1]):
            identifier(path[-1])
        if value is None:
            return None
        if not isinstance(schema, dict):
            return schema(value)
        if path[:1] == ("scalars",) and len(path) == 2 and isinstance(value, int | float):
            value = {"value": value}
        if not isinstance(value, dict):
            raise UsageError("this must be a mapping of `key: value`")
    except UsageError as error:
        prefix = "" if error.message.startswith("unknown key") else f"`{'.'.join(path) or 'the file'}`: "
        raise UsageError(prefix + error.message, error.help, site=document.site(path)) from None
    return {key: checked(item, (*path, key), document) for key, item in value.items()}


def read_contract(document: Document) -> Contract:
    if document.data is None:
        raise UsageError(f"{document.file} is empty", "make a contract with `cannbot contract new`")
    if isinstance(document.data, dict):  # a later version's keys would only confuse
        checked(document.data.get("version"), ("version",), document)
    data = _given(checked(document.data, (), document))
    casts, tails = _given(data.pop("casts", {})), data.pop("tails", None)
    data.pop("version", None)
    for key, kind in (("inputs", Operand), ("outputs", Operand), ("scalars", Scalar)):
        data[key] = {name: kind(**_given(own or {})) for name, own in data.get(key, {}).items()}
    for key in ("dims", "limits", "tolerance"):
        data[key] = _given(data.get(key, {}))
    return Contract(document, **{"name": "kernel", **data}, **casts, tails=tails and _given(tails))


def _given(mapping: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in mapping.items() if value is not None}
