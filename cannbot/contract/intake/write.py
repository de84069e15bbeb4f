"""Writing steps as a formula that a person would write."""

import math
from collections import Counter
from typing import Any, NamedTuple

import torch

from cannbot.contract.intake.sizes import Sizes
from cannbot.contract.intake.steps import VIEWS, Step, unique
from cannbot.diagnostics import Fault

#: An operand longer than this is given a name.
_LONGEST_OPERAND = 44
_COMPARISON, _UNARY, _POWER, _ATOM = 0, 6, 7, 8
#: Each operator's sign, and how tightly it binds.
_INFIX = {
    "eq": ("==", 0), "ne": ("!=", 0), "lt": ("<", 0), "le": ("<=", 0), "gt": (">", 0), "ge": (">=", 0),
    "bitwise_or": ("|", 1), "bitwise_xor": ("^", 2), "bitwise_and": ("&", 3),
    "add": ("+", 4), "sub": ("-", 4), "mul": ("*", 5), "div": ("/", 5), "matmul": ("@", 5),
    "floor_divide": ("//", 5), "remainder": ("%", 5), "pow": ("**", _POWER),
}  # fmt: skip
_PREFIX = {"neg": "-", "bitwise_not": "~"}
_RESULT_NAMES = {
    "linear": "projected", "matmul": "product", "bmm": "product", "einsum": "product", "sum": "total",
    "softmax": "weights", "mean": "mean", "var": "variance", "mul": "scaled", "div": "scaled",
    "add": "shifted", "sub": "shifted", "clamp": "clamped", "hardtanh": "clamped", "sigmoid": "gate",
    "sqrt": "root", "masked_fill": "masked", "cumsum": "running", "logsumexp": "lse", "exp": "exponential",
    "max": "largest", "amax": "largest", "min": "smallest", "amin": "smallest",
    "chunk": "parts", "split": "parts", "unbind": "parts", "topk": "top", "sort": "ordered",
    **dict.fromkeys(("layer_norm", "group_norm", "batch_norm", "instance_norm", "rms_norm"), "normed"),
    **dict.fromkeys(("relu", "leaky_relu", "gelu", "silu", "mish", "tanh", "elu"), "activated"),
}  # fmt: skip


class _Text(NamedTuple):
    text: str
    binding: int = _ATOM

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


def write_formula(steps: list[Step], outputs: list[Step], sizes: Sizes) -> str:
    """`steps` are those that the outputs need, in order."""
    names = ["y"] if len(outputs) == 1 else [f"y{index}" for index in range(len(outputs))]
    uses = Counter([*outputs, *(operand for step in steps for operand in step.operands())])
    taken = {*sizes.names.values(), *(step.op for step in steps if step.style == "input")}
    writer, lines = _Writer(sizes), []
    for step in steps:
        text = writer.texts[step] = writer.step(step)
        is_whole_output = step in outputs and uses[step] == 1
        if step.style == "input" or is_whole_output or _is_cheap_to_repeat(step):
            continue
        if uses[step] > 1 or (len(text.text) > _LONGEST_OPERAND and not isinstance(step.value, tuple)):
            name = unique(_result_name(step), taken)
            taken.add(name)
            lines.append(f"{name} = {text.text}")
            writer.texts[step] = _Text(name)
    lines += [f"{name} = {writer.texts[step].text}" for name, step in zip(names, outputs, strict=True)]
    return "\n".join(lines)


def _result_name(step: Step) -> str:
    while step.style != "input" and step.op in VIEWS and step.op not in _RESULT_NAMES:
        step = step.operands()[0]
    return "h" if step.style == "input" else _RESULT_NAMES.get(step.op, "h")


def _is_cheap_to_repeat(step: Step) -> bool:
    return step.style == "attribute" and step.op in ("shape", "dtype")


class _Writer:
    def __init__(self, sizes: Sizes) -> None:
        self.texts: dict[Step, _Text] = {}
        self._sizes = sizes

    def step(self, step: Step) -> _Text:
        if step.style == "input":
            return _Text(step.op)
        try:
            return self._call(step)
        except TypeError as error:
            raise Fault("unsupported", f"`{step.op}` is given {error}", site=step.site) from None

    def _call(self, step: Step) -> _Text:
        args = [self._value(each) for each in step.args]
        if step.op in _INFIX and len(args) == 2 and not step.kwargs:
            sign, binding = _INFIX[step.op]
            left = args[0].within(binding + (binding in (_POWER, _COMPARISON)))
            return _Text(f"{left} {sign} {args[1].within(_UNARY if sign == '**' else binding + 1)}", binding)
        if step.op in _PREFIX and len(args) == 1:
            return _Text(_PREFIX[step.op] + args[0].within(_POWER), _UNARY)
        if step.op == "getitem":
            return _Text(args[0].within(_ATOM) + self._subscript(*step.args))
        if step.style == "attribute":
            return _Text(f"{args[0].within(_ATOM)}.{step.op}")
        owner = args.pop(0).within(_ATOM) if step.style == "method" else step.style
        keywords = [f"{key}={self._value(each).text}" for key, each in step.kwargs.items()]
        return _Text(f"{owner}.{step.op}({', '.join([*(each.text for each in args), *keywords])})")

    def _subscript(self, source: Step, key: Any) -> str:
        if hasattr(source.value, "n_fields") and hasattr(source.value, "indices"):
            return (".values", ".indices")[key]
        parts = key if isinstance(key, tuple) and key else [key]
        return f"[{', '.join(self._value(part).text for part in parts)}]"

    def _value(self, value: Any) -> _Text:
        if isinstance(value, Step):
            return self.texts[value]
        if isinstance(value, torch.SymInt | torch.SymFloat):
            text = self._sizes.text(value)
            return _Text(text, _ATOM if text.isalnum() else 4)
        if isinstance(value, tuple | list):
            inside = ", ".join(self._value(part).text for part in value)
            return _Text(f"[{inside}]" if isinstance(value, list) else f"({inside}{',' * (len(value) == 1)})")
        if isinstance(value, slice):
            ends = [value.start, value.stop, value.step][: 2 if value.step is None else 3]
            return _Text(":".join("" if end is None else self._value(end).text for end in ends))
        if value is None or value is ... or isinstance(value, bool | torch.dtype):
            return _Text("..." if value is ... else str(value))
        if isinstance(value, str):
            return _Text(repr(str(value)))
        number = value.item() if type(value).__module__ == "numpy" and not value.shape else value
        if not isinstance(number, int | float):
            raise TypeError(f"a {type(value).__name__}, which a formula cannot hold")
        if not math.isfinite(number):
            return _Text(f"float('{number}')")
        return _Text(repr(number), _UNARY if repr(number).startswith("-") else _ATOM)
