"""Turning a call that PyTorch saw into a step in its plain, pure spelling."""

import inspect
from typing import Any

import torch
from torch.nn import functional

from cannbot.contract.intake.steps import Step, Style, Trace
from cannbot.diagnostics import Fault

_ALIASES = {
    "truediv": "div", "true_divide": "div", "divide": "div", "multiply": "mul", "subtract": "sub",
    "floordiv": "floor_divide", "mod": "remainder", "negative": "neg", "invert": "bitwise_not",
    "and": "bitwise_and", "or": "bitwise_or", "xor": "bitwise_xor", "log_sigmoid": "logsigmoid",
}  # fmt: skip
OPERATORS = {"add", "sub", "mul", "div", "truediv", "floordiv", "mod", "pow", "matmul", "and", "or", "xor"}
_UNCHANGED = {"clone", "detach", "contiguous", "data", "requires_grad", "pos", "positive"}
_NO_EFFECT = {"inplace", "_stacklevel", "requires_grad", "memory_format", "non_blocking", "copy", "layout"}
_NO_EFFECT |= {"device", "momentum", "cudnn_enabled"}
_NEED_VALUES = {"item", "tolist", "numpy", "array", "nonzero", "unique", "masked_select", "allclose", "equal"}
_CASTS = {"float32": "float", "float16": "half", "bfloat16": "bfloat16", "float64": "double"}


def name_of(function: Any) -> str:
    name = getattr(function, "__name__", str(function))
    return str(function.__self__.__name__ if name == "__get__" else name)


def is_in_place(name: str, kwargs: dict[str, Any]) -> bool:
    if name.startswith("__"):
        return name.startswith("__i") and name[3:-2] in OPERATORS
    return (name.endswith("_") and name != "requires_grad_") or bool(kwargs.get("inplace"))


def refuse_if_untraceable(name: str, kwargs: dict[str, Any], trace: Trace) -> None:
    if name in ("__bool__", "__int__", "__float__", "__index__") or name.strip("_") in _NEED_VALUES:
        what = "a branch on a tensor" if name == "__bool__" else f"`{name.strip('_')}`"
        message = f"{what} depends on a tensor's values, which a formula cannot do"
        raise Fault("unsupported", message, "choose values with torch.where", site=trace.site())
    if name == "__setitem__" or kwargs.get("out") is not None:
        what = "assignment to part of a tensor" if name == "__setitem__" else f"`{name}` with `out=`"
        advice = "build a new tensor, with torch.where or torch.cat if need be"
        raise Fault("unsupported", f"{what} cannot be written in a formula", advice, site=trace.site())


def style_of(function: Any) -> Style:
    name = name_of(function)
    if getattr(function, "__name__", "") == "__get__":
        return "attribute"
    if name.startswith(("linalg_", "special_")):
        return "torch.linalg" if name.startswith("linalg_") else "torch.special"
    if getattr(torch, name, None) is function:
        return "torch"
    if getattr(functional, _ALIASES.get(name, name), None) is function:
        return "F"
    return "method" if name.startswith("__") or hasattr(torch.Tensor, name) else "torch"


def defaults_of(function: Any) -> dict[str, Any]:
    if not inspect.isfunction(function):
        return {"approximate": "none"}  # nn.GELU passes it to a built-in, which shows no signature
    parameters = inspect.signature(function, follow_wrapped=False).parameters
    return {name: each.default for name, each in parameters.items()}


def add_call(trace: Trace, call: Step, defaults: dict[str, Any]) -> Step:
    """The step that stands for the call's result: an earlier one, if the call changes nothing."""
    call.site = trace.site()
    _respell(call)
    if call.op in _UNCHANGED:
        return _first(call)
    if "dropout" in call.op:
        trace.choices["dropout removed"] = "dropout does nothing at inference"
        return _first(call)
    if call.op == "scaled_dot_product_attention" and call.argument(4, "dropout_p"):
        trace.choices["dropout removed"] = "dropout does nothing at inference"
        call.kwargs |= dict(zip(("attn_mask", "dropout_p", "is_causal"), call.args[3:], strict=False))
        call.args, call.kwargs["dropout_p"] = call.args[:3], None
    if call.style == "F" and call.op in ("batch_norm", "instance_norm"):
        _settle_statistics(call, trace)
    if call.op in ("to", "type_as", "type") and call.value is not None:
        return cast(trace, _first(call), call.value)
    call.kwargs = {
        key: value
        for key, value in call.kwargs.items()
        if key not in _NO_EFFECT and value is not None and not _is_default(value, defaults.get(key))
    }
    while call.op == "linear" and call.args and call.args[-1] is None:
        call.args = call.args[:-1]
    return trace.add(call)


def cast(trace: Trace, step: Step, result: Any) -> Step:
    if step.value.dtype == result.dtype:
        return step
    method = _CASTS.get(str(result.dtype).removeprefix("torch."))
    args = (step,) if method else (step, result.dtype)
    return trace.add(Step(method or "to", "method", args, site=trace.site(), value=result))


def _first(call: Step) -> Step:
    operand: Step = call.argument(0, "input")
    return operand


def _is_default(value: Any, default: Any) -> bool:
    return isinstance(value, int | float | str) and bool(value == default)


def _respell(call: Step) -> None:
    name = call.op.strip("_")
    if call.op.startswith("__") and name[1:] in OPERATORS and name[0] in "ri":
        call.args = call.args[::-1] if name[0] == "r" else call.args
        name = name[1:]
    if call.style in ("torch.linalg", "torch.special"):
        name = name.removeprefix("linalg_").removeprefix("special_")
    call.op = _ALIASES.get(name, name)
    if call.style == "torch" and not hasattr(torch, call.op) and hasattr(functional, call.op):
        call.style = "F"


def _settle_statistics(call: Step, trace: Trace) -> None:
    is_batch = call.op == "batch_norm"
    if not call.kwargs.get("training" if is_batch else "use_input_stats", not is_batch):
        trace.choices[f"{call.op} uses running statistics"] = "the file does not run it in training mode"
        return
    # The running statistics are only updated, which is no part of the result.
    if is_batch:
        call.args = (call.args[0], None, None)
        why = "the file leaves it in training mode; call .eval() on it for running statistics"
        trace.choices["batch_norm uses the batch's own statistics"] = why
    call.kwargs |= {"running_mean": None, "running_var": None}
