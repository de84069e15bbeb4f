"""An existing kernel's name, parameters and device, from its syntax alone."""

import ast
from collections.abc import Iterator
from pathlib import Path

from cannbot.contract.intake.found import Found
from cannbot.diagnostics import Site, UsageError

_PACKAGES = ("cannbot", "easyasc")
_DEVICES = ("a2", "a5")


def read_kernel(tree: ast.Module, path: Path) -> Found | None:
    """None if the file defines no kernel. Of several, the last is read."""
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    kernels = sorted(filter(_is_kernel, functions), key=lambda function: function.lineno)
    if not kernels:
        return None
    kernel = kernels[-1]
    found = Found(kernel.name)
    if len(kernels) > 1:
        names = ", ".join(each.name for each in kernels)
        found.assumptions.append(("name", kernel.name, f"it is the last of the file's kernels: {names}"))
    _read_parameters(kernel, found, path)
    if choice := _device(tree, path):
        found.device, why = choice
        found.assumptions.append(("device", found.device, why))
    return found


def _last_name(node: ast.expr | None) -> str:
    """`kernel` for `kernel`, `a2.kernel()` or `"a2.kernel"`."""
    while isinstance(node, ast.Call | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    match node:
        case ast.Name(name) | ast.Attribute(_, name) | ast.Constant(str(name)):
            return name.rpartition(".")[2]
    return ""


def _is_kernel(function: ast.FunctionDef) -> bool:
    return any(_last_name(decorator) == "kernel" for decorator in function.decorator_list)


def _read_parameters(kernel: ast.FunctionDef, found: Found, path: Path) -> None:
    returned = set(_returned_names(kernel))
    subscripted = {_last_name(node) for node in ast.walk(kernel) if isinstance(node, ast.Subscript)}
    for parameter in [*kernel.args.posonlyargs, *kernel.args.args, *kernel.args.kwonlyargs]:
        name, kind = parameter.arg, _last_name(parameter.annotation)
        if not kind:
            kind = "GMTensor" if name in returned | subscripted else "Var"
        if kind == "GMTensor":
            (found.outputs if name in returned else found.inputs)[name] = None
        elif kind in ("Var", "int", "float"):
            found.scalars[name] = None
        else:
            message = f"`{name}` is a {kind}, but a kernel's parameters are GMTensors and Vars"
            raise UsageError(message, site=Site(str(path), parameter.lineno))
    if not found.outputs:
        message = f"`{kernel.name}` returns none of its GMTensors, so it has no output"
        raise UsageError(message, "return the tensors that it writes", site=Site(str(path), kernel.lineno))


def _returned_names(function: ast.FunctionDef) -> Iterator[str]:
    pending: list[ast.AST] = [*function.body]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Return):
            values = node.value.elts if isinstance(node.value, ast.Tuple | ast.List) else [node.value]
            yield from map(_last_name, values)
        elif not isinstance(node, ast.FunctionDef):
            pending += ast.iter_child_nodes(node)


def _imported_modules(tree: ast.Module) -> Iterator[list[str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)


def _device(tree: ast.Module, path: Path) -> tuple[str, str] | None:
    """The device, and what tells so."""
    imported = {
        parts[1]: parts[0]
        for parts in _imported_modules(tree)
        if len(parts) > 1 and parts[0] in _PACKAGES and parts[1] in _DEVICES
    }
    if len(imported) == 1:
        ((device, package),) = imported.items()
        return device, f"the kernel imports {package}.{device}"
    for folder in path.resolve().parents:
        if folder.name.lower() in _DEVICES:
            return folder.name.lower(), f"the kernel is in a folder named {folder.name}"
    return None
