"""Tracing a task whose inputs are known, on fake tensors with a symbol for every axis."""

import sys
from typing import Any

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.overrides import TorchFunctionMode

from cannbot.contract.intake import calls
from cannbot.contract.intake.dataless import without_device
from cannbot.contract.intake.sizes import Sizes, example_of
from cannbot.contract.intake.stand_ins import symbolic_square_root
from cannbot.contract.intake.steps import Step, Trace, leaves, map_leaves
from cannbot.contract.intake.task import Task
from cannbot.contract.intake.versions import Versions
from cannbot.diagnostics import Fault, UsageError


def record(task: Task, trace: Trace, sizes: Sizes) -> dict[Step, Any]:
    """Fills in `trace`, and returns the file's own tensor for each input."""
    assert task.call
    recorder = _Recorder(trace, sizes, task.tensors)
    for name, given in task.call.arguments.items():
        task.call.arguments[name] = recorder.argument(name, given)
    passed = trace.inputs()
    # The fused attention kernels tie other axes than attention itself does.
    plain_attention = sdpa_kernel(SDPBackend.MATH)
    with torch.no_grad(), plain_attention, sizes.fake_mode, symbolic_square_root(), recorder:
        result = task.target(*task.call.args, **task.call.kwargs)
    results = [each for each in leaves(result) if each is not None]
    if not results or not all(isinstance(each, torch.Tensor) for each in results):
        raise UsageError(f"`{task.function.__name__}` must return tensors, not {type(result).__name__}")
    trace.outputs = [recorder.step_of(recorder.stand_in(each)) for each in results]
    needed = trace.needed_by(trace.outputs)
    trace.choices |= {
        f"{step.op} left out": "no result depends on it" for step in passed if step not in needed
    }
    return recorder.originals


class _Recorder(TorchFunctionMode):  # type: ignore[misc]
    def __init__(self, trace: Trace, sizes: Sizes, tensors: dict[str, Any]) -> None:
        super().__init__()
        self.originals: dict[Step, Any] = {}
        self._trace, self._sizes = trace, sizes
        self._names = {id(tensor): name for name, tensor in reversed(tensors.items())}
        self._stand_ins: dict[int, Any] = {}
        self._versions = Versions()

    def argument(self, name: str, given: Any) -> Any:
        if isinstance(given, torch.Tensor):
            return self._new_input(name, given)
        if isinstance(given, dict):
            return {key: self.argument(str(key), each) for key, each in given.items()}
        if isinstance(given, tuple | list) and any(isinstance(each, torch.Tensor) for each in leaves(given)):
            parts = [self.argument(f"{name}{index}", each) for index, each in enumerate(given)]
            return parts if isinstance(given, list) else tuple(parts)
        if isinstance(given, int | float):
            self._trace.choices[f"{name} = {given}"] = "the file passes this number, so it is a literal"
        return given

    def _new_input(self, name: str, original: Any) -> Any:
        if not original.numel():
            raise UsageError(f"the example for `{name}` is empty", "give it a typical size")
        if original.is_complex():
            raise Fault("unsupported", f"`{name}` is complex, and complex numbers are not supported")
        tensor = self._sizes.symbolic_like(original)
        step = self._trace.add_input(name, tensor.detach())
        self.originals[step] = original
        self._bind(tensor, step)
        return tensor

    def _bind(self, tensor: Any, step: Step) -> None:
        self._versions.bind(tensor, step, tensor.untyped_storage())

    def stand_in(self, value: Any) -> Any:
        """A weight becomes an input when it is first used."""
        if not isinstance(value, torch.Tensor) or value in self._versions:
            return value
        if id(value) not in self._stand_ins:
            self._stand_ins[id(value)] = self._new_input(self._names.get(id(value), "constant"), value)
        return self._stand_ins[id(value)]

    def step_of(self, value: Any) -> Any:
        return self._versions.step_of(value) if isinstance(value, torch.Tensor) else value

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name = calls.name_of(function)
        if name in ("__repr__", "__format__"):
            return "tensor(...)"
        if function is torch.device:
            return torch.device("cpu")
        calls.refuse_if_untraceable(name, kwargs or {}, self._trace)
        args, kwargs = map_leaves(self.stand_in, (args, kwargs or {}))
        function, args, kwargs = without_device(function, args, kwargs)
        name = calls.name_of(function)
        if name in ("layer_norm", "rms_norm") and len(args) > 1:
            args = (args[0], _trailing_shape(args[0], args[1]), *args[2:])
        # A float cannot shape a result, and some operations would pin the sizes in it.
        plain_args, plain_kwargs = map_leaves(_without_symbolic_floats, (args, kwargs))
        with self._sizes.inside_operation():
            result = function(*plain_args, **plain_kwargs)
        if not any(isinstance(each, torch.Tensor) for each in leaves(result)):
            # A layer's check of its input's size is no part of the formula.
            is_layer = sys._getframe(1).f_globals.get("__name__", "").startswith("torch.nn.modules")
            if is_layer or self._sizes.are_plain:
                numbers = map_leaves(example_of if is_layer else _pinned, result)
                return torch.Size(numbers) if isinstance(result, torch.Size) else numbers
            return result
        call = Step(name, calls.style_of(function), *map_leaves(self.step_of, (args, kwargs)))
        call.value = _snapshot(result)
        step = calls.add_call(self._trace, call, calls.defaults_of(function))
        if calls.is_in_place(name, kwargs):
            self._versions.overwrite(result, self._in_own_dtype(step, args))
        elif isinstance(result, torch.Tensor):
            self._bind(result, step)
        else:
            for index, part in enumerate(result):
                item = Step("getitem", "method", (step, index), site=step.site, value=_snapshot(part))
                self._bind(part, self._trace.add(item))
        return result

    def _in_own_dtype(self, step: Step, args: tuple[Any, ...]) -> Step:
        """An in-place operation keeps its tensor's dtype, where the pure form would promote it."""
        if len(args) != 2 or not isinstance(args[1], torch.Tensor):
            return step
        kept = step.value
        step.value = kept.to(torch.result_type(*args))
        return calls.cast(self._trace, step, kept)


def _snapshot(value: Any) -> Any:
    """Keeps its shape through a later `unsqueeze_` or the like."""
    return value.detach() if isinstance(value, torch.Tensor) else value


def _pinned(value: Any) -> Any:
    return int(value) if isinstance(value, torch.SymInt) else value


def _without_symbolic_floats(value: Any) -> Any:
    return example_of(value) if isinstance(value, torch.SymFloat) else value


def _trailing_shape(tensor: Any, shape: Any) -> Any:
    """A norm's `normalized_shape` only counts axes, so it need not pin their sizes."""
    trailing = tuple(tensor.shape[-len(shape) :])
    return trailing if map_leaves(example_of, trailing) == map_leaves(example_of, tuple(shape)) else shape
