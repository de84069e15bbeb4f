"""Running PyTorch code without allocating its tensors, whichever device it asks for."""

from collections.abc import Callable
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

_MOVES = ("cuda", "cpu", "pin_memory")
_KEEP_VALUES = ("to", "int", "long", "short", "float", "half", "bfloat16", "view", "reshape", "contiguous")


def without_device(
    function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[Callable[..., Any], tuple[Any, ...], dict[str, Any]]:
    """The same call, staying on the default device."""
    name = getattr(function, "__name__", "")
    kwargs = {key: value for key, value in kwargs.items() if key not in ("device", "pin_memory", "generator")}
    if name in _MOVES:
        return torch.Tensor.to, (args[0], args[0].dtype), {}
    if name == "to":
        copy = {"copy": True} if kwargs.get("copy") else {}
        return torch.Tensor.to, (args[0], _dtype_among(args[1:], kwargs) or args[0].dtype), copy
    return function, args, kwargs


def _dtype_among(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    given = (each for each in (*args, *kwargs.values()) if isinstance(each, torch.dtype | torch.Tensor))
    return next((getattr(each, "dtype", each) for each in given), None)


class Dataless(TorchFunctionMode):  # type: ignore[misc]
    """Use it inside `torch.device("meta")`. Notes the bounds of random integers as they are drawn."""

    def __init__(self) -> None:
        super().__init__()
        self._drawn: list[tuple[Any, tuple[int, int]]] = []

    def bounds_of(self, tensor: Any) -> tuple[int, int] | None:
        return next((bounds for drawn, bounds in self._drawn if drawn is tensor), None)

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if function is torch.device:
            return torch.device("meta")
        if function is torch._C._nn._parse_to:  # how nn.Module.to reads its arguments
            return function("meta", _dtype_among(args, kwargs or {}))
        function, args, kwargs = without_device(function, args, kwargs or {})
        if function is torch.tensor and args and isinstance(args[0], int | float):
            kwargs["device"] = "cpu"  # one number costs nothing, and the file may read it back
        result = function(*args, **kwargs)
        if function is torch.randint:
            ends = [0, *(each for each in args if isinstance(each, int))]
            ends += [kwargs[key] for key in ("low", "high") if key in kwargs]
            self._drawn.append((result, (ends[-2], ends[-1] - 1)))
        elif args and (bounds := self.bounds_of(args[0])) and function.__name__ in _KEEP_VALUES:
            self._drawn.append((result, bounds))
        return result
