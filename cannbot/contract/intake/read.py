"""Reading what kernel is wanted from a Python file. Imports neither torch nor NumPy."""

import ast
import importlib.util
import warnings
from pathlib import Path

from cannbot.contract.intake.found import Found
from cannbot.contract.intake.kernel_file import read_kernel
from cannbot.contract.intake.process import trace_in_child
from cannbot.diagnostics import Site, UsageError
from cannbot.text_files import read_text


def read_source(path: Path, timeout: float = 120) -> Found:
    """A kernel file is only parsed. A PyTorch file is run, in a child process and without tensor data."""
    tree = _parse(path)
    if found := read_kernel(tree, path):
        return found
    defines = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
    if not any(isinstance(node, defines) for node in ast.walk(tree)):
        raise UsageError(f"{path} has no kernel, nn.Module or function to read")
    if not importlib.util.find_spec("torch"):
        advice = "install it with `pip install 'cannbot[torch]'`, or give --formula"
        raise UsageError(f"reading {path} needs PyTorch, which is not installed", advice)
    return trace_in_child(path, timeout)


def _parse(path: Path) -> ast.Module:
    text = read_text(path)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text, str(path))
    except SyntaxError as error:
        raise UsageError(f"syntax error: {error.msg}", site=Site(str(path), error.lineno or 1)) from None
    except (RecursionError, MemoryError):
        raise UsageError(f"{path} is nested too deeply for Python to parse") from None
