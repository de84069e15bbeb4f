"""Turning a Python exception in a user's file into a finding at the user's line."""

import inspect
import re
import sys
from traceback import walk_tb
from types import FrameType
from typing import Any

from cannbot.diagnostics import Fault, Site
from cannbot.lang.tracer import is_ours
from cannbot.suggest import did_you_mean

_DEVICE_MODULES = ("cannbot.a2", "cannbot.a5")


def signature_of(name: str, function: Any) -> str:
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return ""
    bare = [each.replace(annotation=inspect.Parameter.empty) for each in parameters if each.name != "self"]
    text = re.sub(r"<(\w+\.\w+): [^>]*>", r"\1", str(inspect.Signature(bare)))
    return f"the signature is {name}{text}"


def _called(error: BaseException, user: FrameType, ours: list[FrameType]) -> tuple[str, Any] | None:
    """The API function that the user's line called."""
    names = {**user.f_globals, **user.f_locals}
    if ours and (function := ours[0].f_locals.get("function")) and ours[0].f_code.co_name == "dispatch":
        return function.__name__, function
    if ours:
        qualified = ours[0].f_code.co_qualname
    elif match := re.match(r"([\w.]+)\(\)", str(error)):
        qualified = match[1]
    else:
        return None
    owner, _, method = qualified.partition(".")
    for device in map(sys.modules.get, _DEVICE_MODULES):
        if found := (
            names.get(owner) or getattr(device, owner, None) if not method else getattr(device, owner, None)
        ):
            if method == "__init__" or not method:
                return owner, found
            return None if method.startswith("_") else (method, getattr(found, method, None))
    return None


def _unknown_name(error: NameError, user: FrameType) -> tuple[str, str]:
    name = error.name or ""
    for module in _DEVICE_MODULES:
        if name in getattr(__import__(module, fromlist=["__all__"]), "__all__", ()):
            return str(error), f"`{name}` comes with `from {module} import *`"
    return str(error), did_you_mean(name, [*user.f_globals, *user.f_locals])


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
    called = _called(error, user, ours) if user else None
    signature = signature_of(*called) if called else ""
    if isinstance(error, Fault):
        error.site = error.site or site
        error.help = error.help or (signature if error.code == "type-error" else "")
        return error
    message, advice = f"{type(error).__name__}: {error}", signature
    if isinstance(error, NameError) and user:
        (message, advice), code = _unknown_name(error, user), "type-error"
    elif isinstance(error, AttributeError) and not ours and error.name:
        owner = error.obj
        choices = [name for name in dir(owner) if not name.startswith("_")]
        title = getattr(owner, "__name__", None) if isinstance(owner, type) else type(owner).__name__
        message = str(error) if inspect.ismodule(owner) else f"{title} has no `{error.name}`"
        advice = did_you_mean(error.name, choices)
    elif isinstance(error, RecursionError):
        code, message = "limit", "a function calls itself without end; a kernel's helpers are inlined"
    elif isinstance(error, ZeroDivisionError) and code == "type-error":
        code, message = "scalar-fault", "division by zero"
    elif isinstance(error, MemoryError):
        code, message, advice = "limit", f"out of memory: {error}", "use a smaller shape"
    elif called:
        code, message = "type-error", f"`{called[0]}` cannot take these arguments: {error}"
    return Fault(code, message, advice, site=site)
