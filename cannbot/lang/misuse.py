"""Turning a Python exception in a user's file into a finding at the user's line."""

import importlib
import inspect
import linecache
import re
import sys
from collections.abc import Iterator
from traceback import walk_tb
from types import FrameType
from typing import Any

from cannbot.device.dtypes import BY_HOST_NAME, DT, DTYPES
from cannbot.diagnostics import Fault, Site
from cannbot.lang.tracer import is_ours
from cannbot.suggest import did_you_mean

_DEVICE_MODULES = ("cannbot.a2", "cannbot.a5")
_CALLEE = re.compile(r"^([\w.<>]+)\(\)")
_SHORT_DTYPES = {"fp16": DT.half, "f16": DT.half, "fp32": DT.float, "f32": DT.float, "bf16": DT.bfloat16}


def signature_of(name: str, function: Any) -> str:
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return ""
    bare = [each.replace(annotation=inspect.Parameter.empty) for each in parameters if each.name != "self"]
    text = re.sub(r"<(\w+\.\w+): [^>]*>", r"\1", str(inspect.Signature(bare)))
    return f"the signature is {name}{text}"


def _callables_on(line: str, user: FrameType) -> Iterator[tuple[str, Any]]:
    """What the line calls by a plain or dotted name."""
    names = {**user.f_globals, **user.f_locals}
    for dotted in re.findall(r"(?<![\w.])[\w.]+(?=\()", line):
        first, *rest = dotted.split(".")
        found = names.get(first)
        for name in rest:
            found = inspect.getattr_static(found, name, None)
        if inspect.isfunction(found) or inspect.isclass(found):
            yield dotted.rpartition(".")[2], found


def _called(
    error: BaseException, site: Site, user: FrameType, ours: list[FrameType]
) -> tuple[str, Any] | None:
    """The function that the user's line called wrongly."""
    if ours and ours[0].f_code.co_name == "dispatch" and (function := ours[0].f_locals.get("function")):
        return function.__name__, function
    if ours:
        qualified = ours[0].f_code.co_qualname
    elif isinstance(error, TypeError) and (match := _CALLEE.match(str(error))):
        qualified = match[1]
    else:
        return None
    for name, found in _callables_on(linecache.getline(site.file, site.line), user):
        body = found.__init__ if inspect.isclass(found) else found
        if getattr(body, "__qualname__", None) == qualified:
            return name, found
    owner, _, method = qualified.partition(".")
    for device in map(sys.modules.get, _DEVICE_MODULES):
        if found := getattr(device, owner, None):
            if method == "__init__" or not method:
                return owner, found
            return None if method.startswith("_") else (method, getattr(found, method, None))
    return None


def _wrong_call(error: BaseException, name: str, function: Any) -> tuple[str, str]:
    message = f"`{name}` cannot take these arguments: {_CALLEE.sub('it', str(error))}"
    signature = signature_of(name, function)
    keyword = re.search(r"unexpected keyword argument '(\w+)'", message)
    guess = did_you_mean(keyword[1], inspect.signature(function).parameters) if keyword and signature else ""
    return message, f"{guess} {signature}".strip()


def _unknown_name(name: str, user: FrameType) -> str:
    for module in _DEVICE_MODULES:
        if name in importlib.import_module(module).__all__:
            return f"`{name}` comes with `from {module} import *`"
    if name in ("np", "torch"):
        return f"add `import {'numpy as np' if name == 'np' else name}`"
    return did_you_mean(name, [*user.f_globals, *user.f_locals, *user.f_builtins])


def _public_names(owner: Any) -> list[str]:
    return [name for name in dir(owner) if not name.startswith("_")]


def _unknown_attribute(error: AttributeError) -> tuple[str, str]:
    owner, name = error.obj, error.name or ""
    title = owner.__name__ if isinstance(owner, type) or inspect.ismodule(owner) else type(owner).__name__
    advice = did_you_mean(name, _public_names(owner))
    if owner is DT:
        meant = {**BY_HOST_NAME, **_SHORT_DTYPES}.get(name.lower())
        advice = f"did you mean `{meant.name}`?" if meant else advice or f"choose from: {', '.join(DTYPES)}"
    return f"{title} has no `{name}`", advice


def _failed_import(error: ImportError) -> str:
    module = error.name or ""
    if module == "torch":
        return "install it with: pip install 'cannbot[torch]'"
    if wanted := re.match(r"cannot import name '(\w+)'", str(error)):
        return did_you_mean(wanted[1], _public_names(sys.modules.get(module)))
    if module.startswith(("cannbot.", "easyasc.")):
        return f"the kernel language is in {' and '.join(_DEVICE_MODULES)}"
    return ""


def user_site(
    error: BaseException, fallback: Site | None
) -> tuple[Site | None, FrameType | None, list[FrameType]]:
    """The user's innermost line in a traceback, its frame, and our own frames below it."""
    site, user, ours = fallback, None, []
    for frame, line in walk_tb(error.__traceback__):
        if is_ours(frame):
            ours.append(frame)
        elif not is_library(frame):
            site, user, ours = Site(frame.f_code.co_filename, line), frame, []
    return site, user, ours


def is_library(frame: FrameType) -> bool:
    if frame.f_globals.get("__name__") == "__main__":
        return frame.f_back is None and "cannbot.launch.child" in sys.modules  # the child's one-line start
    file = frame.f_code.co_filename
    top = str(frame.f_globals.get("__name__")).partition(".")[0]
    return file.startswith("<frozen") or "site-packages" in file or top in sys.stdlib_module_names


def as_fault(error: BaseException, fallback: Site | None, code: str = "type-error") -> Fault:
    site, user, ours = user_site(error, fallback)
    called = _called(error, site, user, ours) if site and user else None
    signature = signature_of(*called) if called else ""
    if isinstance(error, Fault):
        error.site = error.site or site
        error.help = error.help or (signature if error.code == "type-error" else "")
        return error
    message, advice = f"{type(error).__name__}: {error}", signature
    if isinstance(error, NameError) and user and error.name:
        code, message, advice = "type-error", str(error), _unknown_name(error.name, user)
    elif isinstance(error, AttributeError) and not ours and error.name:
        message, advice = _unknown_attribute(error)
    elif isinstance(error, ImportError):
        advice = _failed_import(error)
    elif isinstance(error, RecursionError):
        code, message = "limit", "a function calls itself without end"
        advice = (
            "a kernel's helpers are inlined, so a device `if` cannot end their recursion" if fallback else ""
        )
    elif isinstance(error, ZeroDivisionError) and code == "type-error":
        code, message = "scalar-fault", "division by zero"
    elif isinstance(error, MemoryError):
        code, message, advice = "limit", f"out of memory: {error}", "use a smaller shape"
    elif called:
        code, (message, advice) = "type-error", _wrong_call(error, *called)
    return Fault(code, message, advice, site=site)
