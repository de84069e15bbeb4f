"""The values that inputs must keep to, for the formula to be defined."""

from collections.abc import Iterator
from typing import Any

from cannbot.contract.intake.sizes import Sizes
from cannbot.contract.intake.steps import VIEWS, Step

Range = tuple[float | str, float | str]

_POSITIVE: Range = (0.01, 1.0)
_PROBABILITY: Range = (0.01, 0.99)
_DOMAINS: dict[str, Range] = {
    **dict.fromkeys(("log", "log2", "log10", "log1p", "sqrt", "rsqrt", "reciprocal"), _POSITIVE),
    **dict.fromkeys(("asin", "acos", "atanh", "erfinv"), (-0.99, 0.99)),
    "logit": _PROBABILITY,
}
_KEEP_VALUES = {*VIEWS, "flip", "to", "float", "half", "bfloat16", "double", "long", "int"}
#: Positive operands give these a positive result.
_KEEP_SIGN = {"add", "mul", "div", "sum", "mean", "cumsum", "amax", "amin", "matmul"}


def find_ranges(steps: list[Step], sizes: Sizes) -> dict[str, Range]:
    ranges: dict[str, Range] = {}
    for step in steps:
        for operand, bounds in _demands(step, sizes):
            for source in _sources(operand, bounds is _POSITIVE):
                is_whole = source.value is not None and not source.value.is_floating_point()
                if bounds is not _POSITIVE:
                    ranges[source.op] = bounds
                else:
                    ranges.setdefault(source.op, (1, 100) if is_whole else bounds)
    return ranges


def _demands(step: Step, sizes: Sizes) -> Iterator[tuple[Any, Range]]:
    first = step.argument(0, "input")
    if step.style == "input":
        return
    if step.op in _DOMAINS:
        yield first, _DOMAINS[step.op]
    elif step.op == "pow":
        exponent = step.argument(1, "exponent")
        if not isinstance(exponent, int | float) or exponent % 1 or exponent < 0:
            yield first, _POSITIVE
    elif step.op in ("div", "floor_divide", "remainder", "fmod"):
        yield step.argument(1, "other"), _POSITIVE
    elif step.op in ("batch_norm", "instance_norm"):
        yield step.argument(2, "running_var"), _POSITIVE
    elif step.op == "kl_div" and not step.kwargs.get("log_target"):
        yield step.argument(1, "target"), _POSITIVE
    elif step.op.startswith("binary_cross_entropy"):
        yield step.argument(1, "target"), (0.0, 1.0)
        if step.op == "binary_cross_entropy":
            yield first, _PROBABILITY
    elif step.op == "one_hot" and isinstance(classes := step.argument(1, "num_classes"), int):
        yield first, (0, classes - 1)
    else:
        for index, table, axis in _lookups(step):
            if isinstance(index, Step) and index.value is not None and table.value is not None:
                if index.value.is_floating_point():
                    yield index, (0.0, 1.0)  # class probabilities
                elif "bool" not in str(index.value.dtype):
                    size = sizes.dim(table.value.shape[axis % max(table.value.dim(), 1)])
                    yield index, (0, size - 1 if isinstance(size, int) else f"{size} - 1")


def _lookups(step: Step) -> Iterator[tuple[Any, Step, int]]:
    """Each index, with the tensor and axis that it picks from."""
    first = step.argument(0, "input")
    if step.op in ("cross_entropy", "nll_loss"):
        yield step.argument(1, "target"), first, 1
    elif step.op == "embedding":
        yield first, step.argument(1, "weight"), 0
    elif step.op in ("gather", "index_select"):
        yield step.argument(2, "index"), first, step.argument(1, "dim")
    elif step.op == "getitem":
        key = step.args[1] if isinstance(step.args[1], tuple) else (step.args[1],)
        indices = [each for each in key if each is not None]
        for axis, index in enumerate(indices):
            is_from_end = any(each is ... for each in indices[:axis])
            yield index, first, axis - len(indices) if is_from_end else axis


def _sources(operand: Any, only_sign_matters: bool) -> Iterator[Step]:
    """The inputs whose values, or signs, reach `operand` unchanged."""
    pending, seen = [operand] if isinstance(operand, Step) else [], set()
    while pending:
        step = pending.pop()
        if step in seen:
            continue
        seen.add(step)
        if step.style == "input":
            yield step
        elif step.op in _KEEP_VALUES:
            pending.append(step.operands()[0])
        elif only_sign_matters and step.op in _KEEP_SIGN:
            is_square = step.op == "mul" and step.argument(0, "input") is step.argument(1, "other")
            pending += [] if is_square else step.operands()
