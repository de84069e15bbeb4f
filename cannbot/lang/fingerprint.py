"""Tells whether tracing a function again would give the same Program."""

import dis
from collections.abc import Hashable, Iterator
from enum import Enum
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

from cannbot.device.dtypes import DType
from cannbot.lang.reg.steps import CastConfig

_PURE_BUILTINS = frozenset(
    "abs all any bool dict divmod enumerate float int isinstance len list max min pow range reversed "  # noqa: SIM905
    "round slice sorted str sum tuple zip".split()
)


class _MayChange(Exception):
    """The function can reach something whose state we cannot see."""


def fingerprint(function: Any) -> Hashable | None:
    """Everything outside itself that the function uses, or None unless all of that is immutable."""
    try:
        return _of(function, set())
    except (_MayChange, ValueError):  # the second is an empty closure cell
        return None


def _of(value: Any, seen: set[int]) -> Hashable:
    if type(value) in (int, float, bool, str, type(None)):
        return repr(value)
    if type(value) is tuple:
        return tuple(_of(item, seen) for item in value)
    if isinstance(value, Enum | DType | CastConfig):
        return repr(value), id(type(value))
    if isinstance(value, ModuleType) and value.__name__ in ("math", "cannbot.a2", "cannbot.a5"):
        return value
    if isinstance(value, FunctionType):
        return _of_function(value, seen)
    if isinstance(value, type) and value.__module__.startswith("cannbot."):
        return value
    raise _MayChange


def _of_function(function: FunctionType, seen: set[int]) -> Hashable:
    if str(function.__globals__.get("__name__")).startswith("cannbot."):
        inner = getattr(function, "__wrapped__", None)  # what @func and @vf hold
        return function if inner is None else _of(inner, seen)
    if id(function) in seen:
        return function.__code__
    if vars(function):
        raise _MayChange
    seen.add(id(function))
    used = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    used += [cell.cell_contents for cell in function.__closure__ or ()]
    for name in _global_names(function.__code__):
        if name in function.__globals__:
            used.append(function.__globals__[name])
        elif name not in _PURE_BUILTINS:
            raise _MayChange
    code = function.__code__
    return code, code.co_filename, tuple(_of(value, seen) for value in used)


@lru_cache(maxsize=256)
def _global_names(code: CodeType) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_names_in(code)))


def _names_in(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("IMPORT_NAME", "STORE_GLOBAL"):
            yield "__import__"  # as unpredictable as a call of it
        elif instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield instruction.argval
        elif isinstance(instruction.argval, CodeType):
            yield from _names_in(instruction.argval)
