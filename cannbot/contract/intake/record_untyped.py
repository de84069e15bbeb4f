"""Tracing a task that gives no example inputs, with torch.fx."""

import inspect
import operator
from typing import Any

import torch

from cannbot.contract.intake import calls
from cannbot.contract.intake.sizes import Sizes
from cannbot.contract.intake.steps import VIEWS, Step, Style, Trace, leaves, map_leaves
from cannbot.contract.intake.task import Task
from cannbot.contract.intake.versions import Versions
from cannbot.diagnostics import Fault, UsageError

_ADVICE = "add a get_inputs() that returns example inputs"


def record_untyped(task: Task, trace: Trace, sizes: Sizes) -> None:
    """Fills in `trace`. Only the weights have types."""
    recorder = _Recorder(task, trace, sizes)
    root = _Root(task, recorder)
    for module in root.modules():
        if isinstance(module, torch.nn.modules.batchnorm._BatchNorm):
            module._check_input_dim = lambda _: None  # the rank is unknown
    recorder.trace(root)


class _Root(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, task: Task, recorder: "_Recorder") -> None:
        super().__init__()
        self.target, self._task, self._recorder = task.target, task, recorder

    def forward(self) -> None:
        self._recorder.run(self._task)


class _Proxy(torch.fx.Proxy):  # type: ignore[misc]
    """fx turns `x += 1` into `x = x + 1`, which other names for the tensor would miss."""

    def __setitem__(self, key: Any, value: Any) -> None:
        self.tracer.create_proxy("call_function", operator.setitem, (self, key, value), {})


def _in_place(name: str) -> Any:
    function = getattr(operator, f"i{name}")
    return lambda proxy, other: proxy.tracer.create_proxy("call_function", function, (proxy, other), {})


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor"):
    setattr(_Proxy, f"__i{_name}__", _in_place(_name))


class _Recorder(torch.fx.Tracer):  # type: ignore[misc]
    """Builds a step beside each of fx's nodes."""

    def __init__(self, task: Task, trace: Trace, sizes: Sizes) -> None:
        super().__init__()
        self._trace, self._sizes = trace, sizes
        self._names = {id(tensor): name for name, tensor in reversed(task.tensors.items())}
        self._weights: dict[int, tuple[Any, Any]] = {}
        self._versions = Versions()
        self._numbers: set[Step] = set()

    def run(self, task: Task) -> None:
        signature = inspect.signature(task.function)
        call = signature.bind_partial()
        for name, parameter in signature.parameters.items():
            if parameter.kind is parameter.VAR_POSITIONAL:
                raise UsageError(f"there is no telling how many inputs `*{name}` stands for", _ADVICE)
            if parameter.default is not parameter.empty:
                self._trace.choices[f"{name} = {parameter.default!r}"] = "it is the parameter's default"
            elif parameter.kind is not parameter.VAR_KEYWORD:
                call.arguments[name] = self._new_input(name, None)
                if parameter.annotation in (int, float, "int", "float"):
                    self._trace.scalars.add(self._trace.steps[-1].op)
                    self._numbers.add(self._trace.steps[-1])
        result = task.target(*call.args, **call.kwargs)
        results = [each for each in leaves(result) if each is not None]
        if not results or not all(isinstance(each, torch.fx.Proxy) for each in results):
            raise UsageError(f"`{task.function.__name__}` must return tensors computed from its inputs")
        self._trace.outputs = [self._step_of(each) for each in results]

    def _new_proxy(self, step: Step, storage: Any = None) -> Any:
        proxy = _Proxy(self.graph.placeholder("value"), self)
        self._versions.bind(proxy.node, step, storage or object())
        return proxy

    def _new_input(self, name: str, value: Any) -> Any:
        return self._new_proxy(self._trace.add_input(name, value))

    def _weight(self, tensor: Any) -> Any:
        if id(tensor) not in self._weights:
            name = self._names[id(tensor)]
            self._weights[id(tensor)] = tensor, self._new_input(name, self._sizes.pinned_like(tensor))
        return self._weights[id(tensor)][1]

    def _step_of(self, value: Any) -> Any:
        if isinstance(value, torch.Tensor):
            if id(value) not in self._names:
                message = "a tensor made without any input cannot be followed while types are unknown"
                raise Fault("unsupported", message, _ADVICE, site=self._trace.site())
            value = self._weight(value)
        return self._versions.step_of(value.node) if isinstance(value, torch.fx.Proxy) else value

    def is_leaf_module(self, *_: Any) -> bool:
        return False

    def call_module(self, module: Any, forward: Any, args: Any, kwargs: Any) -> Any:
        return forward(*args, **kwargs)

    def getattr(self, name: str, value: Any, cache: Any) -> Any:
        return self._weight(value) if isinstance(value, torch.nn.Parameter) else value

    def to_bool(self, _: Any) -> bool:
        message = "a branch depends on an input, whose type and values are unknown"
        raise Fault("unsupported", message, _ADVICE, site=self._trace.site())

    def create_proxy(self, kind: str, target: Any, args: Any, kwargs: Any, *_: Any, **__: Any) -> Any:
        style: Style
        if kind == "call_method":
            name, style = target, "method"
        elif target is getattr:
            name, style, args = args[1], "attribute", args[:1]
        elif target in vars(operator).values():
            name, style = f"__{calls.name_of(target).strip('_')}__", "method"
        else:
            name = calls.name_of(target)
            style = "math" if getattr(target, "__module__", "") == "math" else calls.style_of(target)
        calls.refuse_if_untraceable(name, kwargs, self._trace)
        call = Step(name, style, *map_leaves(self._step_of, (tuple(args), dict(kwargs))))
        step = calls.add_call(self._trace, call, calls.defaults_of(target))
        is_arithmetic = style in ("method", "math") and self._numbers.issuperset(call.operands())
        if call.op in ("shape", "size", "numel", "dim", "ndim") or is_arithmetic:
            self._numbers.add(step)
        first = args[0].node if args and isinstance(args[0], torch.fx.Proxy) else None
        if first and calls.is_in_place(name, kwargs) and self._versions.step_of(first) not in self._numbers:
            self._versions.overwrite(first, step)
            return args[0]
        is_view = first and (call.op in VIEWS or (step is not call and call.op != "clone"))
        return self._new_proxy(step, self._versions.storage_of(first) if is_view else None)
