"""Finding, in a PyTorch file that has been run, what to trace and with which arguments."""

import ast
import inspect
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

import torch

from cannbot.diagnostics import Site, UsageError
from cannbot.text_files import read_text

_MODULE = "cannbot_user_file"
_PROVIDERS = ("get_inputs", "get_init_inputs", "get_input_groups")


@dataclass
class Task:
    name: str
    #: An nn.Module or a function.
    target: Any
    #: None if the file gives no example inputs.
    call: inspect.BoundArguments | None
    #: Weights, and other tensors that the target may reach without being passed them.
    tensors: dict[str, Any]
    assumptions: list[tuple[str, str, str]] = field(default_factory=list)

    @property
    def function(self) -> Any:
        return self.target.forward if isinstance(self.target, torch.nn.Module) else self.target


def load_task(path: Path) -> Task:
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    module.__file__ = str(path)
    names = vars(module)
    exec(compile(ast.parse(read_text(path)), str(path), "exec", dont_inherit=True), names)
    candidates = _candidates(names)
    if not candidates:
        raise UsageError(f"{path} has no kernel, nn.Module or function to read")
    name = candidates[-1]
    target = _instance(names[name], names, path) if inspect.isclass(names[name]) else names[name]
    task = Task(_task_name(name, path), target, None, _tensors(target, names))
    if len(candidates) > 1:
        task.assumptions.append(
            ("formula", f"read from {name}", f"it is the last of {', '.join(candidates)}")
        )
    if isinstance(target, torch.nn.Module):
        _set_modes(target)
    if (given := _example_inputs(names, task)) is not None:
        task.call = _bind(task.function, given, f"the example inputs do not fit `{name}`", path)
    return task


def _is_module_class(value: Any) -> bool:
    return inspect.isclass(value) and issubclass(value, torch.nn.Module)


def _candidates(names: dict[str, Any]) -> list[str]:
    if _is_module_class(names.get("Model")):
        return ["Model"]
    own = {name: value for name, value in names.items() if getattr(value, "__module__", None) == _MODULE}
    classes = [name for name, value in own.items() if _is_module_class(value)]
    instances = [name for name, value in names.items() if isinstance(value, torch.nn.Module)]
    functions = [
        name
        for name, value in own.items()
        if inspect.isfunction(value) and name not in _PROVIDERS and inspect.signature(value).parameters
    ]
    public = [name for name in functions if not name.startswith(("_", "test_")) and name != "main"]
    return classes or public or instances or functions


def _instance(kind: Any, names: dict[str, Any], path: Path) -> Any:
    given: Any = []
    if "get_init_inputs" in names:
        given = names["get_init_inputs"]() or []
    elif made := [value for value in names.values() if type(value) is kind]:
        return made[-1]
    complaint = f"`{kind.__name__}` needs get_init_inputs() to return its constructor's arguments"
    call = _bind(kind, given, complaint, path)
    return kind(*call.args, **call.kwargs)


def _bind(function: Callable[..., Any], given: Any, complaint: str, path: Path) -> inspect.BoundArguments:
    signature = inspect.signature(function)
    try:
        if isinstance(given, Mapping):
            return signature.bind(**given)
        return signature.bind(*(given if isinstance(given, tuple | list) else [given]))
    except TypeError as error:
        code = getattr(function.__init__ if inspect.isclass(function) else function, "__code__", None)
        site = Site(str(path), code.co_firstlineno) if code and code.co_filename == str(path) else None
        raise UsageError(f"{complaint}: {error}", site=site) from None


def _example_inputs(names: dict[str, Any], task: Task) -> Any:
    if "get_inputs" in names:
        given = names["get_inputs"]()
        if given is None:
            raise UsageError("get_inputs() returns nothing", "return a list of the inputs")
        return given
    if "get_input_groups" not in names:
        return None
    groups = list(names["get_input_groups"]() or [])
    if not groups:
        raise UsageError("get_input_groups() returns no group of inputs")
    best = max(range(len(groups)), key=lambda index: _richness(groups[index]))
    if len(groups) > 1:
        why = "of the file's input groups, it has the most axes longer than 1, and then the most elements"
        task.assumptions.append(("dims", f"input group {best + 1} of {len(groups)}", why))
    return groups[best]


def _richness(group: Any) -> tuple[int, int]:
    """An axis of size 1 cannot be told from a broadcast, so groups without one say more."""
    values = (
        group.values() if isinstance(group, Mapping) else group if isinstance(group, list | tuple) else []
    )
    tensors = [value for value in values if isinstance(value, torch.Tensor)]
    return sum(size > 1 for each in tensors for size in each.shape), sum(each.numel() for each in tensors)


def _set_modes(model: Any) -> None:
    """Eval mode, but for batch norms: it would hide the reductions that they run as the file left them."""
    for module in model.modules():
        if not isinstance(module, torch.nn.modules.batchnorm._NormBase):
            module.training = False


def _tensors(target: Any, names: dict[str, Any]) -> dict[str, Any]:
    roots = {name: value for name, value in names.items() if isinstance(value, torch.nn.Module)}
    found: dict[str, Any] = {}
    for prefix, root in ({"": target} if isinstance(target, torch.nn.Module) else roots).items():
        for place, module in root.named_modules(prefix=prefix):
            members = {**module._parameters, **module._buffers, **vars(module)}
            found |= {f"{place}.{name}": value for name, value in members.items()}
    return {name: value for name, value in (found | names).items() if isinstance(value, torch.Tensor)}


def _task_name(name: str, path: Path) -> str:
    if name.lower() in ("model", "forward"):
        name = re.sub(r"\A\d+[-_ ]", "", path.stem)
    else:
        name = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|(?<=[A-Z]{2})(?=[A-Z][a-z])", "_", name)
    name = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_") or "model"
    return f"op_{name}" if name[0].isdigit() else name
