"""Naming axes by the part that they play."""

from collections.abc import Iterator
from typing import Any

from cannbot.contract.intake.sizes import Sizes
from cannbot.contract.intake.steps import Step, unique

_BY_RANK = {1: "N", 2: "MN", 3: "BMN", 4: "BCHW", 5: "BCDHW"}
#: For when an input has the letter as its name.
_SECOND_CHOICE = {"B": "batch", "H": "heads", "C": "channels"}
_SPARE = "PQRSTUVLGEJ"


def name_dimensions(steps: list[Step], sizes: Sizes) -> None:
    """Fills in `sizes.names` for the axes of the inputs among `steps`."""
    inputs = [step for step in steps if step.style == "input"]
    shapes = [sizes.axes_of(step.value) for step in inputs]
    axes = [axis for shape in shapes for axis in shape if not isinstance(axis, int)]
    parts = [part for axis in axes for part in sorted(axis.free_symbols, key=str) or [axis]]
    wishes = [wish for step in steps for wish in _roles(step, sizes)]
    shapes.sort(key=len, reverse=True)
    wishes += [wish for shape in shapes for wish in zip(shape, _BY_RANK.get(len(shape), ""), strict=False)]
    taken, names = {step.op for step in inputs}, sizes.names
    for axis, letter in [*wishes, *((part, letter) for part in parts for letter in _SPARE)]:
        name = _SECOND_CHOICE.get(letter, f"{letter}_dim") if letter in taken else letter
        if axis in parts and axis not in names and name not in {*taken, *names.values()}:
            names[axis] = name
    for axis in parts:
        names.setdefault(axis, unique("D", [*taken, *names.values()]))


def _roles(step: Step, sizes: Sizes) -> Iterator[tuple[Any, str]]:
    shapes = [sizes.axes_of(operand.value) for operand in step.operands()]
    result = sizes.axes_of(step.value)

    def from_the_end(shape: list[Any], letters: str) -> Iterator[tuple[Any, str]]:
        return zip(reversed(shape), reversed(letters), strict=False)

    if step.op in ("addmm", "baddbmm"):
        shapes = shapes[1:]
    if step.op in ("matmul", "mm", "bmm", "mv", "addmm", "baddbmm", "linear", "einsum") and len(shapes) > 1:
        left, right = shapes[:2]
        if step.op == "einsum":
            yield from ((axis, "K") for axis in left if axis in right and axis not in result)
            yield from from_the_end(result, "BHMN" if len(result) > 3 else "BMN")
            return
        yield from from_the_end(left, "BHMK" if len(left) > 3 else "BMK")
        yield from from_the_end(right, "NK" if step.op == "linear" else "KN" if len(right) > 1 else "K")
    elif step.op == "scaled_dot_product_attention":
        yield from from_the_end(shapes[0], "BHLD" if len(shapes[0]) > 3 else "BLD")
        yield from from_the_end(shapes[2], "SE")
    elif step.op in ("cross_entropy", "nll_loss"):
        yield from zip(shapes[0], "BC" if len(shapes[0]) > 1 else "C", strict=False)
    elif step.op == "embedding":
        yield from zip(shapes[1], "VD", strict=False)
