"""Stand-ins for what a PyTorch file may use, but a trace cannot follow or this machine may lack."""

import contextlib
import math
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any
from unittest import mock

import torch

from cannbot.diagnostics import Fault

_square_root = math.sqrt


class _TorchNpu(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        advice = "write it with PyTorch's own operations"
        raise Fault("unsupported", f"the operation `torch_npu.{name}` is not supported", advice)


def _unchanged(target: Any = None, *_: Any, **__: Any) -> Any:
    return _unchanged if target is None else target


def _symbolic_square_root(x: Any) -> Any:
    """`math.sqrt(x.size(-1))` would otherwise turn the size into a literal."""
    return x**0.5 if isinstance(x, torch.SymInt | torch.SymFloat) else _square_root(x)


@contextlib.contextmanager
def stand_ins() -> Iterator[None]:
    with (
        mock.patch.object(torch.Tensor, "npu", _unchanged, create=True),
        mock.patch.object(torch.nn.Module, "npu", _unchanged, create=True),
        mock.patch.object(torch, "compile", _unchanged),
        mock.patch.object(torch.jit, "script", _unchanged),
    ):
        torch_npu = sys.modules.setdefault("torch_npu", _TorchNpu("torch_npu"))
        try:
            yield
        finally:
            if isinstance(torch_npu, _TorchNpu):
                del sys.modules["torch_npu"]


def symbolic_square_root() -> contextlib.AbstractContextManager[Any]:
    return mock.patch.object(math, "sqrt", _symbolic_square_root)
